//! The changes engine: a rule table on the unbounded plane, computed only next to the cells that have just changed.
//!
//! A turmite or a worm is one busy cell in a vast still pattern, which never repeats. Tiles would compute hundreds of
//! cells round it, and HashLife would store a new square on every level. But a cell can change only if one that it sees
//! has just changed, so a list of those is all the work:
//!
//! ```text
//! each generation:
//!     list the last changes, and the neighbours that can tell each from what was there before, each cell once
//!     look up the next state of each
//!     write the states that differ; those are the next changes
//! ```

mod answers;
mod pages;
mod readers;

use glidr_kernel::logic::BLOCK_CELLS;
use num_bigint::BigUint;

use super::EngineKind;
use super::interface::{Engine, Setup, Spec, State, advance_in_slices};
use super::kind::CostFollows;
use crate::base::error::{Error, Result};
use crate::base::platform::{Allowance, Deadline};
use crate::pattern::{Bounds, Cells, Point, Rows};
use answers::Answers;
use pages::{BytePages, CellAddress, Change};
use readers::Readers;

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

/// Nominal seconds for a generation, for a listed cell, and for asking the rule about one.
const EFFORT_PER_GENERATION: f64 = 3e-8;
const EFFORT_PER_CELL: f64 = 1e-8;
const EFFORT_PER_MISS: f64 = 3e-8;

struct ChangeList {
    answers: Answers,
    planes: usize,
    allowance: Allowance,
    generation: BigUint,
    origin: Point,
    pages: BytePages,
    readers: Readers,
    /// The cells that the last generation changed, and their copies on other pages.
    changed: Vec<Change>,
    /// Room for the listed cells, and for their next states.
    listed: Vec<(CellAddress, u8)>,
    /// The number of pages at which empty ones are next looked for.
    sweep_at: usize,
    effort: f64,
}

impl ChangeList {
    fn new(setup: &Setup, state: &State) -> Result<Self> {
        let rule = setup.kernel.cell_rule().expect("it takes only tables");
        let mut engine = Self {
            readers: Readers::new(rule.as_ref()),
            answers: Answers::new(rule),
            planes: setup.kernel.planes,
            allowance: setup.memory,
            generation: BigUint::ZERO,
            origin: Point::default(),
            pages: BytePages::new(),
            changed: Vec::new(),
            listed: Vec::new(),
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

    #[inline]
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
        self.effort += cells as f64 * EFFORT_PER_CELL;
        self.effort += std::mem::take(&mut self.answers.misses) as f64 * EFFORT_PER_MISS;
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
        let most_listed = (self.changed.len() * BLOCK_CELLS).min(self.pages.cells());
        self.check_room(&self.pages, most_listed * size_of::<(CellAddress, u8)>())?;
        if self.listed.len() < most_listed {
            self.listed.resize(most_listed, (0, 0));
        }

        // No branch in the next two loops could be predicted, so each writes in any case and counts what it keeps.
        let listed = &mut self.listed[..];
        let mut count = 0;
        for &Change { cell, old, new } in &self.changed {
            let mut list = |reader: CellAddress| {
                listed[count].0 = reader;
                count += usize::from(self.pages.mark(reader));
            };
            list(cell);
            for offset in self.readers.that_tell(old, new) {
                list(cell.wrapping_add_signed(offset));
            }
        }

        let mut changing = 0;
        for index in 0..count {
            let (cell, _) = listed[index];
            let state = self.answers.next_state(self.pages.block_round(cell));
            listed[changing] = (cell, state);
            changing += usize::from(self.pages.unmark(cell) != state);
        }

        self.changed.clear();
        for &(cell, state) in &listed[..changing] {
            self.pages.write(cell, state, &mut self.changed);
        }
        Ok(count)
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
        self.pages.bytes() + size_of_val(&self.listed[..])
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Changes
    }
}
