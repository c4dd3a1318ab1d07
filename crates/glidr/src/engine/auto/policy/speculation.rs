//! Choosing between a *direct* engine, which computes every generation, and HashLife.
//!
//! The direct engine is tiles or, if a trial shows it to be faster, the changes engine. Its cost is easy to foresee.
//! HashLife may be slow for long, and then faster without limit, so the only way to know is to give it the pattern and
//! limit what that may waste.
//!
//! Both run in rounds, each as long as all before it. The direct engine goes first, which gives a [forecast](Forecast) of
//! the whole job. HashLife then makes an attempt. After each round its speed-up is known: the forecast for that round,
//! divided by its own cost. While that is below 1 it runs up a loss, which may reach a share of the whole job:
//!
//! ```text
//!   cost |            . direct
//!        |  _,--------.------- HashLife, when it pays off
//!        | /  |    .
//!        |/ loss .             if the loss passes the limit, the pattern goes back,
//!        |    .                and only that share of the job is wasted
//!        +---------------- generations
//! ```
//!
//! The share is small while the speed-up is hopeless. A long job has so large a limit that HashLife keeps it. A failed
//! attempt is made again later, since the pattern may have settled. None is made while the pattern is dying down, since
//! there is nothing lasting to remember. While HashLife has the pattern, a copy goes to the direct engine now and then, to
//! keep the forecast true.
//!
//! Costs are [counted work](Measurement::effort), which a busy machine does not change. The clock only
//! [calibrates](Calibration) one engine's against the other's. Each constant here earns its place in the
//! [replay](super::tests) of real patterns.

use super::calibration::Calibration;
use super::forecast::Forecast;
use super::interface::{
    Decision, Facts, Measurement, Observation, Policy, TRIAL_GENERATIONS, Trial, cost_to_move,
};
use super::rounds::{Round, Rounds};
use super::streams::HashEngines;
use crate::engine::EngineKind;
use crate::engine::kind::{CostFollows, slowdown_of_tiles};

/// The share of the job that HashLife's attempts may lose together, and that one may lose for each unit of its speed-up.
const TOTAL_SHARE: f64 = 0.22;
const SHARE_PER_SPEED_UP: f64 = 0.6;
/// A failed attempt is made again when the pattern is so many times as old.
const RETRY_GROWTH: f64 = 3.0;
/// What speed-up is taken to be before it is known.
const FIRST_SPEED_UP: f64 = 0.25;
/// With this much speed-up HashLife needs no rounds, and may take steps as long as it likes.
const CLEAR_WIN: f64 = 16.0;
/// The generations of a first round.
const FIRST_DIRECT_ROUND: f64 = 16.0;
const FIRST_HASHLIFE_ROUND: f64 = 64.0;
/// A trial may cost this share of the effort since the last.
const TRIAL_SHARE: f64 = 0.1;
/// It may cost so many seconds more while a direct engine is unknown. A pattern that grows is cheapest to try early.
const EARLY_TRIAL: f64 = 2e-3;
/// The changes engine takes up a pattern cell by cell, and computes each once. That makes a move so many times as dear.
const MOVE_TO_CHANGES: f64 = 20.0;

/// A pattern is dying down if a round leaves less than this share of its population.
const DYING_POPULATION: f64 = 0.95;
/// In fewer squares than this the population swings at random, and a failed attempt is cheap.
const LEAST_DYING_SPREAD: f64 = 50.0;

/// A tree goes straight to HashLife if spelling it out would cost this much.
const DEAR_MOVE: f64 = 5e-3;
/// So does a rule table whose kernel is this dear, since HashLife has a cheaper one for tables.
const DEAR_KERNEL: f64 = 60.0;
/// Until a direct engine has been measured on such a table, the forecast is a guess, and HashLife may lose this share.
const SHARE_OF_GUESS: f64 = 0.4;
/// What tiles hold for each square of 32x32 cells.
const BYTES_PER_SQUARE: f64 = 600.0;
/// HashLife is asked how it is getting on at least and at most this often, in seconds.
const SHORTEST_RUN: f64 = 2e-4;
const LONGEST_RUN: f64 = 0.25;

const RUN_TO_THE_END: Decision = Decision::Run { generations: f64::INFINITY, seconds: f64::INFINITY };

/// How well the forecast fits the pattern that HashLife has now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Knowledge {
    Stale,
    /// The pattern's size is known.
    Surveyed,
    Measured,
}

pub(super) struct Speculation {
    /// The faster of the engines that compute every generation, and the other until it has had its trial.
    direct: EngineKind,
    untried: Option<EngineKind>,
    hash_engines: HashEngines,
    first: EngineKind,
    holder: Option<EngineKind>,
    failed: Vec<EngineKind>,
    /// Since the start of the job.
    generations: f64,
    effort: f64,
    /// Since the holder took the pattern.
    rounds: Rounds,
    is_asleep: bool,
    forecast: Forecast,
    is_forecast_a_guess: bool,
    direct_clock: Calibration,
    hash_clock: Calibration,
    /// The squares that hold something.
    spread: f64,
    knowledge: Knowledge,
    effort_at_check: f64,
    /// By HashLife's finished steps, and by moves.
    loss: f64,
    /// What that was when the present attempt was made.
    earlier_loss: f64,
    /// The generation of the last move.
    moved_at: f64,
    /// The effort on a step that HashLife has not finished.
    unfinished: f64,
}

impl Speculation {
    pub fn new(facts: &Facts, tiles: EngineKind, hashlife: EngineKind) -> Self {
        let changes = facts.engine_whose_cost(CostFollows::ChangedCells);
        let is_dear_table = changes.is_some() && facts.kernel_cost >= DEAR_KERNEL;
        let starts_on_hashlife = is_dear_table || cost_to_move(facts.squares_to_expand) > DEAR_MOVE;
        Self {
            direct: tiles,
            untried: changes,
            hash_engines: HashEngines::new(
                hashlife,
                facts.engine_whose_cost(CostFollows::NoveltyOfEachStream),
            ),
            first: if starts_on_hashlife { hashlife } else { tiles },
            holder: None,
            failed: Vec::new(),
            generations: 0.0,
            effort: 0.0,
            rounds: Rounds::new(FIRST_DIRECT_ROUND),
            is_asleep: false,
            forecast: Forecast::new(
                facts.cost_of_tiles(facts.spread.max(1.0)) * slowdown_of_tiles(facts.spread),
            ),
            is_forecast_a_guess: is_dear_table,
            direct_clock: Calibration::default(),
            hash_clock: Calibration::default(),
            spread: facts.spread,
            knowledge: Knowledge::Measured,
            effort_at_check: 0.0,
            loss: 0.0,
            earlier_loss: 0.0,
            moved_at: 0.0,
            unfinished: 0.0,
        }
    }

    fn direct_cost(&self, generations: f64) -> f64 {
        self.forecast.cost(self.generations, generations)
    }

    /// Between HashLife and the direct engine.
    fn cost_of_move(&self) -> f64 {
        self.price_of_move(follows_changes(self.direct))
    }

    fn price_of_move(&self, is_dear: bool) -> f64 {
        cost_to_move(self.spread * if is_dear { MOVE_TO_CHANGES } else { 1.0 })
    }

    /// Whether the direct engine's cost has been seen not to follow the pattern's size, as a turmite's does not.
    fn is_cost_steady(&self) -> bool {
        follows_changes(self.direct) && self.forecast.is_steady()
    }

    /// What a loss is measured against.
    fn whole_job(&self, future: f64) -> f64 {
        self.effort + self.direct_cost(future)
    }

    fn while_direct(&self, future: f64) -> Decision {
        if self.is_asleep {
            return RUN_TO_THE_END;
        }
        if let Some(rival) = self.untried.filter(|_| self.can_afford_trial()) {
            return Decision::Try(rival);
        }
        if self.is_worth_an_attempt(future) {
            return Decision::MoveTo(self.hash_engines.best());
        }
        Decision::Run { generations: self.rounds.generations_left(), seconds: f64::INFINITY }
    }

    fn is_worth_an_attempt(&self, future: f64) -> bool {
        let Some([before, last]) = self.rounds.last_two() else { return false };
        let is_dying =
            last.population < DYING_POPULATION * before.population && self.spread >= LEAST_DYING_SPREAD;
        let has_waited = self.generations >= RETRY_GROWTH * self.moved_at;
        let room = TOTAL_SHARE * self.whole_job(future) - self.loss;
        has_waited
            && !is_dying
            && room > self.cost_of_move()
            && !self.failed.contains(&self.hash_engines.best())
    }

    fn while_on_hashlife(&self, future: f64) -> Decision {
        if self.failed.contains(&self.direct) {
            return RUN_TO_THE_END;
        }
        // A forecast that is never checked could let HashLife look better and better.
        match self.knowledge {
            Knowledge::Stale if self.is_check_due() => return Decision::Survey,
            Knowledge::Surveyed if self.is_check_due() => {
                return Decision::Try(self.untried.unwrap_or(self.direct));
            }
            _ => {}
        }

        let speed_up = self.rounds.last().map_or(FIRST_SPEED_UP, |round| self.speed_up(round));
        let generations = if speed_up >= CLEAR_WIN { f64::INFINITY } else { self.rounds.generations_left() };
        // An unfinished step is expected to do as well as the last round, but can save no more than it covers.
        let credit = (self.unfinished * speed_up).min(self.direct_cost(generations.min(future)));
        let loss = self.loss + self.unfinished - credit;
        let job = self.whole_job(future);
        let limit = if self.is_forecast_a_guess {
            SHARE_OF_GUESS * job
        } else {
            (self.earlier_loss + SHARE_PER_SPEED_UP * speed_up * job).min(TOTAL_SHARE * job)
        };
        let room = limit + self.cost_of_move() - loss;
        if room > 0.0 {
            let seconds = room.min(self.effort).clamp(SHORTEST_RUN, LONGEST_RUN);
            return Decision::Run { generations, seconds };
        }
        // The pattern may have grown since the direct engine had it.
        if self.knowledge == Knowledge::Stale { Decision::Survey } else { Decision::MoveTo(self.direct) }
    }

    fn speed_up(&self, round: Round) -> f64 {
        self.forecast.cost(round.end - round.generations, round.generations)
            / round.effort.max(f64::MIN_POSITIVE)
    }

    /// The forecast is checked whenever the effort has doubled.
    fn is_check_due(&self) -> bool {
        self.effort > 2.0 * self.effort_at_check && self.can_afford_trial()
    }

    fn can_afford_trial(&self) -> bool {
        // A cost that grows is worth checking even though the move is dear.
        let is_move_dear = self.untried.is_some() || self.is_cost_steady();
        let trial = self.price_of_move(is_move_dear) + self.direct_cost(TRIAL_GENERATIONS);
        let allowance = if self.untried.is_some() || self.is_forecast_a_guess { EARLY_TRIAL } else { 0.0 };
        trial < allowance + TRIAL_SHARE * (self.effort - self.effort_at_check)
    }

    /// All costs are kept in the units of the direct engine.
    fn in_direct_effort(&mut self, measurement: &Measurement) -> Measurement {
        if self.holder == Some(self.direct) {
            self.direct_clock.observe(measurement.seconds, measurement.effort);
            return *measurement;
        }
        self.hash_clock.observe(measurement.seconds, measurement.effort);
        let effort = measurement.effort * self.hash_clock.in_units_of(&self.direct_clock);
        Measurement { effort, ..*measurement }
    }

    fn ran(&mut self, measurement: &Measurement) {
        let measurement = &self.in_direct_effort(measurement);
        let saved = self.direct_cost(measurement.generations);
        self.generations += measurement.generations;
        self.effort += measurement.effort;
        let finished_round = self.rounds.add(measurement, self.generations);
        if self.holder == Some(self.direct) {
            self.is_forecast_a_guess = false;
            self.is_asleep = measurement.is_asleep;
            self.spread = measurement.memory / BYTES_PER_SQUARE;
            if let Some(round) = finished_round {
                self.forecast.observe(self.generations, round.cost_per_generation());
            }
            return;
        }
        self.hash_engines.ran(measurement);
        self.unfinished += measurement.effort;
        if measurement.generations > 0.0 {
            self.loss = (self.loss + std::mem::take(&mut self.unfinished) - saved).max(0.0);
            self.knowledge = Knowledge::Stale;
        }
    }

    fn moved_to(&mut self, engine: EngineKind) {
        if self.holder.replace(engine).is_some() {
            self.loss += std::mem::take(&mut self.unfinished) + self.cost_of_move();
        }
        self.earlier_loss = self.loss;
        self.moved_at = self.generations;
        self.rounds =
            Rounds::new(if engine == self.direct { FIRST_DIRECT_ROUND } else { FIRST_HASHLIFE_ROUND });
        self.checked();
    }

    fn surveyed(&mut self, spread: f64) {
        let growth = spread / self.spread.max(1.0);
        self.spread = spread;
        self.knowledge = Knowledge::Surveyed;
        if !self.can_afford_trial() {
            if !self.is_cost_steady() {
                self.forecast.scale(self.generations, growth.max(1.0));
            }
            self.checked();
        }
    }

    fn tried(&mut self, Trial { engine, effort_per_generation, seconds_per_generation, .. }: Trial) {
        if self.untried.take().is_some() && effort_per_generation < self.direct_cost(1.0) {
            self.direct = engine;
            self.direct_clock = Calibration::default();
        }
        if engine == self.direct && effort_per_generation.is_finite() {
            self.is_forecast_a_guess = false;
            self.direct_clock.observe(
                seconds_per_generation * TRIAL_GENERATIONS,
                effort_per_generation * TRIAL_GENERATIONS,
            );
            self.forecast.observe(self.generations + TRIAL_GENERATIONS, effort_per_generation);
        }
        self.checked();
    }

    fn checked(&mut self) {
        self.knowledge = Knowledge::Measured;
        self.effort_at_check = self.effort;
    }
}

fn follows_changes(engine: EngineKind) -> bool {
    engine.cost_follows() == Some(CostFollows::ChangedCells)
}

impl Policy for Speculation {
    fn first(&self, _: f64) -> EngineKind {
        self.first
    }

    fn decide(&self, future: f64) -> Decision {
        let holder = self.holder.unwrap_or(self.first);
        if self.failed.contains(&holder) {
            return Decision::MoveTo(if holder == self.direct {
                self.hash_engines.best()
            } else {
                self.direct
            });
        }
        match self.holder {
            None => Decision::MoveTo(self.first),
            Some(holder) if holder == self.direct => self.while_direct(future),
            Some(holder) if !self.hash_engines.include(holder) => Decision::MoveTo(self.direct),
            Some(holder) if holder != self.hash_engines.best() => Decision::MoveTo(self.hash_engines.best()),
            Some(_) => self.while_on_hashlife(future),
        }
    }

    fn observe(&mut self, event: Observation) {
        match event {
            Observation::Moved(engine) => self.moved_to(engine),
            Observation::Ran(measurement) => self.ran(&measurement),
            Observation::Surveyed { spread } => self.surveyed(spread),
            Observation::Tried(trial) => self.tried(trial),
            Observation::Failed(engine) => {
                self.failed.push(engine);
                self.hash_engines.failed(engine);
            }
        }
    }
}
