//! The grid engine: every cell of a bounded grid, every generation, as fast as the processor goes.
//!
//! When most of a grid is busy, nothing beats computing all of it, and three things set the pace.
//!
//! *Instructions.* A cell is one bit, and a row is [laid out](layout) so that neighbours are a byte
//! apart. The kernel then spends nothing on shifts.
//!
//! *Memory.* Main memory is far slower than the kernel, so each [pass] over it takes up to
//! 32 generations. There are two buffers, hence two bits for each cell.
//!
//! *Threads.* The rows are cut into [bands], which carry copies of their neighbours' rows, the *halos*,
//! and so need to meet only once a pass.
//!
//! ```text
//! until the target is reached:
//!     if a side is infinite and the pattern is near its end, move to a larger domain
//!     copy each band's halos from the bands that own those rows
//!     on all threads: take each band through the generations of one pass
//! ```
//!
//! Where edges meet with a shift or a twist, a pass is one generation, and a list of single cells is
//! copied across the seams before it.

mod bands;
mod domain;
mod layout;
mod pass;
mod storage;
#[cfg(test)]
mod tests;

use glidr_kernel::Scratch;
use num_bigint::BigUint;

use super::EngineKind;
use super::interface::{Engine, Setup, Spec, State, advance_in_slices};
use super::kind::CostFollows;
use crate::base::error::Result;
use crate::base::platform::Deadline;
use crate::pattern::{Bounds, Cells};
use crate::rule::Rule;
use domain::Domain;
use storage::Storage;

pub(super) const SPEC: Spec = Spec {
    kind: EngineKind::Grid,
    name: "grid",
    cost_follows: Some(CostFollows::Area),
    takes: Grid::takes,
    start: |setup, state| Ok(Box::new(Grid::new(setup, state)?)),
};

pub(super) struct Grid {
    setup: Setup,
    generation: BigUint,
    domain: Domain,
    /// Generations until the domain must be looked at again.
    safe_generations: u64,
    storage: Storage,
    scratch: Scratch,
}

impl Grid {
    fn takes(rule: &Rule) -> bool {
        let is_beyond_windows = rule.range() > glidr_kernel::LONGEST_WINDOW_RANGE;
        (is_beyond_windows || !rule.topology().is_unbounded()) && !rule.needs_rectangles()
    }

    pub fn new(setup: &Setup, state: &State) -> Result<Self> {
        let (domain, rows) = Domain::around(&setup.rule, &state.cells)?;
        let mut storage = Storage::new(setup, &domain)?;
        storage.fill(&rows);
        Ok(Self {
            setup: setup.clone(),
            generation: state.generation.clone(),
            safe_generations: domain.safe_generations(&setup.rule, rows.extent()),
            domain,
            storage,
            scratch: Scratch::default(),
        })
    }

    /// Afterwards, at least one generation is safe.
    fn make_room(&mut self) -> Result<()> {
        if self.safe_generations == 0 {
            self.safe_generations = self.domain.safe_generations(&self.setup.rule, self.storage.extent());
        }
        if self.safe_generations == 0 {
            let state = self.snapshot()?;
            self.load(&state)?;
        }
        Ok(())
    }

    fn do_one_pass(&mut self, most_generations: u64) -> Result<()> {
        self.make_room()?;
        let generations = most_generations.min(self.storage.depth() as u64).min(self.safe_generations);
        let stride = self.setup.stride(&self.generation, generations as usize);
        self.storage.step(&self.setup, stride, &mut self.scratch);
        self.safe_generations -= generations;
        self.generation += generations;
        Ok(())
    }
}

impl Engine for Grid {
    /// If it fails, nothing has changed. `make_room` relies on that.
    fn load(&mut self, state: &State) -> Result<()> {
        let (domain, rows) = Domain::around(&self.setup.rule, &state.cells)?;
        if domain.topology == self.domain.topology {
            self.storage.clear();
        } else {
            self.storage = Storage::new(&self.setup, &domain)?;
        }
        self.storage.fill(&rows);
        self.safe_generations = domain.safe_generations(&self.setup.rule, rows.extent());
        self.domain = domain;
        self.generation.clone_from(&state.generation);
        Ok(())
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        advance_in_slices(self, target, deadline, Self::do_one_pass)
    }

    fn population(&self) -> BigUint {
        self.storage.population().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::from_extent(&self.domain.origin, self.storage.extent()?))
    }

    fn snapshot(&mut self) -> Result<State> {
        let cells = Cells::Rows(self.domain.origin.clone(), self.storage.to_rows());
        Ok(State::new(cells, &self.generation))
    }

    fn memory(&self) -> usize {
        self.storage.bytes()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Grid
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }
}
