//! Stepping [squares](crate::square) only where they change. Most are quiet: a glider or two among still lifes and
//! blinkers.
//!
//! A vector is a *band* of consecutive rows. Even and odd generations have an array each, so a band is written over
//! itself as it was two generations before. If that changes nothing, and nothing next to it, the band sleeps:
//!
//! ```text
//! wake the bands in or next to a row that has a cell
//! each generation, for each band that is awake and can still affect the middle:
//!     compute it from one array into the other
//!     wake the bands in or next to a row that this changed
//! ```

use fearless_simd::prelude::*;

use crate::bits::ones;
use crate::circuits::Circuit;
use crate::square::{self, BORDER, Leaf, SIDE, joined_rows, middle_columns};

/// The most rows in a band. Wider vectors have the registers to step a whole square, and do that.
const TALLEST_BAND: usize = 4;

/// The bands of a *group*, which is as many squares as a band has rows. A band's bit is its top row plus the number of its
/// square. One loop serves the whole group, since the end of a loop over so few bands cannot be predicted.
type BandSet = u64;

/// Rows before the first square and after the last, which are read but affect no middle.
const MARGIN: usize = TALLEST_BAND;

/// The rows of a group in one generation, square after square.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Group([u64; MARGIN + TALLEST_BAND * SIDE + MARGIN]);

impl Group {
    #[inline(always)]
    fn band<S: Simd>(&self, simd: S, top: usize) -> S::u64s {
        S::u64s::from_slice(simd, &self.0[top..][..S::u64s::LEN])
    }

    #[inline(always)]
    fn set_band<S: Simd>(&mut self, top: usize, rows: S::u64s) {
        rows.store_slice(&mut self.0[top..][..S::u64s::LEN]);
    }
}

#[inline(always)]
pub(crate) fn step_all<S: Simd>(
    simd: S,
    circuit: impl Circuit<S>,
    squares: &[[&Leaf; 4]],
    generations: usize,
    middles: &mut [Leaf],
) {
    let height = S::u64s::LEN;
    if const { S::u64s::LEN > TALLEST_BAND } {
        for (&quarters, middle) in squares.iter().zip(middles) {
            square::step(simd, circuit, quarters, generations, middle);
        }
        return;
    }
    let mut arrays = [Group([0; _]); 2];
    for (squares, middles) in squares.chunks(height).zip(middles.chunks_mut(height)) {
        let mut awake = load(simd, squares, &mut arrays);
        let [source, target] = &mut arrays;
        let (mut source, mut target) = (source, target);
        for still_to_come in (0..generations).rev() {
            let spoiled = BORDER as usize - still_to_come;
            awake &= within_border(spoiled / height * height);
            awake = next_generation(simd, circuit, awake, within_border(spoiled), source, target);
            (source, target) = (target, source);
        }
        for (square, middle) in middles[..squares.len()].iter_mut().enumerate() {
            store_middle(simd, source, MARGIN + square * SIDE, middle);
        }
    }
}

/// All but so many bits at each end.
#[inline(always)]
fn within_border(border: usize) -> u64 {
    u64::MAX << border & u64::MAX >> border
}

/// Fills both arrays, as if nothing had changed in the generation before. Returns the bands that are awake.
#[inline(always)]
fn load<S: Simd>(simd: S, squares: &[[&Leaf; 4]], arrays: &mut [Group; 2]) -> BandSet {
    let height = S::u64s::LEN;
    let mut awake = 0;
    for (square, &quarters) in squares.iter().enumerate().take(TALLEST_BAND) {
        for top in (0..SIDE).step_by(2 * height) {
            let [upper, lower] = joined_rows(simd, quarters, top);
            for (top, rows) in [(top, upper), (top + height, lower)] {
                arrays[0].set_band::<S>(MARGIN + square * SIDE + top, rows);
                arrays[1].set_band::<S>(MARGIN + square * SIDE + top, rows);
                awake |= bands_near::<S>(rows, top + square);
            }
        }
    }
    awake
}

/// Returns the bands that are awake next. Only changes in `columns` count.
#[inline(always)]
fn next_generation<S: Simd>(
    simd: S,
    circuit: impl Circuit<S>,
    awake: BandSet,
    columns: u64,
    source: &Group,
    target: &mut Group,
) -> BandSet {
    let mut awake_next = 0;
    for band in ones(awake) {
        let square = band % S::u64s::LEN;
        let top = MARGIN + square * SIDE + band % SIDE - square;
        let above = source.band(simd, top - 1).bitcast();
        let middle = source.band(simd, top).bitcast();
        let below = source.band(simd, top + 1).bitcast();
        let next: S::u64s = circuit.step_one::<64>(simd, above, middle, below).bitcast();
        awake_next |= bands_near::<S>((next ^ target.band(simd, top)) & columns, band);
        target.set_band::<S>(top, next);
    }
    awake_next
}

/// The bands in or next to those `rows` of a band that are not empty. A square's first and last count as neighbours,
/// which does no harm.
#[inline(always)]
fn bands_near<S: Simd>(rows: S::u64s, band: usize) -> BandSet {
    let by_empty_rows = &const { bands_near_first(S::u64s::LEN) };
    by_empty_rows[rows.simd_eq(0).to_bitmask() as usize % by_empty_rows.len()].rotate_left(band as u32)
}

/// [`bands_near`] for band 0, and each set of empty rows.
const fn bands_near_first(height: usize) -> [BandSet; 1 << TALLEST_BAND] {
    let mut table = [0; _];
    let mut empty_rows = 0;
    while empty_rows < table.len() {
        let rows = !(empty_rows as u64) & ((1 << height) - 1);
        let above = (rows & 1).rotate_right(height as u32);
        let below = rows >> (height - 1) << height;
        table[empty_rows] = above | (rows != 0) as u64 | below;
        empty_rows += 1;
    }
    table
}

#[inline(always)]
fn store_middle<S: Simd>(simd: S, group: &Group, first_row: usize, middle: &mut Leaf) {
    for (index, rows) in middle.chunks_exact_mut(S::u32s::LEN).enumerate() {
        let top = first_row + BORDER as usize + index * S::u32s::LEN;
        let upper = group.band(simd, top);
        let lower = group.band(simd, top + S::u64s::LEN);
        middle_columns::<S>(upper, lower).store_slice(rows);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circuits::Life;
    use crate::{dispatch, levels};

    /// Each square has another few rows of chaos, and every third a blinker and a block besides.
    fn leaves() -> Vec<Leaf> {
        const SQUARES: usize = 63;
        let mut random = 1u64;
        let mut leaves = vec![Leaf::default(); 4 * SQUARES];
        for (square, quarters) in leaves.chunks_mut(4).enumerate() {
            if square % 3 == 0 {
                quarters[0][20..22].copy_from_slice(&[0b11 << 18, 0b11 << 18]);
                quarters[3][7] = 0b111 << 5;
            }
            for y in square..SIDE.min(square + 3 + square % 9) {
                random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                quarters[y / 32 * 2 + square % 2][y % 32] = (random >> 32) as u32;
            }
        }
        leaves
    }

    #[test]
    fn sleeping_bands_give_what_stepping_every_row_gives() {
        let leaves = leaves();
        let squares: Vec<[&Leaf; 4]> = leaves.as_chunks().0.iter().map(<[Leaf; 4]>::each_ref).collect();
        for (name, level) in levels() {
            for generations in 0..=BORDER as usize {
                let mut middles = vec![Leaf::default(); squares.len()];
                dispatch!(level, simd => step_all(simd, Life, &squares, generations, &mut middles));
                for (&quarters, middle) in squares.iter().zip(middles) {
                    let mut expected = Leaf::default();
                    dispatch!(level, simd => square::step(simd, Life, quarters, generations, &mut expected));
                    assert_eq!(middle, expected, "{generations} generations with {name}");
                }
            }
        }
    }
}
