//! Stepping windows: squares of 32x32 cells, one `u32` a row, that stay in registers for several
//! generations. Each generation spoils one more ring of cells at the edge; callers keep the middle.
//!
//! With N vectors to a window, vector j holds rows j, j + N, j + 2N, ... So the rows above and below
//! are simply other vectors, and only the first and last need their lanes moved.

use fearless_simd::prelude::*;

use super::counting::{Circuit, Row, Sum};
use super::gates::Bits;

pub(crate) const WINDOW: usize = 32;

#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, circuit: impl Circuit<S>, windows: &mut [u32], generations: usize) {
    for window in windows.as_chunks_mut::<WINDOW>().0 {
        match WINDOW / S::u32s::LEN {
            2 => step_one::<S, 2>(simd, circuit, window, generations),
            4 => step_one::<S, 4>(simd, circuit, window, generations),
            _ => step_one::<S, 8>(simd, circuit, window, generations),
        }
    }
}

#[inline(always)]
fn step_one<S: Simd, const N: usize>(simd: S, circuit: impl Circuit<S>, window: &mut [u32; WINDOW], generations: usize) {
    let lanes = S::u32s::LEN;
    let mut cells = [Bits::<S>::splat(simd, 0); N];
    for index in 0..N {
        cells[index] = Bits::<S>::from_slice(simd, &window[index * lanes..][..lanes]);
    }
    for _ in 0..N.ilog2() {
        let before = cells;
        for index in 0..N / 2 {
            (cells[index], cells[N / 2 + index]) = before[2 * index].deinterleave(before[2 * index + 1]);
        }
    }
    for _ in 0..generations {
        cells = next_generation(simd, circuit, cells);
    }
    for _ in 0..N.ilog2() {
        let before = cells;
        for index in 0..N / 2 {
            (cells[2 * index], cells[2 * index + 1]) = before[index].interleave(before[N / 2 + index]);
        }
    }
    for index in 0..N {
        cells[index].store_slice(&mut window[index * lanes..][..lanes]);
    }
}

#[inline(always)]
fn next_generation<S: Simd, const N: usize>(simd: S, circuit: impl Circuit<S>, mut cells: [Bits<S>; N]) -> [Bits<S>; N] {
    let mut rows = [Row::new(simd, cells[0] + cells[0], cells[0], cells[0] >> 1); N];
    for index in 1..N {
        rows[index] = Row::new(simd, cells[index] + cells[index], cells[index], cells[index] >> 1);
    }
    let (first, last) = (rows[0].all, rows[N - 1].all);
    let top = Sum { ones: last.ones.rotate_elements_right::<1>(), twos: last.twos.rotate_elements_right::<1>() };
    let bottom = Sum { ones: first.ones.rotate_elements_left::<1>(), twos: first.twos.rotate_elements_left::<1>() };
    for pair in 0..N / 2 {
        let upper = 2 * pair;
        let above = if upper == 0 { top } else { rows[upper - 1].all };
        let below = if upper + 2 == N { bottom } else { rows[upper + 2].all };
        [cells[upper], cells[upper + 1]] = circuit.pair(simd, above, rows[upper], rows[upper + 1], below);
    }
    cells
}
