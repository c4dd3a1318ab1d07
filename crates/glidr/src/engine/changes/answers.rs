//! The rule's answers for the blocks of 3x3 cells that were seen last.
//!
//! Asking the rule takes a step for each of the nine cells. But a turmite or a machine meets the same few blocks again and
//! again, and finding one here takes a single probe.

use std::sync::Arc;

use glidr_kernel::logic::{ByteGrid, CellRule};

/// The table stays in the second-level cache.
const SLOTS_LOG: u32 = 13;

/// A word a row, with the leftmost cell in the lowest byte. The highest byte does not count.
pub(super) type Block = [u32; 3];

/// An entry of zeros is true, since empty space stays empty.
#[derive(Clone, Copy, Default)]
struct Entry {
    block: Block,
    next_state: u8,
}

pub(super) struct Answers {
    rule: Arc<dyn CellRule>,
    /// The bytes of a block that the rule reads.
    read: Block,
    /// A new block takes the slot of an old one.
    entries: Box<[Entry; 1 << SLOTS_LOG]>,
    /// How often the rule itself has been asked.
    pub misses: usize,
}

impl Answers {
    pub fn new(rule: Arc<dyn CellRule>) -> Self {
        let mut read = Block::default();
        for (dx, dy) in rule.cells() {
            read[(1 + dy) as usize] |= u32::from(u8::MAX) << (i64::from(u8::BITS) * (1 + dx));
        }
        let entries = vec![Entry::default(); 1 << SLOTS_LOG].try_into().ok().expect("it has that length");
        Self { rule, read, entries, misses: 0 }
    }

    /// Of the block's middle cell.
    #[inline]
    pub fn next_state(&mut self, block: Block) -> u8 {
        let block: Block = std::array::from_fn(|row| block[row] & self.read[row]);
        let [above, middle, below] = block.map(u64::from);
        let hash = (above << 40 ^ middle << 20 ^ below).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = &mut self.entries[(hash >> (u64::BITS - SLOTS_LOG)) as usize];
        if (0..block.len()).fold(0, |differences, row| differences | entry.block[row] ^ block[row]) != 0 {
            *entry = work_out(self.rule.as_ref(), block);
            self.misses += 1;
        }
        entry.next_state
    }
}

#[inline(never)]
fn work_out(rule: &dyn CellRule, block: Block) -> Entry {
    let rows = block.map(u32::to_le_bytes);
    let mut next_state = [0];
    rule.next_states(
        ByteGrid { states: rows.as_flattened(), right: 1, down: size_of::<u32>() },
        &[0],
        &mut next_state,
    );
    Entry { block, next_state: next_state[0] }
}
