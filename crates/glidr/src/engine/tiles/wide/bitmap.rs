//! Rectangles of cells as planes of bits.

use std::ops::Range;

use glidr_kernel::bits::low_bits;

/// Ranges of x and of y.
pub(super) type Extent = [Range<i64>; 2];

pub(super) fn enclosing(first: &Extent, second: &Extent) -> Extent {
    [0, 1].map(|axis| first[axis].start.min(second[axis].start)..first[axis].end.max(second[axis].end))
}

pub(super) fn moved(extent: &Extent, by: [i64; 2]) -> Extent {
    [0, 1].map(|axis| extent[axis].start + by[axis]..extent[axis].end + by[axis])
}

/// A rectangle to copy: its size, and its corner in the source and in the target.
#[derive(Clone, Copy)]
pub(super) struct Blit {
    pub size: [usize; 2],
    pub from: [usize; 2],
    pub to: [usize; 2],
}

/// Plane after plane, row after row, in whole words. The leftmost cell is bit 0.
#[derive(Clone, Default)]
pub(super) struct Bitmap {
    pub words: Vec<u64>,
    planes: usize,
    width: usize,
    row_words: usize,
    height: usize,
}

impl Bitmap {
    pub fn new(planes: usize, size: [usize; 2]) -> Self {
        let mut bitmap = Self::default();
        bitmap.reset(planes, size);
        bitmap
    }

    /// Makes it empty, and of this size.
    pub fn reset(&mut self, planes: usize, [width, height]: [usize; 2]) {
        self.planes = planes;
        self.width = width;
        self.row_words = width.div_ceil(64);
        self.height = height;
        self.words.clear();
        self.words.resize(planes * height * self.row_words, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    #[inline]
    fn index(&self, plane: usize, x: usize, y: usize) -> usize {
        (plane * self.height + y) * self.row_words + x / 64
    }

    /// The word that holds the cell (x, y).
    #[inline]
    pub fn word(&self, plane: usize, x: usize, y: usize) -> u64 {
        self.words[self.index(plane, x, y)]
    }

    #[inline]
    pub fn word_mut(&mut self, plane: usize, x: usize, y: usize) -> &mut u64 {
        let index = self.index(plane, x, y);
        &mut self.words[index]
    }

    /// Overwrites a rectangle of every plane.
    pub fn copy(&mut self, source: &Self, blit: Blit) {
        for plane in 0..self.planes {
            self.copy_plane(plane, source, blit);
        }
    }

    /// The rectangle is cut into columns that cross no boundary of a word on either side.
    #[inline]
    fn copy_plane(&mut self, plane: usize, source: &Self, blit: Blit) {
        let [width, height] = blit.size;
        let mut done = 0;
        while done < width {
            let from = blit.from[0] + done;
            let to = blit.to[0] + done;
            let count = (width - done).min(64 - from % 64).min(64 - to % 64);
            let mask = low_bits(count as i64) << (to % 64);
            let turn = ((to % 64 + 64 - from % 64) % 64) as u32;
            let mut source_index = source.index(plane, from, blit.from[1]);
            let mut index = self.index(plane, to, blit.to[1]);
            for _ in 0..height {
                let old = self.words[index];
                let new = source.words[source_index].rotate_left(turn);
                self.words[index] = old & !mask | new & mask;
                source_index += source.row_words;
                index += self.row_words;
            }
            done += count;
        }
    }

    /// The smallest rectangle that holds every cell that `marks` picks out, given a word of this and the same
    /// word of another of this size.
    #[inline]
    pub fn extent_where(&self, other: &Self, marks: impl Fn(u64, u64) -> u64) -> Option<Extent> {
        let mut extent: Option<Extent> = None;
        for plane in 0..self.planes {
            for x in (0..self.width).step_by(64) {
                let inside = low_bits((self.width - x) as i64);
                let marked = |y: usize| marks(self.word(plane, x, y), other.word(plane, x, y)) & inside;
                let Some(top) = (0..self.height).find(|&y| marked(y) != 0) else { continue };
                let bottom = (top..self.height).rfind(|&y| marked(y) != 0).unwrap_or(top);
                let columns = (top..=bottom).fold(0, |all, y| all | marked(y));
                let within_word = i64::from(columns.trailing_zeros())..i64::from(columns.ilog2()) + 1;
                let own = moved(&[within_word, top as i64..bottom as i64 + 1], [x as i64, 0]);
                extent = Some(extent.map_or_else(|| own.clone(), |all| enclosing(&all, &own)));
            }
        }
        extent
    }

    pub fn extent(&self) -> Option<Extent> {
        self.extent_where(self, |word, _| word)
    }

    pub fn population(&self) -> u64 {
        let plane_words = self.height * self.row_words;
        let occupied =
            |index: usize| self.words[index..].iter().step_by(plane_words).fold(0, |all, word| all | word);
        (0..plane_words).map(|index| u64::from(occupied(index).count_ones())).sum()
    }
}
