//! Stepping [windows](crate::window) with AVX2, where moving a row across lanes is slow.
//!
//! Four windows, a to d, go together, each folded in half:
//!
//! ```text
//!   vector 0     a0   b0   c0   d0  | a31  b31  c31  d31     the edges
//!   vector 1     a1   b1   c1   d1  | a30  b30  c30  d30
//!   ...
//!   vector 15    a15  b15  c15  d15 | a16  b16  c16  d16     the fold
//!   vector 16    a16  b16  c16  d16 | a15  b15  c15  d15     vector 15 with its halves swapped
//! ```
//!
//! A rule that only counts cannot tell that the lower halves are upside down. Rows meet other lanes only at
//! the fold. The rows that a generation spoils are all in one vector, which need not be computed again.

use fearless_simd::{prelude::*, u32x4, u32x8};

use crate::bits::{WINDOW, Window};
use crate::circuits::{Circuit, Row};
use crate::gates::Bits;
use crate::transpose::transposed_halves;

/// The windows that go together.
pub(crate) const GROUP: usize = 4;
const HALF: usize = WINDOW / 2;
/// So many generations have code of their own, which leaves out their spoiled rows. The rest share a loop.
const UNROLLED: usize = 4;

type Folded<S> = [Bits<S>; HALF + 1];

/// There are from one to four windows, and vectors have eight lanes.
#[inline(always)]
pub(crate) fn step<S: Simd>(simd: S, circuit: impl Circuit<S>, windows: &mut [Window], generations: usize) {
    let mut cells = [Bits::<S>::splat(simd, 0); HALF + 1];
    fold(simd, windows, &mut cells);
    // The macro takes only a literal for `UNROLLED`.
    seq_macro::seq!(GENERATION in 1..=4 {
        if generations >= GENERATION {
            next_generation(simd, circuit, &mut cells, GENERATION);
        }
    });
    for _ in UNROLLED..generations {
        next_generation(simd, circuit, &mut cells, UNROLLED + 1);
    }
    unfold(simd, &cells, generations, windows);
}

/// The last window stands in for any that are missing.
///
/// ```text
/// for each four rows from the top, with the four as far from the bottom:
///     load those eight rows of each window, a vector for a window
///     transpose, to a vector for a row, and turn the bottom rows upside down
/// ```
#[inline(always)]
fn fold<S: Simd>(simd: S, windows: &[Window], cells: &mut Folded<S>) {
    let last = windows.len() - 1;
    for top in (0..HALF).step_by(4) {
        let mut by_window = [u32x8::splat(simd, 0); GROUP];
        for (index, vector) in by_window.iter_mut().enumerate() {
            let window = &windows[index.min(last)];
            let upper = u32x4::from_slice(simd, &window[top..][..4]);
            let lower = u32x4::from_slice(simd, &window[WINDOW - 4 - top..][..4]);
            *vector = upper.combine(lower);
        }
        let by_row = high_halves_reversed(simd, transposed_halves(simd, by_window));
        for (index, vector) in by_row.into_iter().enumerate() {
            cells[top + index] = Bits::<S>::from_slice(simd, vector.as_slice());
        }
    }
}

/// Undoes [`fold`], but need not write the `spoiled` rows at the top and the bottom.
#[inline(always)]
fn unfold<S: Simd>(simd: S, cells: &Folded<S>, spoiled: usize, windows: &mut [Window]) {
    let last = windows.len() - 1;
    for top in (0..HALF).step_by(4) {
        if top + 4 <= spoiled {
            continue;
        }
        let mut by_row = [u32x8::splat(simd, 0); 4];
        for (index, vector) in by_row.iter_mut().enumerate() {
            *vector = u32x8::from_slice(simd, cells[top + index].as_slice());
        }
        let by_window = transposed_halves(simd, high_halves_reversed(simd, by_row));
        for (index, vector) in by_window.into_iter().enumerate() {
            let window = &mut windows[index.min(last)];
            let (upper, lower) = vector.split();
            upper.store_slice(&mut window[top..][..4]);
            lower.store_slice(&mut window[WINDOW - 4 - top..][..4]);
        }
    }
}

/// Each vector keeps its low half, and takes the high half of the one as far from the other end.
#[inline(always)]
fn high_halves_reversed<S: Simd>(simd: S, vectors: [u32x8<S>; 4]) -> [u32x8<S>; 4] {
    let is_low = u32x8::from_slice(simd, &[0, 0, 0, 0, 1, 1, 1, 1]).simd_eq(0);
    [
        is_low.select(vectors[0], vectors[3]),
        is_low.select(vectors[1], vectors[2]),
        is_low.select(vectors[2], vectors[1]),
        is_low.select(vectors[3], vectors[0]),
    ]
}

/// Steps the vectors from number `first` on. That is always a constant, so no test is left in the code.
///
/// ```text
/// mirror the last vector across the fold
/// for each pair of vectors that is not wholly spoiled, towards the fold:
///     sum the two vectors that have not been summed yet, and overwrite the pair
/// ```
#[inline(always)]
fn next_generation<S: Simd>(simd: S, circuit: impl Circuit<S>, cells: &mut Folded<S>, first: usize) {
    let (low, high) = u32x8::from_slice(simd, cells[HALF - 1].as_slice()).split();
    cells[HALF] = Bits::<S>::from_slice(simd, high.combine(low).as_slice());
    let first_pair = first & !1;
    let mut above = Row::of_lanes(simd, cells[first_pair.saturating_sub(1)]).sum;
    let mut upper = Row::of_lanes(simd, cells[first_pair]);
    seq_macro::seq!(PAIR in 0..8 {
        let pair: usize = PAIR;
        let y = 2 * pair;
        if y >= first_pair {
            let lower = Row::of_lanes(simd, cells[y + 1]);
            let below = Row::of_lanes(simd, cells[y + 2]);
            let [next_upper, next_lower] = circuit.step_pair(simd, above, upper, lower, below.sum);
            if y >= first {
                cells[y] = next_upper;
            }
            cells[y + 1] = next_lower;
            above = lower.sum;
            upper = below;
        }
    });
    // The last pair hands these on to nobody.
    let _ = (above, upper);
}
