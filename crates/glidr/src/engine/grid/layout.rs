//! Where a cell of a row lives in a strip.
//!
//! A row is cut into eight segments of n cells, one for each bit of a byte: cell x is bit x / n of byte
//! x % n. The margins repeat the ends of the neighbouring segments. For a row of 32 cells that wraps:
//!
//! ```text
//!            margin | byte 0   1   2   3 | margin
//!   bit 0      31   |      0   1   2   3 |   4
//!   bit 1       3   |      4   5   6   7 |   8
//!   ...
//!   bit 7      27   |     28  29  30  31 |   0
//! ```
//!
//! So a margin is the byte at the other end, rotated by one bit. Where the row is shorter than its eight
//! segments, the cells just past its end are mended one by one.

use glidr_kernel::StripShape;
use glidr_kernel::bits::low_bits;

use crate::pattern::{MOST_PLANES, Rows, Word};

const SEGMENTS: usize = 8;

/// The place of a bit among bytes. A buffer can have more bits than a 32-bit `usize` can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BitPlace(u64);

impl BitPlace {
    fn new(byte: usize, bit: usize) -> Self {
        Self(8 * byte as u64 + bit as u64)
    }

    pub fn after_bytes(self, bytes: usize) -> Self {
        Self::new(self.byte() + bytes, self.bit())
    }

    fn byte(self) -> usize {
        (self.0 / 8) as usize
    }

    fn bit(self) -> usize {
        (self.0 % 8) as usize
    }
}

/// One cell copied to another, or cleared.
#[derive(Clone, Copy)]
pub(super) struct CellCopy {
    pub from: Option<BitPlace>,
    pub to: BitPlace,
}

impl CellCopy {
    #[inline]
    pub fn apply(self, bytes: &mut [u8]) {
        let value = self.from.map_or(0, |from| bytes[from.byte()] >> from.bit() & 1);
        let byte = &mut bytes[self.to.byte()];
        *byte = (*byte & !(1 << self.to.bit())) | (value << self.to.bit());
    }
}

/// A row in the usual order, 64 cells to a word, for each plane.
pub(super) type PlainRow = Vec<Vec<u64>>;

pub(super) struct RowLayout {
    pub shape: StripShape,
    pub cells: usize,
    planes: usize,
    wraps: bool,
    /// Mends the cells just outside the row, where it does not end with the last segment.
    patches: Vec<CellCopy>,
}

impl RowLayout {
    /// A segment is at least as long as the range, so that a margin repeats only the next segment.
    pub fn shape(cells: usize, range: usize, planes: usize) -> StripShape {
        StripShape::new(cells.div_ceil(SEGMENTS).max(range), range, planes)
    }

    pub fn new(cells: usize, range: usize, planes: usize, wraps: bool) -> Self {
        let shape = Self::shape(cells, range, planes);
        let mut layout = Self { shape, cells, planes, wraps, patches: Vec::new() };
        if cells != SEGMENTS * shape.width {
            for x in layout.columns_outside() {
                let from = if wraps { Some(layout.place(x.rem_euclid(cells as i64))) } else { None };
                for to in layout.appearances(x) {
                    layout.patches.push(CellCopy { from, to });
                }
            }
        }
        layout
    }

    /// The cells past either end that cells of the row can see.
    pub fn columns_outside(&self) -> impl Iterator<Item = i64> + use<> {
        let range = self.shape.range as i64;
        let end = self.cells as i64;
        (-range..0).chain(end..end + range)
    }

    /// Where a cell of the row is in a plane.
    pub fn place(&self, x: i64) -> BitPlace {
        let StripShape { width, range, .. } = self.shape;
        BitPlace::new(range + x as usize % width, x as usize / width)
    }

    /// Every bit of a plane that shows cell x, margins included.
    pub fn appearances(&self, x: i64) -> impl Iterator<Item = BitPlace> + use<> {
        let range = self.shape.range as i64;
        let width = self.shape.width as i64;
        (0..SEGMENTS).filter_map(move |segment| {
            let byte = x - segment as i64 * width + range;
            let is_in_plane = (0..width + 2 * range).contains(&byte);
            is_in_plane.then(|| BitPlace::new(byte as usize, segment))
        })
    }

    /// Brings the margins of these rows up to date with their cells.
    #[inline]
    pub fn fill_margins(&self, rows: &mut [u8]) {
        let StripShape { width, range, plane_bytes, .. } = self.shape;
        // Between walls, nothing comes before the first segment or after the last.
        let left_mask = if self.wraps { 0b1111_1111 } else { 0b1111_1110 };
        let right_mask = if self.wraps { 0b1111_1111 } else { 0b0111_1111 };
        for index in 0..range {
            for plane in rows.chunks_exact_mut(plane_bytes) {
                plane[index] = plane[width + index].rotate_left(1) & left_mask;
                plane[range + width + index] = plane[range + index].rotate_right(1) & right_mask;
            }
        }
        for patch in &self.patches {
            for plane in rows.chunks_exact_mut(plane_bytes) {
                patch.apply(plane);
            }
        }
    }

    /// An empty one, with room for a word to be read at any cell of any segment.
    pub fn plain_row(&self) -> PlainRow {
        let words = SEGMENTS * self.shape.width / 64;
        vec![vec![0; words + 3]; self.planes]
    }

    /// ```text
    /// for each 64 bytes: take 64 cells from each segment, and transpose those 8x64 bits to 64x8
    /// ```
    pub fn pack(&self, plain: &PlainRow, row: &mut [u8]) {
        let StripShape { width, range, plane_bytes, .. } = self.shape;
        for (bits, plane) in plain.iter().zip(row.chunks_exact_mut(plane_bytes)) {
            for start in (0..width).step_by(64) {
                let segments = std::array::from_fn(|segment| word_at(bits, segment * width + start));
                let bytes = transpose::<8>(transpose::<1>(segments)).map(u64::to_le_bytes);
                plane[range + start..][..64].copy_from_slice(bytes.as_flattened());
            }
        }
    }

    /// Undoes [`pack`](Self::pack). The last segment may leave stray bits past the row's end.
    pub fn unpack(&self, row: &[u8], plain: &mut PlainRow) {
        let StripShape { width, range, plane_bytes, .. } = self.shape;
        for (bits, plane) in plain.iter_mut().zip(row.chunks_exact(plane_bytes)) {
            bits.fill(0);
            for start in (0..width).step_by(64) {
                let (bytes, _) = plane[range + start..][..64].as_chunks();
                let words = std::array::from_fn(|word| u64::from_le_bytes(bytes[word]));
                let segments = transpose::<1>(transpose::<8>(words));
                let in_segment = low_bits((width - start) as i64);
                for (segment, word) in segments.into_iter().enumerate() {
                    add_word_at(bits, segment * width + start, word & in_segment);
                }
            }
        }
    }

    /// Adds the cells of a plain row to `rows`, without any stray bits.
    pub fn put_plain_row(&self, plain: &PlainRow, y: i64, rows: &mut Rows) {
        // The whole words of a single plane go in together.
        let whole_words = if self.planes == 1 { self.cells / 64 } else { 0 };
        rows.put_words(0, y, &plain[0][..whole_words]);

        let mut word: Word = [0; MOST_PLANES];
        for x in (64 * whole_words..self.cells).step_by(64) {
            let in_row = low_bits((self.cells - x) as i64);
            for (to, bits) in word.iter_mut().zip(plain) {
                *to = bits[x / 64] & in_row;
            }
            rows.put(x as i64, y, &word[..self.planes]);
        }
    }

    /// For each byte after the left margin, the bits that are cells and not padding; whole words of them.
    pub fn cell_masks(&self) -> Vec<u8> {
        let width = self.shape.width;
        let mut masks = vec![0; width.next_multiple_of(size_of::<u64>())];
        for (byte, mask) in masks[..width].iter_mut().enumerate() {
            let segments = self.cells.saturating_sub(byte).div_ceil(width);
            *mask = low_bits(segments as i64) as u8;
        }
        masks
    }
}

/// The 64 bits from number `first` on.
#[inline(always)]
fn word_at(bits: &[u64], first: usize) -> u64 {
    let two_words = u128::from(bits[first / 64 + 1]) << 64 | u128::from(bits[first / 64]);
    (two_words >> (first % 64)) as u64
}

#[inline(always)]
fn add_word_at(bits: &mut [u64], first: usize, word: u64) {
    let two_words = u128::from(word) << (first % 64);
    bits[first / 64] |= two_words as u64;
    bits[first / 64 + 1] |= (two_words >> 64) as u64;
}

/// Transposes 8x8 matrices of `BITS`-bit items whose rows lie in the eight words. Each round swaps the two
/// off-diagonal quarters of blocks twice as large.
#[inline(always)]
fn transpose<const BITS: usize>(mut words: [u64; 8]) -> [u64; 8] {
    for distance in [1, 2, 4] {
        let shift = distance * BITS;
        // `shift` ones and `shift` zeros, over and over.
        let mask = u64::MAX / ((1 << shift) + 1);
        for low in (0..8).filter(|low| low & distance == 0) {
            let difference = ((words[low] >> shift) ^ words[low + distance]) & mask;
            words[low + distance] ^= difference;
            words[low] ^= difference << shift;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margins_repeat_the_neighbouring_segments() {
        let layout = RowLayout::new(32, 1, 1, true);
        let mut plain = layout.plain_row();
        plain[0][0] = 1 << 31 | 1 << 4;
        let mut row = vec![0; layout.shape.row_bytes];
        layout.pack(&plain, &mut row);
        layout.fill_margins(&mut row);
        assert_eq!(row[..6], [1 << 0, 1 << 1, 0, 0, 1 << 7, 1 << 0]);
    }

    #[test]
    fn a_bit_can_lie_at_any_32_bit_address() {
        let place = BitPlace::new(1, 5).after_bytes(0xF000_0000);
        assert_eq!([place.byte(), place.bit()], [0xF000_0001, 5]);
    }
}
