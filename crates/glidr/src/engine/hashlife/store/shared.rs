//! The memory that threads share: atomics, and an array of records.
//!
//! The [table](super::table) and the [results](super::results) use nothing else. The `glidr-loom` crate
//! compiles those two over a model of this file, and so tries every order of their operations.

use std::cell::UnsafeCell;
use std::ops::Range;
pub use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

pub use bytemuck::Zeroable;

pub(super) use crate::base::error::Result;
pub(super) use crate::base::platform::{Buffer, prefetch};

const CACHE_LINE: usize = 64;

/// Records of `stride` items each, which start as zeros. Threads may write different ones at once.
pub struct Records<T> {
    items: Buffer<UnsafeCell<T>>,
    stride: usize,
}

// SAFETY: a shared reference reaches the items only through the unsafe methods, whose contracts rule out races.
unsafe impl<T: Send + Sync> Sync for Records<T> {}

impl<T: Zeroable> Records<T> {
    pub fn new(stride: usize, capacity: usize) -> Result<Self> {
        Ok(Self { items: Buffer::zeroed(capacity.saturating_mul(stride))?, stride })
    }

    pub fn record_bytes(&self) -> usize {
        self.stride * size_of::<T>()
    }

    pub fn capacity(&self) -> usize {
        self.items.len() / self.stride
    }

    pub fn grow(&mut self, capacity: usize) -> Result<()> {
        self.items.grow(capacity.saturating_mul(self.stride))
    }

    #[inline(always)]
    fn cells(&self, index: usize) -> &[UnsafeCell<T>] {
        &self.items[index * self.stride..][..self.stride]
    }

    /// # Safety
    ///
    /// Every `write` of the record happened before, and none happens while the reference lives.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> &[T] {
        let cells = self.cells(index);
        // SAFETY: `UnsafeCell<T>` is laid out as `T`, and nothing writes the record.
        unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) }
    }

    /// Saves `get` its multiplication.
    ///
    /// # Safety
    ///
    /// As for [`get`](Self::get), and the stride is 1.
    #[inline(always)]
    pub unsafe fn get_single(&self, index: usize) -> &T {
        // SAFETY: nothing writes the record.
        unsafe { &*self.items[index].get() }
    }

    /// # Safety
    ///
    /// Nothing else reads or writes the record meanwhile.
    #[inline(always)]
    pub unsafe fn write(&self, index: usize, write: impl FnOnce(&mut [T])) {
        let cells = self.cells(index);
        // SAFETY: the items are in cells, and no other reference to them is alive.
        write(unsafe { std::slice::from_raw_parts_mut(UnsafeCell::raw_get(cells.as_ptr()), cells.len()) });
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let start = self.items.as_ptr().wrapping_add(index * self.stride);
        prefetch(start);
        // The first test is settled at compile time, so records of one large item pay nothing for the second.
        if size_of::<T>() < CACHE_LINE / 2 && self.record_bytes() > CACHE_LINE {
            prefetch(start.cast::<u8>().wrapping_add(CACHE_LINE));
        }
    }

    pub fn first_item_mut(&mut self, index: usize) -> &mut T {
        self.items[index * self.stride].get_mut()
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        for item in 0..self.stride {
            self.items.swap(one * self.stride + item, other * self.stride + item);
        }
    }

    /// Zeroes records after which all are zeros already.
    pub fn clear_tail(&mut self, records: Range<usize>) {
        self.items.clear_tail(records.start * self.stride..records.end * self.stride);
    }
}
