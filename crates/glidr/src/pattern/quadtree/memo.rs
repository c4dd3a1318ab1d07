//! Numbers remembered square by square, so that a shared square is examined once.

use rustc_hash::FxHashMap;

use super::square::{Height, Id};

pub(crate) trait Memo<I> {
    fn get(&self, height: Height, square: I) -> Option<u64>;

    fn insert(&mut self, height: Height, square: I, number: u64);
}

/// For a tree whose ids count up from 0 at each height. It forgets zeros.
#[derive(Debug, Default)]
pub(crate) struct DenseMemo {
    by_height: Vec<Vec<u64>>,
}

impl Memo<u32> for DenseMemo {
    #[inline]
    fn get(&self, height: Height, square: u32) -> Option<u64> {
        let number = *self.by_height.get(height.0)?.get(square as usize)?;
        (number != 0).then_some(number)
    }

    fn insert(&mut self, height: Height, square: u32, number: u64) {
        if self.by_height.len() <= height.0 {
            self.by_height.resize_with(height.0 + 1, Vec::new);
        }
        let numbers = &mut self.by_height[height.0];
        if numbers.len() <= square as usize {
            numbers.resize(square as usize + 1, 0);
        }
        numbers[square as usize] = number;
    }
}

/// For a few squares among many. It holds none above [`Height::MACHINE`].
#[derive(Default)]
pub(crate) struct SparseMemo<I> {
    numbers: FxHashMap<(u8, I), u64>,
}

impl<I> SparseMemo<I> {
    pub fn bytes(&self) -> usize {
        // The map has a control byte for each slot, and keeps an eighth of its slots free.
        let slot_bytes = size_of::<((u8, I), u64)>() + 1;
        self.numbers.capacity().div_ceil(7) * 8 * slot_bytes
    }
}

impl<I: Id> Memo<I> for SparseMemo<I> {
    #[inline]
    fn get(&self, height: Height, square: I) -> Option<u64> {
        self.numbers.get(&(height.0 as u8, square)).copied()
    }

    fn insert(&mut self, height: Height, square: I, number: u64) {
        debug_assert!(height <= Height::MACHINE);
        self.numbers.insert((height.0 as u8, square), number);
    }
}
