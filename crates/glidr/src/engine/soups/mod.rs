//! The batch engine: a few soups at once, each on a small fixed plane, with less work than tiles take.
//!
//! A soup is a few small active regions among still ash, so most of a tile is wasted on it. And it seldom
//! spreads over more than a few hundred cells, so its plane can be a plain array, with no tiles to make,
//! find or link. One soup is too little work to keep a processor busy, so the array has a *slot* for each of
//! three. It is cut into *columns* 28 cells wide, and each column into *bands* four rows high.
//!
//! ```text
//!    slot 0: 21 columns          slot 1             slot 2
//!   +---+---+---+---+---+  +---+---+---+---+  +---+---+---+---+
//!   | r   r   r   r   r |  |               |  |               |     r    the rim
//!   | r |   |   |   | r |  |               |  |               |     ###  a band that is awake
//!   | r |   [###]   | r |  |               |  |               |     [ ]  a window, seven bands high
//!   | r [###[###]   | r |  |               |  |               |
//!   | r [   [   ]   | r |  |               |  |               |
//!   | r [   ]   |   | r |  |               |  |               |
//!   | r   r   r   r   r |  |               |  |               |
//!   +---+---+---+---+---+  +---+---+---+---+  +---+---+---+---+
//! ```
//!
//! All the bookkeeping is one bit for each band, which says whether it is *awake*. The kernel takes a
//! window of 32x32 cells two generations on, and its middle 28x28 cells are then right: one column by seven
//! bands. A window may start at any band, so it is put just where it is needed. Where three bands are enough, as
//! for a glider, it is half as high, and two such go through the kernel as one. A [step] is:
//!
//! ```text
//! cover the bands that are awake with windows
//! gather     copy each window out of the array, with two cells of its neighbours on every side
//! compute    take all the windows two generations on
//! scatter    write their middles back, and wake the bands within two cells of any change
//! ```
//!
//! Whatever has period 1 or 2 is written back unchanged, so it wakes nothing and costs nothing. A soup that
//! wakes the rim of its slot must move to another engine. In Life that is usually a glider's doing, so
//! gliders that have [escaped](escape) are taken out.
//!
//! This is no [`Engine`](super::Engine), since it holds several patterns and cannot hold every one.

mod escape;
mod glider;
mod peel;
mod read;
mod saved;
mod step;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use glidr_kernel::{Kernel, Parity, Scratch, WINDOW};

use super::interface::Setup;
use crate::pattern::Rows;
use glider::Glider;
pub(crate) use peel::SmallCluster;
pub(crate) use saved::SavedSoup;

/// How many soups are held.
pub(crate) const SLOTS: usize = 3;

/// The cells on each side of a window that are only read, and so also the generations of a step.
const HALO: usize = 2;
/// The cells across a column.
const WIDTH: usize = WINDOW - 2 * HALO;
/// A row of a column keeps its cells in the bits where a window has them.
const CELL_BITS: u32 = ((1 << WIDTH) - 1) << HALO;

const COLUMNS_PER_SLOT: usize = 21;
const COLUMNS: usize = SLOTS * COLUMNS_PER_SLOT;
/// A table with an entry for each bit of a [`ColumnSet`] needs no bounds checks.
const COLUMN_TABLE: usize = ColumnSet::BITS as usize;

const ROWS_PER_BAND: usize = 4;
const BANDS: usize = BandSet::BITS as usize;
const BANDS_PER_WINDOW: usize = WIDTH / ROWS_PER_BAND;
/// The rows of a short window, with its halo.
const SHORT_WINDOW: usize = WINDOW / 2;
const BANDS_PER_SHORT_WINDOW: usize = (SHORT_WINDOW - 2 * HALO) / ROWS_PER_BAND;
/// With room for the last window. It is no multiple of a page, so that columns do not share cache sets.
const ROWS: usize = ROWS_PER_BAND * BANDS + WINDOW + 16;

const MOST_WINDOWS: usize = (COLUMNS * BANDS.div_ceil(BANDS_PER_WINDOW)).next_power_of_two();

const SOUP_SIDE: usize = 16;
/// Where a slot's cell (0, 0) is. A soup starts in the middle of the middle column.
const ORIGIN: [i64; 2] = [
    (COLUMNS_PER_SLOT / 2 * WIDTH + (WIDTH - SOUP_SIDE) / 2) as i64,
    ((ROWS_PER_BAND * BANDS - SOUP_SIDE) / 2) as i64,
];

type Column = [u32; ROWS];

/// A bit for each column.
type ColumnSet = u64;
const FIRST_SLOT: ColumnSet = (1 << COLUMNS_PER_SLOT) - 1;

/// A bit for each band of a column.
type BandSet = u128;

/// A [`BandSet`] as bytes, so that a few bits can be set cheaply. Such a write may spill past its end.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct BandBytes([u8; 32]);

impl BandBytes {
    #[inline(always)]
    fn get(&self) -> BandSet {
        BandSet::from_le_bytes(self.0.as_chunks().0[0])
    }

    #[inline(always)]
    fn set(&mut self, bands: BandSet) {
        self.0.as_chunks_mut().0[0] = bands.to_le_bytes();
    }
}

/// The bands that are awake, and the columns that have any.
struct Awake {
    bands: [BandBytes; COLUMN_TABLE],
    columns: ColumnSet,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Window([u32; WINDOW]);

// SAFETY: it is nothing but integers, and its size is a multiple of its alignment, so it has no padding.
unsafe impl bytemuck::Zeroable for Window {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Window {}

/// Where the middle of a window is.
#[derive(Clone, Copy, Default)]
struct WindowPlace {
    column: u8,
    first_band: u8,
}

/// The windows of one height in a step.
struct Places {
    /// Only the first `count` mean anything.
    room: Box<[WindowPlace; MOST_WINDOWS]>,
    count: usize,
}

impl Places {
    fn new() -> Self {
        Self { room: Box::new([WindowPlace::default(); MOST_WINDOWS]), count: 0 }
    }

    #[inline(always)]
    fn all(&self) -> &[WindowPlace] {
        &self.room[..self.count]
    }
}

/// Soups in numbered slots. They are at an even generation, unless they are [stepped singly](Self::step_singly).
pub(crate) struct SoupBatch {
    kernel: Arc<Kernel>,
    /// Of every even generation.
    parity: Parity,
    cells: Box<[Column; COLUMNS]>,
    /// What the next step must compute.
    awake: Awake,
    /// The bands that were awake in earlier steps. A cell is in one of these, or in one that is awake now.
    used: [BandSet; COLUMN_TABLE],
    /// The windows of the last step.
    tall: Places,
    short: Places,
    /// Their rows, the tall ones first.
    windows: Vec<Window>,
    /// Kept, so that looking for gliders allocates nothing.
    gliders: Vec<Glider>,
    scratch: Scratch,
}

fn columns_of(slot: usize) -> Range<usize> {
    slot * COLUMNS_PER_SLOT..(slot + 1) * COLUMNS_PER_SLOT
}

const fn first_row_of(band: usize) -> usize {
    HALO + ROWS_PER_BAND * band
}

impl SoupBatch {
    /// How far from (0, 0) a soup may have cells.
    pub const SOUP_RADIUS: i64 = 100;

    /// `None` unless the rule has two states and a range of one. Its grid is taken to be the plane.
    pub fn new(setup: &Setup) -> Option<Self> {
        if setup.kernel.planes != 1 || setup.kernel.range != 1 {
            return None;
        }
        Some(Self {
            kernel: setup.kernel.clone(),
            parity: setup.rule.first_parity(),
            cells: bytemuck::zeroed_box(),
            awake: Awake { bands: [BandBytes::default(); COLUMN_TABLE], columns: 0 },
            used: [0; COLUMN_TABLE],
            tall: Places::new(),
            short: Places::new(),
            windows: vec![Window::default(); MOST_WINDOWS],
            gliders: Vec::new(),
            scratch: Scratch::default(),
        })
    }

    pub fn clear(&mut self, slot: usize) {
        for column in columns_of(slot) {
            let rows = self.rows_in_use(column);
            self.cells[column][rows].fill(0);
            self.used[column] = 0;
            self.awake.bands[column] = BandBytes::default();
        }
        self.awake.columns &= !(FIRST_SLOT << columns_of(slot).start);
    }

    /// Takes up a soup of an even generation, which lies within the [radius](Self::SOUP_RADIUS).
    pub fn load(&mut self, slot: usize, soup: &Rows) {
        self.clear(slot);
        for (x, y, word) in soup.words() {
            let x = (x + ORIGIN[0]) as usize;
            let y = (y + ORIGIN[1]) as usize;
            let mut column = columns_of(slot).start + x / WIDTH;
            let mut cells = u128::from(word[0]) << (x % WIDTH);
            while cells != 0 {
                let row = (cells as u32) << HALO & CELL_BITS;
                self.cells[column][y] |= row;
                // Two bands lie within two cells of any row.
                let bands = if row == 0 { 0 } else { 0b11 };
                self.awake.wake(column, y / ROWS_PER_BAND - 1, bands, row);
                cells >>= WIDTH;
                column += 1;
            }
        }
    }

    /// Whether the soup repeats every two generations.
    pub fn is_asleep(&self, slot: usize) -> bool {
        self.awake.columns >> columns_of(slot).start & FIRST_SLOT == 0
    }

    /// The rows outside which a column has no cells.
    #[inline]
    fn rows_in_use(&self, column: usize) -> Range<usize> {
        let bands = self.used[column] | self.awake.bands[column].get();
        match bands.checked_ilog2() {
            Some(last) => first_row_of(bands.trailing_zeros() as usize)..first_row_of(last as usize + 1),
            None => 0..0,
        }
    }
}
