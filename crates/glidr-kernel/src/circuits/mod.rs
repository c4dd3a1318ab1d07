//! Circuits for rules that count the eight neighbours. They run wholly in registers, and
//! docs/circuits.md derives them.
//!
//! A cell's next state follows from the cell and the total of its 3x3 block, which is the sum of three
//! row sums. Each row is summed across once, and that sum serves the three outputs that see it.
//! Outputs come two rows at a time, since both need the sum of those two rows:
//!
//! ```text
//!   above   L + C + R --------------+
//!   upper   L + C + R --+           +--> next upper
//!                       +-- shared -+
//!   lower   L + C + R --+           +--> next lower
//!   below   L + C + R --------------+
//! ```

mod life;
mod polynomial;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;

pub(crate) use life::Life;
pub(crate) use polynomial::Polynomial;

use crate::gates::{Bits, MAJORITY, XOR, gate, has_ternary_gates};

pub(crate) trait Circuit<S: Simd>: Copy {
    /// The next generation of the rows `upper` and `lower`.
    fn step_pair(self, simd: S, above: Sum<S>, upper: Row<S>, lower: Row<S>, below: Sum<S>) -> [Bits<S>; 2];

    /// The next generation of `middle` alone, whose rows are lanes of 32 or 64 bits. With no sums to share, summing
    /// down before across takes fewer gates.
    #[inline(always)]
    fn step_one<const ROW_BITS: u32>(
        self,
        simd: S,
        above: Bits<S>,
        middle: Bits<S>,
        below: Bits<S>,
    ) -> Bits<S> {
        // A count cannot tell columns from rows, nor one order of them from another.
        let column = Row::new(simd, above, middle, below);
        let ones = left_and_right::<S, ROW_BITS>(column.sum.ones);
        let twos = left_and_right::<S, ROW_BITS>(column.sum.twos);
        let left = Row { sum: Sum { ones: ones[0], twos: twos[0] }, cell: middle };
        let right = Row { sum: Sum { ones: ones[1], twos: twos[1] }, cell: middle };
        // The compiler drops the gates of the second output.
        self.step_pair(simd, column.sum, left, right, column.sum)[0]
    }
}

/// What each cell has beside it. The left neighbour is one bit lower.
#[inline(always)]
fn left_and_right<S: Simd, const ROW_BITS: u32>(rows: Bits<S>) -> [Bits<S>; 2] {
    if ROW_BITS == u32::BITS {
        return [rows + rows, rows >> 1];
    }
    let rows: S::u64s = rows.bitcast();
    [(rows + rows).bitcast(), (rows >> 1).bitcast()]
}

/// A number from 0 to 3 in each cell.
#[derive(Clone, Copy)]
pub(crate) struct Sum<S: Simd> {
    pub ones: Bits<S>,
    pub twos: Bits<S>,
}

impl<S: Simd> Sum<S> {
    /// A full adder.
    #[inline(always)]
    pub fn of(simd: S, a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Self {
        Self { ones: gate::<XOR, S>(simd, a, b, c), twos: gate::<MAJORITY, S>(simd, a, b, c) }
    }

    /// Each 32-bit lane takes the value of the lane `LANES` before it, and the first ones that of the last.
    #[inline(always)]
    pub fn earlier_lanes<const LANES: usize>(self) -> Self {
        Self {
            ones: self.ones.rotate_elements_right::<LANES>(),
            twos: self.twos.rotate_elements_right::<LANES>(),
        }
    }

    /// The opposite of [`Self::earlier_lanes`].
    #[inline(always)]
    pub fn later_lanes<const LANES: usize>(self) -> Self {
        Self {
            ones: self.ones.rotate_elements_left::<LANES>(),
            twos: self.twos.rotate_elements_left::<LANES>(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<S: Simd> {
    cell: Bits<S>,
    /// Left plus cell plus right.
    pub sum: Sum<S>,
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn new(simd: S, left: Bits<S>, cell: Bits<S>, right: Bits<S>) -> Self {
        if has_ternary_gates(simd) {
            return Self { cell, sum: Sum::of(simd, left, right, cell) };
        }
        // This way round, `ones ^ twos` is already there when Life asks for it.
        let ones = left ^ right ^ cell;
        let one_or_two = (left ^ right) | (left ^ cell);
        Self { cell, sum: Sum { ones, twos: ones ^ one_or_two } }
    }

    /// For rows that are 32-bit lanes. Adding a vector to itself shifts it, and more ports can add than shift.
    #[inline(always)]
    pub fn of_lanes(simd: S, cells: Bits<S>) -> Self {
        Self::new(simd, cells + cells, cells, cells >> 1)
    }
}
