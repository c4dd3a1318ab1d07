//! The kernel for rule tables too large for gates. It unpacks the planes to a byte a cell, and asks the
//! rule about one cell at a time.
//!
//! That is slow, but in these rules few cells need it. A cell with nothing near it stays empty, and a cell
//! whose neighbourhood did not change in the last generation does not change in this one.

use crate::bits::{Window, ones};
use crate::logic::{ByteGrid, CellRule};
use crate::{StripShape, WINDOW};

/// The lowest bit of each byte.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
/// Bit i of byte i.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;
/// The cell and its four nearest neighbours.
const VON_NEUMANN_CELLS: usize = 5;
const WINDOW_CELLS: usize = WINDOW * WINDOW;

/// Byte i is bit i.
#[inline]
pub(crate) fn spread(bits: u8) -> u64 {
    let one_bit_each = (u64::from(bits) * LOW_BITS) & DIAGONAL;
    // Adding 0x7F carries any bit of a byte into its highest.
    (one_bit_each + 0x7F * LOW_BITS) >> 7 & LOW_BITS
}

/// Bit i is the lowest bit of byte i.
#[inline]
pub(crate) fn gathered(bytes: u64) -> u8 {
    // The product is a sum of shifts, one of which takes each bit to its place in the highest byte.
    ((bytes & LOW_BITS).wrapping_mul(DIAGONAL.swap_bytes()) >> 56) as u8
}

/// The states of the eight cells in byte `x` of a strip's row, a byte each.
#[inline]
pub(crate) fn states_at(shape: &StripShape, row: &[u8], x: usize) -> u64 {
    let planes = row[x..].iter().step_by(shape.plane_bytes);
    planes.zip(0..).map(|(&bits, plane)| spread(bits) << plane).sum()
}

#[inline]
pub(crate) fn set_states_at(shape: &StripShape, row: &mut [u8], x: usize, states: u64) {
    let planes = row[x..].iter_mut().step_by(shape.plane_bytes);
    for (bits, plane) in planes.zip(0..) {
        *bits = gathered(states >> plane);
    }
}

/// A window with a byte for each cell.
struct Unpacked {
    states: [u8; WINDOW_CELLS],
    /// The cells that changed in the last generation. At first, those that are not empty.
    changed: Window,
}

impl Unpacked {
    fn new<'a>(planes: impl Iterator<Item = &'a Window>) -> Self {
        let mut window = Self { states: [0; WINDOW_CELLS], changed: [0; WINDOW] };
        let (eights, _) = window.states.as_chunks_mut::<8>();
        for (plane, rows) in planes.enumerate() {
            for (y, &row) in rows.iter().enumerate().filter(|&(_, &row)| row != 0) {
                window.changed[y] |= row;
                for (eight, bits) in eights[y * (WINDOW / 8)..].iter_mut().zip(row.to_le_bytes()) {
                    *eight = (u64::from_le_bytes(*eight) | spread(bits) << plane).to_le_bytes();
                }
            }
        }
        window
    }

    /// Lists the north-west neighbours of the cells that may change, outside the `spoiled` rings at the edge.
    fn find_candidates<'a>(
        &self,
        sees_corners: bool,
        spoiled: usize,
        corners: &'a mut [u32; WINDOW_CELLS],
    ) -> &'a [u32] {
        let unspoiled = (u32::MAX << spoiled) & (u32::MAX >> spoiled);
        let mut found = 0;
        for y in spoiled..WINDOW - spoiled {
            let in_column = self.changed[y - 1] | self.changed[y] | self.changed[y + 1];
            let beside = if sees_corners { in_column } else { self.changed[y] };
            let may_change = (in_column | beside << 1 | beside >> 1) & unspoiled;
            for x in ones(may_change.into()) {
                corners[found] = ((y - 1) * WINDOW + x - 1) as u32;
                found += 1;
            }
        }
        &corners[..found]
    }

    /// Gives those cells their next states. Returns the rows that changed, a bit for each.
    fn update(&mut self, corners: &[u32], next: &[u8]) -> u32 {
        self.changed = [0; WINDOW];
        let mut changed_rows = 0;
        for (&corner, &next) in corners.iter().zip(next) {
            let cell = (corner as usize + WINDOW + 1) % WINDOW_CELLS;
            // No branch here could be predicted.
            let changes = u32::from(self.states[cell] != next);
            self.states[cell] = next;
            self.changed[cell / WINDOW] |= changes << (cell % WINDOW);
            changed_rows |= changes << (cell / WINDOW);
        }
        changed_rows
    }

    fn row_of_plane(&self, y: usize, plane: usize) -> u32 {
        let (eights, _) = self.states[y * WINDOW..].as_chunks::<8>();
        u32::from_le_bytes(std::array::from_fn(|byte| gathered(u64::from_le_bytes(eights[byte]) >> plane)))
    }
}

/// ```text
/// for each window:
///     unpack it
///     for each generation: find the next state of each cell that is near a change
///     pack the rows that changed
/// ```
pub(crate) fn step_windows(rule: &dyn CellRule, planes: usize, rows: &mut [u32], generations: usize) {
    let (windows, _) = rows.as_chunks_mut::<WINDOW>();
    let count = windows.len() / planes;
    let sees_corners = rule.cells().len() > VON_NEUMANN_CELLS;
    let mut corners = [0; WINDOW_CELLS];
    let mut next = [0; WINDOW_CELLS];
    for index in 0..count {
        let mut window = Unpacked::new((0..planes).map(|plane| &windows[plane * count + index]));
        let mut changed_rows = 0;
        for generation in 1..=generations {
            let corners = window.find_candidates(sees_corners, generation, &mut corners);
            rule.next_states(ByteGrid { states: &window.states, right: 1, down: WINDOW }, corners, &mut next);
            changed_rows |= window.update(corners, &next);
        }
        for y in ones(changed_rows.into()) {
            for plane in 0..planes {
                windows[plane * count + index][y] = window.row_of_plane(y, plane);
            }
        }
    }
}

/// ```text
/// unpack each byte of the source, margins included, to the eight states of its cells
/// for each row of the target: find the next states of the bytes that have something near them
/// ```
pub(crate) fn step_strip(rule: &dyn CellRule, shape: &StripShape, source: &[u8], target: &mut [u8]) {
    let width = shape.width + 2;
    let eights: Vec<u64> = source
        .chunks_exact(shape.row_bytes)
        .flat_map(|row| (0..width).map(|x| states_at(shape, row, x).to_le()))
        .collect();
    let mut corners = Vec::new();
    let mut next = vec![0; 8 * shape.width];
    for (y, row) in target.chunks_exact_mut(shape.row_bytes).enumerate() {
        let seen = &eights[y * width..][..3 * width];
        let is_near_something = |x: usize| (0..3).any(|dy| seen[dy * width + x..][..3] != [0; 3]);
        corners.clear();
        for x in 0..shape.width {
            if is_near_something(x) {
                corners.extend((0..8).map(|bit| (8 * x + bit) as u32));
            } else {
                set_states_at(shape, row, x + 1, 0);
            }
        }
        let grid = ByteGrid { states: bytemuck::cast_slice(seen), right: 8, down: 8 * width };
        rule.next_states(grid, &corners, &mut next);
        for (corners, &next) in corners.chunks_exact(8).zip(next.as_chunks().0) {
            set_states_at(shape, row, corners[0] as usize / 8 + 1, u64::from_le_bytes(next));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_are_spread_to_bytes_and_gathered_again() {
        for bits in 0..=u8::MAX {
            assert_eq!(spread(bits).to_le_bytes(), std::array::from_fn(|bit| bits >> bit & 1));
            assert_eq!(gathered(spread(bits) | !LOW_BITS), bits);
        }
    }
}
