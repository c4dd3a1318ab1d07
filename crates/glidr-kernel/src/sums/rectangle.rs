//! [Running sums](super) on a rectangle of any size, so that a small pattern pays only for its own cells.
//!
//! Rows are plain bits here, and a vector is the sums of 16 cells that stand side by side. Sums have 16 bits
//! where the totals allow it. The tables are never cleared: whatever a line of sums starts from cancels in
//! the differences.

use fearless_simd::{prelude::*, u16x16, u32x16};

use super::{PAD, Sums, Term};
use crate::bits::ones;
use crate::fading::Planes;
use crate::logic::Counts;
use crate::scratch::Scratch;

const LANES: usize = 16;
const EVEN_LANES: u16 = 0x5555;

// A word is read as four pieces of 16 cells, from the left.
const _: () = assert!(cfg!(target_endian = "little"));

/// The cells that one call steps.
pub struct Rectangle<'a> {
    pub width: usize,
    pub height: usize,
    /// Plane after plane, row after row, in whole words. Bits past the width are left undefined.
    pub cells: &'a mut [u64],
    /// The rectangle with its [margins](Self::margins), in the same way.
    pub surroundings: &'a [u64],
    /// Whether x + y is even for its top-left cell, which matters on the triangular grid.
    pub has_even_corner: bool,
}

impl Rectangle<'_> {
    /// The columns on each side, and the rows above and below.
    pub fn margins(range: usize) -> [usize; 2] {
        [range + PAD, range]
    }
}

/// A running sum, which wraps.
trait Sum: bytemuck::Pod {
    fn wrapped(number: i64) -> Self;
}

impl Sum for u16 {
    #[inline(always)]
    fn wrapped(number: i64) -> Self {
        number as Self
    }
}

impl Sum for u32 {
    #[inline(always)]
    fn wrapped(number: i64) -> Self {
        number as Self
    }
}

impl Sums {
    #[inline(always)]
    pub fn step_rectangle<S: Simd>(&self, simd: S, rectangle: Rectangle, scratch: &mut Scratch) {
        let length = rectangle.width.div_ceil(64) * rectangle.height;
        let mut words = std::mem::take(&mut scratch.words);
        let seen_length = rectangle.surroundings.len() / Planes::<u64>::count_for(self.rule.states);
        words.resize(2 * length + self.rule.weight_bits() * seen_length, 0);
        let (alive, rest) = words.split_at_mut(length);
        let (fading, weights) = rest.split_at_mut(length);
        self.find_weights(rectangle.surroundings, weights, seen_length);
        let mut planes = Planes { words: rectangle.cells, length, states: self.rule.states };
        planes.find_alive(alive, fading);

        let two_states = Rectangle { cells: alive, surroundings: weights, ..rectangle };
        if self.fits_16_bits {
            self.step_two_states::<S, u16x16<S>>(simd, two_states, scratch);
        } else {
            self.step_two_states::<S, u32x16<S>>(simd, two_states, scratch);
        }
        planes.fade(alive, fading);
        scratch.words = words;
    }

    /// Turns planes of states, each of so many words, into planes of the bits of their weights.
    #[inline(always)]
    fn find_weights(&self, states: &[u64], weights: &mut [u64], length: usize) {
        weights.fill(0);
        let counted_states = if self.rule.state_weights.is_some() { 0..self.rule.states } else { 1..2 };
        for state in counted_states {
            for bit in ones(self.rule.weight_of(state as u8).into()) {
                for (index, word) in weights[bit * length..][..length].iter_mut().enumerate() {
                    let mut has_state = !0;
                    for (plane, &bits) in states[index..].iter().step_by(length).enumerate() {
                        has_state &= if state >> plane & 1 == 1 { bits } else { !bits };
                    }
                    *word |= has_state;
                }
            }
        }
    }

    /// The rectangle's cells are those that are alive, and its surroundings are weights.
    #[inline(always)]
    fn step_two_states<S: Simd, V>(&self, simd: S, rectangle: Rectangle, scratch: &mut Scratch)
    where
        V: SimdInt<S, Element: Sum>,
    {
        let range = self.rule.neighbourhood.range();
        let seen_width = rectangle.width + 2 * Rectangle::margins(range)[0];
        // A row has a spare vector at each end, for the diagonals and for the cells past the width.
        let row_length = seen_width.next_multiple_of(LANES) + 2 * LANES;
        let ring = (2 * range + 2).next_power_of_two();
        let row_start = |table: usize, row: usize| (table * ring + (row & (ring - 1))) * row_length + LANES;
        let bytes = size_of::<V::Element>() * self.slopes.len() * ring * row_length;
        let (bytes, term_starts) = scratch.bytes_and_list(bytes);
        let tables: &mut [V::Element] = bytemuck::cast_slice_mut(bytes);
        let up_to_lane = V::from_fn(simd, |lane| Sum::wrapped((2 << lane) - 1));

        let mut rows = rectangle.cells.chunks_exact_mut(rectangle.width.div_ceil(64));
        let seen_words = seen_width.div_ceil(64);
        let seen_height = rectangle.height + 2 * range;
        let weight_bits = self.rule.weight_bits();
        term_starts.resize(self.terms.len() + self.upside_down_terms.len(), 0);
        for y in 0..seen_height {
            for (table, &slope) in self.slopes.iter().enumerate() {
                let mut old = row_start(table, y).wrapping_add_signed(-slope as isize);
                let new = row_start(table, y + 1);
                for bit in 0..weight_bits {
                    let weights = &rectangle.surroundings[(bit * seen_height + y) * seen_words..];
                    let seen: &[u16] = bytemuck::cast_slice(&weights[..seen_words]);
                    let mut before = splat::<S, V>(simd, 0);
                    for (piece, &cells) in seen[..seen_width.div_ceil(LANES)].iter().enumerate() {
                        let x = piece * LANES;
                        let within = (splat::<S, V>(simd, cells.into()) & up_to_lane).count_ones();
                        let above = V::from_slice(simd, &tables[old + x..][..LANES]);
                        (above + ((within + before) << bit as u32))
                            .store_slice(&mut tables[new + x..][..LANES]);
                        before += splat::<S, V>(simd, cells.count_ones().into());
                    }
                    // The next bit adds to this one's sums.
                    old = new;
                }
            }

            let Some(top) = y.checked_sub(2 * range) else { continue };
            let Some(row) = rows.next() else { break };
            let (starts, upside_down_starts) = term_starts.split_at_mut(self.terms.len());
            for (starts, terms) in
                [(&mut *starts, &self.terms), (upside_down_starts, &self.upside_down_terms)]
            {
                for (start, term) in starts.iter_mut().zip(terms) {
                    *start = row_start(term.table, top + term.row) + term.column;
                }
            }
            let starts_even = rectangle.has_even_corner == top.is_multiple_of(2);
            let upside_down = if starts_even { EVEN_LANES } else { !EVEN_LANES };
            let pieces: &mut [u16] = bytemuck::cast_slice_mut(row);
            for (piece, cells) in pieces[..rectangle.width.div_ceil(LANES)].iter_mut().enumerate() {
                let x = piece * LANES;
                let mut next =
                    self.lives(simd, totals::<S, V>(simd, &tables[x..], &self.terms, starts), *cells);
                if self.rule.is_triangular {
                    let totals =
                        totals::<S, V>(simd, &tables[x..], &self.upside_down_terms, upside_down_starts);
                    next = next & !upside_down | self.lives(simd, totals, *cells) & upside_down;
                }
                *cells = next;
            }
        }
    }

    #[inline(always)]
    fn lives<S: Simd, V: SimdInt<S, Element: Sum>>(&self, simd: S, totals: V, alive: u16) -> u16 {
        let is_born = lanes_among(simd, totals, &self.rule.birth);
        // Most cells that are near a change are far from any live one.
        let survives = if alive == 0 { 0 } else { lanes_among(simd, totals, &self.rule.survival) };
        alive & survives | !alive & is_born
    }
}

#[inline(always)]
fn totals<S: Simd, V>(simd: S, tables: &[V::Element], terms: &[Term], term_starts: &[usize]) -> V
where
    V: SimdInt<S, Element: Sum>,
{
    let mut totals = splat::<S, V>(simd, 0);
    // Terms come in pairs, the two ends of a line, whose factors are opposite.
    for (terms, &[end, start]) in terms.as_chunks::<2>().0.iter().zip(term_starts.as_chunks().0) {
        let line =
            V::from_slice(simd, &tables[end..][..LANES]) - V::from_slice(simd, &tables[start..][..LANES]);
        totals += line * splat::<S, V>(simd, terms[0].factor);
    }
    totals
}

#[inline(always)]
fn splat<S: Simd, V: SimdInt<S, Element: Sum>>(simd: S, number: i64) -> V {
    V::splat(simd, Sum::wrapped(number))
}

/// A bit for each lane whose total is one of the counts.
#[inline(always)]
fn lanes_among<S: Simd, V: SimdInt<S, Element: Sum>>(simd: S, totals: V, counts: &Counts) -> u16 {
    let mut lanes = 0;
    for range in counts.ranges() {
        // A total below the start wraps round, and so fails the one comparison too.
        let past_start = totals - splat::<S, V>(simd, *range.start());
        lanes |= past_start.simd_le(splat::<S, V>(simd, range.end() - range.start())).to_bitmask() as u16;
    }
    lanes
}
