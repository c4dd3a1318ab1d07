//! Taking the soups two generations on. Nothing here branches on the cells, which are as good as random.
//!
//! An index is often taken modulo the length of its table. That changes nothing, and saves a bounds check.

use fearless_simd::{prelude::*, u32x8};
use glidr_kernel::bits::ones;
use glidr_kernel::{Stride, WINDOW, dispatch, eight};
use seq_macro::seq;

use super::{
    Awake, BANDS, BANDS_PER_SHORT_WINDOW, BANDS_PER_WINDOW, BandSet, CELL_BITS, COLUMN_TABLE, COLUMNS,
    COLUMNS_PER_SLOT, Column, ColumnSet, FIRST_SLOT, HALO, MOST_WINDOWS, ROWS_PER_BAND, SHORT_WINDOW,
    SoupBatch, WIDTH, WindowPlace,
};

/// A window reaches seven bands down and wakes one more, so the lower rim is thick.
const RIM_BANDS: BandSet = 1 | !0 << (BANDS - 10);
const FIRST_COLUMN_OF_EACH_SLOT: ColumnSet = ((1 << COLUMNS) - 1) / FIRST_SLOT;
const RIM_COLUMNS: ColumnSet = FIRST_COLUMN_OF_EACH_SLOT * (1 | 1 << (COLUMNS_PER_SLOT - 1));

/// The bands below a window that starts at each band.
static BELOW_WINDOW: [BandSet; BANDS] =
    seq!(FIRST in 0..128 { [#(BandSet::MAX.unbounded_shl(FIRST) << BANDS_PER_WINDOW,)*] });
static BELOW_SHORT_WINDOW: [BandSet; BANDS] =
    seq!(FIRST in 0..128 { [#(BandSet::MAX.unbounded_shl(FIRST) << BANDS_PER_SHORT_WINDOW,)*] });

/// The cells of a row that the columns to the left and to the right can see.
const LEFT_EDGE: u32 = ((1 << HALO) - 1) << HALO;
const RIGHT_EDGE: u32 = ((1 << HALO) - 1) << WIDTH;

/// The cells of a window that are right after a step.
const fn middle_of<const HEIGHT: usize>() -> [u32; HEIGHT] {
    let mut rows = [0; HEIGHT];
    let mut row = HALO;
    while row < HEIGHT - HALO {
        rows[row] = CELL_BITS;
        row += 1;
    }
    rows
}

/// Where the bands lie in a [report](scatter), and the bits that are left for the edges.
const REPORT_SHIFT: usize = 8;
const REPORT_EDGES: u32 = !((u16::MAX as u32) << REPORT_SHIFT);

/// For each row of a window, the two bands within two cells of it, as they lie in a report.
const BANDS_NEAR_ROW: [u32; WINDOW] =
    seq!(ROW in 0..32 { [#(0b11 << REPORT_SHIFT << usize::div_euclid(ROW, ROWS_PER_BAND),)*] });

/// A soup has reached the rim of its slot, which must be cleared before the others can go on.
pub(crate) struct Overflow {
    pub slot: usize,
    pub generations_left: u64,
}

impl SoupBatch {
    /// Advances all the soups by an even count, unless one of them overflows first.
    pub fn advance(&mut self, generations: u64) -> Option<Overflow> {
        self.advance_in_steps(generations, HALO)
    }

    /// One generation, under a rule that does not strobe. Other things sleep through such steps than through
    /// longer ones, so the two must not be mixed after a soup is loaded or restored.
    pub fn step_singly(&mut self) -> Option<Overflow> {
        self.advance_in_steps(1, 1)
    }

    fn advance_in_steps(&mut self, mut generations: u64, step: usize) -> Option<Overflow> {
        let stride = Stride { generations: step, parity: self.parity };
        dispatch!(self.kernel.level, simd => {
            while generations > 0 && self.awake.columns != 0 {
                let awake_bands = self.mark_awake_as_used();
                if awake_bands & RIM_BANDS != 0 || self.awake.columns & RIM_COLUMNS != 0 {
                    return self.slot_at_rim().map(|slot| Overflow { slot, generations_left: generations });
                }
                self.place_windows();
                self.step_windows(simd, stride);
                generations -= step as u64;
            }
            None
        })
    }

    /// Returns the bands that are awake in any column.
    #[inline(always)]
    fn mark_awake_as_used(&mut self) -> BandSet {
        let mut anywhere = 0;
        for column in ones(self.awake.columns) {
            let awake = self.awake.bands[column].get();
            self.used[column] |= awake;
            anywhere |= awake;
        }
        anywhere
    }

    #[cold]
    fn slot_at_rim(&self) -> Option<usize> {
        let is_at_rim = |&column: &usize| {
            self.awake.bands[column].get() & RIM_BANDS != 0 || RIM_COLUMNS >> column & 1 == 1
        };
        ones(self.awake.columns).find(is_at_rim).map(|column| column / COLUMNS_PER_SLOT)
    }

    /// Covers the bands that are awake with windows, from the top of each column, and puts them to sleep.
    #[inline(always)]
    fn place_windows(&mut self) {
        let mut unfinished = std::mem::take(&mut self.awake.columns);
        let mut tall_count = 0;
        let mut short_count = 0;
        // Columns get a window each in turn, since a branch on how many one needs could not be predicted.
        while unfinished != 0 {
            for column in ones(std::mem::take(&mut unfinished)) {
                let awake = self.awake.bands[column].get();
                let first_band = awake.trailing_zeros() as usize % BANDS;
                let uncovered = awake & BELOW_WINDOW[first_band];
                self.awake.bands[column].set(uncovered);
                unfinished |= ColumnSet::from(uncovered != 0) << column;

                // It is written to both lists, and counted in one.
                let place = WindowPlace { column: column as u8, first_band: first_band as u8 };
                self.tall.room[tall_count % MOST_WINDOWS] = place;
                self.short.room[short_count % MOST_WINDOWS] = place;
                let is_short = awake & BELOW_SHORT_WINDOW[first_band] == uncovered;
                tall_count += usize::from(!is_short);
                short_count += usize::from(is_short);
            }
        }
        self.tall.count = tall_count;
        self.short.count = short_count;
    }

    #[inline(always)]
    fn step_windows<S: Simd>(&mut self, simd: S, stride: Stride) {
        let count = self.tall.count + self.short.count.div_ceil(2);
        let rows: &mut [u32] = bytemuck::cast_slice_mut(&mut self.windows[..count]);
        let first_short_row = self.tall.count * WINDOW;

        gather::<S, WINDOW>(simd, &self.cells, self.tall.all(), rows);
        gather::<S, SHORT_WINDOW>(simd, &self.cells, self.short.all(), &mut rows[first_short_row..]);
        self.kernel.step_windows(rows, stride, &mut self.scratch);
        let (cells, awake) = (&mut *self.cells, &mut self.awake);
        scatter::<S, WINDOW>(simd, rows, self.tall.all(), cells, awake);
        scatter::<S, SHORT_WINDOW>(simd, &rows[first_short_row..], self.short.all(), cells, awake);
    }
}

/// Copies windows of one height out of the array.
///
/// ```text
/// for each window, for each of its rows (eight at a time):
///     row = the last two cells of the left column | its own 28 | the first two of the right column
/// ```
#[inline(always)]
fn gather<S: Simd, const HEIGHT: usize>(
    simd: S,
    cells: &[Column; COLUMNS],
    places: &[WindowPlace],
    windows: &mut [u32],
) {
    for (place, window) in places.iter().zip(windows.as_chunks_mut::<HEIGHT>().0) {
        let columns = &cells[usize::from(place.column) - 1..][..3];
        let top = ROWS_PER_BAND * (usize::from(place.first_band) % BANDS);
        for row in (0..HEIGHT).step_by(8) {
            let left = eight(simd, &columns[0], top + row) >> WIDTH as u32;
            let own = eight(simd, &columns[1], top + row);
            let right = eight(simd, &columns[2], top + row) << WIDTH as u32;
            (left | own | right).store_slice(&mut window[row..][..8]);
        }
    }
}

/// Writes the middles of windows of one height back, and wakes whatever lies within two cells of a change.
///
/// ```text
/// for each window:
///     for each of its rows (eight at a time):
///         changed = (the array's row xor the window's) and the middle
///         flip the changed cells in the array
///         changed_cells |= changed
///         if changed is not 0: changed_bands |= the two bands near this row
///     wake changed_bands in this column
///     wake them also in each neighbouring column that can see one of changed_cells
/// ```
///
/// Folding the eight lanes of a vector into one word is slow, so it is done once for both results. Of
/// `changed_cells` only the two edges matter, which leaves room between them for the nine bands that a
/// window can wake: its own seven, and one above and below. That word is the *report*:
///
/// ```text
/// bit   31 30 | 29 28      | 27 .. 17 | 16 .. 8       | 7 .. 4 | 3 2       | 1 0
///             | right edge |          | changed_bands |        | left edge |
/// ```
#[inline(always)]
fn scatter<S: Simd, const HEIGHT: usize>(
    simd: S,
    windows: &[u32],
    places: &[WindowPlace],
    cells: &mut [Column; COLUMNS],
    awake: &mut Awake,
) {
    let nothing = u32x8::splat(simd, 0);
    let middle = &const { middle_of::<HEIGHT>() };
    for (place, window) in places.iter().zip(windows.as_chunks::<HEIGHT>().0) {
        let column = usize::from(place.column);
        let first_band = usize::from(place.first_band);
        let rows = &mut cells[column][ROWS_PER_BAND * (first_band % BANDS)..][..HEIGHT];

        let mut changed_cells = nothing;
        let mut changed_bands = nothing;
        for row in (0..HEIGHT).step_by(8) {
            let old = eight(simd, rows, row);
            let changed = (old ^ eight(simd, window, row)) & eight(simd, middle, row);
            (old ^ changed).store_slice(&mut rows[row..][..8]);
            changed_cells |= changed;
            changed_bands |= changed.simd_eq(0).select(nothing, eight(simd, &BANDS_NEAR_ROW, row));
        }

        let lanes = changed_cells & REPORT_EDGES | changed_bands;
        let report = lanes.as_slice().iter().fold(0, |all, lane| all | lane);
        awake.wake(column, first_band - 1, (report >> REPORT_SHIFT) as u16, report);
    }
}

impl Awake {
    /// Wakes `bands`, a set of up to nine that counts from `first_band`: in a column, and in each of its
    /// neighbours that can see one of `changed_cells`.
    #[inline(always)]
    pub(super) fn wake(&mut self, column: usize, first_band: usize, bands: u16, changed_cells: u32) {
        let wakes_left = changed_cells & LEFT_EDGE != 0;
        let wakes_right = changed_cells & RIGHT_EDGE != 0;

        // Nine bits lie within two bytes, which are much less work than a whole set.
        let byte = first_band % BANDS / 8;
        let bits = bands << (first_band % 8);
        for (offset, wakes) in [wakes_left, true, wakes_right].into_iter().enumerate() {
            let bytes = &mut self.bands[(column + offset - 1) % COLUMN_TABLE].0[byte..][..2];
            let before = u16::from_le_bytes([bytes[0], bytes[1]]);
            let added = if wakes { bits } else { 0 };
            bytes.copy_from_slice(&(before | added).to_le_bytes());
        }

        let [left, own, right] = [wakes_left, bands != 0, wakes_right].map(ColumnSet::from);
        self.columns |= (left + 2 * own + 4 * right) << (column - 1);
    }
}
