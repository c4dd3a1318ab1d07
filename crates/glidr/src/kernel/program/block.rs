//! The inner loops of a program. Bounds checks would double their length, so they use pointers.

use fearless_simd::prelude::*;

use crate::kernel::VECTOR;
use crate::kernel::counting::{Row, add_three};
use crate::kernel::gates::{Bits, XOR_AND, gate, read, write};

pub(super) struct Block {
    pub inputs: [*mut u8; 3],
    pub target: *mut u8,
    pub length: usize,
}

impl Block {
    /// # Safety
    /// `length` bytes, a multiple of two widest vectors, must be this thread's to use at each pointer.
    #[inline(always)]
    pub unsafe fn apply<S: Simd>(&self, simd: S, function: impl Fn([Bits<S>; 3]) -> Bits<S>) {
        let ([a, b, c], mut at) = (self.inputs, 0);
        while at < self.length {
            for _ in 0..2 * VECTOR / S::u8s::LEN {
                // SAFETY: the caller's promise.
                unsafe {
                    write::<S>(
                        function([read(simd, a.add(at)), read(simd, b.add(at)), read(simd, c.add(at))]),
                        self.target.add(at),
                    )
                };
                at += S::u8s::LEN;
            }
        }
    }
}

pub(super) struct Total {
    pub north_west: *mut u8,
    pub row_bytes: usize,
    /// For the bits of the total, lowest first.
    pub targets: [*mut u8; 4],
    pub length: usize,
}

impl Total {
    /// Writes `BITS` bits of each total, the highest first. `PACKED` cells lie a bit apart, others a byte.
    ///
    /// # Safety
    /// As for [`Block::apply`], at each target and at each cell of the 3x3 block.
    #[inline(always)]
    pub unsafe fn count<S: Simd, const PACKED: bool, const BITS: usize>(&self, simd: S) {
        for at in (0..self.length).step_by(S::u8s::LEN) {
            // SAFETY: the caller's promise.
            unsafe {
                let (above, middle, below) = (
                    self.row::<S, PACKED>(simd, at, 0).all,
                    self.row::<S, PACKED>(simd, at, 1).all,
                    self.row::<S, PACKED>(simd, at, 2).all,
                );
                let (low, high) = (
                    add_three(simd, above.ones, middle.ones, below.ones),
                    add_three(simd, above.twos, middle.twos, below.twos),
                );
                let bits = [
                    low.ones,
                    low.twos ^ high.ones,
                    gate::<XOR_AND, S>(simd, high.twos, low.twos, high.ones),
                    high.twos & low.twos & high.ones,
                ];
                for bit in (0..BITS).rev() {
                    write::<S>(bits[bit], self.targets[bit].add(at));
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn row<S: Simd, const PACKED: bool>(&self, simd: S, at: usize, y: usize) -> Row<S> {
        // SAFETY: the promise made to `count`.
        unsafe {
            let start = self.north_west.add(at + y * self.row_bytes);
            let first = read(simd, start);
            if PACKED {
                Row::new(simd, first + first, first, first >> 1)
            } else {
                Row::new(simd, first, read(simd, start.add(1)), read(simd, start.add(2)))
            }
        }
    }
}
