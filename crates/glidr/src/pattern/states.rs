//! Cells in and out: as arrays of states, and as lists.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::edit::check_on_grid;
use super::{Cells, Notes, Pattern, Point, REACH, Rows, Word, placed};
use crate::base::error::{Error, Result};
use crate::rule::Rule;

const WORD_CELLS: usize = u64::BITS as usize;
const MOST_STATES_IN_ARRAY: u64 = 1 << 32;
const MOST_CELLS_IN_LIST: u64 = 1 << 28;

/// The lowest bit of each byte of a word.
const LOWEST_BITS: u64 = u64::from_le_bytes([1; 8]);

/// A cell of a list. A pair of x and y is a cell in state 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Its column.
    pub x: i64,
    /// Its row.
    pub y: i64,
    /// 0 is dead.
    pub state: u8,
}

impl From<(i64, i64)> for Cell {
    fn from((x, y): (i64, i64)) -> Self {
        Self { x, y, state: 1 }
    }
}

impl Pattern {
    /// Cells given row by row, `width` to a row. The first is at (0, 0), or the block is centred on a bounded grid.
    pub fn from_states(states: &[u8], width: usize, rule: &Rule) -> Result<Self> {
        if !states.len().is_multiple_of(width) {
            return Err(Error::invalid(format!("{} cells do not make rows of {width}", states.len())));
        }
        rule.check_state(states.iter().copied().max().unwrap_or(0))?;
        let height = states.len() / width.max(1);
        let corner = placed(rule, [width as i64, height as i64]);
        Self::from_rows(corner, rows_of_states(states, width, rule.planes()), rule)
    }

    /// Like [`from_states`](Self::from_states), but 1 is a live cell even where the pattern is
    /// [inverted](Self::is_inverted). All round the block lies the background.
    pub fn from_true_states(states: &[u8], width: usize, rule: &Rule) -> Result<Self> {
        rule.check_true_states()?;
        if !rule.background(rule.first_parity()) {
            return Self::from_states(states, width, rule);
        }
        rule.check_state(states.iter().copied().max().unwrap_or(0))?;
        let inverse: Vec<u8> = states.iter().map(|state| state ^ 1).collect();
        Self::from_states(&inverse, width, rule)
    }

    /// The states of a rectangle of at most 2^32 cells whose top-left corner is (x, y), row by row.
    ///
    /// ```
    /// let glider = glidr::Pattern::load("glider")?;
    /// assert_eq!(glider.states(&1.into(), &1.into(), 3, 2)?, [0, 1, 0, 1, 1, 0]);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn states(&self, x: &BigInt, y: &BigInt, width: usize, height: usize) -> Result<Vec<u8>> {
        let area = match width.checked_mul(height) {
            Some(0) => return Ok(Vec::new()),
            Some(area) if area as u64 <= MOST_STATES_IN_ARRAY => area,
            _ => return Err(Error::too_large(format!("{width}x{height} is more than 2^32 cells"))),
        };
        let region = self.cells.region(&[x.clone(), y.clone()], [width as i64, height as i64]);
        // The last word of a row spills zeros over the next row, which is written after it.
        let mut states = vec![0; area + WORD_CELLS];
        for (x, y, word) in region.words() {
            let start = y as usize * width + x as usize;
            let (octets, _) = states[start..][..WORD_CELLS].as_chunks_mut();
            for (plane, bits) in word.iter().enumerate() {
                for (octet, byte) in octets.iter_mut().zip(bits.to_le_bytes()) {
                    *octet = (u64::from_le_bytes(*octet) | SPREAD[usize::from(byte)] << plane).to_le_bytes();
                }
            }
        }
        states.truncate(area);
        Ok(states)
    }

    /// Like [`states`](Self::states), but 1 is a live cell even if the pattern is [inverted](Self::is_inverted).
    pub fn true_states(&self, x: &BigInt, y: &BigInt, width: usize, height: usize) -> Result<Vec<u8>> {
        self.rule.check_true_states()?;
        let mut states = self.states(x, y, width, height)?;
        if self.is_inverted() {
            for state in &mut states {
                *state ^= 1;
            }
        }
        Ok(states)
    }

    /// The state of one cell, as [`states`](Self::states) gives it.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        let region = self.cells.region(&[x.into(), y.into()], [1, 1]);
        region.cells().next().map_or(0, |(_, _, state)| state)
    }

    /// From cells in any order, each less than 2^61 from the first along both axes. A cell may be given twice,
    /// but not in two states.
    ///
    /// ```
    /// use glidr::{Pattern, Rule};
    ///
    /// let blinker = Pattern::from_cells([(0, 0), (1, 0), (2, 0)], &Rule::default())?;
    /// let upright = blinker.advance(1)?.live_cells()?;
    /// assert_eq!(upright, [(1, -1).into(), (1, 0).into(), (1, 1).into()]);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn from_cells(cells: impl IntoIterator<Item = impl Into<Cell>>, rule: &Rule) -> Result<Self> {
        Self::from_cell_list(cells.into_iter().map(Into::into).collect(), rule)
    }

    fn from_cell_list(mut cells: Vec<Cell>, rule: &Rule) -> Result<Self> {
        let Some(&first) = cells.first() else { return Ok(Self::empty(rule)) };
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells.dedup();
        for [one, other] in cells.array_windows() {
            if (one.x, one.y) == (other.x, other.y) {
                return Err(Error::invalid(format!(
                    "the cell ({}, {}) is given in two states",
                    one.x, one.y
                )));
            }
        }
        let mut offsets = Vec::with_capacity(cells.len());
        for Cell { x, y, state } in cells {
            rule.check_state(state)?;
            if x.abs_diff(first.x).max(y.abs_diff(first.y)) >= REACH as u64 {
                return Err(Error::too_large(format!("the cell ({x}, {y}) is 2^61 or more from the first")));
            }
            offsets.push((x - first.x, y - first.y, state));
        }
        Self::from_rows([first.x.into(), first.y.into()], Rows::from_cells(rule.planes(), offsets), rule)
    }

    /// The cells that [`population`](Self::population) counts, in reading order. There may be at most 2^28,
    /// and their positions must fit an `i64`.
    pub fn live_cells(&self) -> Result<Vec<Cell>> {
        if self.population() > MOST_CELLS_IN_LIST.into() {
            return Err(Error::too_large("a list has at most 2^28 cells; crop the pattern first"));
        }
        let too_far =
            || Error::too_large("the positions of the cells do not fit 64 bits; shift or crop them first");
        let (origin, rows) = self.cells.rows()?;
        let [left, top] = origin.map(|start| start.to_i128());
        let place = |start: Option<i128>, offset: i64| i64::try_from(start?.checked_add(offset.into())?).ok();
        let cell = |(x, y, state)| Some(Cell { x: place(left, x)?, y: place(top, y)?, state });
        rows.cells().map(cell).collect::<Option<_>>().ok_or_else(too_far)
    }

    fn from_rows(origin: Point, rows: Rows, rule: &Rule) -> Result<Self> {
        let cells = Cells::Rows(origin, rows);
        check_on_grid(&cells, rule)?;
        Ok(Self::new(cells, rule.clone(), BigUint::ZERO, Notes::default()))
    }
}

/// For each byte, a word that has bit i of it as its byte i.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < table.len() {
        table[byte] = table[byte / 2] << 8 | (byte % 2) as u64;
        byte += 1;
    }
    table
};

/// Undoes [`SPREAD`]. The product has a copy of the word for each byte, so placed that the top byte gets all 8 bits.
fn gathered(octet: u64) -> u8 {
    ((octet & LOWEST_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

fn rows_of_states(states: &[u8], width: usize, planes: usize) -> Rows {
    let mut rows = Rows::new(planes);
    let mut word = Word::default();
    for (y, row) in (0..).zip(states.chunks(width.max(1))) {
        for (x, cells) in (0..).step_by(WORD_CELLS).zip(row.chunks(WORD_CELLS)) {
            let mut octets = [[0; 8]; 8];
            octets.as_flattened_mut()[..cells.len()].copy_from_slice(cells);
            for (plane, bits) in word[..planes].iter_mut().enumerate() {
                *bits = u64::from_le_bytes(octets.map(|octet| gathered(u64::from_le_bytes(octet) >> plane)));
            }
            rows.put(x, y, &word[..planes]);
        }
    }
    rows
}
