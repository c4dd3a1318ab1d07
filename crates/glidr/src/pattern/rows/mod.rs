//! Cells as rows of bits, with the empty stretches left out.
//!
//! A row is cut into words of 64 cells, at multiples of 64. Words that lie side by side make a span,
//! and only spans are stored:
//!
//! ```text
//!          x = 0      64      128             640
//! y = 3      |.O....|..OO..|       ...       |O.....|     two spans, of two words and of one
//! y = 9             |OOO...|                              one span
//! ```
//!
//! A state is spread over `planes` words: bit i of plane p is bit p of the state of cell i. A dense
//! soup costs one bit a cell and a plane, and a lone cell one span and one word.

mod edit;

use std::ops::Range;

pub(crate) use glidr_kernel::MOST_PLANES;
pub(crate) use glidr_kernel::bits::low_bits;

use crate::base::error::{Error, Result};

/// Coordinates stay within this distance of the origin, so that sums and differences fit an `i64`.
pub(crate) const REACH: i64 = 1 << 61;

const WORD_LOG: u32 = 6;
const WORD_CELLS: i64 = 1 << WORD_LOG;

/// So few empty words are cheaper as zeros than as the start of a new span.
const LONGEST_GAP_IN_SPAN: i64 = 2;

/// One word for each plane; those past the pattern's planes are zero.
pub(crate) type Word = [u64; MOST_PLANES];

/// Where a word lies. Places are ordered as they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct WordPlace {
    y: i64,
    /// The x of its first cell, over 64.
    column: i64,
}

/// Words that lie side by side. It ends where the next span starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    first: WordPlace,
    /// The index of its first word.
    start: usize,
}

/// Cells in reading order, which is also the only order in which they can be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rows {
    planes: usize,
    spans: Vec<Span>,
    words: Vec<u64>,
    last: WordPlace,
}

/// Cells of one state that lie side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellRun {
    pub x: i64,
    pub y: i64,
    pub length: i64,
    pub state: u8,
}

/// The cells that are not dead.
pub(crate) fn occupied(word: &[u64]) -> u64 {
    word.iter().fold(0, |all, plane| all | plane)
}

impl Rows {
    pub fn new(planes: usize) -> Self {
        Self { planes, spans: Vec::new(), words: Vec::new(), last: WordPlace { y: i64::MIN, column: 0 } }
    }

    /// From (x, y, state) in any order. Where a place repeats, its highest state counts.
    pub fn from_cells(planes: usize, mut cells: Vec<(i64, i64, u8)>) -> Self {
        cells.sort_unstable_by_key(|&(x, y, state)| (y, x, !state));
        cells.dedup_by_key(|&mut (x, y, _)| (x, y));
        let mut rows = Self::new(planes);
        for (x, y, state) in cells {
            rows.put_run(CellRun { x, y, length: 1, state });
        }
        rows
    }

    /// Makes room, or fails if the machine has none.
    pub fn reserve(&mut self, spans: usize, words: usize) -> Result<()> {
        let words = words * self.planes;
        let reserved = self.spans.try_reserve(spans).and_then(|()| self.words.try_reserve(words));
        reserved.map_err(|_| Error::machine_memory(words * size_of::<u64>()))
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.spans[..]) + size_of_val(&self.words[..])
    }

    /// Adds up to 64 cells, the first at (x, y). None may lie before a cell added earlier.
    #[inline]
    pub fn put(&mut self, x: i64, y: i64, word: &[u64]) {
        let column = x >> WORD_LOG;
        let offset = (x & (WORD_CELLS - 1)) as u32;
        let cells = occupied(word);
        if cells << offset != 0 {
            for (stored, plane) in self.word_at(WordPlace { y, column }).iter_mut().zip(word) {
                *stored |= plane << offset;
            }
        }
        let cells_that_fit = u64::BITS - offset;
        if offset != 0 && cells >> cells_that_fit != 0 {
            for (stored, plane) in self.word_at(WordPlace { y, column: column + 1 }).iter_mut().zip(word) {
                *stored |= plane >> cells_that_fit;
            }
        }
    }

    /// Like `put` for each word of a pattern with one plane; x is a multiple of 64.
    pub fn put_words(&mut self, x: i64, y: i64, words: &[u64]) {
        let mut column = x >> WORD_LOG;
        for stretch in words.split(|&word| word == 0) {
            if let [first, rest @ ..] = stretch {
                self.word_at(WordPlace { y, column })[0] |= first;
                self.words.extend_from_slice(rest);
                self.last.column += rest.len() as i64;
            }
            column += stretch.len() as i64 + 1;
        }
    }

    pub fn put_run(&mut self, run: CellRun) {
        if run.state == 0 {
            return;
        }
        for done in (0..run.length).step_by(WORD_CELLS as usize) {
            let cells = low_bits(run.length - done);
            let word: Word = std::array::from_fn(|plane| cells * u64::from(run.state >> plane & 1));
            self.put(run.x + done, run.y, &word[..self.planes]);
        }
    }

    /// The last word, once words have been added as far as this place.
    #[inline]
    fn word_at(&mut self, place: WordPlace) -> &mut [u64] {
        debug_assert!(place >= self.last);
        let mut new_words = place.column - self.last.column;
        if place.y != self.last.y || new_words > LONGEST_GAP_IN_SPAN + 1 {
            self.spans.push(Span { first: place, start: self.words.len() });
            new_words = 1;
        }
        for _ in 0..new_words as usize * self.planes {
            self.words.push(0);
        }
        self.last = place;
        let start = self.words.len() - self.planes;
        &mut self.words[start..]
    }

    /// The x and y of a span's first cell, and its words.
    #[inline]
    fn span(&self, index: usize) -> (i64, i64, &[u64]) {
        let Span { first, start } = self.spans[index];
        let end = self.spans.get(index + 1).map_or(self.words.len(), |next| next.start);
        (first.column * WORD_CELLS, first.y, &self.words[start..end])
    }

    /// Each stretch of words with the x and y of its first cell; x is a multiple of 64.
    pub fn spans(&self) -> impl Iterator<Item = (i64, i64, &[u64])> {
        (0..self.spans.len()).map(|index| self.span(index))
    }

    /// The words of a span, empty ones too, each with the x and y of its lowest bit.
    #[inline]
    fn words_of_span(&self, index: usize) -> impl DoubleEndedIterator<Item = (i64, i64, &[u64])> {
        let (x, y, words) = self.span(index);
        let words = words.chunks_exact(self.planes).enumerate();
        words.map(move |(index, word)| (x + WORD_CELLS * index as i64, y, word))
    }

    /// Each word that holds a cell, with the x and y of its lowest bit.
    pub fn words(&self) -> impl Iterator<Item = (i64, i64, &[u64])> {
        let words = (0..self.spans.len()).flat_map(|index| self.words_of_span(index));
        words.filter(|(_, _, word)| occupied(word) != 0)
    }

    /// Like `words`, but only those that touch a rectangle, and perhaps some empty ones. It takes no
    /// time over the rows outside.
    pub fn words_within(&self, [columns, rows]: [Range<i64>; 2]) -> impl Iterator<Item = (i64, i64, &[u64])> {
        let first_span = self.spans.partition_point(|span| span.first.y < rows.start);
        let end_span = self.spans.partition_point(|span| span.first.y < rows.end);
        let first_column = columns.start >> WORD_LOG;
        let end_column = (columns.end + WORD_CELLS - 1) >> WORD_LOG;
        (first_span..end_span).flat_map(move |index| {
            let (x, y, words) = self.span(index);
            let words = words.chunks_exact(self.planes).enumerate();
            let words_before = |column: i64| (column - (x >> WORD_LOG)).clamp(0, words.len() as i64) as usize;
            let start = words_before(first_column);
            let end = words_before(end_column);
            words.take(end).skip(start).map(move |(index, word)| (x + WORD_CELLS * index as i64, y, word))
        })
    }

    /// The longest runs of cells that are not dead.
    pub fn runs(&self) -> impl Iterator<Item = CellRun> {
        let mut pieces = self.words().flat_map(|(x, y, word)| runs_in_word(x, y, word)).peekable();
        std::iter::from_fn(move || {
            let mut run = pieces.next()?;
            while let Some(piece) = pieces.next_if(|piece| piece.continues(&run)) {
                run.length += piece.length;
            }
            Some(run)
        })
    }

    /// The x, y and state of each cell that is not dead.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.runs().flat_map(|run| (run.x..run.x + run.length).map(move |x| (x, run.y, run.state)))
    }

    pub fn population(&self) -> u64 {
        self.words.chunks_exact(self.planes).map(|word| u64::from(occupied(word).count_ones())).sum()
    }

    /// The smallest ranges of x and y that hold every cell.
    pub fn extent(&self) -> Option<[Range<i64>; 2]> {
        let top = self.spans.first()?.first.y;
        let bottom = self.last.y + 1;
        let mut left = i64::MAX;
        let mut right = i64::MIN;
        // A span neither starts nor ends with an empty word.
        for (x, _, words) in self.spans() {
            let first_word = occupied(&words[..self.planes]);
            let last_word = occupied(&words[words.len() - self.planes..]);
            let end = x + WORD_CELLS * (words.len() / self.planes) as i64;
            left = left.min(x + i64::from(first_word.trailing_zeros()));
            right = right.max(end - i64::from(last_word.leading_zeros()));
        }
        Some([left..right, top..bottom])
    }
}

impl CellRun {
    #[inline]
    fn continues(&self, earlier: &Self) -> bool {
        self.x == earlier.x + earlier.length && self.y == earlier.y && self.state == earlier.state
    }
}

fn runs_in_word(x: i64, y: i64, word: &[u64]) -> impl Iterator<Item = CellRun> {
    let mut remaining = occupied(word);
    std::iter::from_fn(move || {
        if remaining == 0 {
            return None;
        }
        let start = remaining.trailing_zeros();
        let mut state = 0;
        let mut cells_of_that_state = !0;
        for (index, plane) in word.iter().enumerate() {
            let bit = plane >> start & 1;
            state |= (bit as u8) << index;
            // The plane where the bit is 1, and its complement where it is 0.
            cells_of_that_state &= plane ^ bit.wrapping_sub(1);
        }
        let length = (cells_of_that_state >> start).trailing_ones();
        remaining &= !low_bits((start + length).into());
        Some(CellRun { x: x + i64::from(start), y, length: length.into(), state })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cross_words_and_keep_their_states() {
        let runs = [
            CellRun { x: -70, y: -1, length: 200, state: 5 },
            CellRun { x: 130, y: -1, length: 1, state: 4 },
            CellRun { x: 1 << 40, y: -1, length: 64, state: 1 },
            CellRun { x: -3, y: 7, length: 3, state: 7 },
        ];
        let mut rows = Rows::new(3);
        for run in runs {
            rows.put_run(run);
        }
        assert_eq!(rows.runs().collect::<Vec<_>>(), runs);
        assert_eq!(rows.population(), 268);
        assert_eq!(rows.extent(), Some([-70..(1 << 40) + 64, -1..8]));
        assert!(rows.bytes() < 400);
    }

    #[test]
    fn cropping_keeps_what_is_inside_and_moves_it() {
        let cells = vec![(5, 1, 1), (-1, 1, 1), (0, 1, 1), (0, 1, 1), (6, 1, 1), (2, 2, 1)];
        let kept = Rows::from_cells(1, cells).cropped(&[0..6, 0..2], [60, -1]);
        assert_eq!(kept.cells().collect::<Vec<_>>(), [(60, 0, 1), (65, 0, 1)]);
    }
}
