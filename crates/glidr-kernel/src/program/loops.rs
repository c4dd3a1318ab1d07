//! The vector loop of each instruction. Bounds checks would double their length, so they use pointers.

use fearless_simd::prelude::*;

use super::tables::is_in_best_order;
use crate::VECTOR;
use crate::address::{Address, read, require, write};
use crate::circuits::Sum;
use crate::gates::{Bits, XOR_AND, gate};

/// The bytes of one turn of a loop. Every length is a multiple of it.
pub(super) const TURN_BYTES: usize = 2 * VECTOR;

/// The memory of an instruction that makes each vector of its target from one vector of each input.
#[derive(Clone, Copy)]
pub(super) struct Operands {
    pub inputs: [Address; 3],
    pub target: Address,
    pub length: usize,
}

// The macros count from 0, and so make `2 * 0` and `2 * 1`.
#[allow(clippy::erasing_op, clippy::identity_op)]
impl Operands {
    /// Goes to the loop of an even table whose inputs are in their best order.
    ///
    /// # Safety
    /// As for [`Self::apply`].
    #[inline(always)]
    pub unsafe fn three_input_gate<S: Simd>(&self, simd: S, table: u8) {
        seq_macro::seq!(HALF in 0..128 { match table / 2 {
            #(HALF => if const { is_in_best_order(2 * HALF) } {
                // SAFETY: the caller's promise.
                unsafe { self.fixed_gate::<S, { 2 * HALF }>(simd) }
            } else {
                unreachable!("a gate's inputs are in their best order")
            })*
            _ => unreachable!("a table is a byte"),
        }})
    }

    /// Goes to the loop of an even table of four rows. Written twice, that is a table of eight.
    ///
    /// # Safety
    /// As for [`Self::apply`].
    #[inline(always)]
    pub unsafe fn two_input_gate<S: Simd>(&self, simd: S, table: u8) {
        seq_macro::seq!(HALF in 0..8 { match table / 2 {
            // SAFETY: the caller's promise.
            #(HALF => unsafe { self.fixed_gate::<S, { 2 * HALF * 0x11 }>(simd) },)*
            _ => unreachable!("two inputs have four rows"),
        }})
    }

    /// Inlined, the loops would make one function that takes minutes to compile. So each switches the
    /// instruction set on again for itself.
    ///
    /// # Safety
    /// As for [`Self::apply`].
    #[inline(never)]
    unsafe fn fixed_gate<S: Simd, const TABLE: i32>(&self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            // SAFETY: the caller's promise.
            || unsafe {
                self.apply(
                    simd,
                    #[inline(always)]
                    |[first, second, third]| {
                        // An input that is not named is not loaded.
                        let ignores_third = TABLE >> 4 == TABLE & 0xF;
                        let third = if ignores_third { second } else { third };
                        gate::<TABLE, S>(simd, third, second, first)
                    },
                )
            },
        )
    }

    /// Copies the first input.
    ///
    /// # Safety
    /// As for [`Self::apply`].
    #[inline(always)]
    pub unsafe fn copy<S: Simd>(&self, simd: S) {
        // SAFETY: the caller's promise.
        unsafe {
            self.apply(
                simd,
                #[inline(always)]
                |[cells, ..]| cells,
            )
        }
    }

    /// Gives each cell of the first input the value of the one `dx` bits higher in its lane.
    ///
    /// # Safety
    /// As for [`Self::apply`].
    #[inline(always)]
    pub unsafe fn shift_lanes<S: Simd>(&self, simd: S, dx: i32) {
        let distance = dx.unsigned_abs();
        // SAFETY: the caller's promise.
        unsafe {
            if dx > 0 {
                self.apply(
                    simd,
                    #[inline(always)]
                    |[cells, ..]| cells >> distance,
                )
            } else {
                self.apply(
                    simd,
                    #[inline(always)]
                    |[cells, ..]| cells << distance,
                )
            }
        }
    }

    /// ```text
    /// for each vector: target = function(inputs)
    /// ```
    ///
    /// # Safety
    /// `length` must be a multiple of [`TURN_BYTES`], and at each pointer so many bytes must be this
    /// thread's to read and write. They may overlap.
    #[inline(always)]
    unsafe fn apply<S: Simd>(&self, simd: S, function: impl Fn([Bits<S>; 3]) -> Bits<S>) {
        let Self { inputs: [first, second, third], target, length } = *self;
        require(length.is_multiple_of(TURN_BYTES));
        for address in [first, second, third, target] {
            address.require_writable(length);
        }
        let mut at = 0;
        while at < length {
            for _ in 0..TURN_BYTES / S::u8s::LEN {
                // SAFETY: the turn starts before `length`, so it ends within it.
                unsafe {
                    let inputs =
                        [read(simd, first.plus(at)), read(simd, second.plus(at)), read(simd, third.plus(at))];
                    write::<S>(function(inputs), target.plus(at));
                }
                at += S::u8s::LEN;
            }
        }
    }
}

/// The memory of an instruction that counts each 3x3 block.
pub(super) struct Total {
    /// Where the first block starts.
    pub north_west: Address,
    pub row_bytes: usize,
    /// For the bits of the total, lowest first.
    pub targets: [Address; 4],
    pub length: usize,
}

impl Total {
    /// Writes `BITS` bits of each total. The highest is written first, so one that is not wanted may be given
    /// the target of a lower one. `PACKED` cells lie a bit apart, others a byte.
    ///
    /// ```text
    /// for each vector:
    ///     sum the left, middle and right columns; in packed cells, one sum and two shifts do that
    ///     low  = the sum of their ones
    ///     high = the sum of their twos
    ///     total = low + 2 * high
    /// ```
    ///
    /// # Safety
    /// `length` must be a multiple of [`TURN_BYTES`]. So many bytes must be this thread's to write at each
    /// target, and to read in three rows from `north_west`, with two bytes more unless `PACKED`.
    #[inline(always)]
    pub unsafe fn count<S: Simd, const PACKED: bool, const BITS: usize>(&self, simd: S) {
        require(self.length.is_multiple_of(TURN_BYTES));
        self.north_west.require_readable(2 * self.row_bytes + self.length + if PACKED { 0 } else { 2 });
        for target in self.targets {
            target.require_writable(self.length);
        }
        for at in (0..self.length).step_by(S::u8s::LEN) {
            // SAFETY: the caller's promise.
            let [left, middle, right] = unsafe {
                let first = self.column(simd, at);
                if PACKED {
                    let Sum { ones, twos } = first;
                    [
                        Sum { ones: ones + ones, twos: twos + twos },
                        first,
                        Sum { ones: ones >> 1, twos: twos >> 1 },
                    ]
                } else {
                    [first, self.column(simd, at + 1), self.column(simd, at + 2)]
                }
            };
            let low = Sum::of(simd, left.ones, middle.ones, right.ones);
            let high = Sum::of(simd, left.twos, middle.twos, right.twos);
            let bits = [
                low.ones,
                low.twos ^ high.ones,
                gate::<XOR_AND, S>(simd, high.twos, low.twos, high.ones),
                high.twos & low.twos & high.ones,
            ];
            for bit in (0..BITS).rev() {
                // SAFETY: the caller's promise.
                unsafe { write::<S>(bits[bit], self.targets[bit].plus(at)) };
            }
        }
    }

    /// # Safety
    /// A vector must be readable `at` bytes after `north_west`, and in the two rows below.
    #[inline(always)]
    unsafe fn column<S: Simd>(&self, simd: S, at: usize) -> Sum<S> {
        self.north_west.plus(at).require_readable(2 * self.row_bytes + S::u8s::LEN);
        // SAFETY: the caller's promise.
        unsafe {
            let top = self.north_west.plus(at);
            let middle = top.plus(self.row_bytes);
            let bottom = top.plus(2 * self.row_bytes);
            Sum::of(simd, read(simd, top), read(simd, middle), read(simd, bottom))
        }
    }
}
