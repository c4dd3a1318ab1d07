//! Any two-state 3x3 rule with AVX-512, in less than half of the instructions that [shuffles](crate::shuffle) take.
//!
//! A byte permutation looks up each byte of a vector in a table of 64 bytes, which is room for all of the
//! rule's 512 cases. It ignores the top two bits of an index, so they need not be cleared.
//!
//! ```text
//!     i i i       i: six bits of index into the table
//!     m m m       m: three bits that select a bit of the byte found
//!     i i i
//! ```
//!
//! A byte of a row holds eight cells, so that is done eight times, for one bit of every byte at once.

use std::arch::x86_64::{__m512i, _mm512_mask_add_epi8, _mm512_permutexvar_epi8, _mm512_test_epi8_mask};

use fearless_simd::{Avx512, prelude::*, u8x64, u32x16};

use crate::Stride;
use crate::bands::{self, BandRule, occupied_rows};
use crate::bits::{WINDOW, Window};
use crate::gates::{A, B, C, gate};
use crate::logic::Map;
use crate::parity::ByParity;
use crate::scratch::Scratch;
use crate::shuffle::moved;

type Band = u32x16<Avx512>;
const BAND_ROWS: usize = 16;

const ENTRIES: usize = 64;

/// The bits of an index that come from the row above, in each byte of a row.
const FROM_ABOVE: u32 = 0x0707_0707;
const B_IF_A_ELSE_C: i32 = (A & B) | (!A & C);

/// Six cells of the middle row are enough for the four between the outer two.
const CELLS_PER_MIDDLE_INDEX: usize = 4;

#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct WideTable {
    cases: [u8; ENTRIES],
    /// For each of those four cells: bit m, where m is its three bits of the index.
    single_bits: [[u8; ENTRIES]; CELLS_PER_MIDDLE_INDEX],
    /// Each cell's own bit of a byte. Were they constants, the compiler would turn one masked addition into two steps.
    own_bits: [[u8; ENTRIES]; 8],
}

impl WideTable {
    pub fn new(map: &Map) -> Self {
        let cases = std::array::from_fn(|index| map.by_middle_row(index & 0b111, index >> 3));
        let single_bits = std::array::from_fn(|cell| std::array::from_fn(|index| 1 << ((index >> cell) % 8)));
        Self { cases, single_bits, own_bits: std::array::from_fn(|cell| [1 << cell; ENTRIES]) }
    }
}

/// Advances windows in place. With two states, a window stays in registers for all its generations.
#[inline(always)]
pub(crate) fn step_windows(
    simd: Avx512,
    rules: &ByParity<WideTable>,
    states: usize,
    rows: &mut [u32],
    stride: Stride,
    scratch: &mut Scratch,
) {
    if states > 2 {
        return bands::step_windows::<_, WideTable>(simd, rules, states, rows, stride, scratch);
    }
    let rules = [&rules[stride.parity], &rules[stride.parity.after(1)]];
    for window in rows.as_chunks_mut().0 {
        let occupied = occupied_rows(simd, window);
        if occupied == 0 {
            continue;
        }
        // The rows that the cells can reach.
        let top = (occupied.trailing_zeros() as usize).saturating_sub(stride.generations);
        let end = (occupied.ilog2() as usize + 1 + stride.generations).min(WINDOW);
        if end - top <= BAND_ROWS {
            step_band(
                simd,
                rules,
                &mut window[top.min(WINDOW - BAND_ROWS)..][..BAND_ROWS],
                stride.generations,
            );
        } else {
            step_both_halves(simd, rules, window, stride.generations);
        }
    }
}

/// The rows above and below it are taken to be empty. The two rules take turns.
#[inline(always)]
fn step_band(simd: Avx512, rules: [&WideTable; 2], rows: &mut [u32], generations: usize) {
    let empty = Band::splat(simd, 0);
    let mut band = Band::from_slice(simd, rows);
    for generation in 0..generations {
        let above = empty.slide::<{ BAND_ROWS - 1 }>(band);
        band = rules[generation % 2].lives(simd, above, band, band.slide::<1>(empty));
    }
    band.store_slice(rows);
}

#[inline(always)]
fn step_both_halves(simd: Avx512, rules: [&WideTable; 2], window: &mut Window, generations: usize) {
    let (upper, lower) = window.split_at_mut(BAND_ROWS);
    let (mut even, mut odd) = Band::from_slice(simd, upper).deinterleave(Band::from_slice(simd, lower));
    for generation in 0..generations {
        let rule = rules[generation % 2];
        // What comes round from the far end of the window spoils only its edge.
        let above_even = odd.slide::<{ BAND_ROWS - 1 }>(odd);
        let below_odd = even.slide::<1>(even);
        (even, odd) = (rule.lives(simd, above_even, even, odd), rule.lives(simd, even, odd, below_odd));
    }
    let halves = even.interleave(odd);
    halves.0.store_slice(upper);
    halves.1.store_slice(lower);
}

impl BandRule<Avx512> for &WideTable {
    #[inline(always)]
    fn lives(self, simd: Avx512, above: Band, middle: Band, below: Band) -> Band {
        let from_above = Band::splat(simd, FROM_ABOVE);
        let cases = u8x64::from_slice(simd, &self.cases).into();
        let mut next = Band::splat(simd, 0).into();
        seq_macro::seq!(CELL in 0..8 {
            // The left neighbour is one bit lower than the cell.
            let cell: usize = CELL;
            let left = cell as i32 - 1;
            let upper = moved::<Avx512>(above, left, 0);
            let lower = moved::<Avx512>(below, left, 3);
            let index = gate::<B_IF_A_ELSE_C, _>(simd, from_above, upper, lower);
            let byte = look_up(simd, cases, index.into());

            let place = cell % CELLS_PER_MIDDLE_INDEX;
            let six_cells = moved::<Avx512>(middle, left - place as i32, 0);
            let single_bits = u8x64::from_slice(simd, &self.single_bits[place]);
            let bit = look_up(simd, single_bits.into(), six_cells.into());
            let own_bit = u8x64::from_slice(simd, &self.own_bits[cell]);
            next = add_where_set(simd, next, own_bit.into(), byte, bit);
        });
        next.simd_into(simd)
    }
}

fearless_simd::kernel!(
    #[inline(always)]
    fn look_up(_avx512: Avx512, table: __m512i, indices: __m512i) -> __m512i {
        _mm512_permutexvar_epi8(indices, table)
    }
);

fearless_simd::kernel!(
    /// Adds `values` to each byte of `sums` in which `bytes` has the bit of `bits`.
    #[inline(always)]
    fn add_where_set(
        _avx512: Avx512,
        sums: __m512i,
        values: __m512i,
        bytes: __m512i,
        bits: __m512i,
    ) -> __m512i {
        _mm512_mask_add_epi8(sums, _mm512_test_epi8_mask(bytes, bits), sums, values)
    }
);
