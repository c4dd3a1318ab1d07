//! Stepping squares: 64x64 cells, one `u64` a row, of which the middle 32x32 are kept. What is wrong at
//! the edge spreads inwards by one cell a generation, so the middle is right for 16 generations.
//!
//! The rows are dealt among `N` vectors as in a [window](crate::window): vector j holds rows j, j + N, ...

use fearless_simd::prelude::*;

use crate::circuits::{Circuit, Row};
use crate::gates::Bits;

/// One plane of 32x32 cells, a `u32` a row.
pub type Leaf = [u32; 32];

pub(crate) const SIDE: usize = 64;
/// The cells between the edge and the middle.
pub(crate) const BORDER: u32 = 16;
/// The 32-bit lanes that one row takes.
const ROW_LANES: usize = 2;

#[inline(always)]
pub(crate) fn step<S: Simd>(
    simd: S,
    circuit: impl Circuit<S>,
    quarters: [&Leaf; 4],
    generations: usize,
    middle: &mut Leaf,
) {
    match const { SIDE / S::u64s::LEN } {
        8 => step_vectors::<S, 8>(simd, circuit, quarters, generations, middle),
        16 => step_vectors::<S, 16>(simd, circuit, quarters, generations, middle),
        _ => step_vectors::<S, 32>(simd, circuit, quarters, generations, middle),
    }
}

#[inline(always)]
fn step_vectors<S: Simd, const N: usize>(
    simd: S,
    circuit: impl Circuit<S>,
    quarters: [&Leaf; 4],
    generations: usize,
    middle: &mut Leaf,
) {
    let mut cells = [S::u64s::splat(simd, 0); N];
    join_quarters(simd, quarters, &mut cells);
    deal_rows::<S, N>(&mut cells);
    for _ in 0..generations {
        next_generation(simd, circuit, &mut cells);
    }
    order_rows::<S, N>(&mut cells);
    store_middle::<S, N>(&cells, middle);
}

#[inline(always)]
fn join_quarters<S: Simd, const N: usize>(simd: S, quarters: [&Leaf; 4], cells: &mut [S::u64s; N]) {
    for index in 0..N / 2 {
        [cells[2 * index], cells[2 * index + 1]] = joined_rows(simd, quarters, index * S::u32s::LEN);
    }
}

/// Two vectors of rows from `top` on. Interleaving the 32-bit rows of a left and a right quarter gives them in order.
#[inline(always)]
pub(crate) fn joined_rows<S: Simd>(simd: S, quarters: [&Leaf; 4], top: usize) -> [S::u64s; 2] {
    let lanes = S::u32s::LEN;
    let left_quarter = top / (SIDE / 2) * 2;
    let first_row = top % (SIDE / 2);
    let left = Bits::<S>::from_slice(simd, &quarters[left_quarter][first_row..][..lanes]);
    let right = Bits::<S>::from_slice(simd, &quarters[left_quarter + 1][first_row..][..lanes]);
    let (earlier, later) = left.interleave(right);
    [earlier.bitcast(), later.bitcast()]
}

/// Each round is a perfect shuffle of all the rows, which moves one bit of a row's number into its lane.
#[inline(always)]
fn deal_rows<S: Simd, const N: usize>(cells: &mut [S::u64s; N]) {
    for _ in 0..S::u64s::LEN.ilog2() {
        let before = *cells;
        for index in 0..N / 2 {
            (cells[2 * index], cells[2 * index + 1]) = before[index].interleave(before[N / 2 + index]);
        }
    }
}

/// Undoes [`deal_rows`].
#[inline(always)]
fn order_rows<S: Simd, const N: usize>(cells: &mut [S::u64s; N]) {
    for _ in 0..S::u64s::LEN.ilog2() {
        let before = *cells;
        for index in 0..N / 2 {
            (cells[index], cells[N / 2 + index]) = before[2 * index].deinterleave(before[2 * index + 1]);
        }
    }
}

#[inline(always)]
fn store_middle<S: Simd, const N: usize>(cells: &[S::u64s; N], middle: &mut Leaf) {
    let lanes = S::u32s::LEN;
    for index in 0..N / 4 {
        let rows = middle_columns::<S>(cells[N / 4 + 2 * index], cells[N / 4 + 2 * index + 1]);
        rows.store_slice(&mut middle[index * lanes..][..lanes]);
    }
}

/// Shifts the border out of each row of two vectors, and keeps its low half.
#[inline(always)]
pub(crate) fn middle_columns<S: Simd>(earlier: S::u64s, later: S::u64s) -> Bits<S> {
    let earlier: Bits<S> = (earlier >> BORDER).bitcast();
    let later: Bits<S> = (later >> BORDER).bitcast();
    earlier.unzip_low(later)
}

/// ```text
/// above the first vector lies the last, one row earlier; below the last lies the first, one row later
/// for each pair of vectors, from the top:
///     sum the two vectors that have not been summed yet, and overwrite the pair
/// ```
#[inline(always)]
fn next_generation<S: Simd, const N: usize>(simd: S, circuit: impl Circuit<S>, cells: &mut [S::u64s; N]) {
    let mut upper = summed(simd, cells[0]);
    let last = summed(simd, cells[N - 1]);
    let mut above = last.sum.earlier_lanes::<ROW_LANES>();
    let below_last = upper.sum.later_lanes::<ROW_LANES>();
    for pair in 0..N / 2 - 1 {
        let lower = summed(simd, cells[2 * pair + 1]);
        let below = summed(simd, cells[2 * pair + 2]);
        let [next_upper, next_lower] = circuit.step_pair(simd, above, upper, lower, below.sum);
        cells[2 * pair] = next_upper.bitcast();
        cells[2 * pair + 1] = next_lower.bitcast();
        above = lower.sum;
        upper = below;
    }
    let [next_upper, next_lower] = circuit.step_pair(simd, above, upper, last, below_last);
    cells[N - 2] = next_upper.bitcast();
    cells[N - 1] = next_lower.bitcast();
}

/// [`Row::of_lanes`] for 64-bit lanes.
#[inline(always)]
fn summed<S: Simd>(simd: S, cells: S::u64s) -> Row<S> {
    Row::new(simd, (cells + cells).bitcast(), cells.bitcast(), (cells >> 1).bitcast())
}
