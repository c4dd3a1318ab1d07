//! Stepping two [squares](crate::square) at once with AVX2, so that the rows which no longer matter are left out.
//!
//! As with [windows](crate::folded), each square is folded in half. A lane is a row of 64 cells:
//!
//! ```text
//!   vector 0      a0   b0  | a63  b63     the edges, which only the first generation reads
//!   ...
//!   vector 16    a16  b16  | a47  b47     the first rows of the middles
//!   ...
//!   vector 31    a31  b31  | a32  b32     the fold
//! ```
//!
//! Each generation starts one vector nearer to the middles, which saves a quarter of the work.

use fearless_simd::{prelude::*, u32x4, u32x8};

use crate::circuits::Circuit;
use crate::folded::high_halves_reversed;
use crate::gates::Bits;
use crate::square::{self, BORDER, Leaf, summed};
use crate::transpose::transposed_halves;

const HALF: usize = 32;

/// The last vector is the one before it, mirrored across the fold.
type Folded<S> = [Bits<S>; HALF + 1];

/// In pairs where vectors have eight lanes of 32 bits, and otherwise one by one.
#[inline(always)]
pub(crate) fn step_all<S: Simd>(
    simd: S,
    circuit: impl Circuit<S>,
    squares: &[[&Leaf; 4]],
    generations: usize,
    middles: &mut [Leaf],
) {
    let mut done = 0;
    if const { S::u32s::LEN == 8 } {
        for (pair, middles) in squares.as_chunks().0.iter().zip(middles.as_chunks_mut().0) {
            step(simd, circuit, pair, generations, middles);
            done += 2;
        }
    }
    for (&quarters, middle) in squares[done..].iter().zip(&mut middles[done..]) {
        square::step(simd, circuit, quarters, generations, middle);
    }
}

#[inline(always)]
fn step<S: Simd>(
    simd: S,
    circuit: impl Circuit<S>,
    squares: &[[&Leaf; 4]; 2],
    generations: usize,
    middles: &mut [Leaf; 2],
) {
    let mut cells = [Bits::<S>::splat(simd, 0); HALF + 1];
    fold(simd, squares, &mut cells);
    for still_to_come in (0..generations).rev() {
        next_generation(simd, circuit, &mut cells, BORDER as usize - still_to_come);
    }
    unfold_middles(simd, &cells, middles);
}

/// A row of a western leaf and one of an eastern leaf lie in neighbouring lanes, and so are a row of the square.
#[inline(always)]
fn fold<S: Simd>(simd: S, squares: &[[&Leaf; 4]; 2], cells: &mut Folded<S>) {
    for top in (0..HALF).step_by(4) {
        let mut by_column = [u32x8::splat(simd, 0); 4];
        for (column, vector) in by_column.iter_mut().enumerate() {
            let quarters = &squares[column / 2];
            let upper = u32x4::from_slice(simd, &quarters[column % 2][top..][..4]);
            let lower = u32x4::from_slice(simd, &quarters[2 + column % 2][HALF - 4 - top..][..4]);
            *vector = upper.combine(lower);
        }
        let by_row = high_halves_reversed(simd, transposed_halves(simd, by_column));
        for (index, vector) in by_row.into_iter().enumerate() {
            cells[top + index] = Bits::<S>::from_slice(simd, vector.as_slice());
        }
    }
}

#[inline(always)]
fn unfold_middles<S: Simd>(simd: S, cells: &Folded<S>, middles: &mut [Leaf; 2]) {
    for top in (0..HALF / 2).step_by(4) {
        let mut by_row = [u32x8::splat(simd, 0); 4];
        for (index, vector) in by_row.iter_mut().enumerate() {
            let rows: S::u64s = cells[BORDER as usize + top + index].bitcast();
            let middle_columns: Bits<S> = (rows >> BORDER).bitcast();
            *vector = u32x8::from_slice(simd, middle_columns.as_slice());
        }
        let by_column = transposed_halves(simd, high_halves_reversed(simd, by_row));
        for (index, middle) in middles.iter_mut().enumerate() {
            let (upper, lower) = by_column[2 * index].split();
            upper.store_slice(&mut middle[top..][..4]);
            lower.store_slice(&mut middle[HALF - 4 - top..][..4]);
        }
    }
}

/// Steps the vectors from number `first` on, which is at least 1. The one before may be spoiled.
#[inline(always)]
fn next_generation<S: Simd>(simd: S, circuit: impl Circuit<S>, cells: &mut Folded<S>, first: usize) {
    let (low, high) = u32x8::from_slice(simd, cells[HALF - 1].as_slice()).split();
    cells[HALF] = Bits::<S>::from_slice(simd, high.combine(low).as_slice());
    let first_pair = first / 2 % (HALF / 2);
    let mut above = summed(simd, cells[(2 * first_pair).saturating_sub(1)].bitcast()).sum;
    let mut upper = summed(simd, cells[2 * first_pair].bitcast());
    for pair in first_pair..HALF / 2 {
        let y = 2 * pair;
        let lower = summed(simd, cells[y + 1].bitcast());
        let below = summed(simd, cells[y + 2].bitcast());
        [cells[y], cells[y + 1]] = circuit.step_pair(simd, above, upper, lower, below.sum);
        above = lower.sum;
        upper = below;
    }
}
