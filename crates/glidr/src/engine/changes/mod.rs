//! The changes engine: a rule table on the unbounded plane, computed only next to the cells that have just changed.
//!
//! A turmite or a worm is one busy cell in a vast still pattern, which never repeats. Tiles would compute hundreds of
//! cells round it, and HashLife would store a new square on every level. But a cell can change only if one that it sees
//! has just changed, so a list of those is all the work:
//!
//! ```text
//! each generation:
//!     list the cells that see one of the last changes, each once
//!     look up the next state of each
//!     write the states that differ; those are the next changes
//! ```

mod pages;

use std::sync::Arc;

use glidr_kernel::logic::CellRule;
use num_bigint::BigUint;

use super::EngineKind;
use super::interface::{Engine, Setup, Spec, State, advance_in_slices};
use super::kind::CostFollows;
use crate::base::error::{Error, Result};
use crate::base::platform::{Allowance, Deadline};
use crate::pattern::{Bounds, Cells, Point, Rows};
use pages::{BytePages, CellAddress, TO_CORNER};

pub(super) const SPEC: Spec = Spec {
    kind: EngineKind::Changes,
    name: "changes",
    cost_follows: Some(CostFollows::ChangedCells),
    takes: |rule| rule.topology().is_unbounded() && rule.kernel().is_ok_and(|kernel| kernel.is_table()),
    start: |setup, state| Ok(Box::new(ChangeList::new(setup, state)?)),
};

/// The subject of messages about memory.
const USER: &str = "the changes engine";
/// The cells that are looked up between two looks at the clock.
const SLICE_CELLS: usize = 1 << 13;
/// Empty pages are looked for when the number of pages has doubled, and grown by so many more.
const SWEEP_SLACK: usize = 256;

/// Nominal seconds for a generation, and for each cell that a listed cell sees.
const EFFORT_PER_GENERATION: f64 = 3e-8;
const EFFORT_PER_CELL_SEEN: f64 = 2.2e-9;

struct ChangeList {
    rule: Arc<dyn CellRule>,
    planes: usize,
    allowance: Allowance,
    generation: BigUint,
    origin: Point,
    pages: BytePages,
    /// From a cell to each that sees it.
    to_readers: Vec<i32>,
    /// The cells that the last generation changed, and their copies on other pages.
    changed: Vec<CellAddress>,
    /// Room for the north-west neighbours of the listed cells, and for their next states.
    corners: Vec<CellAddress>,
    next_states: Vec<u8>,
    /// The number of pages at which empty ones are next looked for.
    sweep_at: usize,
    effort: f64,
}

impl ChangeList {
    fn new(setup: &Setup, state: &State) -> Result<Self> {
        let rule = setup.kernel.cell_rule().expect("it takes only tables");
        let mut engine = Self {
            to_readers: rule.cells().iter().map(|&(dx, dy)| pages::offset(-dx, -dy)).collect(),
            rule,
            planes: setup.kernel.planes,
            allowance: setup.memory,
            generation: BigUint::ZERO,
            origin: Point::default(),
            pages: BytePages::new(),
            changed: Vec::new(),
            corners: Vec::new(),
            next_states: Vec::new(),
            sweep_at: 0,
            effort: 0.0,
        };
        engine.load(state)?;
        Ok(engine)
    }

    /// Every cell counts as changed. A failure leaves the engine as it was.
    fn fill(&mut self, rows: &Rows) -> Result<()> {
        let mut pages = BytePages::new();
        let mut changed = Vec::new();
        for (x, y, state) in rows.cells() {
            let cell = pages.address_of(x, y);
            pages.write(cell, state, &mut changed);
            self.check_room(&pages, size_of_val(&changed[..]))?;
        }
        self.sweep_at = 2 * pages.len() + SWEEP_SLACK;
        self.pages = pages;
        self.changed = changed;
        Ok(())
    }

    fn check_room(&self, pages: &BytePages, list_bytes: usize) -> Result<()> {
        if pages.is_full() {
            return Err(Error::too_large(format!(
                "{USER} holds at most {} pages of cells",
                pages::MOST_PAGES
            )));
        }
        self.allowance.check(USER, pages.bytes() + list_bytes)
    }

    /// Takes at least one generation, and at most `most`. A failure leaves the engine at a whole generation.
    fn slice(&mut self, most: u64) -> Result<()> {
        if self.pages.len() >= self.sweep_at {
            self.sweep()?;
        }
        let mut generations = 0;
        let mut cells = 0;
        let mut outcome = Ok(());
        while outcome.is_ok() && generations < most && cells < SLICE_CELLS && !self.is_asleep() {
            outcome = self.step().map(|listed| {
                generations += 1;
                cells += listed;
            });
        }
        self.generation += generations;
        self.effort += generations as f64 * EFFORT_PER_GENERATION;
        self.effort += (cells * self.to_readers.len()) as f64 * EFFORT_PER_CELL_SEEN;
        outcome
    }

    /// Drops the trail that a moving pattern leaves.
    fn sweep(&mut self) -> Result<()> {
        // Next to a live cell there may be empty pages that hold copies of it.
        const PAGES_FOR_EACH_IN_USE: usize = 4;
        self.sweep_at = 2 * self.pages.len() + SWEEP_SLACK;
        if PAGES_FOR_EACH_IN_USE * self.pages.occupied().count() >= self.pages.len() {
            return Ok(());
        }
        self.fill(&self.pages.to_rows(self.planes))
    }

    /// Returns how many cells it looked up.
    #[inline]
    fn step(&mut self) -> Result<usize> {
        let most_listed = self.changed.len() * self.to_readers.len();
        self.check_room(&self.pages, most_listed * (size_of::<CellAddress>() + 1))?;
        if self.corners.len() < most_listed {
            self.corners.resize(most_listed, 0);
            self.next_states.resize(most_listed, 0);
        }

        // No branch in the next two loops could be predicted, so each writes in any case and counts what it keeps.
        let mut listed = 0;
        for &cell in &self.changed {
            for &offset in &self.to_readers {
                let reader = cell.wrapping_add_signed(offset);
                self.corners[listed] = reader - TO_CORNER;
                listed += usize::from(self.pages.mark(reader));
            }
        }

        self.rule.next_states(self.pages.grid(), &self.corners[..listed], &mut self.next_states);

        let mut changing = 0;
        for index in 0..listed {
            let corner = self.corners[index];
            let state = self.next_states[index];
            self.corners[changing] = corner;
            self.next_states[changing] = state;
            changing += usize::from(self.pages.unmark(corner + TO_CORNER) != state);
        }

        self.changed.clear();
        for (&corner, &state) in self.corners[..changing].iter().zip(&self.next_states) {
            self.pages.write(corner + TO_CORNER, state, &mut self.changed);
        }
        Ok(listed)
    }
}

impl Engine for ChangeList {
    fn load(&mut self, state: &State) -> Result<()> {
        let (origin, rows) = state.cells.rows()?;
        self.fill(&rows)?;
        self.origin = origin;
        self.generation.clone_from(&state.generation);
        Ok(())
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        advance_in_slices(self, target, deadline, |engine, most| {
            if engine.is_asleep() {
                engine.generation.clone_from(target);
                return Ok(());
            }
            engine.slice(most)
        })
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn population(&self) -> BigUint {
        self.pages.population().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::from_extent(&self.origin, self.pages.to_rows(self.planes).extent()?))
    }

    fn snapshot(&mut self) -> Result<State> {
        Ok(State::new(Cells::Rows(self.origin.clone(), self.pages.to_rows(self.planes)), &self.generation))
    }

    fn is_asleep(&self) -> bool {
        self.changed.is_empty()
    }

    fn effort(&self) -> f64 {
        self.effort
    }

    fn memory(&self) -> usize {
        self.pages.bytes() + size_of_val(&self.corners[..]) + self.next_states.len()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Changes
    }
}
