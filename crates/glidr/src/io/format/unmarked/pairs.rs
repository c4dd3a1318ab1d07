//! A list of live cells, each an x and a y, perhaps under a title, a heading, a size or a count.
//!
//! ```text
//! Glider               x,y          row col          [(1, 0), (2, 1),
//! 20 x 20              1,0          0 1               (0, 2), (1, 2), (2, 2)]
//! 5                    2,1          1 2
//! 1 0                  ...          ...
//! ...
//! ```
//!
//! Some programs put the board's size first, as one more pair, or end the list with `-1 -1`. Either could be a
//! cell, so such a list is a format of its own, and a file that could be both is refused.

use super::reading::{Flaw, Reading, Sheet, Standing};
use super::records::{Record, RecordKind, is_prose};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::problem::Choice;
use crate::base::text::parse_size;
use crate::io::format::draft::BoardSize;
use crate::io::format::numbers::{before_comment, coordinate, is_numeric, is_padded, words};
use crate::io::format::runs::state_beyond_rule;
use crate::io::format::spec::{FileFormat, Reader};

pub(in crate::io::format) const FORMAT: FileFormat = FileFormat {
    name: "a list of pairs",
    key: "pairs",
    extensions: &[],
    reader: Reader::Unmarked(explain),
    writer: None,
};

pub(in crate::io::format) const ON_A_BOARD: FileFormat = FileFormat {
    name: "pairs with the board's size before them or -1 -1 after them",
    key: "board-pairs",
    extensions: &[],
    reader: Reader::Unmarked(explain_on_a_board),
    writer: None,
};

/// The numbers before the cells are on at most so many lines.
const LONGEST_HEAD: usize = 4;

/// A list is taken for another format unless most of so many entries are cells.
const SAMPLE: usize = 100;

const NAMES_OF_X: [&str; 6] = ["x", "c", "j", "col", "cols", "column"];
const NAMES_OF_Y: [&str; 5] = ["y", "r", "i", "row", "rows"];
const NAMES_OF_STATE: [&str; 4] = ["state", "alive", "value", "live"];

const END_MARK: Triple = (-1, -1, 1);

/// x, y and the state.
type Triple = (i64, i64, u8);

/// Every pair is a cell. Numbers before them must have their count.
fn explain(sheet: &Sheet) -> Result<Reading, Flaw> {
    let list = List::read(sheet)?;
    if let Some(&last) = list.head.last()
        && !list.is_counted()
        && list.written_size.is_none()
    {
        let cause = format!("{} cells follow, and no number before them says so", list.cells.len());
        let error = match list.size_in(&list.numbers) {
            Some(_) => {
                Error::ambiguous(cause + ", though it may be a size", [Choice::Format(ON_A_BOARD.key)])
            }
            None => Error::invalid(cause),
        };
        return Err(error.at_line(last.line()).into());
    }
    let size = list.written_size.or_else(|| list.size_in(&list.numbers).filter(|_| list.numbers.len() > 2));
    Ok(list.into_reading(size, sheet))
}

/// A first pair that lies beyond all the others is the size, and a last `-1 -1` is no cell.
fn explain_on_a_board(sheet: &Sheet) -> Result<Reading, Flaw> {
    let mut list = List::read(sheet)?;
    let is_plain = !list.is_counted() && !list.is_tabular;
    let has_end_mark = match &list.cells[..] {
        [others @ .., END_MARK] => {
            is_plain && others.len() > 1 && others.iter().all(|&(x, y, _)| x.min(y) >= 0)
        }
        _ => false,
    };
    if has_end_mark {
        list.cells.pop();
    }
    let has_size = match list.cells[..] {
        [(x, y, _), ref others @ ..] => {
            is_plain
                && list.head.is_empty()
                && others.len() > 1
                && turned_to_hold([x, y], others, 1).is_some()
        }
        [] => false,
    };
    if has_size {
        let (width, height, _) = list.cells.remove(0);
        list.numbers = vec![width, height];
    }
    let is_explained = list.head.is_empty() || list.is_counted() || list.written_size.is_some();
    if !sheet.is_forced && !(is_explained && (has_end_mark || has_size)) {
        return Err(Flaw::OtherFormat);
    }
    let size = list.written_size.or_else(|| list.size_in(&list.numbers));
    Ok(list.into_reading(size, sheet))
}

#[derive(Default)]
struct List<'a> {
    /// The lines of numbers before the cells, and their numbers.
    head: Vec<&'a Record<'a>>,
    numbers: Vec<i64>,
    /// From a line such as `20 x 20`.
    written_size: Option<[u64; 2]>,
    cells: Vec<Triple>,
    /// Whether a heading or brackets show that every entry is a cell.
    is_tabular: bool,
    has_heading: bool,
}

impl<'a> List<'a> {
    fn read(sheet: &Sheet<'a>) -> Result<Self, Flaw> {
        let is_entry = |record: &&Record| record.is_data_in_list() && ColumnOrder::named_in(record).is_none();
        let entries = sheet.records.iter().filter(is_entry);
        let mut opening = sheet.records.iter().take_while(|record| record.numbers().nth(1).is_none());
        let heading = opening.find_map(ColumnOrder::named_in);
        let mut columns = heading.unwrap_or_default();
        // pandas numbers the rows, in a column that has no name.
        let last = entries.clone().next_back().ok_or(Flaw::OtherFormat)?;
        columns.skipped = usize::from(heading.is_some() && last.numbers().count() == columns.count + 1);

        // The head ends with the last of the first few lines that is no pair, unless pairs have begun before it.
        let first_entries: Vec<_> = entries.clone().take(LONGEST_HEAD + 1).collect();
        let is_cell = |record: &&Record| columns.fits(record) && size_written_in(record).is_none();
        let before_cells = first_entries.windows(2).position(|pair| pair.iter().all(is_cell));
        let opening = &first_entries[..before_cells.unwrap_or(first_entries.len() - 1)];
        let head = &opening[..opening.iter().rposition(|record| !is_cell(record)).map_or(0, |last| last + 1)];
        let body = entries.skip(head.len());
        let sample = body.clone().take(SAMPLE);
        if 2 * sample.clone().filter(is_cell).count() <= sample.count()
            || head.iter().any(|record| record.is_item)
        {
            return Err(Flaw::OtherFormat);
        }

        let has_heading = heading.is_some();
        let mut list = Self { is_tabular: has_heading || last.is_item, has_heading, ..Self::default() };
        for &record in head {
            list.add_to_head(record)?;
        }
        for record in body {
            let cell = columns.cell_in(record, sheet).map_err(|error| error.at_line(record.line()))?;
            list.cells.extend(Some(cell).filter(|&(_, _, state)| state != 0));
        }
        check_remarks(sheet.records, first_entries[head.len()])?;
        Ok(list)
    }

    fn add_to_head(&mut self, record: &'a Record<'a>) -> Result<()> {
        self.head.push(record);
        if let Some(size) = size_written_in(record) {
            self.written_size = Some(size);
            return Ok(());
        }
        if record.numbers().next().is_none() || record.numbers().any(is_padded) {
            return Err(record.flaw(format!("{} is not an x and a y", quoted(record.text.trim()))));
        }
        for word in record.numbers() {
            self.numbers.push(coordinate(word).map_err(|error| error.at_line(record.line()))?);
        }
        Ok(())
    }

    /// A count stands first or last among the numbers of a head.
    fn is_counted(&self) -> bool {
        let count = self.cells.len() as i64;
        self.numbers.first() == Some(&count) || self.numbers.last() == Some(&count)
    }

    /// The first two numbers, or the only one twice, if such a board has room for the cells.
    fn size_in(&self, numbers: &[i64]) -> Option<[u64; 2]> {
        let size = [*numbers.first()?, *numbers.get(1).or(numbers.first())?];
        Some(turned_to_hold(size, &self.cells, 0)?.map(i64::unsigned_abs))
    }

    fn into_reading(self, size: Option<[u64; 2]>, sheet: &Sheet) -> Reading {
        let standing = if self.has_heading { Standing::Conventional } else { Standing::Sound };
        Reading {
            board: size.map(BoardSize::of_size).unwrap_or_default(),
            ..Reading::of_list(self.cells, sheet.rule, standing)
        }
    }
}

fn size_written_in(record: &Record) -> Option<[u64; 2]> {
    let text = before_comment(&record.text);
    text.contains(['x', 'X', '×']).then(|| parse_size(text).ok())?
}

/// The size as a width and a height, if it holds the cells either way round with `margin` to spare.
fn turned_to_hold([first, second]: [i64; 2], cells: &[Triple], margin: i64) -> Option<[i64; 2]> {
    let holds = |&[width, height]: &[i64; 2]| {
        cells.iter().all(|&(x, y, _)| (0..=width - margin).contains(&x) && (0..=height - margin).contains(&y))
    };
    [[first, second], [second, first]].into_iter().find(holds)
}

/// Once the cells have begun, a remark with a number in it may be a cell, or the title of another list.
fn check_remarks(records: &[Record], first_cell: &Record) -> Result<()> {
    let later = records.iter().filter(|record| record.line() > first_cell.line());
    let mut remarks = later.filter(|record| record.kind == RecordKind::Remark && !record.is_comment());
    match remarks.find(|record| record.words().any(is_numeric)) {
        Some(record) => Err(record.flaw(format!("{} is not an x and a y", quoted(record.text.trim())))),
        None => Ok(()),
    }
}

/// Which of an entry's numbers is which.
#[derive(Clone, Copy)]
struct ColumnOrder {
    x: usize,
    y: usize,
    state: Option<usize>,
    count: usize,
    /// The numbers before those.
    skipped: usize,
}

impl Default for ColumnOrder {
    fn default() -> Self {
        Self { x: 0, y: 1, state: None, count: 2, skipped: 0 }
    }
}

impl ColumnOrder {
    /// If the record is a heading such as `row,col` or `# x y state`.
    fn named_in(record: &Record) -> Option<Self> {
        if record.numbers().next().is_some() {
            return None;
        }
        let heading = record.text.trim_start_matches('#').to_lowercase();
        let names: Vec<&str> = words(&heading).take(4).collect();
        let place_of = |known: &[&str]| names.iter().position(|name| known.contains(name));
        let state = place_of(&NAMES_OF_STATE);
        let columns = Self {
            x: place_of(&NAMES_OF_X)?,
            y: place_of(&NAMES_OF_Y)?,
            state,
            count: names.len(),
            skipped: 0,
        };
        (names.len() == 2 + usize::from(state.is_some())).then_some(columns)
    }

    fn fits(&self, record: &Record) -> bool {
        let count = self.skipped + self.count;
        let is_remark = || is_prose(&record.text) || record.text.contains("(x");
        record.numbers().take(count + 1).count() == count
            && (record.words().nth(count).is_none() || is_remark())
    }

    fn cell_in(&self, record: &Record, sheet: &Sheet) -> Result<Triple> {
        if !self.fits(record) {
            return Err(Error::invalid(format!("{} is not an x and a y", quoted(record.text.trim()))));
        }
        let number =
            |column: usize| coordinate(record.numbers().nth(self.skipped + column).unwrap_or_default());
        let state = self.state.map_or(Ok(1), number)?.unsigned_abs();
        if state >= sheet.rule.states() as u64 {
            return Err(state_beyond_rule(state, sheet.rule.states()));
        }
        Ok((number(self.x)?, number(self.y)?, state as u8))
    }
}
