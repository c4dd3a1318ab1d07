//! The pointers of the loops that cannot afford bounds checks.
//!
//! In a release build an [`Address`] is a bare pointer. In the tests it remembers the slice that it came from, so each
//! unsafe function can assert its contract.

use fearless_simd::prelude::*;

use crate::gates::Bits;

#[derive(Clone, Copy)]
pub(crate) struct Address {
    pointer: *mut u8,
    #[cfg(check_contracts)]
    slice: Slice,
}

#[cfg(check_contracts)]
#[derive(Clone, Copy)]
struct Slice {
    start: usize,
    end: usize,
    is_writable: bool,
}

/// Asserts a part of a contract, except in a release build.
#[inline(always)]
pub(crate) fn require(holds: bool) {
    if cfg!(check_contracts) && !holds {
        broken_contract();
    }
}

#[cold]
#[inline(never)]
fn broken_contract() -> ! {
    panic!("the contract of an unsafe function is broken")
}

#[cfg_attr(not(check_contracts), expect(unused_variables))]
impl Address {
    #[inline(always)]
    pub fn for_reading(bytes: &[u8]) -> Self {
        Self::new(bytes.as_ptr().cast_mut(), bytes.len(), false)
    }

    #[inline(always)]
    pub fn for_writing(bytes: &mut [u8]) -> Self {
        Self::new(bytes.as_mut_ptr(), bytes.len(), true)
    }

    #[inline(always)]
    fn new(pointer: *mut u8, length: usize, is_writable: bool) -> Self {
        Self {
            pointer,
            #[cfg(check_contracts)]
            slice: Slice { start: pointer.addr(), end: pointer.addr() + length, is_writable },
        }
    }

    /// It may lie outside the slice, as long as it is not used there.
    #[inline(always)]
    pub fn plus(mut self, bytes: usize) -> Self {
        self.pointer = self.pointer.wrapping_add(bytes);
        self
    }

    #[inline(always)]
    pub fn prefetch(self) {
        crate::prefetch::prefetch(self.pointer);
    }

    #[inline(always)]
    pub fn require_readable(self, bytes: usize) {
        #[cfg(check_contracts)]
        require(self.slice.start <= self.pointer.addr() && self.pointer.addr() + bytes <= self.slice.end);
    }

    #[inline(always)]
    pub fn require_writable(self, bytes: usize) {
        self.require_readable(bytes);
        #[cfg(check_contracts)]
        require(self.slice.is_writable);
    }
}

/// # Safety
/// The bytes of one vector must be readable at `start`, which need not be aligned.
#[inline(always)]
pub(crate) unsafe fn read<S: Simd>(simd: S, start: Address) -> Bits<S> {
    start.require_readable(S::u8s::LEN);
    // SAFETY: the caller's promise.
    let bytes = unsafe { std::slice::from_raw_parts(start.pointer, S::u8s::LEN) };
    S::u8s::from_slice(simd, bytes).bitcast()
}

/// # Safety
/// The bytes of one vector must be writable at `start`, which need not be aligned.
#[inline(always)]
pub(crate) unsafe fn write<S: Simd>(bits: Bits<S>, start: Address) {
    start.require_writable(S::u8s::LEN);
    // SAFETY: the caller's promise.
    let bytes = unsafe { std::slice::from_raw_parts_mut(start.pointer, S::u8s::LEN) };
    bits.to_bytes().store_slice(bytes);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(not(check_contracts), ignore = "a release build has no checks")]
    fn a_broken_contract_is_caught() {
        let is_caught =
            |check: fn(Address)| std::panic::catch_unwind(|| check(Address::for_reading(&[0; 8]))).is_err();
        assert!(!is_caught(|start| start.plus(4).require_readable(4)));
        assert!(is_caught(|start| start.plus(4).require_readable(5)));
        assert!(is_caught(|start| start.plus(usize::MAX).require_readable(1)));
        assert!(is_caught(|start| start.require_writable(1)));
    }
}
