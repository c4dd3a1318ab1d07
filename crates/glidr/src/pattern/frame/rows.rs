//! Samples of cells that are stored as rows.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{Viewport, add_word, shade_weights};
use crate::pattern::{CountedSquare, LEAF, LEAF_LOG, Point, REACH, Rows, Summary, occupied};

/// A word of 64 cells that is moved by less than a square of 32x32 touches at most so many.
const SQUARES_UNDER_A_WORD: usize = 3;

/// Draining a map costs its capacity, so one wide band must not leave it larger than this.
const SPARE_CAPACITY: usize = 1024;

/// A sample of 2^60 squares is larger than any rows, so of a larger one only the nearness of its ends matters.
const LARGEST_SHIFT: usize = 60;

impl Viewport {
    pub(super) fn samples_of_rows(&self, origin: &Point, rows: &Rows, summary: &Summary) -> Vec<u8> {
        if self.is_empty() {
            return Vec::new();
        }
        if self.is_near() {
            return self.shade_counts(&self.count_cells(origin, rows));
        }
        let squares = summary.squares.get_or_init(|| count_squares(origin, rows));
        shade_weights(&self.sum_squares(origin, squares))
    }

    fn count_cells(&self, origin: &Point, rows: &Rows) -> Vec<u16> {
        let mut counts = self.blank();
        let start = |axis: usize| {
            let start = (&self.corner[axis] - &origin[axis]).to_i64();
            start.filter(|start| start.unsigned_abs() < 3 * REACH as u64 / 2)
        };
        let [Some(left), Some(top)] = [0, 1].map(start) else { return counts };
        let in_view = [left..left + (self.width << self.scale), top..top + (self.height << self.scale)];
        for (x, y, word) in rows.words_within(in_view) {
            let line_start = ((y - top) >> self.scale) * self.width;
            let line = &mut counts[line_start as usize..][..self.width as usize];
            add_word(line, x - left, word, self.scale);
        }
        counts
    }

    fn sum_squares(&self, origin: &Point, squares: &[CountedSquare]) -> Vec<f32> {
        let mut sums = self.blank::<f32>();
        let offset = misalignment(origin);
        let along = |axis: usize| {
            let start = (&origin[axis] - offset[axis] - &self.corner[axis]) >> LEAF_LOG;
            SampleAxis::new(start, self.scale - LEAF_LOG)
        };
        let [Some(across), Some(down)] = [0, 1].map(along) else { return sums };
        let above_view = squares.partition_point(|square| down.sample(square.row) < 0);
        for square in &squares[above_view..] {
            let y = down.sample(square.row);
            if y >= self.height {
                break;
            }
            if let Some(index) = self.index(across.sample(square.column), y) {
                sums[index] += f32::from(square.population);
            }
        }
        sums
    }
}

/// Which sample each square of 32x32 falls in, along one axis and in machine integers.
struct SampleAxis {
    /// The sample that holds square 0.
    first_sample: i64,
    /// How many squares into that sample it lies.
    into_sample: i64,
    /// log2 of the squares along a sample.
    shift: usize,
}

impl SampleAxis {
    /// Square 0 lies `start` squares from the viewport's corner. `None` if no square can be in view.
    fn new(start: BigInt, shift: usize) -> Option<Self> {
        let sample = &start >> shift;
        let first_sample = sample.to_i64().filter(|sample| sample.unsigned_abs() < REACH as u64)?;
        let from_start = &start - (&sample << shift);
        if shift <= LARGEST_SHIFT {
            return Some(Self { first_sample, into_sample: from_start.to_i64()?, shift });
        }
        let to_end = ((sample + 1u32) << shift) - start;
        let length = 1i64 << LARGEST_SHIFT;
        let into_sample = match (from_start.to_i64(), to_end.to_i64()) {
            (Some(from_start), _) if from_start < length / 2 => from_start,
            (_, Some(to_end)) if to_end < length / 2 => length - to_end,
            _ => length / 2,
        };
        Some(Self { first_sample, into_sample, shift: LARGEST_SHIFT })
    }

    fn sample(&self, square: i64) -> i64 {
        self.first_sample + ((square + self.into_sample) >> self.shift)
    }
}

/// How far `origin` lies from the lattice of leaves.
fn misalignment([x, y]: &Point) -> [i64; 2] {
    [x.clone(), y - 1].map(|coordinate: BigInt| (coordinate & BigInt::from(LEAF - 1)).to_i64().unwrap_or(0))
}

fn count_squares(origin: &Point, rows: &Rows) -> Vec<CountedSquare> {
    let [dx, dy] = misalignment(origin);
    let mut squares = Vec::new();
    // The populations of the row of squares that is being counted, by column.
    let mut band = FxHashMap::<i64, u16>::default();
    let mut words = rows.words().peekable();
    while let Some((x, y, word)) = words.next() {
        let cells = u128::from(occupied(word)) << dx;
        for piece in 0..SQUARES_UNDER_A_WORD {
            let count = ((cells >> (LEAF * piece)) as u32).count_ones();
            if count > 0 {
                *band.entry((x >> LEAF_LOG) + piece as i64).or_default() += count as u16;
            }
        }
        let row = (y + dy) >> LEAF_LOG;
        if words.peek().is_none_or(|&(_, next_y, _)| (next_y + dy) >> LEAF_LOG != row) {
            squares.extend(band.drain().map(|(column, population)| CountedSquare {
                row,
                column,
                population,
            }));
            band.shrink_to(SPARE_CAPACITY);
        }
    }
    squares
}
