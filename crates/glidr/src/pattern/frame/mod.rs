//! A rectangle of a pattern as samples, at a cost that follows the samples and not the pattern.
//!
//! A sample stands for a square of 2^scale cells on a side, and these squares lie on the lattice of a
//! quadtree's. There are two cases, for [rows] and for [trees](tree) alike:
//!
//! - *Near*, a sample is smaller than a leaf of 32x32, and the cells in view are counted.
//! - *Far*, a sample is one or more whole leaves, and remembered populations are used.

mod rows;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::PoisonError;

use glidr_kernel::bits::low_bits;
use num_bigint::BigInt;

use super::{Cells, Form, LEAF_LOG, Pattern, Point, Summary, occupied};
use crate::base::error::{Error, Result};

const MOST_SAMPLES: usize = 1 << 26;
const MOST_SCALE: u32 = 1 << 19;

/// So few cells of a word are added one by one.
const FEW_CELLS: u32 = 4;

/// More than the cells in any near sample.
const NEAR_COUNTS: usize = 512;

/// What a viewer shows: a byte for each square of 2^`scale` cells on a side.
///
/// ```
/// let frame = glidr::Pattern::load("glider")?.frame(&0.into(), &0.into(), 0, 3, 2)?;
/// let rows: Vec<&[u8]> = frame.samples.chunks(frame.width).collect();
/// assert_eq!(rows.len(), frame.height);
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The leftmost column of the first sample.
    pub x: BigInt,
    /// The top row of the first sample.
    pub y: BigInt,
    /// The number of samples in a row.
    pub width: usize,
    /// The number of rows of samples.
    pub height: usize,
    /// Row by row. At scale 0 these are states. Otherwise 0 is an empty square, and the others
    /// rise with their density to 255 for the densest in the frame.
    pub samples: Vec<u8>,
}

impl Pattern {
    /// `width` by `height` samples, at most 2^26, of which the first holds the cell (x, y).
    ///
    /// ```
    /// let gun = glidr::Pattern::load("gosper-gun")?.advance(1u128 << 100)?;
    /// let frame = gun.frame(&0.into(), &0.into(), 96, 5, 5)?;
    /// assert!(frame.samples[3 * 5 + 2] > 0 && frame.samples[4] == 0); // The gliders' diagonal.
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn frame(&self, x: &BigInt, y: &BigInt, scale: u32, width: usize, height: usize) -> Result<Frame> {
        let viewport = Viewport::new(x, y, scale, width, height)?;
        let samples = viewport.samples_with(self.cells(), self.summary().get_or_init(Summary::default));
        Ok(viewport.into_frame(samples))
    }
}

/// The samples that are wanted.
pub(crate) struct Viewport {
    corner: Point,
    scale: usize,
    width: i64,
    height: i64,
}

impl Viewport {
    pub fn new(x: &BigInt, y: &BigInt, scale: u32, width: usize, height: usize) -> Result<Self> {
        if width.max(height).max(width.saturating_mul(height)) > MOST_SAMPLES || scale > MOST_SCALE {
            return Err(Error::too_large("a frame has at most 2^26 samples, and a scale of at most 2^19"));
        }
        let corner = [x >> scale << scale, ((y - 1) >> scale << scale) + 1];
        Ok(Self { corner, scale: scale as usize, width: width as i64, height: height as i64 })
    }

    /// The cells that it shows, counted from `origin`, if machine integers can say that.
    pub fn extent_from(&self, origin: &Point) -> Option<[std::ops::Range<i64>; 2]> {
        let span = |axis: usize, samples: i64| {
            let start = &self.corner[axis] - &origin[axis];
            let end = &start + (BigInt::from(samples) << self.scale);
            Some(i64::try_from(start).ok()?..i64::try_from(end).ok()?)
        };
        Some([span(0, self.width)?, span(1, self.height)?])
    }

    pub fn into_frame(self, samples: Vec<u8>) -> Frame {
        let [x, y] = self.corner;
        Frame { x, y, width: self.width as usize, height: self.height as usize, samples }
    }

    pub fn samples(&self, cells: &Cells) -> Vec<u8> {
        self.samples_with(cells, &Summary::default())
    }

    fn samples_with(&self, cells: &Cells, summary: &Summary) -> Vec<u8> {
        match cells.form() {
            Form::Rows(origin, rows) => self.samples_of_rows(origin, rows, summary),
            Form::Tree(tree) => {
                // A memo holds only finished counts, so a panic leaves it right.
                let mut populations = summary.populations.lock().unwrap_or_else(PoisonError::into_inner);
                self.samples_of_tree(tree, &mut *populations)
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }

    fn is_near(&self) -> bool {
        self.scale < LEAF_LOG
    }

    fn blank<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); (self.width * self.height) as usize]
    }

    /// `None` for a sample that is out of view.
    fn index(&self, x: i64, y: i64) -> Option<usize> {
        let is_in_view = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if is_in_view { Some((y * self.width + x) as usize) } else { None }
    }

    /// Near samples, from their counts or, at scale 0, their states.
    fn shade_counts(&self, counts: &[u16]) -> Vec<u8> {
        if self.scale == 0 {
            return counts.iter().map(|&state| state as u8).collect();
        }
        let greatest = f32::from(counts.iter().copied().max().unwrap_or(0));
        let shades: [u8; NEAR_COUNTS] = std::array::from_fn(|count| shade(count as f32 / greatest));
        counts.iter().map(|&count| shades[usize::from(count) % NEAR_COUNTS]).collect()
    }
}

/// Far samples, from weights in any unit.
fn shade_weights(weights: &[f32]) -> Vec<u8> {
    // Positive floats are ordered like their bits, which can be compared in vectors.
    let greatest = f32::from_bits(weights.iter().map(|weight| weight.to_bits()).max().unwrap_or(0));
    weights.iter().map(|&weight| shade(weight / greatest)).collect()
}

/// The square root keeps thin squares visible beside dense ones.
fn shade(share: f32) -> u8 {
    if share > 0.0 { (1.0 + 254.0 * share.sqrt()) as u8 } else { 0 }
}

/// Adds 64 cells, the first `x` cells from the start, to a line of near samples.
#[inline]
fn add_word(line: &mut [u16], x: i64, word: &[u64], scale: usize) {
    let in_view = low_bits(((line.len() as i64) << scale) - x) & !low_bits(-x);
    let mut remaining = occupied(word) & in_view;
    if scale <= 2 && in_view == u64::MAX && word.len() == 1 && remaining.count_ones() > FEW_CELLS {
        return add_dense_word(line, x as usize, remaining, scale);
    }
    while remaining != 0 {
        let bit = remaining.trailing_zeros();
        let sample = (x + i64::from(bit)) >> scale;
        if scale == 0 {
            let state = word.iter().rev().fold(0, |state, plane| 2 * state + (plane >> bit & 1) as u16);
            line[sample as usize] = state;
            remaining &= remaining - 1;
        } else if scale == 1 {
            line[sample as usize] += 1;
            remaining &= remaining - 1;
        } else {
            let in_sample = remaining & low_bits(((sample + 1) << scale) - x);
            line[sample as usize] += in_sample.count_ones() as u16;
            remaining ^= in_sample;
        }
    }
}

/// The same for a word of two states that is wholly in view, with samples of up to 4 cells across.
#[inline]
fn add_dense_word(line: &mut [u16], x: usize, mut cells: u64, scale: usize) {
    // The cells before the first whole sample are added alone.
    let ahead = x.wrapping_neg() % (1 << scale);
    line[x >> scale] += (cells & low_bits(ahead as i64)).count_ones() as u16;
    cells >>= ahead;

    let samples_in_byte = 8 >> scale;
    let rest = &mut line[(x + ahead) >> scale..];
    let bytes = cells.to_le_bytes().into_iter().enumerate();
    for (start, byte) in bytes.map(|(index, byte)| (index * samples_in_byte, byte)) {
        let counts = &COUNTS_IN_BYTE[scale][usize::from(byte)];
        match rest[start..].first_chunk_mut::<8>() {
            Some(samples) => *samples = std::array::from_fn(|index| samples[index] + counts[index]),
            None => rest[start..].iter_mut().zip(counts).for_each(|(sample, count)| *sample += count),
        }
    }
}

/// For each scale up to 2 and each byte of cells, the count in each of its samples, and then zeros.
static COUNTS_IN_BYTE: [[[u16; 8]; 256]; 3] = {
    let mut counts = [[[0; 8]; 256]; 3];
    let mut case = 0;
    while case < 3 * 256 * 8 {
        let [scale, byte, bit] = [case / 256 / 8, case / 8 % 256, case % 8];
        counts[scale][byte][bit >> scale] += (byte >> bit & 1) as u16;
        case += 1;
    }
    counts
};
