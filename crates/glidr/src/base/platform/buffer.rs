//! Large zeroed arrays that can be refused rather than abort the process.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

#[cfg(target_family = "wasm")]
use allocated::Block;
use bytemuck::Zeroable;
#[cfg(not(target_family = "wasm"))]
use mapped::Block;

use crate::base::error::{Error, Result};

/// Every block is aligned at least to this, which suits any vector.
const ALIGNMENT: usize = 64;

/// An array that starts as zeros. Where the system maps memory, pages cost nothing until they are touched.
pub(crate) struct Buffer<T> {
    block: Block,
    length: usize,
    item: PhantomData<T>,
}

impl<T: Zeroable> Buffer<T> {
    /// Whether [`grow`](Self::grow) holds the items twice for a moment.
    pub const GROWS_BY_COPYING: bool = !cfg!(target_os = "linux");

    pub fn zeroed(length: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let bytes = length.saturating_mul(size_of::<T>());
        let block = Block::zeroed(bytes).ok_or_else(|| Error::machine_memory(bytes))?;
        Ok(Self { block, length, item: PhantomData })
    }

    /// A longer copy.
    pub fn grown(&self, length: usize) -> Result<Self>
    where
        T: Copy,
    {
        let mut longer = Self::zeroed(length)?;
        longer[..self.length].copy_from_slice(self);
        Ok(longer)
    }

    /// Appends zeros, if it is shorter than `length`. If that fails, it is as it was.
    pub fn grow(&mut self, length: usize) -> Result<()> {
        if length <= self.length {
            return Ok(());
        }
        #[cfg(target_os = "linux")]
        {
            let bytes = length.saturating_mul(size_of::<T>());
            self.block.remap(bytes).map_err(|_| Error::machine_memory(bytes))?;
            self.length = length;
        }
        #[cfg(not(target_os = "linux"))]
        {
            let mut longer = Self::zeroed(length)?;
            longer[..self.length].swap_with_slice(self);
            *self = longer;
        }
        Ok(())
    }

    /// Zeroes a range beyond which all is zero already, and gives its pages back where that can be done.
    pub fn clear_tail(&mut self, range: Range<usize>) {
        #[cfg(target_os = "linux")]
        let range = match self.block.release_after(range.start * size_of::<T>()) {
            Some(first_released) => range.start..range.end.min(first_released.div_ceil(size_of::<T>())),
            None => range,
        };
        bytemuck::fill_zeroes(&mut self[range]);
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the block is private, aligned and at least `length` items long, and zero is a valid item.
        unsafe { std::slice::from_raw_parts(self.block.start().cast(), self.length) }
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.block.start().cast(), self.length) }
    }
}

/// Memory straight from the operating system.
#[cfg(not(target_family = "wasm"))]
mod mapped {
    use memmap2::{MmapOptions, MmapRaw};

    pub struct Block(MmapRaw);

    impl Block {
        pub fn zeroed(bytes: usize) -> Option<Self> {
            let pages = MmapOptions::new().len(bytes.max(1)).no_reserve_swap().map_anon().ok()?;
            let block = Self(pages.into());
            #[cfg(target_os = "linux")]
            block.ask_for_huge_pages();
            Some(block)
        }

        #[inline]
        pub fn start(&self) -> *mut u8 {
            self.0.as_mut_ptr()
        }
    }

    #[cfg(target_os = "linux")]
    impl Block {
        const HUGE_PAGE: usize = 2 << 20;
        const LARGEST_ORDINARY_PAGE: usize = 64 << 10;

        /// Page faults and TLB misses rival the stepping itself. It is only a hint, so failure is fine.
        fn ask_for_huge_pages(&self) {
            if self.0.len() >= Self::HUGE_PAGE {
                let _ = self.0.advise(memmap2::Advice::HugePage);
            }
        }

        /// Grows to at least `bytes`, by moving pages and not their contents.
        pub fn remap(&mut self, mut bytes: usize) -> std::io::Result<()> {
            // The kernel aligns a whole number of huge pages, and can then move them without splitting them.
            if bytes >= Self::HUGE_PAGE {
                bytes = bytes.checked_next_multiple_of(Self::HUGE_PAGE).unwrap_or(bytes);
            }
            // SAFETY: no file is mapped, so the new pages are there to be used, and are zeros.
            unsafe { self.0.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }?;
            self.ask_for_huge_pages();
            Ok(())
        }

        /// Gives back the whole pages after an offset, which become zeros, and returns where they start.
        pub fn release_after(&mut self, offset: usize) -> Option<usize> {
            let start = offset.next_multiple_of(Self::LARGEST_ORDINARY_PAGE);
            let length = self.0.len().checked_sub(start)?;
            // SAFETY: `&mut self` rules out other references to the pages.
            unsafe { self.0.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, length) }
                .ok()?;
            Some(start)
        }
    }
}

/// Memory from the allocator, where nothing can be mapped.
#[cfg(any(target_family = "wasm", test))]
mod allocated {
    use std::alloc::{Layout, alloc_zeroed, dealloc};
    use std::ptr::NonNull;

    pub struct Block {
        start: NonNull<u8>,
        layout: Layout,
    }

    // SAFETY: a block owns its bytes, as a box does.
    unsafe impl Send for Block {}
    // SAFETY: as for `Send`.
    unsafe impl Sync for Block {}

    impl Block {
        pub fn zeroed(bytes: usize) -> Option<Self> {
            let layout = Layout::from_size_align(bytes.max(1), super::ALIGNMENT).ok()?;
            // SAFETY: the size is not zero.
            let start = NonNull::new(unsafe { alloc_zeroed(layout) })?;
            Some(Self { start, layout })
        }

        #[inline]
        pub fn start(&self) -> *mut u8 {
            self.start.as_ptr()
        }
    }

    impl Drop for Block {
        fn drop(&mut self) {
            // SAFETY: it was allocated with this layout.
            unsafe { dealloc(self.start(), self.layout) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_the_items_and_appends_zeros() {
        let mut buffer = Buffer::<u32>::zeroed(1000).unwrap();
        buffer.fill(7);
        for length in [1001, 700_000, 700_001, 3_000_000] {
            buffer.grow(length).unwrap();
            assert_eq!(buffer.len(), length);
            assert!(buffer[..1000].iter().all(|&item| item == 7));
            assert!(buffer[1000..].iter().all(|&item| item == 0));
        }
        assert!(buffer.grow(usize::MAX).is_err());
        assert_eq!(buffer[999], 7);
    }

    #[test]
    fn a_cleared_tail_is_zeros() {
        let mut buffer = Buffer::<u32>::zeroed(100_000).unwrap();
        buffer[..90_000].fill(7);
        buffer.clear_tail(5..90_000);
        assert_eq!(buffer.iter().sum::<u32>(), 5 * 7);
    }

    #[test]
    fn the_allocator_gives_aligned_zeros_or_refuses() {
        let block = allocated::Block::zeroed(1000).unwrap();
        assert!(block.start().addr().is_multiple_of(ALIGNMENT));
        // SAFETY: the block is that long.
        assert_eq!(unsafe { std::slice::from_raw_parts(block.start(), 1000) }, [0; 1000]);
        assert!(allocated::Block::zeroed(usize::MAX).is_none());
    }
}
