//! A board as it is printed in a game. Lines around it, such as its heading, are passed over.
//!
//! ```text
//! Board at time 4:
//! | |*| |
//! | | |*|
//! |*|*|*|
//! ```

use super::draft::{BoardSize, Draft, Loaded, several_patterns};
use super::spec::{FileFormat, MarkedLine, Reader};
use crate::base::error::{Error, Result};
use crate::base::text::{Lines, trimmed};
use crate::pattern::{CellRun, Rows};

pub(super) const FORMAT: FileFormat = FileFormat {
    name: "a board between bars",
    key: "board",
    extensions: &[],
    reader: Reader::Marked { recognise, read },
    writer: None,
};

fn recognise(candidate: &MarkedLine) -> bool {
    is_row(candidate.line)
}

fn is_row(line: &str) -> bool {
    line.len() >= "| |".len() && line.starts_with('|') && line.ends_with('|')
}

fn read(text: &str, mut draft: Draft) -> Result<Loaded> {
    let rule = draft.rule()?;
    let lines = Lines::new(text).map(|(number, line)| (number, trimmed(line)));
    let mut lines = lines.skip_while(|(_, line)| !is_row(line));
    let board = lines.by_ref().take_while(|(_, line)| line.starts_with('|'));
    let mut rows = Rows::new(rule.planes());
    let mut size = [0, 0];
    for (y, (number, line)) in (0..).zip(board) {
        read_row(line, y, &mut rows).map_err(|error| error.at_line(number))?;
        size = [size[0].max(line.matches('|').count() as u64 - 1), size[1] + 1];
    }
    if let Some((number, _)) = lines.find(|(_, line)| is_row(line)) {
        return Err(several_patterns(number));
    }
    draft.finish_board(rule, rows, BoardSize::of_size(size))
}

fn read_row(line: &str, y: i64, rows: &mut Rows) -> Result<()> {
    for (x, cell) in (0..).zip(line.split('|').skip(1)) {
        match trimmed(cell) {
            "" | "." | "_" | "-" | "0" => {}
            "*" | "O" | "o" | "X" | "x" | "#" | "1" => rows.put_run(CellRun { x, y, length: 1, state: 1 }),
            _ => return Err(Error::invalid("each cell of a board is a * or a space between bars")),
        }
    }
    Ok(())
}
