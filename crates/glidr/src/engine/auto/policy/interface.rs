//! What a policy is told, and what it can decide.

use crate::engine::kind::{CostFollows, EngineKind};

/// Nominal seconds to carry one square of 32x32 cells from one engine to another.
pub(super) const MOVE_PER_SQUARE: f64 = 1.5e-6;
/// Nominal seconds to start an engine that holds nothing.
pub(super) const EMPTY_MOVE: f64 = 1e-4;
/// Nominal seconds for tiles to take one busy square a generation on: to handle it, and for Life's kernel.
pub(super) const HANDLING_PER_SQUARE: f64 = 7e-9;
pub(super) const KERNEL_PER_SQUARE: f64 = 7e-9;
/// A trial is so many rounds of so many generations. The first only warms up.
pub(in crate::engine::auto) const TRIAL_ROUNDS: u32 = 3;
pub(in crate::engine::auto) const TRIAL_ROUND: u32 = 16;
/// An engine that follows changes has nothing to put to sleep, but takes long to warm up on a few cells. So its round
/// has many generations, and ends after so many seconds.
pub(in crate::engine::auto) const ROUND_OF_CHANGES: u32 = 512;
pub(in crate::engine::auto) const LONGEST_ROUND_OF_CHANGES: f64 = 3e-4;
pub(super) const TRIAL_GENERATIONS: f64 = (TRIAL_ROUNDS * TRIAL_ROUND) as f64;

pub(in crate::engine::auto) trait Policy: Send {
    /// The engine that should start.
    fn first(&self, future: f64) -> EngineKind;

    /// `future` is the number of generations that the job still has, as far as anybody knows.
    fn decide(&self, future: f64) -> Decision;

    fn observe(&mut self, event: Observation);
}

/// What is known before anything has run.
#[derive(Clone, Debug)]
pub(in crate::engine::auto) struct Facts {
    /// The engines that can run the rule.
    pub engines: Vec<(EngineKind, CostFollows)>,
    /// The cells of the grid, which may be infinite.
    pub area: f64,
    /// About how many squares of 32x32 cells hold something.
    pub spread: f64,
    /// Those of them that come folded in a quadtree, which only an engine that remembers takes up as it is.
    pub squares_to_expand: f64,
    /// How many times as long as Life the kernel takes.
    pub kernel_cost: f64,
    pub threads: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine::auto) enum Decision {
    /// Go on, but report back after so many generations or seconds. Either may be infinite.
    Run {
        generations: f64,
        seconds: f64,
    },
    /// Find out how large the pattern has become.
    Survey,
    /// Time a few generations on a copy in another engine.
    Try(EngineKind),
    MoveTo(EngineKind),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine::auto) enum Observation {
    /// This engine has the pattern now.
    Moved(EngineKind),
    Ran(Measurement),
    Surveyed {
        spread: f64,
    },
    Tried(Trial),
    /// The engine cannot start or cannot go on.
    Failed(EngineKind),
}

/// How an engine did on a copy of the pattern, in its best round. If it could not run, its costs are infinite.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::auto) struct Trial {
    pub engine: EngineKind,
    pub seconds_per_generation: f64,
    pub effort_per_generation: f64,
    /// What the whole trial took.
    pub seconds: f64,
}

/// A stretch of work, with the caller's looks at the pattern before it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::engine::auto) struct Measurement {
    /// Those that were finished.
    pub generations: f64,
    /// Those that the job still has, as far as anybody knows.
    pub future: f64,
    /// By the clock, so a busy machine adds to it.
    pub seconds: f64,
    /// The work that the engine counted, in nominal seconds. It is the same on any machine.
    pub effort: f64,
    /// If it was counted, as it is when tiles stop at the generations that the policy asked for.
    pub population: Option<f64>,
    /// The bytes that the engine holds.
    pub memory: f64,
    pub is_asleep: bool,
    /// The share of the work that goes into glider streams which pass each other, if that was looked at.
    pub passing_streams: Option<f64>,
}

impl Facts {
    pub(super) fn engine_whose_cost(&self, wanted: CostFollows) -> Option<EngineKind> {
        self.engines.iter().find(|(_, cost)| *cost == wanted).map(|&(engine, _)| engine)
    }

    /// For one generation of so many busy squares.
    pub(super) fn cost_of_tiles(&self, squares: f64) -> f64 {
        squares * (HANDLING_PER_SQUARE + KERNEL_PER_SQUARE * self.kernel_cost)
    }

    /// Whether HashLife can run the rule.
    pub fn has_hashlife(&self) -> bool {
        self.engine_whose_cost(CostFollows::Novelty).is_some()
    }
}

pub(super) fn cost_to_move(spread: f64) -> f64 {
    EMPTY_MOVE + spread * MOVE_PER_SQUARE
}
