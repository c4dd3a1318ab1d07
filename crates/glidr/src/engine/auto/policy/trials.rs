//! Choosing among the engines that compute every generation: tiles, the grid engine and a GPU.
//!
//! The job starts on the engine that an estimate favours. Another gets a short trial at once if the estimate
//! says that it would repay that, and otherwise now and then, since a pattern changes as it runs. The
//! fastest keeps the pattern.
//!
//! This goes by the clock, since nothing else tells how good a GPU is. Noise only ever adds time, so an engine
//! is judged by the best of its last few timings.

use super::interface::{Decision, Facts, Observation, Policy, TRIAL_GENERATIONS, Trial, cost_to_move};
use crate::engine::kind::{CostFollows, EngineKind};

/// Routine trials take about this share of the time.
const TRIAL_SHARE: f64 = 0.03;
/// A young pattern changes fastest, so whenever the job's time has tripled, a trial may take this share.
const EARLY_TRIAL_SHARE: f64 = 0.1;
const EARLY_GROWTH: f64 = 3.0;
/// A rival that has had none may have one at once for this share of what is left.
const FIRST_TRIAL_SHARE: f64 = 0.02;
const LEAST_FUTURE_FOR_TRIAL: f64 = 2.0 * TRIAL_GENERATIONS;
/// A rival must be this many times as fast to take over.
const MARGIN: f64 = 1.15;
/// An engine that pays for the whole area is not tried if its estimate is this many times too slow.
const HOPELESS: f64 = 4.0;
/// How long one timing lasts, on the processor and on a device.
const TIMING: f64 = 2e-3;
const DEVICE_TIMING: f64 = 0.1;
const TIMINGS_KEPT: usize = 4;

/// Cell updates a second in Life: of one thread, of all that memory can feed, and of a graphics card.
const THREAD_RATE: f64 = 7e10;
const MEMORY_RATE: f64 = 6e11;
const DEVICE_RATE: f64 = 1e13;
/// Seconds to find a device and compile for it, and to launch a generation there.
const DEVICE_START: f64 = 1.0;
const DEVICE_LAUNCH: f64 = 2e-6;
/// Seconds to lay out one cell of a whole grid, and to take any grid a generation on.
const LAYOUT_PER_CELL: f64 = 1e-10;
const GRID_STEP: f64 = 5e-8;
const CELLS_PER_SQUARE: f64 = 1024.0;
/// Along an infinite side, an engine that pays for area keeps about so many cells for each that it needs.
const OPEN_AREA_PER_SQUARE: f64 = 4096.0;

struct Candidate {
    engine: EngineKind,
    cost_follows: CostFollows,
    /// Estimates, in seconds.
    start: f64,
    per_generation: f64,
    /// How long the job had run when it last had its chance.
    last_tried: Option<f64>,
}

impl Candidate {
    fn new(engine: EngineKind, cost_follows: CostFollows, facts: &Facts) -> Self {
        let is_open = facts.area.is_infinite();
        let area = if is_open { (facts.spread + 8.0) * OPEN_AREA_PER_SQUARE } else { facts.area };
        let updates = area * facts.kernel_cost;
        let grid_rate = (THREAD_RATE * facts.threads).min(MEMORY_RATE);
        let (start, per_generation) = match cost_follows {
            CostFollows::Area => {
                (cost_to_move(0.0) + area * LAYOUT_PER_CELL, GRID_STEP + updates / grid_rate)
            }
            CostFollows::AreaOnDevice => (DEVICE_START, DEVICE_LAUNCH + updates / DEVICE_RATE),
            _ => {
                // Small patterns straddle tiles, and tiles gain less from threads than the grid engine does.
                let squares = (2.0 * facts.spread).min(facts.area / CELLS_PER_SQUARE) + 4.0;
                let step = facts.cost_of_tiles(squares) / facts.threads.sqrt();
                (cost_to_move(facts.spread), step)
            }
        };
        Self { engine, cost_follows, start, per_generation, last_tried: None }
    }

    fn estimate(&self, generations: f64) -> f64 {
        self.start + generations * self.per_generation
    }
}

pub(super) struct Trials {
    /// Those that have failed are taken out.
    candidates: Vec<Candidate>,
    /// For when all of them have.
    last_resort: Option<EngineKind>,
    holder: Option<EngineKind>,
    /// The holder's latest seconds for a generation.
    timings: Vec<f64>,
    /// A rival that has just won its trial.
    winner: Option<EngineKind>,
    seconds_run: f64,
}

impl Trials {
    pub fn new(facts: &Facts) -> Self {
        // One cell at a time never outruns bits in vectors, but it needs no memory for the space between cells.
        let rivals = facts.engines.iter().filter(|(_, cost)| *cost != CostFollows::Population);
        Self {
            candidates: rivals.map(|&(engine, cost)| Candidate::new(engine, cost, facts)).collect(),
            last_resort: facts.engine_whose_cost(CostFollows::Population),
            holder: None,
            timings: Vec::new(),
            winner: None,
            seconds_run: 0.0,
        }
    }

    fn candidate(&self, engine: EngineKind) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.engine == engine)
    }

    fn candidate_mut(&mut self, engine: EngineKind) -> Option<&mut Candidate> {
        self.candidates.iter_mut().find(|candidate| candidate.engine == engine)
    }

    /// The holder's seconds for a generation.
    fn pace(&self) -> Option<f64> {
        self.timings.iter().copied().reduce(f64::min)
    }

    fn deserves_trial(&self, rival: &Candidate, pace: f64, future: f64) -> bool {
        let trial = rival.start + TRIAL_GENERATIONS * rival.per_generation;
        let rest = pace * future;
        // An estimate can be far out, and then a trial as long as the job would double it.
        if future < LEAST_FUTURE_FOR_TRIAL {
            return false;
        }
        if rival.last_tried.is_none() && MARGIN * rival.estimate(future) + trial < rest {
            return true;
        }
        if rival.cost_follows != CostFollows::Activity && rival.per_generation > HOPELESS * pace {
            return false;
        }
        if rival.last_tried.is_none()
            && trial < FIRST_TRIAL_SHARE * rest
            && rival.per_generation < HOPELESS * pace
        {
            return true;
        }
        let last_tried = rival.last_tried.unwrap_or(0.0);
        let share =
            if self.seconds_run >= EARLY_GROWTH * last_tried { EARLY_TRIAL_SHARE } else { TRIAL_SHARE };
        trial < share * (self.seconds_run - last_tried) && trial < 4.0 * TRIAL_SHARE * rest
    }

    fn note_chance(&mut self, engine: EngineKind) {
        let now = self.seconds_run;
        if let Some(candidate) = self.candidate_mut(engine) {
            candidate.last_tried = Some(now);
        }
    }
}

impl Policy for Trials {
    fn first(&self, future: f64) -> EngineKind {
        let by_estimate = |a: &&Candidate, b: &&Candidate| a.estimate(future).total_cmp(&b.estimate(future));
        let best = self.candidates.iter().min_by(by_estimate).map(|candidate| candidate.engine);
        best.or(self.last_resort).unwrap_or(EngineKind::Grid)
    }

    fn decide(&self, future: f64) -> Decision {
        let Some(holder) = self.holder else { return Decision::MoveTo(self.first(future)) };
        if let Some(winner) = self.winner {
            return Decision::MoveTo(winner);
        }
        let is_device =
            self.candidate(holder).is_some_and(|own| own.cost_follows == CostFollows::AreaOnDevice);
        // The first timing includes warming up.
        if let Some(pace) = self.pace()
            && self.timings.len() > 1
        {
            let mut rivals = self.candidates.iter().filter(|candidate| candidate.engine != holder);
            if let Some(rival) = rivals.find(|rival| self.deserves_trial(rival, pace, future)) {
                return Decision::Try(rival.engine);
            }
        }
        Decision::Run { generations: f64::INFINITY, seconds: if is_device { DEVICE_TIMING } else { TIMING } }
    }

    fn observe(&mut self, event: Observation) {
        match event {
            Observation::Moved(engine) => {
                if let Some(old) = self.holder.replace(engine) {
                    self.note_chance(old);
                }
                self.winner = None;
                self.timings.clear();
            }
            Observation::Ran(measurement) => {
                self.seconds_run += measurement.seconds;
                if measurement.generations > 0.0 {
                    if self.timings.len() == TIMINGS_KEPT {
                        self.timings.remove(0);
                    }
                    self.timings.push(measurement.seconds / measurement.generations);
                }
            }
            Observation::Tried(Trial { engine, seconds_per_generation, seconds, .. }) => {
                self.note_chance(engine);
                if let Some(rival) = self.candidate_mut(engine) {
                    rival.per_generation = seconds_per_generation;
                    rival.start = (seconds - TRIAL_GENERATIONS * seconds_per_generation).max(0.0);
                }
                if self.pace().is_some_and(|pace| MARGIN * seconds_per_generation < pace) {
                    self.winner = Some(engine);
                }
            }
            Observation::Failed(engine) => {
                self.candidates.retain(|candidate| candidate.engine != engine);
                self.winner = None;
                if self.holder == Some(engine) {
                    self.holder = None;
                }
            }
            Observation::Surveyed { .. } => {}
        }
    }
}
