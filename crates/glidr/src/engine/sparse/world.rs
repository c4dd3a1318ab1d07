//! The live cells, and the phases of a step.

use std::ops::Range;

use super::array::{AuxArray, UninitArray};
use super::grid::{PagedGrid, Position};
use crate::rule::{Topology, Totalistic};

/// A cell's part of the grid is fetched so many cells before its turn.
const PREFETCH_DISTANCE: usize = 8;
/// So many pages are too few to be worth giving back.
const FEW_PAGES: usize = 8;

pub(super) struct World {
    pub grid: PagedGrid,
    uninit_array: UninitArray,
    aux_array: AuxArray,
    /// How many pages the first step on this grid needed.
    pages_needed: Option<usize>,
}

impl World {
    pub fn new(topology: Topology) -> Self {
        Self {
            grid: PagedGrid::new(topology),
            uninit_array: UninitArray::default(),
            aux_array: AuxArray::default(),
            pages_needed: None,
        }
    }

    pub fn add_cell(&mut self, cell: Position) {
        let spot = self.grid.spot_of(cell);
        self.uninit_array.insert(&mut self.grid, spot);
    }

    pub fn cells(&self) -> impl Iterator<Item = Position> {
        self.uninit_array.entries().iter().map(|&(spot, ())| self.grid.cell_at(spot))
    }

    pub fn population(&self) -> usize {
        self.uninit_array.entries().len()
    }

    /// Phases 1 and 2, *adding neighbours* and *counting live neighbours*, for some entries of the unInit-array.
    /// They are one walk, since a live cell meets each of its neighbours just once.
    pub fn add_and_count_neighbours(&mut self, indices: Range<usize>) {
        let Self { grid, uninit_array, aux_array, .. } = self;
        let live_cells = uninit_array.entries();
        for index in indices {
            if let Some(&(later, ())) = live_cells.get(index + PREFETCH_DISTANCE) {
                grid.prefetch(later);
            }
            let (spot, ()) = live_cells[index];
            aux_array.insert(grid, spot).is_alive = true;
            grid.for_each_neighbour(spot, |grid, neighbour| {
                aux_array.insert(grid, neighbour).live_neighbours += 1
            });
        }
    }

    /// Phase 3, *cell propagation*. The hole of a cell that dies is mostly filled by one just born beside it, so
    /// cells that are close stay close in the array, and in the processor's cache.
    pub fn propagate_cells(&mut self, rule: Totalistic) {
        for &(spot, tally) in self.aux_array.entries() {
            match (tally.is_alive, rule.lives(tally.is_alive, tally.live_neighbours)) {
                (false, true) => _ = self.uninit_array.insert(&mut self.grid, spot),
                (true, false) => self.uninit_array.delete(&mut self.grid, spot),
                _ => {}
            }
        }
        self.aux_array.clear();
    }

    /// Moving cells leave pages behind. Each time the pages have grown by half, the grid is made anew from the live cells.
    pub fn give_back_pages(&mut self) {
        let pages_needed = *self.pages_needed.get_or_insert(self.grid.pages());
        if self.grid.pages() > 3 * pages_needed / 2 + FEW_PAGES {
            let cells = Vec::from_iter(self.cells());
            self.clear();
            cells.into_iter().for_each(|cell| self.add_cell(cell));
        }
    }

    /// The memory is kept.
    pub fn clear(&mut self) {
        self.grid.remove_pages();
        self.uninit_array.clear();
        self.aux_array.clear();
        self.pages_needed = None;
    }

    pub fn memory(&self) -> usize {
        self.grid.memory() + self.uninit_array.memory() + self.aux_array.memory()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLINKER: [Position; 3] = [(0, 0), (1, 0), (2, 0)];

    fn world_of(cells: &[Position]) -> World {
        let mut world = World::new(Topology::default());
        cells.iter().for_each(|&cell| world.add_cell(cell));
        world
    }

    fn sorted_cells(world: &World) -> Vec<Position> {
        let mut cells = Vec::from_iter(world.cells());
        cells.sort();
        cells
    }

    #[test]
    fn add_cell_adds_each_cell_once_and_clear_removes_them_all() {
        let mut world = world_of(&[BLINKER, BLINKER].concat());
        assert_eq!((world.population(), sorted_cells(&world)), (3, BLINKER.into()));
        world.clear();
        assert_eq!(world.population(), 0);
    }

    #[test]
    fn add_and_count_neighbours_gathers_each_cell_once_with_its_count() {
        let mut world = world_of(&BLINKER);
        world.add_and_count_neighbours(0..3);
        let mut counts = [[0; 5]; 3];
        for &(spot, tally) in world.aux_array.entries() {
            let (x, y) = world.grid.cell_at(spot);
            assert_eq!(tally.is_alive, BLINKER.contains(&(x, y)));
            counts[(y + 1) as usize][(x + 1) as usize] += tally.live_neighbours;
        }
        assert_eq!(counts, [[1, 2, 3, 2, 1], [1, 1, 2, 1, 1], [1, 2, 3, 2, 1]]);
    }

    #[test]
    fn propagate_cells_applies_the_rules_and_empties_the_aux_array() {
        let mut world = world_of(&BLINKER);
        world.add_and_count_neighbours(0..3);
        world.propagate_cells(Totalistic::LIFE);
        assert_eq!(sorted_cells(&world), [(1, -1), (1, 0), (1, 1)]);
        assert!(world.aux_array.entries().is_empty());
    }

    #[test]
    fn give_back_pages_keeps_the_memory_of_a_glider_small() {
        let mut world = world_of(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
        for _ in 0..4000 {
            world.add_and_count_neighbours(0..5);
            world.propagate_cells(Totalistic::LIFE);
            world.give_back_pages();
            assert!(world.memory() < 16 << 10, "{}", world.memory());
        }
        assert_eq!(sorted_cells(&world)[0], (1000, 1002));
    }
}
