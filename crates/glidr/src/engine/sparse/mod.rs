//! The sparse engine: a generation in time proportional to the number of live cells.
//!
//! Only a live cell or a neighbour of one can be alive next. So the live cells are kept in the *unInit-array*,
//! they and their neighbours are gathered in the *aux-array*, and nothing else is looked at. Finding, inserting
//! and deleting a cell take constant time, and n live cells have at most 8n neighbours, so a step is O(n)
//! however far apart the cells are.
//!
//! | File | Holds |
//! |---|---|
//! | [`world`] | The phases of a step: adding neighbours, counting live neighbours, cell propagation |
//! | [`array`] | The two arrays, and their loop of references with the grid |
//! | [`grid`] | The grid, on a plane with no end |
//! | this one | What every engine needs: loading, pausing, and limits |

mod array;
mod grid;
mod world;

use num_bigint::BigUint;

use super::EngineKind;
use super::interface::{Engine, Setup, Spec, State, advance_in_slices};
use super::kind::CostFollows;
use crate::base::error::{Error, Result};
use crate::base::platform::Deadline;
use crate::pattern::{Bounds, Cells, Point, Rows};
use crate::rule::{Rule, Totalistic};
use grid::MOST_PAGES;
use world::World;

/// Keeps the indices of a step's 9n candidates within 32 bits.
const MOST_CELLS: usize = 1 << 28;
/// Cells between looks at the clock and at the memory used.
const SLICE: usize = 1024;

pub(super) const SPEC: Spec = Spec {
    kind: EngineKind::Sparse,
    name: "sparse",
    cost_follows: Some(CostFollows::Population),
    takes: Sparse::takes,
    start: |setup, state| Ok(Box::new(Sparse::new(setup, state)?)),
};

pub(super) struct Sparse {
    rule: Totalistic,
    origin: Point,
    setup: Setup,
    generation: BigUint,
    world: World,
    /// How many live cells the present step has been through, so that a long one can pause.
    counted: usize,
}

impl Sparse {
    pub fn takes(rule: &Rule) -> bool {
        rule.totalistic().is_some()
    }

    pub fn new(setup: &Setup, state: &State) -> Result<Self> {
        let rule =
            setup.rule.totalistic().ok_or_else(|| Error::unsupported("sparse takes only B/S rules"))?;
        let mut sparse = Self {
            rule,
            origin: Point::default(),
            setup: setup.clone(),
            generation: BigUint::ZERO,
            world: World::new(*setup.rule.topology()),
            counted: 0,
        };
        sparse.load(state)?;
        Ok(sparse)
    }

    /// The world keeps its memory, unless that is more than is allowed.
    fn clear(&mut self) {
        if self.check_size().is_ok() {
            self.world.clear();
        } else {
            self.world = World::new(*self.setup.rule.topology());
        }
        self.counted = 0;
    }

    fn check_size(&self) -> Result<()> {
        if self.world.population() > MOST_CELLS || self.world.grid.pages() > MOST_PAGES {
            return Err(Error::too_large(
                "the sparse engine holds at most 2^28 live cells, and fewer if they are far apart",
            ));
        }
        self.setup.memory.check("the sparse engine", self.memory())
    }

    /// Does a slice of the present step, and says whether that finished it.
    fn continue_step(&mut self) -> Result<bool> {
        self.check_size()?;
        let end = self.world.population().min(self.counted + SLICE);
        self.world.add_and_count_neighbours(self.counted..end);
        self.counted = end;
        if end < self.world.population() {
            return Ok(false);
        }
        self.world.propagate_cells(self.rule);
        self.world.give_back_pages();
        self.counted = 0;
        self.generation += 1u32;
        Ok(true)
    }
}

impl Engine for Sparse {
    fn load(&mut self, state: &State) -> Result<()> {
        let (origin, rows) = state.cells.rows_from_corner(self.setup.rule.topology())?;
        self.clear();
        self.origin = origin;
        self.generation.clone_from(&state.generation);
        for (x, y, _) in rows.cells() {
            self.world.add_cell((x, y));
            if self.world.population().is_multiple_of(SLICE) {
                self.check_size()?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        advance_in_slices(self, target, deadline, |sparse, _| sparse.continue_step().map(drop))
    }

    fn population(&self) -> BigUint {
        self.world.population().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let (x, y) = self.world.cells().next()?;
        let mut columns = x..x + 1;
        let mut rows = y..y + 1;
        for (x, y) in self.world.cells() {
            columns = columns.start.min(x)..columns.end.max(x + 1);
            rows = rows.start.min(y)..rows.end.max(y + 1);
        }
        Some(Bounds::from_extent(&self.origin, [columns, rows]))
    }

    fn snapshot(&mut self) -> Result<State> {
        let rows = Rows::from_cells(1, self.world.cells().map(|(x, y)| (x, y, 1)).collect());
        Ok(State::new(Cells::Rows(self.origin.clone(), rows), &self.generation))
    }

    fn memory(&self) -> usize {
        self.world.memory()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Pattern};

    fn sparse(input: &str) -> Sparse {
        let pattern = Pattern::load(input).unwrap();
        Sparse::new(&Setup::new(pattern.rule(), &Options::new()).unwrap(), &State::of(&pattern)).unwrap()
    }

    #[test]
    fn a_paused_step_shows_the_generation_before_it() {
        let mut line = sparse("2000o!");
        assert!(!line.continue_step().unwrap());
        assert_eq!(line.population(), 2000u32.into());
        assert!(line.continue_step().unwrap());
        assert_eq!(line.population(), (3 * 1998u32).into());
    }

    #[test]
    fn loading_forgets_a_paused_step() {
        let mut engine = sparse("2000o!");
        assert!(!engine.continue_step().unwrap());
        engine.load(&State::of(&Pattern::load("3o!").unwrap())).unwrap();
        engine.advance(&1u32.into(), Deadline::NEVER).unwrap();
        assert_eq!(engine.bounds(), Some(Bounds::new(1, -1, 1u32, 3u32)));
        assert_eq!(engine.snapshot().unwrap().cells.population(), 3u32.into());
    }

    #[test]
    fn check_size_holds_it_to_its_memory() {
        let soup = Pattern::load("random:1000x1000").unwrap();
        let setup = Setup::new(soup.rule(), &Options::new().memory(1 << 20)).unwrap();
        assert!(Sparse::new(&setup, &State::of(&soup)).is_err());
    }
}
