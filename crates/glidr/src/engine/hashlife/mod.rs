//! HashLife: any generation of a pattern that repeats itself in space and time.
//!
//! # Sharing space
//!
//! Cut a square of cells into four quarters, and those again, down to small *leaves*. A square above
//! the leaves is a *node*, which is just the ids of its quarters. Before making a square, look in a
//! hash table for an equal one, and use that. This is *hash consing*, and the [store] does it. Equal
//! squares then have equal ids, so comparing two nodes of any size is comparing four numbers. A
//! row of a million equal gliders takes a few nodes on each of twenty levels.
//!
//! # Sharing time
//!
//! Nothing travels faster than a cell a generation (or the rule's range, if that is more). So in n
//! generations the outside reaches only n cells into a square, and a square of side 4n alone decides
//! its middle, of side 2n, for that long:
//!
//! ```text
//!   +---------------+
//!   |       n       |
//!   |   +-------+   |      n generations      +-------+
//!   | n |  2n   | n |     -------------->     |result |
//!   |   +-------+   |                         +-------+
//!   |       n       |
//!   +---------------+
//! ```
//!
//! That *result* depends on nothing but the node, so the node keeps it. A square that is met again,
//! anywhere and at any time, costs one look-up.
//!
//! # The recursion
//!
//! The results of a node's four quarters are not enough to make its own: they have gaps between them,
//! and reach only half as far in time. Overlapping squares fill the gaps, and a second round doubles
//! the time. Each character here is a sixty-fourth of the node:
//!
//! ```text
//!   . . . . . . . .        . . . . . . . .        . . . . . . . .
//!   . . . . . . . .        . a a b b c c .        . . . . . . . .
//!   . . . . . . . .        . a a b b c c .        . . W W X X . .
//!   . . . . . . . .  n/2   . d d e e f f .  n/2   . . W W X X . .
//!   . . . . . . . .  --->  . d d e e f f .  --->  . . Y Y Z Z . .
//!   . . . . . . . .        . g g h h i i .        . . Y Y Z Z . .
//!   . . . . . . . .        . g g h h i i .        . . . . . . . .
//!   . . . . . . . .        . . . . . . . .        . . . . . . . .
//! ```
//!
//! 1. Take nine squares of half the side: the quarters, and five that straddle them.
//! 2. Their results, `a` to `i`, fit together with no gap, n/2 generations on.
//! 3. Join those into four squares of half the side: `abde`, `bcef`, `degh` and `efhi`.
//! 4. Their results, `W` to `Z`, lie another n/2 generations on.
//! 5. Join those, and that is the node's result.
//!
//! The [solver](solve) does this. Each level doubles the time foreseen, so a regular pattern goes 2^100
//! generations in about a hundred levels, with a few new squares on each. Chaos repeats nothing, and
//! pays for all thirteen squares on every level.
//!
//! The recursion ends at a node of four leaves, which the kernel simply computes. A look-up is a cache
//! miss, and in that time Life's kernel updates some thirty thousand cells. So its [leaves] are large:
//! 32x32, which go 16 generations at once. A slower kernel has smaller ones.
//!
//! # A run
//!
//! ```text
//! until the target is reached:
//!     choose the length of a step                                       pace, plan
//!     pad the root, until nothing can leave it in that time             universe
//!     until the step is finished:
//!         grow the store, or collect it, if it is full                  store
//!         attempt the result of the root inside an empty border         solve
//!     that result is the new root
//! ```
//!
//! An attempt can stop at any point, and the next starts again from the top, where the stored results
//! bring it straight back. That one mechanism serves for deadlines, for growing the tables and for
//! collecting inside a step. Between steps, the pattern is counted and drawn [where it lies](view).
//!
//! [StreamLife](streams) is the same engine with the pattern in two layers.

mod leaves;
mod pace;
mod plan;
mod solve;
mod store;
mod streams;
#[cfg(test)]
mod tests;
mod universe;
mod view;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use glidr_kernel::LONGEST_WINDOW_RANGE;
use num_bigint::BigUint;

use super::EngineKind;
use super::interface::{Engine, Setup, Spec, State};
use super::kind::CostFollows;
use crate::base::error::{Error, Result};
use crate::base::platform::{Deadline, run_on_threads};
use crate::pattern::Bounds;
use crate::pattern::frame::Viewport;
use crate::rule::Rule;
use leaves::{LeafLayout, LeafStepper};
use pace::Pace;
use plan::Plan;
use solve::{Attempt, Effort};
use store::{Level, USER};
use universe::Universe;

/// A step is tried on one thread for this long before others are started.
const FIRST_ATTEMPT: Duration = Duration::from_millis(1);
/// After this long, the pace may think better of a step.
const LATER_ATTEMPT: Duration = Duration::from_millis(250);

/// Nominal seconds for a look-up while the store fits the cache, and for each doubling beyond that.
const EFFORT_OF_LOOK_UP: f64 = 1.5e-8;
const EFFORT_OF_MISS: f64 = 4e-9;
const CACHE_BYTES: f64 = 1e6;
/// The same for reading a rule table, for the four middle cells of a block.
const EFFORT_OF_TABLE_BLOCK: f64 = 4e-8;
/// Five straddling squares, four regrouped ones and the result.
const LOOK_UPS_A_SQUARE: f64 = 10.0;

/// Trees up to this level are solved on the caller's own stack. WebAssembly has no other, so its build gives
/// that one more room.
const SHALLOW: Level = Level(match (cfg!(target_family = "wasm"), cfg!(debug_assertions)) {
    (true, _) => 512,
    (_, true) => 32,
    _ => 128,
});
/// A thread's stack, and what it needs besides for each level of the tree. Unoptimised frames are large.
const STACK_BYTES: usize = 2 << 20;
const STACK_BYTES_A_LEVEL: usize = if cfg!(debug_assertions) { 32 << 10 } else { 4 << 10 };

pub(super) const SPEC: Spec = Spec {
    kind: EngineKind::HashLife,
    name: "hashlife",
    cost_follows: Some(CostFollows::Novelty),
    takes: HashLife::takes,
    start: |setup, state| Ok(Box::new(HashLife::new(setup, state)?)),
};

pub(super) const STREAMLIFE_SPEC: Spec = Spec {
    kind: EngineKind::StreamLife,
    name: "streamlife",
    cost_follows: Some(CostFollows::NoveltyOfEachStream),
    takes: streams::takes,
    start: |setup, state| Ok(Box::new(HashLife::with_layers(setup, state, 2)?)),
};

pub(super) struct HashLife {
    setup: Setup,
    generation: BigUint,
    universe: Universe,
    pace: Pace,
    plan: Plan,
    /// The effort spent on the planned step, if it is under way.
    under_way: Option<f64>,
    /// One for each thread.
    steppers: Vec<LeafStepper>,
    /// In nominal seconds: of one square in the kernel, and of all that has been done.
    effort_of_square: f64,
    effort: f64,
}

/// How an attempt ended.
#[derive(PartialEq, Eq)]
enum AttemptEnd {
    Finished,
    Unfinished,
}

impl HashLife {
    pub fn takes(rule: &Rule) -> bool {
        // The smallest node of a rule that strobes must foresee two generations, so that all its results are even.
        let least_foresight = if rule.strobes() { 2 } else { 1 };
        let fits_leaves = rule.range() * least_foresight <= LONGEST_WINDOW_RANGE && !rule.needs_rectangles();
        rule.topology().is_unbounded() && fits_leaves
    }

    pub fn new(setup: &Setup, state: &State) -> Result<Self> {
        Self::with_layers(setup, state, 1)
    }

    fn with_layers(setup: &Setup, state: &State, layers: usize) -> Result<Self> {
        let layout = LeafLayout::new(&setup.kernel);
        let mut engine = Self {
            setup: setup.clone(),
            generation: BigUint::ZERO,
            // SAFETY: only `attempt` handles ids. It gets them from this universe after its last
            // chance to collect, and keeps none.
            universe: unsafe { Universe::new(layout, layers, setup.memory, setup.workers.count()) }?,
            pace: Pace::default(),
            plan: Plan::new(&setup.rule, layout.side / 2 / setup.kernel.range),
            under_way: None,
            steppers: (0..setup.workers.count()).map(|_| LeafStepper::new(layout)).collect(),
            effort_of_square: layout.effort_of_square(&setup.kernel),
            effort: 0.0,
        };
        engine.load(state)?;
        Ok(engine)
    }

    /// Starts a step or goes on with it, and counts it off if it ends.
    fn work(&mut self, remaining: &BigUint, deadline: Deadline) -> Result<()> {
        let effort_before = self.effort;
        let keeps_plan = match self.under_way {
            Some(seconds) => self.plan.generations() <= remaining && !self.pace.gives_up(seconds),
            None => false,
        };
        let progress = if keeps_plan {
            self.attempt(self.setup.workers.count(), deadline.within(LATER_ATTEMPT))?
        } else {
            self.plan_step(remaining)?;
            self.attempt(1, deadline.within(FIRST_ATTEMPT))?
        };
        let seconds = self.under_way.take().unwrap_or(0.0) + self.effort - effort_before;
        if progress == AttemptEnd::Finished {
            self.generation += self.plan.generations();
            self.pace.finished(self.plan.generations(), seconds);
        } else {
            self.under_way = Some(seconds);
        }
        Ok(())
    }

    fn plan_step(&mut self, remaining: &BigUint) -> Result<()> {
        let (generations, order) = self.pace.next(remaining);
        self.plan.renew(&self.setup.rule, &self.generation, generations, order);
        self.under_way = None;
        self.universe.fit_root(self.plan.least_level(), self.plan.tag())
    }

    /// Works on the planned step. If it finishes, the result becomes the root.
    fn attempt(&mut self, threads: usize, deadline: Deadline) -> Result<AttemptEnd> {
        let top = self.universe.top(self.plan.tag())?;
        let level = self.universe.level().above();
        let halt = AtomicBool::new(false);
        let is_layered = self.universe.is_layered();
        let attempt =
            Attempt { kernel: &self.setup.kernel, plan: &self.plan, top, is_layered, level, deadline, halt };

        let mut writers = self.universe.writers(threads).zip(&mut self.steppers);
        let own = if level <= SHALLOW { writers.next() } else { None };
        let stack_bytes = STACK_BYTES.saturating_add(level.0.saturating_mul(STACK_BYTES_A_LEVEL));
        let outcomes = run_on_threads(own, writers, stack_bytes, |((writer, lanes), stepper)| {
            attempt.work(writer, stepper, lanes)
        });
        if outcomes.is_empty() {
            return Err(Error::too_large(format!(
                "to go so far, or with cells so far apart, {USER} needs a thread with a stack of {} KiB, \
                 and none could be started",
                stack_bytes >> 10
            )));
        }

        for outcome in &outcomes {
            self.effort += self.nominal_seconds(outcome.effort);
        }
        if let Some(result) = outcomes.iter().find_map(|outcome| outcome.result) {
            self.universe.finish_step(result);
            return Ok(AttemptEnd::Finished);
        }
        self.universe.hold(outcomes.into_iter().flat_map(|outcome| outcome.unfinished));
        Ok(AttemptEnd::Unfinished)
    }

    /// Look-ups grow dearer as the store outgrows one cache after another.
    fn nominal_seconds(&self, effort: Effort) -> f64 {
        let misses = (self.universe.bytes() as f64 / CACHE_BYTES).max(1.0).log2();
        let look_up = EFFORT_OF_LOOK_UP + misses * EFFORT_OF_MISS;
        let in_kernel = effort.kernel_squares as f64 * (self.effort_of_square + look_up);
        let in_table = effort.table_blocks as f64 * EFFORT_OF_TABLE_BLOCK;
        in_kernel + in_table + effort.recursive_squares as f64 * LOOK_UPS_A_SQUARE * look_up
    }

    /// Drops a step that failed, and says whether a shorter one, which holds fewer squares at once, may do.
    fn retreat(&mut self) -> bool {
        let had_begun = self.universe.holds_unfinished();
        self.universe.hold([]);
        self.under_way = None;
        had_begun && self.pace.shorten(self.plan.generations())
    }
}

impl Engine for HashLife {
    fn load(&mut self, state: &State) -> Result<()> {
        self.universe.load(&state.cells.tree())?;
        self.generation = state.generation.clone();
        let start_of_job = self.setup.start_of_job.as_ref().unwrap_or(&state.generation);
        self.pace = Pace::new(&state.generation - start_of_job);
        self.under_way = None;
        Ok(())
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        while self.generation < *target {
            let remaining = target - &self.generation;
            if let Err(error) = self.work(&remaining, deadline)
                && !self.retreat()
            {
                return Err(error);
            }
            if deadline.has_passed() {
                break;
            }
        }
        Ok(())
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn population(&self) -> BigUint {
        self.universe.population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.universe.bounds()
    }

    fn snapshot(&mut self) -> Result<State> {
        Ok(State::new(self.universe.export(), &self.generation))
    }

    fn samples(&mut self, viewport: &Viewport) -> Result<Vec<u8>> {
        Ok(self.universe.samples(viewport))
    }

    fn effort(&self) -> f64 {
        self.effort
    }

    fn memory(&self) -> usize {
        self.universe.bytes()
    }

    fn kind(&self) -> EngineKind {
        if self.universe.is_layered() { EngineKind::StreamLife } else { EngineKind::HashLife }
    }

    fn share_of_passing_streams(&mut self) -> f64 {
        let can_tell = streams::takes(&self.setup.rule) && !self.universe.is_layered();
        if can_tell { self.universe.share_of_passing_streams() } else { 0.0 }
    }
}
