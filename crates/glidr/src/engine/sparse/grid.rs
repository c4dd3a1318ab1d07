//! The grid: for each cell, an entry that points into the unInit-array and one that points into the aux-array.
//!
//! The plane has no end, so the grid is made of pages of 8x8 cells, and only where there are cells. A hash table
//! finds a page by its corner. Each page remembers those beside it, so finding a neighbour seldom needs the table.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::base::platform::prefetch;
use crate::engine::board::NEIGHBOURS;
use crate::rule::Topology;

/// x and y.
pub(super) type Position = (i64, i64);

const PAGE_SIDE: i64 = 8;
const PAGE_AREA: usize = (PAGE_SIDE * PAGE_SIDE) as usize;
/// Keeps a [`Spot`] within 32 bits, with room for a slice of work.
pub(super) const MOST_PAGES: usize = 60_000_000;
/// About what the hash table takes for each page that it has room for.
const DIRECTORY_ENTRY_BYTES: usize = 32;

/// Where a cell is in the grid: its page, and its slot on that page, row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot(u32);

impl Spot {
    fn new(page: PageNumber, x: i64, y: i64) -> Self {
        let slot = y.rem_euclid(PAGE_SIDE) * PAGE_SIDE + x.rem_euclid(PAGE_SIDE);
        Self(page * PAGE_AREA as u32 + slot as u32)
    }

    fn page(self) -> usize {
        self.0 as usize / PAGE_AREA
    }

    fn slot(self) -> usize {
        self.0 as usize % PAGE_AREA
    }

    /// Counted from the corner of its page.
    fn x_and_y(self) -> Position {
        (self.slot() as i64 % PAGE_SIDE, self.slot() as i64 / PAGE_SIDE)
    }
}

/// An index for each of the two arrays. It means something only if the array's entry there points back.
pub(super) type GridEntry = [u32; 2];

type PageNumber = u32;
const UNKNOWN: PageNumber = PageNumber::MAX;

struct Page {
    /// The 3x3 pages round it, itself in the middle, as far as they have been looked up.
    beside: [PageNumber; 9],
    corner: Position,
}

/// From a cell to a neighbour: which of the 3x3 pages that is on, and in which slot.
#[derive(Clone, Copy)]
struct NeighbourStep {
    page: u8,
    slot: u8,
}

/// For each slot, the steps to its eight neighbours.
static STEPS: LazyLock<[[NeighbourStep; 8]; PAGE_AREA]> = LazyLock::new(|| {
    std::array::from_fn(|slot| {
        let (x, y) = Spot(slot as u32).x_and_y();
        NEIGHBOURS.map(|(dx, dy)| {
            let [column, row] = [x + dx, y + dy].map(|at| at.div_euclid(PAGE_SIDE) + 1);
            NeighbourStep { page: (3 * row + column) as u8, slot: Spot::new(0, x + dx, y + dy).slot() as u8 }
        })
    })
});

pub(super) struct PagedGrid {
    topology: Topology,
    /// Those of one page after another.
    entries: Vec<GridEntry>,
    pages: Vec<Page>,
    directory: FxHashMap<Position, PageNumber>,
}

impl PagedGrid {
    pub fn new(topology: Topology) -> Self {
        Self { topology, entries: Vec::new(), pages: Vec::new(), directory: FxHashMap::default() }
    }

    pub fn entry(&mut self, spot: Spot) -> &mut GridEntry {
        &mut self.entries[spot.0 as usize]
    }

    /// Adds the cell's page if there is none.
    pub fn spot_of(&mut self, (x, y): Position) -> Spot {
        let corner = (x - x.rem_euclid(PAGE_SIDE), y - y.rem_euclid(PAGE_SIDE));
        let page = *self.directory.entry(corner).or_insert_with(|| {
            self.entries.extend([GridEntry::default(); PAGE_AREA]);
            self.pages.push(Page { beside: [UNKNOWN; 9], corner });
            self.pages.len() as PageNumber - 1
        });
        Spot::new(page, x, y)
    }

    pub fn cell_at(&self, spot: Spot) -> Position {
        let (left, top) = self.pages[spot.page()].corner;
        let (x, y) = spot.x_and_y();
        (left + x, top + y)
    }

    /// Calls `visit` with each of the eight spots round a cell, except those beyond a dead edge.
    #[inline(always)]
    pub fn for_each_neighbour(&mut self, spot: Spot, mut visit: impl FnMut(&mut Self, Spot)) {
        for (direction, step) in STEPS[spot.slot()].iter().enumerate() {
            let neighbour = match self.pages[spot.page()].beside[usize::from(step.page)] {
                UNKNOWN => self.look_up_neighbour(spot, direction),
                page => Some(Spot(page * PAGE_AREA as u32 + u32::from(step.slot))),
            };
            if let Some(neighbour) = neighbour {
                visit(self, neighbour);
            }
        }
    }

    #[cold]
    fn look_up_neighbour(&mut self, spot: Spot, direction: usize) -> Option<Spot> {
        let (x, y) = self.cell_at(spot);
        let (dx, dy) = NEIGHBOURS[direction];
        let neighbour = self.spot_of(self.topology.locate(x + dx, y + dy)?);
        if !self.is_at_an_edge(spot.page()) {
            let step = STEPS[spot.slot()][direction];
            self.pages[spot.page()].beside[usize::from(step.page)] = neighbour.page() as PageNumber;
        }
        Some(neighbour)
    }

    /// There a cell's neighbour may be anywhere, or nowhere, so it is looked up each time.
    fn is_at_an_edge(&self, page: usize) -> bool {
        let (left, top) = self.pages[page].corner;
        let beyond_corners = [(left - 1, top - 1), (left + PAGE_SIDE, top + PAGE_SIDE)];
        beyond_corners.into_iter().any(|(x, y)| self.topology.locate(x, y) != Some((x, y)))
    }

    /// Asks the processor to fetch what a cell's neighbours will need, while it works on others.
    pub fn prefetch(&self, spot: Spot) {
        let rows = [spot.0.wrapping_sub(PAGE_SIDE as u32), spot.0, spot.0 + PAGE_SIDE as u32];
        rows.iter().filter_map(|&index| self.entries.get(index as usize)).for_each(|row| prefetch(row));
        prefetch(&self.pages[spot.page()]);
    }

    pub fn pages(&self) -> usize {
        self.pages.len()
    }

    /// Every spot becomes meaningless. The memory is kept.
    pub fn remove_pages(&mut self) {
        self.entries.clear();
        self.pages.clear();
        self.directory.clear();
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.entries[..])
            + size_of_val(&self.pages[..])
            + DIRECTORY_ENTRY_BYTES * self.directory.capacity()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid_of(rule: &str) -> PagedGrid {
        PagedGrid::new(*rule.parse::<crate::Rule>().unwrap().topology())
    }

    fn neighbours_of(grid: &mut PagedGrid, cell: Position) -> Vec<Position> {
        let spot = grid.spot_of(cell);
        let mut cells = Vec::new();
        grid.for_each_neighbour(spot, |grid, neighbour| cells.push(grid.cell_at(neighbour)));
        cells
    }

    #[test]
    fn spot_of_and_cell_at_undo_each_other() {
        let mut grid = grid_of("Life");
        for cell in [(0, 0), (7, 7), (-1, -9), (1 << 60, -5)] {
            let spot = grid.spot_of(cell);
            assert_eq!(grid.cell_at(spot), cell);
        }
        assert_eq!(grid.pages(), 3);
    }

    #[test]
    fn each_cell_has_an_entry_of_its_own() {
        let mut grid = grid_of("Life");
        let [one, other] = [(1, 2), (2, 1)].map(|cell| grid.spot_of(cell));
        *grid.entry(one) = [5, 6];
        assert_eq!([*grid.entry(one), *grid.entry(other)], [[5, 6], [0, 0]]);
    }

    #[test]
    fn for_each_neighbour_crosses_pages_whether_they_are_looked_up_or_remembered() {
        let mut grid = grid_of("Life");
        for (x, y) in [(0, 0), (0, 0), (7, 7), (7, 3), (-8, -1)] {
            assert_eq!(neighbours_of(&mut grid, (x, y)), NEIGHBOURS.map(|(dx, dy)| (x + dx, y + dy)));
        }
    }

    #[test]
    fn at_an_edge_a_neighbour_is_missing_or_on_the_other_side() {
        assert_eq!(neighbours_of(&mut grid_of("Life:P6,6"), (0, 0)), [(1, 0), (0, 1), (1, 1)]);
        let mut torus = grid_of("Life:T6,6");
        neighbours_of(&mut torus, (3, 3));
        assert_eq!(neighbours_of(&mut torus, (5, 5))[7], (0, 0));
    }

    #[test]
    fn remove_pages_gives_their_memory_to_the_next() {
        let mut grid = grid_of("Life");
        grid.spot_of((0, 0));
        let memory = grid.memory();
        grid.remove_pages();
        let spot = grid.spot_of((100, 100));
        grid.prefetch(spot);
        assert_eq!((grid.cell_at(spot), grid.pages(), grid.memory()), ((100, 100), 1, memory));
    }
}
