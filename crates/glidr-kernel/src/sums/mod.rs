//! The kernel for long ranges, whose cost does not grow with the area that a cell sees.
//!
//! Let `across[y][x]` be the number of live cells in row y up to column x. A run of the neighbourhood is
//! then the difference of two entries, at its *ends*: its last cell, and the cell before its first.
//!
//! ```text
//!     . . - + . .      A diamond of range 2. Its total is the entries at + less those at -.
//!     . - # # + .
//!     - # # # # +
//!     . - # # + .
//!     . . - + . .
//! ```
//!
//! Where ends lie in a straight line, the same trick works again. A *table* holds running sums of
//! `across` along one slope, straight down or diagonal, and a whole line of ends is the difference of two
//! of its entries. So a square takes four *terms*, a diamond eight, and a disc a few for each unit of
//! its radius. Any neighbourhood will do; a ragged one just has more terms.
//!
//! ```text
//!     for each row y:
//!         across = running sums of the row's live cells
//!         for each table:  table[y][x] = table[y - 1][x - slope] + across[x]
//!         totals = the sum of the terms, for the row that is `range` rows up
//!         write that row's next states
//! ```
//!
//! Sums wrap at 2^32, which cancels in the differences. The eight cells of a strip's byte are the eight
//! lanes of a vector.

mod rectangle;

use std::collections::BTreeMap;

use fearless_simd::{prelude::*, u32x8};

use super::StripShape;
use super::lookup::{gathered, set_states_at, spread, states_at};
use crate::logic::{Counts, Neighbourhood, Ranged};
use crate::scratch::Scratch;
pub use rectangle::Rectangle;

/// Tables have blank columns at the sides: one for the cell before a run, and one for a diagonal's step.
const PAD: usize = 2;

/// The choices of tables, each by how many columns to the right its lines move in a row.
const CHOICES_OF_SLOPES: [&[i64]; 5] = [&[0], &[1, -1], &[0, 1], &[0, -1], &[0, 1, -1]];

/// A sum for each of the eight cells of a byte.
type Entry = [u32; 8];

/// An entry of a table, times a factor.
#[derive(Debug)]
struct Term {
    table: usize,
    /// From the row above the neighbourhood's square.
    row: usize,
    /// From `PAD` columns before that square.
    column: usize,
    factor: i64,
}

/// The factor of each entry of `across` in the total, by its dy and dx.
fn ends_of_runs(neighbourhood: &Neighbourhood) -> BTreeMap<(i64, i64), i64> {
    let mut ends = BTreeMap::new();
    for run in neighbourhood.runs() {
        *ends.entry((run.dy, run.right)).or_default() += run.weight;
        *ends.entry((run.dy, run.left - 1)).or_default() -= run.weight;
    }
    ends
}

/// From the top down, joins each end to the longest line of equal ends that starts there.
fn terms(neighbourhood: &Neighbourhood, slopes: &[i64]) -> Vec<Term> {
    let range = neighbourhood.range() as i64;
    let mut ends = ends_of_runs(neighbourhood);
    let mut terms = Vec::new();
    while let Some((&(dy, dx), &factor)) = ends.first_key_value() {
        let place = |table: usize, steps: i64| (dy + steps, dx + steps * slopes[table]);
        let length_in =
            |table| (0..).take_while(|&steps| ends.get(&place(table, steps)) == Some(&factor)).count();
        let table = (0..slopes.len()).max_by_key(|&table| length_in(table)).expect("there is a table");
        let length = length_in(table) as i64;
        for steps in 0..length {
            ends.remove(&place(table, steps));
        }
        for (steps, factor) in [(length - 1, factor), (-1, -factor)] {
            let (dy, dx) = place(table, steps);
            let row = (dy + range + 1) as usize;
            let column = (dx + range + PAD as i64) as usize;
            terms.push(Term { table, row, column, factor });
        }
    }
    terms
}

#[derive(Debug)]
pub(super) struct Sums {
    rule: Ranged,
    slopes: &'static [i64],
    terms: Vec<Term>,
    /// On the triangular grid, for the cells that see the neighbourhood upside down.
    upside_down_terms: Vec<Term>,
    /// Whether no two totals are the same modulo 2^16.
    fits_16_bits: bool,
}

impl Sums {
    pub fn new(rule: Ranged) -> Self {
        let plans = CHOICES_OF_SLOPES.map(|slopes| (slopes, terms(&rule.neighbourhood, slopes)));
        // A table is large, so a second must halve the terms to be worth its room in the cache.
        let best = plans.into_iter().min_by_key(|(slopes, terms)| slopes.len() * terms.len());
        let (slopes, upright_terms) = best.expect("there are choices");
        let upside_down_terms =
            if rule.is_triangular { terms(&rule.neighbourhood.upside_down(), slopes) } else { Vec::new() };
        let (least, greatest) = rule.possible_totals().into_inner();
        let fits_16_bits = greatest - least <= u16::MAX.into();
        Self { rule, slopes, terms: upright_terms, upside_down_terms, fits_16_bits }
    }

    /// Only for the square grid, and with no weights of states.
    #[inline(always)]
    pub fn step_strip<S: Simd>(
        &self,
        simd: S,
        shape: &StripShape,
        source: &[u8],
        target: &mut [u8],
        scratch: &mut Scratch,
    ) {
        let width = shape.width + 2 * shape.range + 2 * PAD;
        let height = 2 * shape.range + 2;
        let bytes = size_of::<Entry>() * width * (self.slopes.len() * height + 2);
        let (bytes, _) = scratch.bytes_and_list(bytes);
        let (across, rest) = bytemuck::cast_slice_mut::<_, Entry>(bytes).split_at_mut(width);
        let (totals, entries) = rest.split_at_mut(width);
        let totals = &mut totals[..shape.width];
        let mut tables = Tables::new(entries, self.slopes, width, height);
        let mut alive = vec![0; width];

        for (y, row) in source.chunks_exact(shape.row_bytes).enumerate() {
            find_live_cells(shape, row, &mut alive[PAD..width - PAD]);
            sum_across(simd, &alive, across);
            tables.add_row(simd, y + 1, across);
            if let Some(top) = y.checked_sub(2 * shape.range) {
                self.add_terms(simd, &tables, top, totals);
                let old = &source[(top + shape.range) * shape.row_bytes..][..shape.row_bytes];
                let new = &mut target[top * shape.row_bytes..][..shape.row_bytes];
                self.write_row(simd, shape, totals, old, new);
            }
        }
    }

    /// The totals of the neighbourhoods that start in row `top` of the strip.
    #[inline(always)]
    fn add_terms<S: Simd>(&self, simd: S, tables: &Tables, top: usize, totals: &mut [Entry]) {
        totals.fill([0; 8]);
        for term in &self.terms {
            let start = tables.start(term.table, top + term.row) + term.column;
            let entries = &tables.entries[start..][..totals.len()];
            let pairs = totals.iter_mut().zip(entries);
            match term.factor {
                1 => {
                    for (total, entry) in pairs {
                        *total = *(u32x8::load_array(simd, *total) + u32x8::load_array(simd, *entry));
                    }
                }
                -1 => {
                    for (total, entry) in pairs {
                        *total = *(u32x8::load_array(simd, *total) - u32x8::load_array(simd, *entry));
                    }
                }
                factor => {
                    for (total, entry) in pairs {
                        let product = u32x8::load_array(simd, *entry) * factor as u32;
                        *total = *(u32x8::load_array(simd, *total) + product);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn write_row<S: Simd>(&self, simd: S, shape: &StripShape, totals: &[Entry], old: &[u8], new: &mut [u8]) {
        for (x, total) in (shape.range..).zip(totals) {
            let total = u32x8::load_array(simd, *total);
            let is_born = lanes_among(total, &self.rule.birth);
            let survives = lanes_among(total, &self.rule.survival);
            let lives = old[x] & survives | !old[x] & is_born;
            if self.rule.states == 2 {
                new[x] = lives;
            } else {
                set_states_at(shape, new, x, self.aged(states_at(shape, old, x), lives));
            }
        }
    }

    /// The next states of eight cells, a byte each. `lives` has a bit for each.
    #[inline(always)]
    fn aged(&self, states: u64, lives: u8) -> u64 {
        let is_dying = nonzero_bytes(states & in_each_byte(!1));
        let is_last = !nonzero_bytes(states ^ in_each_byte((self.rule.states - 1) as u8));
        // Birth and death both add 1 to the state.
        let rises = is_dying | (gathered(states) ^ lives);
        (states + spread(rises & !is_last)) & !(0xFF * spread(is_last))
    }
}

/// The tables, each a ring of just the rows that one neighbourhood spans. Row 0 is blank, and row y + 1
/// has the sums down to row y of the strip.
struct Tables<'a> {
    entries: &'a mut [Entry],
    slopes: &'a [i64],
    width: usize,
    height: usize,
}

impl<'a> Tables<'a> {
    #[inline(always)]
    fn new(entries: &'a mut [Entry], slopes: &'a [i64], width: usize, height: usize) -> Self {
        for table in entries.chunks_exact_mut(width * height) {
            table[..width].fill([0; 8]);
        }
        Self { entries, slopes, width, height }
    }

    #[inline(always)]
    fn start(&self, table: usize, row: usize) -> usize {
        (table * self.height + row % self.height) * self.width
    }

    #[inline(always)]
    fn add_row<S: Simd>(&mut self, simd: S, row: usize, across: &[Entry]) {
        for (table, &slope) in self.slopes.iter().enumerate() {
            let old = self.start(table, row - 1);
            let new = self.start(table, row);
            for (x, &entry) in across.iter().enumerate() {
                let x_above = x.wrapping_add_signed(-slope as isize);
                let above = if x_above < self.width { self.entries[old + x_above] } else { [0; 8] };
                self.entries[new + x] = *(u32x8::load_array(simd, above) + u32x8::load_array(simd, entry));
            }
        }
    }
}

/// A cell is alive in state 1: its first plane is set, and no other.
#[inline(always)]
fn find_live_cells(shape: &StripShape, row: &[u8], alive: &mut [u8]) {
    alive.copy_from_slice(&row[..alive.len()]);
    for plane in row.chunks_exact(shape.plane_bytes).skip(1) {
        for (alive, dying) in alive.iter_mut().zip(plane) {
            *alive &= !dying;
        }
    }
}

#[inline(always)]
fn sum_across<S: Simd>(simd: S, alive: &[u8], across: &mut [Entry]) {
    let bit_of_lane = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
    let mut sum = u32x8::splat(simd, 0);
    for (entry, &bits) in across.iter_mut().zip(alive) {
        sum += u32x8::splat(simd, bits.into()) >> bit_of_lane & 1;
        *entry = *sum;
    }
}

/// A bit for each lane whose total is one of the counts.
#[inline(always)]
fn lanes_among<S: Simd>(totals: u32x8<S>, counts: &Counts) -> u8 {
    let mut lanes = 0;
    for range in counts.ranges() {
        // A total below the start wraps round, and so fails the one comparison too.
        let past_start = totals - *range.start() as u32;
        lanes |= past_start.simd_le((range.end() - range.start()) as u32).to_bitmask() as u8;
    }
    lanes
}

#[inline(always)]
fn in_each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// A bit for each byte that is not 0. Adding 127 to a byte's lower bits carries into its top bit if any is set.
#[inline(always)]
fn nonzero_bytes(bytes: u64) -> u8 {
    let lower_bits = in_each_byte(0x7F);
    gathered((((bytes & lower_bits) + lower_bits) | bytes) >> 7)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tables_and_terms(neighbourhood: Neighbourhood) -> [usize; 2] {
        let sums = Sums::new(Ranged::new(neighbourhood, 2, Counts::default(), Counts::default()));
        [sums.slopes.len(), sums.terms.len()]
    }

    #[test]
    fn straight_edges_take_few_terms_and_a_disc_one_table() {
        for range in [9, 20, 500] {
            assert_eq!(tables_and_terms(Neighbourhood::centred(range, |_| range)), [1, 4]);
            assert_eq!(tables_and_terms(Neighbourhood::centred(range, |dy| range - dy)), [2, 8]);
            let disc = Neighbourhood::centred(range, |dy| (range * range + range - dy * dy).isqrt());
            let [tables, _] = tables_and_terms(disc);
            assert_eq!(tables, 1);
        }
    }
}
