//! Choosing between tiles and HashLife.
//!
//! The cost of tiles is easy to foresee. HashLife may be slow for long, and then faster without limit, so the only way
//! to know is to give it the pattern and limit what that may waste.
//!
//! Both run in rounds, each as long as all before it. Tiles go first, which gives a [forecast](Forecast) of the whole
//! job. HashLife then makes an attempt. After each round its speed-up is known: the forecast for that round, divided by
//! its own cost. While that is below 1 it runs up a loss, which may reach a share of the whole job:
//!
//! ```text
//!   cost |            . tiles
//!        |  _,--------.------- HashLife, when it pays off
//!        | /  |    .
//!        |/ loss .             if the loss passes the limit, the pattern goes back,
//!        |    .                and only that share of the job is wasted
//!        +---------------- generations
//! ```
//!
//! The share is larger while the speed-up is rising fast enough to win. A long job has so large a limit that HashLife
//! keeps it. A failed attempt is made again later, since the pattern may have settled. None is made while the pattern
//! is dying down, since tiles are then getting faster and there is nothing lasting to remember. While HashLife has the
//! pattern, a copy goes to tiles now and then, to keep the forecast true.
//!
//! All costs are [counted work](Measurement::effort), so a busy machine changes no decision.

use super::forecast::Forecast;
use super::interface::{Decision, Facts, Measurement, Observation, Policy, TRIAL_GENERATIONS, cost_to_move};
use super::rounds::{Round, Rounds};
use super::streams::HashEngines;
use crate::engine::EngineKind;
use crate::engine::kind::{CostFollows, slowdown_of_tiles};

/// The share of the job that one attempt may lose: its speed-up times a factor, within limits;
/// and more while its speed-up promises a win.
const SHARE_PER_SPEED_UP: f64 = 0.4;
const LEAST_SHARE: f64 = 0.04;
const GREATEST_SHARE: f64 = 0.15;
const PROMISING_SHARE: f64 = 0.2;
/// The share that all attempts together may lose.
const TOTAL_SHARE: f64 = 0.22;
/// The power of a forecast's growth that counts towards the size of the job.
const TRUST_IN_GROWTH: f64 = 0.7;
/// A failed attempt is made again when the pattern is so many times as old, or the job so many times as large.
const RETRY_GROWTH: f64 = 2.0;
/// What speed-up is taken to be before it is known.
const FIRST_SPEED_UP: f64 = 0.25;
/// With this much speed-up HashLife needs no rounds, and may take steps as long as it likes.
const CLEAR_WIN: f64 = 2.5;
/// The speed-up is expected to go on rising from round to round as it has, but by no more than this.
const STEEPEST_TREND: f64 = 2.0;
/// The generations of a first round. HashLife's is longer, and at least a share of all that has been run.
const FIRST_TILES_ROUND: f64 = 16.0;
const FIRST_HASHLIFE_ROUND: f64 = 64.0;
const FIRST_HASHLIFE_SHARE: f64 = 0.06;

/// The forecast is checked whenever the effort has grown by the first share, if that costs less than the
/// second share of the growth.
const CHECK_GROWTH: f64 = 1.0;
const CHECK_SHARE: f64 = 0.04;

/// A pattern is dying down if a round leaves less than these shares of its population or its cost.
const DYING_POPULATION: f64 = 0.95;
const DYING_COST: f64 = 0.8;
/// In fewer squares than this those swing at random, and a failed attempt is cheap.
const LEAST_DYING_SPREAD: f64 = 100.0;

/// A tree goes straight to HashLife if spelling it out would cost this much.
const DEAR_MOVE: f64 = 5e-3;
/// So does any pattern whose kernel is this dear, since even the first rounds would cost more than a move.
const DEAR_KERNEL: f64 = 200.0;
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
    tiles: EngineKind,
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
        let starts_on_hashlife =
            cost_to_move(facts.squares_to_expand) > DEAR_MOVE || facts.kernel_cost >= DEAR_KERNEL;
        Self {
            tiles,
            hash_engines: HashEngines::new(
                hashlife,
                facts.engine_whose_cost(CostFollows::NoveltyOfEachStream),
            ),
            first: if starts_on_hashlife { hashlife } else { tiles },
            holder: None,
            failed: Vec::new(),
            generations: 0.0,
            effort: 0.0,
            rounds: Rounds::new(FIRST_TILES_ROUND),
            is_asleep: false,
            forecast: Forecast::new(
                facts.cost_of_tiles(facts.spread.max(1.0)) * slowdown_of_tiles(facts.spread),
            ),
            spread: facts.spread,
            knowledge: Knowledge::Measured,
            effort_at_check: 0.0,
            loss: 0.0,
            earlier_loss: 0.0,
            moved_at: 0.0,
            unfinished: 0.0,
        }
    }

    fn cost_on_tiles(&self, generations: f64) -> f64 {
        self.forecast.cost(self.generations, generations)
    }

    /// What a loss is measured against. Growth often stops, so it counts only in part.
    fn whole_job(&self, future: f64) -> f64 {
        let without_growth = self.forecast.cost_without_growth(future).max(f64::MIN_POSITIVE);
        let growth = self.cost_on_tiles(future) / without_growth;
        self.effort + without_growth * growth.powf(TRUST_IN_GROWTH)
    }

    fn while_on_tiles(&self, future: f64) -> Decision {
        if self.is_asleep {
            return RUN_TO_THE_END;
        }
        if self.is_worth_an_attempt(future) {
            return Decision::MoveTo(self.hash_engines.best());
        }
        Decision::Run { generations: self.rounds.generations_left(), seconds: f64::INFINITY }
    }

    fn is_worth_an_attempt(&self, future: f64) -> bool {
        let Some([before, last]) = self.rounds.last_two() else { return false };
        let is_dying = last.population < DYING_POPULATION * before.population
            || last.cost_per_generation() < DYING_COST * before.cost_per_generation();
        if (is_dying && self.spread >= LEAST_DYING_SPREAD) || self.failed.contains(&self.hash_engines.best())
        {
            return false;
        }
        let there_and_back = 2.0 * cost_to_move(self.spread);
        let job = self.whole_job(future);
        let has_waited =
            self.generations >= RETRY_GROWTH * self.moved_at || LEAST_SHARE * job >= RETRY_GROWTH * self.loss;
        let room = (GREATEST_SHARE * job).min(TOTAL_SHARE * job - self.loss);
        has_waited && room > 2.0 * there_and_back && self.cost_on_tiles(future) > 4.0 * there_and_back
    }

    fn while_on_hashlife(&self, future: f64) -> Decision {
        if self.failed.contains(&self.tiles) {
            return RUN_TO_THE_END;
        }
        // A forecast that is never checked could let HashLife look better and better.
        match self.knowledge {
            Knowledge::Stale if self.is_check_due() => return Decision::Survey,
            Knowledge::Surveyed if self.is_check_due() => return Decision::Try(self.tiles),
            _ => {}
        }

        let speed_up = self.rounds.last().map_or(FIRST_SPEED_UP, |round| self.speed_up(round));
        let generations = if speed_up >= CLEAR_WIN { f64::INFINITY } else { self.rounds.generations_left() };
        // An unfinished step is expected to do as well as the last round, but can save no more than it covers.
        let credit = (self.unfinished * speed_up).min(self.cost_on_tiles(generations.min(future)));
        let loss = self.loss + self.unfinished - credit;
        let usual_share = (SHARE_PER_SPEED_UP * speed_up).clamp(LEAST_SHARE, GREATEST_SHARE);
        let share = if self.is_promising(future) { PROMISING_SHARE } else { usual_share };
        let job = self.whole_job(future);
        let limit = (self.earlier_loss + share * job).min(TOTAL_SHARE * job);
        let room = limit + cost_to_move(self.spread) - loss;
        if room > 0.0 {
            let seconds = room.min(CHECK_GROWTH * self.effort).clamp(SHORTEST_RUN, LONGEST_RUN);
            return Decision::Run { generations, seconds };
        }
        // The pattern may have grown since tiles had it.
        if self.knowledge == Knowledge::Stale { Decision::Survey } else { Decision::MoveTo(self.tiles) }
    }

    fn speed_up(&self, round: Round) -> f64 {
        self.forecast.cost(round.end - round.generations, round.generations)
            / round.effort.max(f64::MIN_POSITIVE)
    }

    /// Whether HashLife would do the rest of the job for less, if its speed-up kept to its trend.
    fn is_promising(&self, future: f64) -> bool {
        let Some([before, last]) = self.rounds.last_two() else { return false };
        let mut speed_up = self.speed_up(last);
        let trend = (speed_up / self.speed_up(before)).clamp(1.0, STEEPEST_TREND);
        let mut cost = 0.0;
        let mut covered = 0.0;
        let mut round = self.rounds.length();
        while covered < future {
            speed_up *= trend;
            cost += self.forecast.cost(self.generations + covered, round.min(future - covered)) / speed_up;
            covered += round;
            round *= 2.0;
        }
        cost < self.cost_on_tiles(future) + cost_to_move(self.spread)
    }

    fn is_check_due(&self) -> bool {
        self.effort > (1.0 + CHECK_GROWTH) * self.effort_at_check && self.can_afford_trial()
    }

    fn can_afford_trial(&self) -> bool {
        let trial = cost_to_move(self.spread) + self.cost_on_tiles(TRIAL_GENERATIONS);
        trial < CHECK_SHARE * (self.effort - self.effort_at_check)
    }

    fn ran(&mut self, measurement: &Measurement) {
        let saved = self.cost_on_tiles(measurement.generations);
        self.generations += measurement.generations;
        self.effort += measurement.effort;
        let finished_round = self.rounds.add(measurement, self.generations);
        if self.holder == Some(self.tiles) {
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
            self.loss += std::mem::take(&mut self.unfinished) + cost_to_move(self.spread);
        }
        self.earlier_loss = self.loss;
        self.moved_at = self.generations;
        // A power of two suits HashLife.
        let hashlife_round =
            (FIRST_HASHLIFE_SHARE * self.generations).max(FIRST_HASHLIFE_ROUND).log2().round().exp2();
        self.rounds = Rounds::new(if engine == self.tiles { FIRST_TILES_ROUND } else { hashlife_round });
        self.checked();
    }

    fn surveyed(&mut self, spread: f64) {
        let growth = spread / self.spread.max(1.0);
        self.spread = spread;
        self.knowledge = Knowledge::Surveyed;
        if !self.can_afford_trial() {
            self.forecast.scale(self.generations, growth.max(1.0));
            self.checked();
        }
    }

    fn tried(&mut self, effort_per_generation: f64) {
        if effort_per_generation.is_finite() {
            self.forecast.observe(self.generations + TRIAL_GENERATIONS, effort_per_generation);
        }
        self.checked();
    }

    fn checked(&mut self) {
        self.knowledge = Knowledge::Measured;
        self.effort_at_check = self.effort;
    }
}

impl Policy for Speculation {
    fn first(&self, _: f64) -> EngineKind {
        self.first
    }

    fn decide(&self, future: f64) -> Decision {
        let holder = self.holder.unwrap_or(self.first);
        if self.failed.contains(&holder) {
            return Decision::MoveTo(if holder == self.tiles {
                self.hash_engines.best()
            } else {
                self.tiles
            });
        }
        match self.holder {
            None => Decision::MoveTo(self.first),
            Some(holder) if holder == self.tiles => self.while_on_tiles(future),
            Some(holder) if holder != self.hash_engines.best() => Decision::MoveTo(self.hash_engines.best()),
            Some(_) => self.while_on_hashlife(future),
        }
    }

    fn observe(&mut self, event: Observation) {
        match event {
            Observation::Moved(engine) => self.moved_to(engine),
            Observation::Ran(measurement) => self.ran(&measurement),
            Observation::Surveyed { spread } => self.surveyed(spread),
            Observation::Tried(trial) => self.tried(trial.effort_per_generation),
            Observation::Failed(engine) => {
                self.failed.push(engine);
                self.hash_engines.failed(engine);
            }
        }
    }
}
