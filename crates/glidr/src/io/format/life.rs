//! Life 1.05, which has blocks of `.` and `*` at given places, and Life 1.06, which lists cells.
//! As in Golly, one reader serves both, whatever version the file states. Xlife's lists are the same, under `#R` or `#A`.
//!
//! ```text
//! #Life 1.05        #Life 1.06
//! #P -1 0           -1 0
//! ***               0 0
//!                   1 0
//! ```

use std::io::{self, Write};

use super::draft::{Draft, Loaded, check_one_pattern};
use super::numbers::{coordinate, words};
use super::spec::{FileFormat, MarkedLine, Reader};
use super::symbols::is_row;
use super::writer::{Encoder, Format, LIST_LIMITS, Loss, SpelledOut, Writer, write_cells};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::text::{Lines, after, first_character};
use crate::pattern::{Cells, Point, Rows};
use crate::rule::Rule;

pub(super) const FORMAT: FileFormat = FileFormat {
    name: "Life 1.05 and 1.06",
    key: "life",
    extensions: &["lif", "life"],
    reader: Reader::Marked { recognise, read },
    writer: Some(Writer {
        format: Format::Life106,
        encoder: Encoder::Rows {
            write,
            limits: LIST_LIMITS,
            loses: &[Loss::States, Loss::RuleFile, Loss::Generation],
        },
    }),
};

const ROW_SYMBOLS: [char; 4] = ['.', '*', 'O', 'o'];

fn recognise(candidate: &MarkedLine) -> bool {
    let opens_block = candidate.follows_position && candidate.may_be_bare_cells() && is_row(candidate.line);
    let opens_list =
        !candidate.follows_prose && ["#R", "#A"].contains(&candidate.line) && has_only_points(candidate.text);
    candidate.opens_file_with("#Life 1.0") || opens_block || opens_list
}

fn has_only_points(text: &str) -> bool {
    Lines::new(text).filled().all(|(_, line)| line.starts_with('#') || point(line).is_ok())
}

fn read(text: &str, draft: Draft) -> Result<Loaded> {
    check_one_pattern(text, "#Life 1.0")?;
    let mut reader = Lister { draft, cells: Vec::new(), next_row: [0, 0] };
    for (number, line) in Lines::new(text).filled() {
        reader.read_line(number, line).map_err(|error| error.at_line(number))?;
    }
    let rule = reader.draft.rule()?;
    let rows = Rows::from_cells(rule.planes(), reader.cells);
    reader.draft.finish(rule, Cells::Rows(Point::default(), rows))
}

struct Lister {
    draft: Draft,
    cells: Vec<(i64, i64, u8)>,
    /// Where the next row of the present block starts.
    next_row: [i64; 2],
}

impl Lister {
    fn read_line(&mut self, number: usize, line: &str) -> Result<()> {
        if let Some(directive) = line.strip_prefix('#') {
            return self.read_directive(number, directive);
        }
        if line.starts_with(ROW_SYMBOLS) {
            return self.read_row(line);
        }
        let [x, y] = point(line)?;
        self.cells.push((x, y, 1));
        Ok(())
    }

    /// Reads what follows a `#`.
    fn read_directive(&mut self, number: usize, directive: &str) -> Result<()> {
        match directive.as_bytes() {
            _ if after(directive, "Life").is_some() => {}
            [b'R' | b'A'] => {}
            [b'N' | b'n'] => self.draft.name_rule(number, "B3/S23"),
            [b'P' | b'p'] => self.next_row = [0, 0],
            [b'P' | b'p', next, ..] if !next.is_ascii_alphabetic() => self.next_row = point(&directive[1..])?,
            [b'R' | b'r', b' ' | b'\t', ..] => self.draft.name_rule(number, &directive[2..]),
            [b'D' | b'C', b' ', ..] => self.draft.notes.add_labelled(&directive[2..]),
            _ => self.draft.notes.add_marked(directive),
        }
        Ok(())
    }

    fn read_row(&mut self, row: &str) -> Result<()> {
        let stray = row.trim_start_matches(ROW_SYMBOLS);
        if !stray.is_empty() {
            let stray = first_character(stray);
            return Err(Error::invalid(format!("{stray} does not belong in a row of . and *")));
        }
        let [left, y] = self.next_row;
        for (x, symbol) in (left..).zip(row.bytes()) {
            if symbol != b'.' {
                self.cells.push((x, y, 1));
            }
        }
        self.next_row = [left, y + 1];
        Ok(())
    }
}

fn point(text: &str) -> Result<[i64; 2]> {
    match words(text).collect::<Vec<_>>()[..] {
        [x, y] => Ok([coordinate(x)?, coordinate(y)?]),
        _ => Err(Error::invalid(format!("{} is not an x and a y", quoted(text)))),
    }
}

fn write(&SpelledOut { pattern, origin, rows }: &SpelledOut, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    for note in pattern.notes().labelled_lines() {
        writeln!(out, "{}", format!("#D {note}").trim_end())?;
    }
    if *pattern.rule() != Rule::default() {
        writeln!(out, "#R {}", pattern.rule())?;
    }
    write_cells(origin, rows, out)
}
