//! The dish: a small fixed plane in which soups are grown with less work than tiles take.
//!
//! A soup is a few small fires among ash, and most of a tile is wasted on them. The dish is cut into
//! columns of 28 cells, and a window is placed at whatever height a column needs one. It is taken two
//! generations on and written back in place, so whatever has period 1 or 2 changes nothing and sleeps.
//! With no tiles to make, find or link, all the bookkeeping is one bit for every four rows of a column.

mod escape;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*, u32x8};

use super::Setup;
use crate::kernel::{Kernel, Scratch, Stride, WINDOW};
use crate::pattern::Rows;

const HALO: usize = 2;
const WIDTH: usize = WINDOW - 2 * HALO;
const CELLS: u32 = (1 << WIDTH) - 1;
const COLUMNS: usize = 24;
/// Rows go in groups of four. A window computes seven, and may start at any.
const GROUP: usize = 4;
const GROUPS: usize = 128;
/// With room for the last window. It is no multiple of a page, so that columns do not share cache sets.
const ROWS: usize = GROUP * GROUPS + WINDOW + 16;
/// Where the cell (0, 0) is: the middle of a column holds a soup of 16x16.
const ORIGIN: [i64; 2] = [(COLUMNS / 2 * WIDTH + 6) as i64, (GROUP * GROUPS / 2 - 8) as i64];

/// A bit for each group of a column. Group g is the rows from `HALO + GROUP * g` on.
type Groups = u128;
const RIM_GROUPS: Groups = 1 | !0 << (GROUPS - 10);
const RIM_COLUMNS: u32 = 1 | 1 << (COLUMNS - 1);

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Window([u32; WINDOW]);

pub(crate) struct Dish {
    kernel: Arc<Kernel>,
    cells: Box<[[u32; ROWS]; COLUMNS]>,
    /// The groups that the next step must compute, and the columns that have any.
    awake: [Groups; COLUMNS],
    awake_columns: u32,
    /// The groups that have ever been awake. There are no cells outside them.
    used: [Groups; COLUMNS],
    /// The column and the first group of each window of the last step.
    places: Vec<[u8; 2]>,
    windows: Vec<Window>,
    scratch: Scratch,
}

fn columns_in(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        column
    })
}

/// The rows from the first of these groups to the last.
fn span(groups: Groups) -> Range<usize> {
    groups.checked_ilog2().map_or(0..0, |last| {
        HALO + GROUP * groups.trailing_zeros() as usize..HALO + GROUP * (last as usize + 1)
    })
}

impl Dish {
    /// `None` unless the rule has two states and a range of one. Its grid is taken to be the plane.
    pub fn new(setup: &Setup) -> Option<Self> {
        (setup.kernel.planes == 1 && setup.kernel.range == 1).then(|| Self {
            kernel: setup.kernel.clone(),
            cells: bytemuck::zeroed_box(),
            awake: [0; COLUMNS],
            awake_columns: 0,
            used: [0; COLUMNS],
            places: Vec::new(),
            windows: vec![Window::default(); COLUMNS * GROUPS.div_ceil(WIDTH / GROUP)],
            scratch: Scratch::default(),
        })
    }

    /// Takes up a soup of an even generation, which lies within 100 cells of (0, 0).
    pub fn load(&mut self, soup: &Rows) {
        self.cells.iter_mut().zip(self.used).for_each(|(column, used)| column[span(used)].fill(0));
        (self.awake, self.awake_columns) = Default::default();
        for (x, y, word) in soup.words() {
            let (x, y) = ((x + ORIGIN[0]) as usize, (y + ORIGIN[1]) as usize);
            let (mut cells, mut column) = (u128::from(word[0]) << (x % WIDTH), x / WIDTH);
            while cells != 0 {
                self.cells[column][y] |= cells as u32 & CELLS;
                if cells as u32 & CELLS != 0 {
                    self.wake(column, 0b11 << (y / GROUP - 1), cells as u32 & CELLS);
                }
                (cells, column) = (cells >> WIDTH, column + 1);
            }
        }
        self.used = self.awake;
    }

    /// Wakes groups of a column, and of its neighbours if the cells that changed are near them.
    #[inline(always)]
    fn wake(&mut self, column: usize, groups: Groups, changed: u32) {
        let is_near = [changed & 0b11 != 0, changed != 0, changed >> (WIDTH - HALO) != 0];
        for (awake, is_near) in self.awake[column - 1..][..3].iter_mut().zip(is_near) {
            *awake |= groups & Groups::from(is_near).wrapping_neg();
        }
        self.awake_columns |=
            (u32::from(is_near[0]) | u32::from(is_near[1]) << 1 | u32::from(is_near[2]) << 2) << (column - 1);
    }

    pub fn is_asleep(&self) -> bool {
        self.awake_columns == 0
    }

    /// Advances by an even count, unless something reaches the rim first. Returns the generations left.
    pub fn advance(&mut self, mut generations: u64) -> u64 {
        dispatch!(self.kernel.level, simd => {
            while generations > 0 && !self.is_asleep() {
                if !self.gather(simd) {
                    return generations;
                }
                let windows = bytemuck::cast_slice_mut(&mut self.windows[..self.places.len()]);
                self.kernel.step_windows(windows, Stride { generations: HALO, odd: false }, &mut self.scratch);
                self.scatter(simd);
                generations -= HALO as u64;
            }
            0
        })
    }

    /// Covers what is awake with windows. It fails, changing no cell, if that is at the rim.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S) -> bool {
        let mut all = 0;
        self.places.clear();
        for column in columns_in(self.awake_columns) {
            let mut awake = std::mem::take(&mut self.awake[column]);
            (all, self.used[column]) = (all | awake, self.used[column] | awake);
            while awake != 0 {
                let group = awake.trailing_zeros();
                self.places.push([column as u8, group as u8]);
                awake &= !0 << (WIDTH / GROUP) << group;
            }
        }
        if all & RIM_GROUPS != 0 || self.awake_columns & RIM_COLUMNS != 0 {
            return false;
        }
        self.awake_columns = 0;
        for (&[column, group], window) in self.places.iter().zip(&mut self.windows) {
            let (three, top) =
                (&self.cells[usize::from(column) - 1..][..3], GROUP * (usize::from(group) % GROUPS));
            for first in (0..WINDOW).step_by(8) {
                let left = u32x8::from_slice(simd, &three[0][top + first..][..8]) >> (WIDTH - HALO) as u32;
                let own = u32x8::from_slice(simd, &three[1][top + first..][..8]) << HALO as u32;
                let right = u32x8::from_slice(simd, &three[2][top + first..][..8]) << (WIDTH + HALO) as u32;
                (left | own | right).store_slice(&mut window.0[first..][..8]);
            }
        }
        true
    }

    /// Writes the windows' middles back, and wakes whatever lies within two cells of a change.
    #[inline(always)]
    fn scatter<S: Simd>(&mut self, simd: S) {
        const MIDDLE: [u32; WINDOW] = {
            let mut rows = [CELLS; WINDOW];
            (rows[0], rows[1], rows[WINDOW - 2], rows[WINDOW - 1]) = (0, 0, 0, 0);
            rows
        };
        for index in 0..self.places.len() {
            let [column, group] = self.places[index].map(usize::from);
            let (rows, window) =
                (&mut self.cells[column][GROUP * (group % GROUPS)..][..WINDOW], &self.windows[index].0);
            let (mut anywhere, mut same_rows) = (u32x8::splat(simd, 0), 0);
            for first in (0..WINDOW).step_by(8) {
                let old = u32x8::from_slice(simd, &rows[first..][..8]);
                let new = u32x8::from_slice(simd, &window[first..][..8]) >> HALO as u32;
                let changed = (old ^ new) & u32x8::from_slice(simd, &MIDDLE[first..][..8]);
                (old ^ changed).store_slice(&mut rows[first..][..8]);
                anywhere |= changed;
                same_rows |= changed.simd_eq(0).to_bitmask() << first;
            }
            // The window's rows 4j to 4j + 3 are what its groups j - 1 and j can feel.
            let fours = any_in_nibbles(!same_rows as u32);
            let changed = anywhere.as_slice().iter().fold(0, |all, row| all | row);
            self.wake(column, Groups::from(fours | fours << 1) << ((group - 1) % GROUPS), changed);
        }
    }

    /// Each column with the rows that may hold cells.
    fn occupied(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let spans = self.used.iter().zip(&self.awake).map(|(used, awake)| span(used | awake));
        spans.enumerate().filter(|(_, rows)| !rows.is_empty())
    }

    pub fn population(&self) -> u64 {
        dispatch!(self.kernel.level, _ => {
            let mut population = 0;
            for (column, rows) in self.occupied() {
                for row in &self.cells[column][rows] {
                    population += row.count_ones();
                }
            }
            population.into()
        })
    }

    pub fn rows(&self) -> Rows {
        let mut filled = Vec::with_capacity(256);
        for (column, rows) in self.occupied() {
            filled
                .extend(rows.filter(|&y| self.cells[column][y] != 0).map(|y| (y * COLUMNS + column) as u16));
        }
        filled.sort_unstable();
        let mut rows = Rows::new(1);
        for (y, column) in filled.into_iter().map(usize::from).map(|place| (place / COLUMNS, place % COLUMNS))
        {
            rows.put(
                (column * WIDTH) as i64 - ORIGIN[0],
                y as i64 - ORIGIN[1],
                &[self.cells[column][y].into()],
            );
        }
        rows
    }
}

/// A bit for each four, set if any of them is.
#[inline(always)]
fn any_in_nibbles(bits: u32) -> u32 {
    let pairs = bits | bits >> 1;
    let spread = (pairs | pairs >> 2) & 0x1111_1111;
    // The product brings the lowest two bits of each byte together in the top byte.
    ((spread | spread >> 3) & 0x0303_0303).wrapping_mul(0x0104_1040) >> 24
}
