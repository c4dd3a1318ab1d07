//! Stepping [windows](super::window) with AVX2, where moving a row across lanes is slow.
//!
//! Four windows go together, each folded in half: vector j holds row j of all four, and then their row
//! 31 - j. Rows meet other lanes only at the fold, and a row that is spoiled is not computed at all.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, u32x8};

use super::counting::{Circuit, Row};
use super::gates::Bits;
use super::window::WINDOW;

const HALF: usize = WINDOW / 2;

fearless_simd::kernel!(
    /// From four windows' rows to four rows' windows, or back.
    #[inline(always)]
    fn transposed(_avx2: Avx2, rows: [__m256i; 4], is_unfolding: bool) -> [__m256i; 4] {
        let reversed = |[a, b, c, d]: [__m256i; 4]| {
            [
                _mm256_blend_epi32::<0xF0>(a, d),
                _mm256_blend_epi32::<0xF0>(b, c),
                _mm256_blend_epi32::<0xF0>(c, b),
                _mm256_blend_epi32::<0xF0>(d, a),
            ]
        };
        let [a, b, c, d] = if is_unfolding { reversed(rows) } else { rows };
        let low = [_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)];
        let high = [_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)];
        let columns = [
            _mm256_unpacklo_epi64(low[0], low[1]),
            _mm256_unpackhi_epi64(low[0], low[1]),
            _mm256_unpacklo_epi64(high[0], high[1]),
            _mm256_unpackhi_epi64(high[0], high[1]),
        ];
        if is_unfolding { columns } else { reversed(columns) }
    }
);

/// There are from one to four windows.
#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    avx2: Avx2,
    circuit: impl Circuit<S>,
    windows: &mut [[u32; WINDOW]],
    generations: usize,
) {
    let last = windows.len() - 1;
    let mut cells = [Bits::<S>::splat(simd, 0); HALF + 1];
    for top in (0..HALF).step_by(4) {
        let mut rows = [u32x8::splat(avx2, 0).into(); 4];
        for (index, vector) in rows.iter_mut().enumerate() {
            let window = &windows[index.min(last)];
            let [upper, lower] = [top, WINDOW - 4 - top].map(
                #[inline(always)]
                |at| fearless_simd::u32x4::from_slice(avx2, &window[at..][..4]),
            );
            *vector = upper.combine(lower).into();
        }
        for (index, vector) in transposed(avx2, rows, false).into_iter().enumerate() {
            let vector: u32x8<_> = vector.simd_into(avx2);
            cells[top + index] = Bits::<S>::from_slice(simd, vector.as_slice());
        }
    }
    seq_macro::seq!(FIRST in 1..=4 {
        if generations >= FIRST {
            next_generation(simd, avx2, circuit, &mut cells, FIRST);
        }
    });
    for _ in 4..generations {
        next_generation(simd, avx2, circuit, &mut cells, 5);
    }
    for top in (0..HALF).step_by(4) {
        if top + 4 <= generations {
            continue;
        }
        let mut rows = [u32x8::splat(avx2, 0).into(); 4];
        for (index, vector) in rows.iter_mut().enumerate() {
            *vector = u32x8::from_slice(avx2, cells[top + index].as_slice()).into();
        }
        for (index, vector) in transposed(avx2, rows, true).into_iter().enumerate() {
            let vector: u32x8<_> = vector.simd_into(avx2);
            let ((upper, lower), window) = (vector.split(), &mut windows[index.min(last)]);
            upper.store_slice(&mut window[top..][..4]);
            lower.store_slice(&mut window[WINDOW - 4 - top..][..4]);
        }
    }
}

#[inline(always)]
fn next_generation<S: Simd>(
    simd: S,
    avx2: Avx2,
    circuit: impl Circuit<S>,
    cells: &mut [Bits<S>; HALF + 1],
    first: usize,
) {
    let (upper, lower) = u32x8::from_slice(avx2, cells[HALF - 1].as_slice()).split();
    cells[HALF] = Bits::<S>::from_slice(simd, lower.combine(upper).as_slice());
    let start = first & !1;
    let (mut above, mut upper) = (row(simd, cells[start.max(1) - 1]).all, row(simd, cells[start]));
    seq_macro::seq!(PAIR in 0..8 {
        let y = const { PAIR } * 2;
        if y >= start {
            let (lower, below) = (row(simd, cells[y + 1]), row(simd, cells[y + 2]));
            let next = circuit.pair(simd, above, upper, lower, below.all);
            if y >= first {
                cells[y] = next[0];
            }
            cells[y + 1] = next[1];
            (above, upper) = (lower.all, below);
        }
    });
    let _ = (above, upper);
}

#[inline(always)]
fn row<S: Simd>(simd: S, cells: Bits<S>) -> Row<S> {
    Row::new(simd, cells + cells, cells, cells >> 1)
}
