//! Rule tables on HashLife's smallest squares, with a look-up that remembers.
//!
//! Cells are a byte each. The middle 2x2 of a block of 4x4 cells, one generation on, takes four look-ups
//! in the rule. But a machine is made of the same few thousand blocks, so the answers are
//! kept in a small table. A square of 8x8 cells then goes two generations on in thirteen probes:
//!
//! ```text
//!     8x8  --- nine overlapping blocks --->  6x6  --- four --->  4x4
//! ```

use crate::logic::{ByteGrid, CellRule};

/// 4x4 cells: a word a row, with the leftmost cell in the lowest byte.
pub type ByteLeaf = [u32; 4];

/// Up to 8x8 cells in the same way.
type Square = [u64; 8];

/// The table stays in the second-level cache.
const SLOTS_LOG: u32 = 13;

/// An entry of zeros is true, since empty space stays empty.
#[derive(Clone, Copy, Default)]
struct Entry {
    block: ByteLeaf,
    /// Two rows of two cells.
    middle: [u16; 2],
}

/// What one thread remembers about one rule. A new block takes the slot of an old one.
pub struct Memo {
    entries: Box<[Entry; 1 << SLOTS_LOG]>,
    /// The cells of a block that the rule reads. With four neighbours, the corners are not among them.
    read: [u64; 2],
    misses: u64,
}

impl Memo {
    pub(crate) fn new(rule: &dyn CellRule) -> Self {
        const TWO_CELLS: u32 = 0xFFFF;
        let mut read = ByteLeaf::default();
        for (dx, dy) in rule.cells() {
            for y in [1 + dy, 2 + dy] {
                read[y as usize] |= TWO_CELLS << (8 * (1 + dx));
            }
        }
        let entries = vec![Entry::default(); 1 << SLOTS_LOG].try_into().ok().expect("it has that length");
        Self { entries, read: halves(read), misses: 0 }
    }

    /// The blocks that have had to be worked out since the last call.
    pub fn take_misses(&mut self) -> u64 {
        std::mem::take(&mut self.misses)
    }

    /// The middle of a square of four leaves, in reading order, at most two generations later.
    pub(crate) fn step(
        &mut self,
        rule: &dyn CellRule,
        leaves: [&ByteLeaf; 4],
        generations: usize,
    ) -> ByteLeaf {
        let square: Square = std::array::from_fn(|y| {
            let west = 2 * (y / 4);
            u64::from(leaves[west][y % 4]) | u64::from(leaves[west + 1][y % 4]) << 32
        });
        match generations {
            0 => block_at(&square, 2, 2),
            1 => block_at(&self.next::<2>(rule, &square, 1), 0, 0),
            _ => {
                let inner = self.next::<3>(rule, &square, 0);
                block_at(&self.next::<2>(rule, &inner, 0), 0, 0)
            }
        }
    }

    /// The middles of `BLOCKS` x `BLOCKS` blocks, two cells apart, of which the first is at (`start`, `start`).
    #[inline(always)]
    fn next<const BLOCKS: usize>(&mut self, rule: &dyn CellRule, square: &Square, start: usize) -> Square {
        let mut next = Square::default();
        for row in 0..BLOCKS {
            for column in 0..BLOCKS {
                let block = block_at(square, start + 2 * column, start + 2 * row);
                let [upper, lower] = self.middle(rule, block);
                next[2 * row] |= u64::from(upper) << (16 * column);
                next[2 * row + 1] |= u64::from(lower) << (16 * column);
            }
        }
        next
    }

    #[inline(always)]
    fn middle(&mut self, rule: &dyn CellRule, block: ByteLeaf) -> [u16; 2] {
        let [upper, lower] = halves(block);
        let upper = upper & self.read[0];
        let lower = lower & self.read[1];
        let hash =
            upper.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(lower.wrapping_mul(0xD6E8_FEB8_6659_FD93));
        let entry = &mut self.entries[(hash >> (64 - SLOTS_LOG)) as usize];
        if halves(entry.block) != [upper, lower] {
            *entry = work_out(rule, upper, lower);
            self.misses += 1;
        }
        entry.middle
    }
}

#[inline(always)]
fn block_at(square: &Square, x: usize, y: usize) -> ByteLeaf {
    std::array::from_fn(|row| (square[y + row] >> (8 * x)) as u32)
}

/// Its upper two rows, and its lower two.
#[inline(always)]
fn halves(block: ByteLeaf) -> [u64; 2] {
    [0, 2].map(|row| u64::from(block[row]) | u64::from(block[row + 1]) << 32)
}

#[inline(never)]
fn work_out(rule: &dyn CellRule, upper: u64, lower: u64) -> Entry {
    /// The north-west neighbours of the four middle cells, in reading order.
    const CORNERS: [u32; 4] = [0, 1, 4, 5];
    let states = (u128::from(upper) | u128::from(lower) << 64).to_le_bytes();
    let mut next = [0; 4];
    rule.next_states(ByteGrid { states: &states, right: 1, down: 4 }, &CORNERS, &mut next);
    Entry {
        block: [upper as u32, (upper >> 32) as u32, lower as u32, (lower >> 32) as u32],
        middle: [0, 2].map(|left| u16::from_le_bytes([next[left], next[left + 1]])),
    }
}
