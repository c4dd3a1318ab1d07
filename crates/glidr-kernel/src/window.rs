//! Stepping windows: squares of 32x32 cells, one `u32` a row, that stay in the cache for several
//! generations. Each generation spoils one more ring of cells at the edge; callers keep the middle.
//!
//! A cell's left and right neighbours are a shift away, which is cheap. Moving rows between lanes is not.
//! So the rows are dealt among the window's `N` vectors like cards. With four vectors of eight lanes:
//!
//! ```text
//!   vector 0    0  4   8  12  16  20  24  28
//!   vector 1    1  5   9  13  17  21  25  29
//!   vector 2    2  6  10  14  18  22  26  30
//!   vector 3    3  7  11  15  19  23  27  31
//! ```
//!
//! The rows above and below are then simply other vectors, and only the first and last need their lanes moved.

use fearless_simd::{prelude::*, u32x8};

use crate::bits::Window;
use crate::circuits::{Circuit, Row};
use crate::folded;
use crate::gates::Bits;

/// Eight rows from `first` on.
#[inline(always)]
pub fn eight<S: Simd>(simd: S, rows: &[u32], first: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &rows[first..][..8])
}

/// A generation of one window is a long chain of gates. So several windows always go together, in the way
/// that suits the width of a vector, and their chains overlap.
#[inline(always)]
pub(crate) fn step<S: Simd>(simd: S, circuit: impl Circuit<S>, rows: &mut [u32], generations: usize) {
    let (windows, _) = rows.as_chunks_mut();
    match const { S::u32s::LEN } {
        16 => {
            let (pairs, rest) = windows.as_chunks_mut();
            for pair in pairs {
                step_in_registers(simd, circuit, pair, generations);
            }
            step_in_turns::<S, 2>(simd, circuit, rest, generations);
        }
        8 => {
            // One or two that are left over do not repay the work of a whole group.
            let groups = (windows.len() + 1) / folded::GROUP;
            let (grouped, rest) = windows.split_at_mut(windows.len().min(groups * folded::GROUP));
            for group in grouped.chunks_mut(folded::GROUP) {
                folded::step(simd, circuit, group, generations);
            }
            step_in_turns::<S, 4>(simd, circuit, rest, generations);
        }
        _ => step_in_turns::<S, 8>(simd, circuit, windows, generations),
    }
}

/// With the 32 registers of AVX-512, two windows stay in them throughout.
#[inline(always)]
fn step_in_registers<S: Simd>(simd: S, circuit: impl Circuit<S>, pair: &mut [Window; 2], generations: usize) {
    let mut first = dealt::<S, 2>(load(simd, &pair[0]));
    let mut second = dealt::<S, 2>(load(simd, &pair[1]));
    for _ in 0..generations {
        first = next_generation(simd, circuit, first);
        second = next_generation(simd, circuit, second);
    }
    store::<S, 2>(ordered::<S, 2>(first), &mut pair[0]);
    store::<S, 2>(ordered::<S, 2>(second), &mut pair[1]);
}

/// Takes every window through one generation before any goes through the next.
#[inline(always)]
fn step_in_turns<S: Simd, const N: usize>(
    simd: S,
    circuit: impl Circuit<S>,
    windows: &mut [Window],
    generations: usize,
) {
    for window in &mut *windows {
        store::<S, N>(dealt::<S, N>(load(simd, window)), window);
    }
    for _ in 0..generations {
        for window in &mut *windows {
            store::<S, N>(next_generation(simd, circuit, load::<S, N>(simd, window)), window);
        }
    }
    for window in windows {
        store::<S, N>(ordered::<S, N>(load(simd, window)), window);
    }
}

/// Deals the rows out among the vectors. Each round puts the even places before the odd ones.
#[inline(always)]
fn dealt<S: Simd, const N: usize>(mut cells: [Bits<S>; N]) -> [Bits<S>; N] {
    for _ in 0..N.ilog2() {
        let before = cells;
        for index in 0..N / 2 {
            (cells[index], cells[N / 2 + index]) = before[2 * index].deinterleave(before[2 * index + 1]);
        }
    }
    cells
}

/// Undoes [`dealt`].
#[inline(always)]
fn ordered<S: Simd, const N: usize>(mut cells: [Bits<S>; N]) -> [Bits<S>; N] {
    for _ in 0..N.ilog2() {
        let before = cells;
        for index in 0..N / 2 {
            (cells[2 * index], cells[2 * index + 1]) = before[index].interleave(before[N / 2 + index]);
        }
    }
    cells
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, window: &Window) -> [Bits<S>; N] {
    let mut cells = [Bits::<S>::splat(simd, 0); N];
    for (vector, rows) in cells.iter_mut().zip(window.chunks_exact(S::u32s::LEN)) {
        *vector = Bits::<S>::from_slice(simd, rows);
    }
    cells
}

#[inline(always)]
fn store<S: Simd, const N: usize>(cells: [Bits<S>; N], window: &mut Window) {
    for (vector, rows) in cells.iter().zip(window.chunks_exact_mut(S::u32s::LEN)) {
        vector.store_slice(rows);
    }
}

/// ```text
/// sum each vector across
/// above the first vector lies the last, one lane earlier; below the last lies the first, one lane later
/// for each pair of vectors: pair = circuit(above, pair, below)
/// ```
#[inline(always)]
fn next_generation<S: Simd, const N: usize>(
    simd: S,
    circuit: impl Circuit<S>,
    mut cells: [Bits<S>; N],
) -> [Bits<S>; N] {
    let mut rows = [Row::of_lanes(simd, cells[0]); N];
    for index in 1..N {
        rows[index] = Row::of_lanes(simd, cells[index]);
    }
    let above_first = rows[N - 1].sum.earlier_lanes::<1>();
    let below_last = rows[0].sum.later_lanes::<1>();
    for pair in 0..N / 2 {
        let upper = 2 * pair;
        let lower = upper + 1;
        let above = if upper == 0 { above_first } else { rows[upper - 1].sum };
        let below = if lower == N - 1 { below_last } else { rows[lower + 1].sum };
        [cells[upper], cells[lower]] = circuit.step_pair(simd, above, rows[upper], rows[lower], below);
    }
    cells
}
