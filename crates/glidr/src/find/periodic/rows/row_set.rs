//! Sets of narrow rows, a bit for each possible row.

use std::array::from_fn;
use std::ops::{BitAnd, BitOrAssign, Not};

use glidr_kernel::bits::ones;

use super::lookahead::Row;

const WORD_BITS: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
pub(super) struct RowSet<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> RowSet<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const FULL: Self = Self([u64::MAX; WORDS]);

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn insert(&mut self, row: Row) {
        self.0[row as usize / WORD_BITS % WORDS] |= 1 << (row as usize % WORD_BITS);
    }

    /// Most sets have few rows, so the empty words are passed over without a branch for each.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Row)) {
        let filled = (0..WORDS).fold(0, |filled, index| filled | u64::from(self.0[index] != 0) << index);
        for index in ones(filled) {
            for bit in ones(self.0[index % WORDS]) {
                visit((index * WORD_BITS + bit) as Row);
            }
        }
    }
}

impl<const WORDS: usize> BitAnd for RowSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> BitOrAssign for RowSet<WORDS> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 = from_fn(|index| self.0[index] | other.0[index]);
    }
}

impl<const WORDS: usize> Not for RowSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
