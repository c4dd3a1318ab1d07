//! A row of cells, and what the search needs to know of the rows that can follow it.

use crate::find::periodic::backtrack::Guess;

/// A bit for each of the [`Columns`].
pub(super) type Row = Guess;

/// A way to tell which rows can follow those so far.
pub(super) trait Lookahead: Send {
    /// As [`Tree::list_choices`].
    fn list_rows(&mut self, rows: &[Row], first: Row, next: &mut Vec<Row>);

    /// Hears of a new last row, and says whether the search can go on from it.
    fn accept(&mut self, rows: &[Row]) -> bool;

    fn bytes(&self) -> usize;
}
