//! New rows from old, in one pass over their words.

use std::ops::Range;

use super::{Rows, WORD_CELLS, Word, low_bits};

impl Rows {
    pub fn moved(&self, [dx, dy]: [i64; 2]) -> Self {
        let mut moved = Self::new(self.planes);
        for (x, y, word) in self.words() {
            moved.put(x + dx, y + dy, word);
        }
        moved
    }

    /// The cells within `keep`, moved by `dx` and `dy`.
    pub fn cropped(&self, keep: &[Range<i64>; 2], [dx, dy]: [i64; 2]) -> Self {
        if [dx, dy] == [0, 0] && self.lies_within(keep) {
            return self.clone();
        }
        let [columns, _] = keep;
        let mut kept = Self::new(self.planes);
        for (x, y, word) in self.words_within(keep.clone()) {
            let inside = low_bits(columns.end - x) & !low_bits(columns.start - x);
            kept.put(x + dx, y + dy, &mapped(word, |plane| plane & inside)[..self.planes]);
        }
        kept
    }

    /// The rows come first, since they take no time to check.
    fn lies_within(&self, [columns, rows]: &[Range<i64>; 2]) -> bool {
        let Some(top) = self.spans.first().map(|span| span.first.y) else { return true };
        rows.contains(&top)
            && rows.contains(&self.last.y)
            && self.extent().is_some_and(|[own, _]| columns.start <= own.start && own.end <= columns.end)
    }

    /// With left and right exchanged, within the same extent.
    pub(in crate::pattern) fn flipped_left_right(&self) -> Self {
        let [columns, _] = self.extent().unwrap_or_default();
        let mut flipped = Self::new(self.planes);
        for spans in self.spans_by_row() {
            for (x, y, word) in spans.flat_map(|index| self.words_of_span(index)).rev() {
                let mirrored_x = columns.start + columns.end - (x + WORD_CELLS);
                flipped.put(mirrored_x, y, &mapped(word, u64::reverse_bits)[..self.planes]);
            }
        }
        flipped
    }

    /// With top and bottom exchanged, within the same extent.
    pub(in crate::pattern) fn flipped_top_bottom(&self) -> Self {
        let [_, rows] = self.extent().unwrap_or_default();
        let mut flipped = Self::new(self.planes);
        for spans in self.spans_by_row().into_iter().rev() {
            for (x, y, word) in spans.flat_map(|index| self.words_of_span(index)) {
                flipped.put(x, rows.start + rows.end - (y + 1), word);
            }
        }
        flipped
    }

    /// The indices of each row's spans, from the top.
    fn spans_by_row(&self) -> Vec<Range<usize>> {
        let mut rows = Vec::new();
        let mut start = 0;
        for spans in self.spans.chunk_by(|one, next| one.first.y == next.first.y) {
            rows.push(start..start + spans.len());
            start += spans.len();
        }
        rows
    }

    /// Each word of the result is `mix` of the two words at its place, which must keep empty space empty.
    /// It is a merge of two sorted lists.
    pub(in crate::pattern) fn mixed(
        &self,
        other: &Self,
        planes: usize,
        mix: impl Fn(Word, Word) -> Word,
    ) -> Self {
        let place_of = |&(x, y, _): &(i64, i64, &[u64])| (y, x);
        let mut sides = [self.words().peekable(), other.words().peekable()];
        let mut mixed = Self::new(planes);
        while let Some(place) = sides.iter_mut().filter_map(|side| side.peek().map(place_of)).min() {
            let [own, other] =
                sides.each_mut().map(|side| match side.next_if(|next| place_of(next) == place) {
                    Some((_, _, word)) => mapped(word, |plane| plane),
                    None => Word::default(),
                });
            let (y, x) = place;
            mixed.put(x, y, &mix(own, other)[..planes]);
        }
        mixed
    }
}

/// The word with `change` applied to each of its planes.
#[inline]
fn mapped(word: &[u64], change: impl Fn(u64) -> u64) -> Word {
    std::array::from_fn(|plane| word.get(plane).map_or(0, |&bits| change(bits)))
}
