//! Rules of range 1 that are worked out a cell at a time, since they are too large for gates.

use std::panic::RefUnwindSafe;

use super::Diagram;

/// The cell and its eight neighbours.
pub const BLOCK_CELLS: usize = 9;

/// Cells, a byte each, in any regular layout.
#[derive(Clone, Copy)]
pub struct ByteGrid<'a> {
    pub states: &'a [u8],
    /// How far it is from a cell to the one on its right, and to the one below it.
    pub right: usize,
    pub down: usize,
}

impl ByteGrid<'_> {
    /// From a cell's north-west neighbour to the cell at this dx and dy.
    #[inline]
    pub fn offset(&self, (dx, dy): (i64, i64)) -> usize {
        (dx + 1) as usize * self.right + (dy + 1) as usize * self.down
    }
}

/// Cells outside the block that counts can hold any bits, so a rule must not panic at a state that it lacks.
pub trait CellRule: Send + Sync + RefUnwindSafe {
    /// The dx and dy of the cells that it reads.
    fn cells(&self) -> &[(i64, i64)];

    /// From the states of those cells, in that order.
    fn next_state(&self, states: &[u8]) -> u8;

    /// The same for many cells, each given by the place of its north-west neighbour.
    fn next_states(&self, grid: ByteGrid, corners: &[u32], next: &mut [u8]) {
        let count = self.cells().len().min(BLOCK_CELLS);
        let mut offsets = [0; BLOCK_CELLS];
        for (offset, &cell) in offsets.iter_mut().zip(self.cells()) {
            *offset = grid.offset(cell);
        }
        let mut states = [0; BLOCK_CELLS];
        for (next, &corner) in next.iter_mut().zip(corners) {
            for (state, offset) in states[..count].iter_mut().zip(offsets) {
                *state = grid.states[corner as usize + offset];
            }
            *next = self.next_state(&states[..count]);
        }
    }

    /// A small diagram can become gates after all.
    fn as_diagram(&self) -> Option<&Diagram> {
        None
    }
}

impl Diagram {
    #[inline(always)]
    fn follow(&self, node: u32, state: u8) -> u32 {
        // A state that the rule lacks may lead past the end.
        *self.entries.get(node as usize + usize::from(state)).unwrap_or(&0)
    }

    /// One walk is a chain of loads, so several go together and their loads overlap.
    #[inline(always)]
    fn walk<const WALKS: usize>(&self, grid: ByteGrid, corners: [u32; WALKS]) -> [u8; WALKS] {
        let mut nodes = [self.root; WALKS];
        for &cell in &self.cells {
            let states = &grid.states[grid.offset(cell)..];
            for (node, corner) in nodes.iter_mut().zip(corners) {
                *node = self.follow(*node, states[corner as usize]);
            }
        }
        nodes.map(|state| state as u8)
    }
}

impl CellRule for Diagram {
    fn cells(&self) -> &[(i64, i64)] {
        &self.cells
    }

    fn next_state(&self, states: &[u8]) -> u8 {
        states.iter().fold(self.root, |node, &state| self.follow(node, state)) as u8
    }

    fn next_states(&self, grid: ByteGrid, corners: &[u32], next: &mut [u8]) {
        let (fours, rest) = corners.as_chunks::<4>();
        let (next_fours, next_rest) = next[..corners.len()].as_chunks_mut::<4>();
        for (next, &corners) in next_fours.iter_mut().zip(fours) {
            *next = self.walk(grid, corners);
        }
        for (next, &corner) in next_rest.iter_mut().zip(rest) {
            [*next] = self.walk(grid, [corner]);
        }
    }

    fn as_diagram(&self) -> Option<&Diagram> {
        Some(self)
    }
}
