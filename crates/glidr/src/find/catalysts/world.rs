//! A reaction that can be run forward and taken back, at a cost for each cell that changes.

use glidr_kernel::WINDOW;
use glidr_kernel::logic::{Map, offset_of_bit};

use super::Catalysis;
use super::shape::{CatalystShape, MIDDLE};
use crate::find::Place;
use crate::identify::cells::Corners;

/// A cell's number in the [`Arena`], in reading order.
pub(super) type CellIndex = u32;

/// A rectangle that nothing can leave in the time.
#[derive(Clone, Copy)]
pub(super) struct Arena {
    corner: Place,
    width: i64,
    height: i64,
}

impl Arena {
    pub fn round(start: Corners, settings: &Catalysis) -> Self {
        // Catalysts are still until they are touched, so changes spread no faster than light. A chain of
        // catalysts may lie beyond them, and a window beyond that.
        let whole =
            start.grown(i64::from(settings.generations) + i64::from(settings.count + 2) * WINDOW as i64);
        let [width, height] = whole.size();
        Self { corner: whole.least, width, height }
    }

    pub fn cells(self) -> usize {
        (self.width * self.height) as usize
    }

    /// What one thread needs for a world and its contacts.
    pub fn bytes(self) -> usize {
        const BYTES_PER_CELL: usize = 16;
        self.cells() * BYTES_PER_CELL
    }

    pub fn spot(self, [x, y]: Place) -> CellIndex {
        self.offset([x - self.corner[0], y - self.corner[1]]) as CellIndex
    }

    pub fn place(self, spot: CellIndex) -> Place {
        let width = self.width as CellIndex;
        [self.corner[0] + i64::from(spot % width), self.corner[1] + i64::from(spot / width)]
    }

    /// How a cell's number changes with such a move.
    pub fn offset(self, [dx, dy]: Place) -> i32 {
        (dy * self.width + dx) as i32
    }
}

/// In a case: the cell has been listed to change.
const LISTED: u16 = Map::CASES as u16;

/// A moment to go back to.
#[derive(Clone, Copy, Default)]
pub(super) struct WorldMark {
    generation: u32,
    flips: usize,
    first_recent: usize,
}

pub(super) struct UndoableWorld {
    arena: Arena,
    /// For each bit of a case, the way from a cell to the one that sees it there.
    watchers: [i32; 9],
    /// By case, whether a cell is to be listed.
    changes: [bool; 2 * Map::CASES],
    /// Of each cell: which of its nine are alive.
    cases: Vec<u16>,
    /// A bit for each cell.
    alive: Vec<u8>,
    /// Every birth and death so far.
    flips: Vec<CellIndex>,
    /// Where those of this generation begin.
    first_recent: usize,
    generation: u32,
}

impl UndoableWorld {
    pub fn new(arena: Arena, map: &Map) -> Self {
        let watcher = |bit| -arena.offset(offset_of_bit(bit).into());
        Self {
            arena,
            watchers: std::array::from_fn(watcher),
            changes: std::array::from_fn(|case| case < Map::CASES && map.lives(case) != (case & MIDDLE != 0)),
            cases: vec![0; arena.cells()],
            alive: vec![0; arena.cells().div_ceil(8) + size_of::<u64>()],
            flips: Vec::new(),
            first_recent: 0,
            generation: 0,
        }
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// The cells must be dead.
    pub fn add(&mut self, cells: impl Iterator<Item = Place>) {
        for place in cells {
            let spot = self.arena.spot(place);
            self.flips.push(spot);
            self.flip(spot);
        }
    }

    /// Returns how many cells have changed.
    pub fn step(&mut self) -> usize {
        let end = self.flips.len();
        for index in self.first_recent..end {
            let flipped = self.flips[index];
            for spot in self.watchers.map(|way| flipped.wrapping_add_signed(way)) {
                let case = &mut self.cases[spot as usize];
                if self.changes[usize::from(*case) % (2 * Map::CASES)] {
                    *case |= LISTED;
                    self.flips.push(spot);
                }
            }
        }
        for index in end..self.flips.len() {
            let spot = self.flips[index];
            self.cases[spot as usize] &= !LISTED;
            self.flip(spot);
        }
        self.first_recent = end;
        self.generation += 1;
        self.flips.len() - end
    }

    #[inline]
    fn flip(&mut self, spot: CellIndex) {
        self.alive[spot as usize / 8] ^= 1 << (spot % 8);
        for (bit, way) in self.watchers.into_iter().enumerate() {
            self.cases[spot.wrapping_add_signed(way) as usize] ^= 1 << bit;
        }
    }

    pub fn mark(&self) -> WorldMark {
        WorldMark { generation: self.generation, flips: self.flips.len(), first_recent: self.first_recent }
    }

    pub fn rewind(&mut self, mark: WorldMark) {
        for index in mark.flips..self.flips.len() {
            self.flip(self.flips[index]);
        }
        self.flips.truncate(mark.flips);
        self.first_recent = mark.first_recent;
        self.generation = mark.generation;
    }

    /// The cells whose case may be new in this generation, with that case. Some come several times.
    pub fn stirred(&self) -> impl Iterator<Item = (CellIndex, usize)> {
        let round = |flipped: &CellIndex| self.watchers.map(|way| flipped.wrapping_add_signed(way));
        self.flips[self.first_recent..]
            .iter()
            .flat_map(round)
            .map(|spot| (spot, self.cases[spot as usize].into()))
    }

    /// In reading order.
    pub fn live_cells(&self) -> Vec<CellIndex> {
        let is_alive = |spot: &CellIndex| usize::from(self.cases[*spot as usize]) & MIDDLE != 0;
        let mut cells: Vec<_> = self.flips.iter().copied().filter(is_alive).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The rows of a window with this corner, from the top, and as many as are taken.
    #[inline]
    pub fn rows_from(&self, corner: Place) -> impl Iterator<Item = u32> {
        let row_at = |spot: usize| {
            let bytes = self.alive[spot / 8..].first_chunk().expect("the arena has a margin");
            (u64::from_le_bytes(*bytes) >> (spot % 8)) as u32
        };
        (self.arena.spot(corner) as usize..).step_by(self.arena.width as usize).map(row_at)
    }

    pub fn has_standing(&self, shape: &CatalystShape, corner: Place) -> bool {
        shape.rows.iter().zip(self.rows_from(corner)).all(|(row, cells)| cells & row.watched == row.alive)
    }
}
