//! A board as people draw it, and as programs and spreadsheets keep it: rows of two symbols, or of states.
//!
//! ```text
//! My glider        0 1 0        0,1,0         ,X,        [[0, 1, 0],
//! 3 3              0 0 1        0,0,1         , ,X        [0, 0, 1],
//! -X-              1 1 1        1,1,1        X,X,X        [1, 1, 1]]
//! --X
//! XXX
//! ```
//!
//! The steps: take off the [margins], learn the [alphabet], check that the rows make one board, and place them.

mod alphabet;
mod margins;
mod spacing;
mod symbols;

use std::collections::BTreeSet;

use super::reading::{Flaw, Reading, Sheet, Standing};
use super::records::{Record, RecordKind};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::io::format::draft::{BoardSize, several_patterns};
use crate::io::format::numbers::is_padded;
use crate::io::format::spec::{FileFormat, Reader};
use crate::pattern::{CellRun, Rows};
use alphabet::{Alphabet, Meaning};
use margins::ColumnHeading;
use spacing::Drawing;
use symbols::{Separation, Symbol};

pub(in crate::io::format) const FORMAT: FileFormat = FileFormat {
    name: "a grid",
    key: "grid",
    extensions: &["csv", "json", "npy"],
    reader: Reader::Unmarked(explain),
    writer: None,
};

/// Narrower rows of numbers are a list, unless they are all 0 and 1.
const LEAST_WIDTH_WITH_STATES: usize = 3;

fn explain(sheet: &Sheet) -> Result<Reading, Flaw> {
    let mut grid = TextGrid::find(sheet)?;
    let (alphabet, has_blanks) = grid.alphabet()?;
    let meaning = alphabet.meaning(has_blanks, sheet)?;
    let draws_dead_cells = alphabet.draws_dead_cells(&meaning);
    let is_picture = !alphabet.is_numeric()
        || (!draws_dead_cells && (has_blanks || matches!(grid.layout, Separation::Delimited(_))));
    if draws_dead_cells {
        grid.drop_empty_rows_round_it();
        grid.blanks_are_cells = grid.layout != Separation::Packed;
    }
    let is_lone_line =
        grid.rows.len() == 1 && grid.layout == Separation::Packed && !is_padded(&grid.rows[0].text);
    if grid.rows.is_empty() || (is_lone_line && !alphabet.is_known() && !sheet.is_forced) {
        return Err(Flaw::OtherFormat);
    }
    grid.check_remarks(sheet.records, &alphabet)?;

    let (drawing, ragged_row) = grid.drawing(&meaning, is_picture, draws_dead_cells)?;
    if let Some(error) = ragged_row.filter(|_| !is_picture) {
        return Err(error.into());
    }
    let (rows, size) = drawing.spaced(sheet)?;
    let stated_size = grid.stated_size(size, is_picture)?;
    let has_padded_row =
        grid.layout == Separation::Packed && grid.rows.iter().any(|row| is_padded(&row.text));
    Ok(Reading {
        rows,
        board: BoardSize {
            size: stated_size.unwrap_or(size),
            is_stated: stated_size.is_some() || !is_picture,
        },
        generations: None,
        repeats: 0,
        standing: if has_padded_row || sheet.alive.is_some() {
            Standing::Conventional
        } else {
            Standing::Sound
        },
    })
}

struct TextGrid<'a> {
    /// The lines of numbers above the rows.
    head: Vec<&'a Record<'a>>,
    rows: Vec<&'a Record<'a>>,
    layout: Separation,
    /// Whether the first column numbers the rows.
    has_index: bool,
    /// Where dead cells have a symbol, blanks only indent or spread a picture.
    blanks_are_cells: bool,
    planes: usize,
}

impl<'a> TextGrid<'a> {
    fn find(sheet: &Sheet<'a>) -> Result<Self, Flaw> {
        let mut head = margins::without_ornaments(sheet.records);
        let rows = head.split_off(margins::possible_head(&head));
        let layout = Separation::of(&rows);
        let planes = sheet.rule.planes();
        let mut grid = Self { head, rows, layout, has_index: false, blanks_are_cells: true, planes };
        let last = grid.rows.iter().rev().find(|row| row.words().next().is_some()).or(grid.rows.last());
        let last = *last.ok_or(Flaw::OtherFormat)?;
        if !sheet.is_forced && sheet.alive.is_none() && grid.is_a_list() {
            return Err(Flaw::OtherFormat);
        }
        let last = grid.cells(last)?;
        grid.take_rows_from_head(&last, sheet)?;
        grid.take_off_heading(last.len(), sheet)?;
        Ok(grid)
    }

    /// Whether its lines have just one or two numbers, of which some are neither 0 nor 1, nor packed rows.
    fn is_a_list(&self) -> bool {
        const SAMPLE: usize = 100;
        let is_cells = |word: &str| {
            let is_packed =
                word.len() >= LEAST_WIDTH_WITH_STATES && word.bytes().all(|byte| byte.is_ascii_digit());
            let is_binary = word.bytes().all(|byte| b"01.".contains(&byte));
            is_packed
                || is_binary
                || word.parse::<f64>().is_err()
                || matches!(Symbol::of_field(word), Some(Symbol::Number(0 | 1)))
        };
        let sample = || self.rows.iter().rev().take(SAMPLE);
        let narrow = sample().filter(|row| (1..LEAST_WIDTH_WITH_STATES).contains(&row.numbers().count()));
        let signs: BTreeSet<char> = sample().flat_map(|row| row.text.trim().chars()).collect();
        let is_drawn = self.layout == Separation::Packed && signs.len() <= 2;
        !is_drawn
            && 2 * narrow.count() > sample().count()
            && !sample().flat_map(|row| row.numbers()).all(is_cells)
    }

    /// A line that looks like a size is a row if it is as wide as the `last` one, and has states.
    fn take_rows_from_head(&mut self, last: &[Symbol], sheet: &Sheet) -> Result<()> {
        while let Some(&record) = self.head.last()
            && let Ok(cells) = self.layout.cells(&record.text)
            && cells.len() == last.len()
            && cells
                .iter()
                .all(|&cell| is_state(cell, sheet) || last.contains(&cell) || cell == Symbol::Number(255))
        {
            let size = [last.len() as u64, self.rows.len() as u64];
            if margins::states_size(&self.head, |width, height| [width, height] == size).is_some()
                && cells.len() > 2
            {
                return Err(record
                    .flaw("this could be the size of the grid or its first row; write a size like 20x10"));
            }
            self.head.pop();
            self.rows.insert(0, record);
        }
        Ok(())
    }

    /// Takes off the labels of the columns, and notes whether the rows have labels too.
    fn take_off_heading(&mut self, columns: usize, sheet: &Sheet) -> Result<()> {
        let first = self.head.first().unwrap_or(&self.rows[0]).line();
        let title = sheet.records.iter().rev().find(|record| record.line() < first && !record.is_comment());
        if let Some(title) = title
            && let Some(heading) = ColumnHeading::of(title, self.layout, columns)?
        {
            self.has_index = heading.has_index;
        } else if let Some(&record) = self.head.last().or(self.rows.first().filter(|_| self.rows.len() > 1))
            && let Some(heading) = ColumnHeading::of(record, self.layout, columns)?
            && !(heading.is_bare && self.cells(record)?.iter().all(|&cell| is_state(cell, sheet)))
        {
            self.has_index = heading.has_index;
            if self.head.pop().is_none() {
                self.rows.remove(0);
            }
        }
        if !self.has_index && self.rows.len() > sheet.rule.states() && columns > 2 {
            self.has_index = self.numbers_its_rows();
        } else if self.has_index && !self.numbers_its_rows() {
            return Err(self.rows[0]
                .flaw("the heading leaves a column for the numbers of the rows, but it has others"));
        }
        Ok(())
    }

    fn numbers_its_rows(&self) -> bool {
        let label =
            |row: &Record| self.layout.fields(&row.text).first().and_then(|field| Symbol::of_field(field));
        let counts_from = |first| {
            self.rows.iter().zip(first..).all(|(row, count)| label(row) == Some(Symbol::Number(count)))
        };
        counts_from(0) || counts_from(1)
    }

    fn cells(&self, row: &Record) -> Result<Vec<Symbol>> {
        let mut cells = self
            .layout
            .cells(&row.text)
            .map_err(|field| row.flaw(format!("{} is not a cell of a grid", quoted(field.trim()))))?;
        if self.has_index {
            cells.remove(0);
        }
        if !self.blanks_are_cells {
            cells.retain(|&cell| cell != Symbol::Blank);
        }
        Ok(cells)
    }

    /// Also says whether a row has a blank before one of its symbols.
    fn alphabet(&self) -> Result<(Alphabet, bool)> {
        let mut alphabet = Alphabet::default();
        let mut has_blanks = false;
        for row in &self.rows {
            let cells = self.cells(row)?;
            alphabet.add(&cells, row.line());
            has_blanks |= without_last_blanks(&cells).contains(&Symbol::Blank);
        }
        Ok((alphabet, has_blanks))
    }

    /// A spreadsheet writes its empty rows as `,,,`.
    fn drop_empty_rows_round_it(&mut self) {
        let layout = self.layout;
        let is_empty =
            |row: &&Record| layout.cells(&row.text).is_ok_and(|cells| without_last_blanks(&cells).is_empty());
        let end = self.rows.iter().rposition(|row| !is_empty(row)).map_or(0, |last| last + 1);
        self.rows.truncate(end);
        self.rows.drain(..self.rows.iter().take_while(|row| is_empty(row)).count());
    }

    /// A remark between rows parts two boards, and one that is mostly cells is a row with a slip in it.
    fn check_remarks(&self, records: &[Record], alphabet: &Alphabet) -> Result<()> {
        let lines = self.rows[0].line()..self.rows[self.rows.len() - 1].line();
        for remark in records.iter().filter(|record| record.kind == RecordKind::Remark && !record.is_item) {
            let symbols = Separation::Packed.cells(&remark.text).unwrap_or_default();
            let symbols: Vec<_> = symbols.into_iter().filter(|&symbol| !is_filler(symbol)).collect();
            let known = symbols.iter().filter(|&&symbol| alphabet.contains(symbol)).count();
            if 2 * known >= symbols.len() && !remark.is_comment() {
                return Err(remark.flaw(format!("{} is not a row of this grid", quoted(remark.text.trim()))));
            }
            if lines.contains(&remark.line()) {
                return Err(several_patterns(remark.line()));
            }
        }
        Ok(())
    }

    /// The cells as they stand, a row to a line. Also gives the first row that has another width than the first.
    fn drawing(
        &self,
        meaning: &Meaning,
        is_picture: bool,
        draws_dead_cells: bool,
    ) -> Result<(Drawing, Option<Error>)> {
        let mut drawing = Drawing {
            rows: Rows::new(self.planes),
            lines: Vec::new(),
            width: 0,
            is_picture,
            has_blank_cells: !draws_dead_cells && self.layout == Separation::Packed,
            is_rectangle: draws_dead_cells,
            has_dead_row: false,
        };
        let mut widths = None;
        let mut ragged_row = None;
        for (y, row) in (0..).zip(&self.rows) {
            let cells = self.cells(row)?;
            let filled = without_last_blanks(&cells);
            if filled.is_empty() && !is_picture {
                return Err(several_patterns(row.line() + 1));
            }
            // A row may end with a delimiter, or with empty fields.
            let [first_filled, first_fields] = *widths.get_or_insert([filled.len(), cells.len()]);
            if filled.len() != first_filled && cells.len() != first_fields && ragged_row.is_none() {
                ragged_row =
                    Some(row.flaw(format!(
                        "this row has {} cells, but the first has {first_filled}",
                        filled.len()
                    )));
                drawing.is_rectangle = false;
            }
            drawing.width =
                drawing.width.max(if draws_dead_cells { filled.len() } else { cells.len() } as u64);
            drawing.has_dead_row |= filled.iter().all(|&cell| meaning.state_of(cell) == 0);
            drawing.lines.push(if row.is_item { y as usize } else { row.line() });
            let mut x = 0;
            for run in filled.chunk_by(Symbol::eq) {
                let length = run.len() as i64;
                drawing.rows.put_run(CellRun { x, y, length, state: meaning.state_of(run[0]) });
                x += length;
            }
        }
        Ok((drawing, ragged_row))
    }

    /// The numbers above the rows must be their size. A picture may leave out dead cells at the ends of its rows.
    fn stated_size(&self, size @ [width, height]: [u64; 2], is_picture: bool) -> Result<Option<[u64; 2]>> {
        let is_size = |stated_width, stated_height| {
            stated_height == height && (stated_width == width || (is_picture && stated_width > width))
        };
        let is_count_of_rows =
            || margins::states_size(&self.head, |one, other| one == height && other == height).map(|_| size);
        let stated = margins::states_size(&self.head, is_size).or_else(is_count_of_rows);
        if stated.is_none() {
            margins::check_is_title(&self.head, size)?;
        }
        Ok(stated)
    }
}

fn is_state(symbol: Symbol, sheet: &Sheet) -> bool {
    matches!(symbol, Symbol::Number(state) if (state as usize) < sheet.rule.states())
}

fn is_filler(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Blank | Symbol::Character(',' | ';' | '"'))
}

fn without_last_blanks(cells: &[Symbol]) -> &[Symbol] {
    &cells[..cells.iter().rposition(|&cell| cell != Symbol::Blank).map_or(0, |last| last + 1)]
}
