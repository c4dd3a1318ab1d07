//! The rule for narrow rows, as tables of sets.
//!
//! Three rows, *upper*, *middle* and *lower*, evolve into a *result*. The search asks which lower rows give a
//! certain result. A table of all the answers would be far larger than the caches. But three columns of the result
//! depend on only five of the others, so there is a small table for each such *part*, and the answer is the
//! intersection of theirs.

use std::array::from_fn;
use std::ops::Range;

use glidr_kernel::logic::Map;

use super::columns::{Columns, Edge};
use super::lookahead::Row;
use super::row_set::RowSet;

const PART_COLUMNS: usize = 3;
const SEEN_COLUMNS: usize = PART_COLUMNS + 2;
const SEEN_VALUES: usize = 1 << SEEN_COLUMNS;
const PART_ENTRIES: usize = (SEEN_VALUES * SEEN_VALUES) << PART_COLUMNS;

/// A word of a set has all the rows that agree beyond so many columns.
const WORD_COLUMNS: usize = 6;

/// In a result, a cell that is born outside the strip.
const SPILL: Row = 1 << 15;

pub(super) struct Tables<const WORDS: usize> {
    /// For each part, and what it sees of upper, middle and result: the lower rows.
    lowers: Vec<RowSet<WORDS>>,
    /// For each upper and middle: the results that some lower row gives.
    results: Vec<RowSet<WORDS>>,
}

/// The five columns of a row that a part sees.
#[inline(always)]
fn seen(row: Row, part: usize) -> usize {
    (row << 1 >> (PART_COLUMNS * part)) as usize % SEEN_VALUES
}

impl<const WORDS: usize> Tables<WORDS> {
    pub const ROWS: usize = WORDS << WORD_COLUMNS;
    const PARTS: usize = (Self::ROWS.ilog2() as usize).div_ceil(PART_COLUMNS);
    pub const BYTES: usize =
        (Self::PARTS * PART_ENTRIES + Self::ROWS * Self::ROWS) * size_of::<RowSet<WORDS>>();

    pub fn new(map: &Map, columns: Columns) -> Self {
        let parts: Vec<ColumnTriple> =
            (0..Self::PARTS).map(|part| ColumnTriple::new(map, columns, part, Self::PARTS)).collect();
        let mut lowers = vec![RowSet::EMPTY; Self::PARTS * PART_ENTRIES];
        for (part, table) in parts.iter().zip(lowers.chunks_mut(PART_ENTRIES)) {
            part.list_lowers(columns, table);
        }
        Self { lowers, results: Self::list_results(&parts, columns) }
    }

    /// The lower rows that give `result`.
    #[inline(always)]
    pub fn lowers(&self, upper: Row, middle: Row, result: Row) -> RowSet<WORDS> {
        let mut lowers = RowSet::FULL;
        let (tables, _) = self.lowers[..Self::PARTS * PART_ENTRIES].as_chunks::<PART_ENTRIES>();
        for (part, table) in tables.iter().enumerate() {
            let own_columns = (result >> (PART_COLUMNS * part)) as usize % (1 << PART_COLUMNS);
            lowers = lowers
                & table[(seen(upper, part) * SEEN_VALUES + seen(middle, part)) << PART_COLUMNS | own_columns];
        }
        lowers
    }

    /// The results that some lower row gives.
    #[inline(always)]
    pub fn results(&self, upper: Row, middle: Row) -> RowSet<WORDS> {
        self.results[upper as usize * Self::ROWS + middle as usize]
    }

    /// The bit within a word and the number of the word are two halves of the result. Just two columns of the
    /// lower row bear on both, so once those are fixed, any value of one half goes with any of the other.
    fn list_results(parts: &[ColumnTriple], columns: Columns) -> Vec<RowSet<WORDS>> {
        let (low_parts, high_parts) = parts.split_at(WORD_COLUMNS / PART_COLUMNS);
        let low = Half::new(low_parts, 0..columns.count.min(WORD_COLUMNS + 1), 0);
        let high =
            Half::new(high_parts, Half::FIRST_SHARED..columns.count.max(Half::FIRST_SHARED), WORD_COLUMNS);
        let mut results = vec![RowSet::EMPTY; Self::ROWS << columns.count];
        for upper in 0..1 << columns.count {
            for middle in 0..1 << columns.count {
                let set = &mut results[upper * Self::ROWS + middle];
                for (bits, words) in low.values(upper, middle).into_iter().zip(high.values(upper, middle)) {
                    *set |= RowSet(from_fn(|word| bits * (words >> word & 1)));
                }
            }
        }
        results
    }
}

/// Three columns of the result.
struct ColumnTriple {
    index: usize,
    /// For what it sees of upper, middle and lower.
    results: Vec<Row>,
}

impl ColumnTriple {
    fn new(map: &Map, columns: Columns, index: usize, parts: usize) -> Self {
        let first = PART_COLUMNS * index;
        // Counted from the column before the strip. The first and the last part also watch the cells outside.
        let start = if index == 0 && columns.edge == Edge::Dead { 0 } else { first + 1 };
        let end = first + PART_COLUMNS + 1 + usize::from(index + 1 == parts);
        let padded: [u64; SEEN_VALUES] = from_fn(|seen| columns.padded((seen << first >> 1) as Row));
        let result = |rows: [usize; 3]| {
            let lives = |&column: &usize| {
                map.lives(
                    rows.iter().fold(0, |case, &row| case << 3 | (padded[row] >> column & 0b111) as usize),
                )
            };
            let bit = |column| if (1..=columns.count).contains(&column) { 1 << (column - 1) } else { SPILL };
            (start..end).filter(lives).map(bit).fold(0, |row, bit| row | bit)
        };
        let rows = |all: usize| {
            [all / SEEN_VALUES / SEEN_VALUES, all / SEEN_VALUES, all].map(|row| row % SEEN_VALUES)
        };
        Self { index, results: (0..SEEN_VALUES.pow(3)).map(rows).map(result).collect() }
    }

    /// For what it sees of each lower row.
    fn results_under(&self, upper: Row, middle: Row) -> &[Row] {
        let above = seen(upper, self.index) * SEEN_VALUES + seen(middle, self.index);
        &self.results[above * SEEN_VALUES..][..SEEN_VALUES]
    }

    fn list_lowers<const WORDS: usize>(&self, columns: Columns, table: &mut [RowSet<WORDS>]) {
        let mut rows_seen_as = [RowSet::EMPTY; SEEN_VALUES];
        for row in 0..1 << columns.count {
            rows_seen_as[seen(row, self.index)].insert(row);
        }
        for (sets, results) in table.chunks_mut(1 << PART_COLUMNS).zip(self.results.chunks(SEEN_VALUES)) {
            for (&result, rows) in results.iter().zip(rows_seen_as).filter(|&(&result, _)| result < SPILL) {
                sets[result as usize >> (PART_COLUMNS * self.index)] |= rows;
            }
        }
    }
}

/// The values that some parts of the result can take together.
struct Half {
    /// The columns that those parts see.
    columns: Range<usize>,
    /// For those columns of upper and middle, and for the two shared columns of lower: a bit for each value.
    values: Vec<[u64; 4]>,
}

impl Half {
    const FIRST_SHARED: usize = WORD_COLUMNS - 1;

    fn new(parts: &[ColumnTriple], columns: Range<usize>, first_own: usize) -> Self {
        let rows = || (0..1 << columns.len()).map(|row: Row| row << columns.start);
        let mut values = Vec::new();
        let mut results = Vec::new();
        for (upper, middle) in rows().flat_map(|upper| rows().map(move |middle| (upper, middle))) {
            results.clear();
            results.resize(rows().len(), 0);
            for part in parts {
                let own = part.results_under(upper, middle);
                for (result, lower) in results.iter_mut().zip(rows()) {
                    *result |= own[seen(lower, part.index)];
                }
            }
            let mut sets = [0; 4];
            for (&result, lower) in results.iter().zip(rows()) {
                sets[lower as usize >> Self::FIRST_SHARED & 0b11] |=
                    u64::from(result < SPILL) << (result >> first_own & 63);
            }
            values.push(sets);
        }
        Self { columns, values }
    }

    fn values(&self, upper: usize, middle: usize) -> [u64; 4] {
        let own = |row: usize| row >> self.columns.start & ((1 << self.columns.len()) - 1);
        self.values[own(upper) << self.columns.len() | own(middle)]
    }
}
