//! MCell's format: settings on `#` lines, and run-length cells on those that start with `#L`.
//!
//! ```text
//! #MCell 4.20
//! #RULE 23/3
//! #BOARD 10x9
//! #WRAP 1
//! #L .A$2.A$3A
//! ```

use super::draft::{Draft, Loaded, check_one_pattern};
use super::runs::{lettered_state, put_within_limit};
use super::spec::{FileFormat, MarkedLine, Reader};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::problem::Problem;
use crate::base::text::{Lines, after, first_character, trimmed};
use crate::base::warning::WarningKind;
use crate::pattern::{CellRun, Cells, Point, REACH, Rows};
use crate::rule::Rule;

pub(super) const FORMAT: FileFormat = FileFormat {
    name: "MCell",
    key: "mcell",
    extensions: &["mcl"],
    reader: Reader::Marked { recognise, read },
    writer: None,
};

/// Games whose `#RULE` means what it does elsewhere.
const KNOWN_GAMES: [&str; 3] = ["life", "generations", "larger than life"];

fn recognise(candidate: &MarkedLine) -> bool {
    candidate.opens_file_with("#MCell")
}

fn read(text: &str, mut draft: Draft) -> Result<Loaded> {
    check_one_pattern(text, "#MCell")?;
    let named = rule_setting(text, &draft)?;
    let grid = if named.value.contains(':') { String::new() } else { grid_suffix(text) };
    draft.name_rule(named.line, &format!("{}{grid}", named.value));
    let rule = draft.rule().map_err(|error| match other_game(text) {
        Some(game) if matches!(error.problem(), Problem::UnknownRule { .. }) && !draft.is_rule_replaced() => {
            unsupported(&game)
        }
        _ => error,
    })?;

    let mut body = McellBody::new(&rule, text.len());
    for (number, line) in Lines::new(text).filled() {
        if let Some(cells) = after(line, "#L ") {
            body.read_line(cells).map_err(|error| error.at_line(number))?;
        } else if let Some(description) = after(line, "#D") {
            // Other settings start with the same letter.
            if !description.starts_with(|next: char| next.is_ascii_alphabetic()) {
                draft.notes.add_marked(&format!("D{description}"));
            }
        } else if !line.starts_with('#') {
            return Err(Error::invalid("each line of an MCell file starts with #").at_line(number));
        }
    }
    if body.has_state_beyond_rule {
        draft.warn(WarningKind::UnknownStates);
    }
    let origin = centred(&rule, &body.rows);
    draft.finish(rule, Cells::Rows(origin, body.rows))
}

struct McellSetting<'a> {
    value: &'a str,
    line: usize,
}

fn setting<'a>(text: &'a str, name: &str) -> Option<McellSetting<'a>> {
    let mut lines = Lines::new(text).filled();
    lines.find_map(|(line, text)| Some(McellSetting { value: trimmed(after(text, name)?), line }))
}

fn rule_setting<'a>(text: &'a str, draft: &Draft) -> Result<McellSetting<'a>> {
    if let Some(rule) = setting(text, "#GOLLY") {
        return Ok(rule);
    }
    let Some(rule) = setting(text, "#RULE") else {
        return Ok(McellSetting { value: "B3/S23", line: 1 });
    };
    // The numbers of another game could be mistaken for a rule string.
    let is_name =
        rule.value.starts_with(|first: char| first.is_ascii_alphabetic()) && !rule.value.contains([',', '/']);
    match other_game(text) {
        Some(game) if !is_name && !draft.is_rule_replaced() => Err(unsupported(&game)),
        _ => Ok(rule),
    }
}

fn other_game(text: &str) -> Option<McellSetting<'_>> {
    setting(text, "#GAME").filter(|game| !KNOWN_GAMES.contains(&game.value.to_lowercase().as_str()))
}

fn unsupported(game: &McellSetting) -> Error {
    let cause =
        format!("MCell's game {} is not supported; give the pattern another rule", quoted(game.value));
    Error::unsupported(cause).at_line(game.line)
}

/// The board as the end of a rule string, such as `:T10,9`.
fn grid_suffix(text: &str) -> String {
    let Some(board) = setting(text, "#BOARD") else { return String::new() };
    let wraps = setting(text, "#WRAP").is_some_and(|wrap| wrap.value == "1");
    let kind = if wraps { 'T' } else { 'P' };
    format!(":{kind}{}", board.value.replace(['x', 'X'], ","))
}

/// Golly centres the box of the live cells on the board, and rounds otherwise than it does for RLE.
fn centred(rule: &Rule, rows: &Rows) -> Point {
    let topology = rule.topology();
    let extent = rows.extent().unwrap_or_default();
    [0, 1].map(|axis| {
        let length = extent[axis].end - extent[axis].start;
        let margin = topology.sides[axis].map_or(0, |side| (side + 1 - length).max(0) / 2);
        (topology.corner()[axis] + margin).into()
    })
}

/// The cells. A row continues from one line to the next, but a count does not.
struct McellBody {
    rows: Rows,
    x: i64,
    y: i64,
    states: usize,
    file_bytes: usize,
    has_state_beyond_rule: bool,
}

impl McellBody {
    fn new(rule: &Rule, file_bytes: usize) -> Self {
        let rows = Rows::new(rule.planes());
        Self { rows, x: 0, y: 0, states: rule.states(), file_bytes, has_state_beyond_rule: false }
    }

    fn read_line(&mut self, mut line: &str) -> Result<()> {
        while !line.is_empty() {
            let symbol = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
            let count = self.count(&line[..line.len() - symbol.len()])?;
            line = trimmed(self.read_symbol(symbol, count)?);
        }
        Ok(())
    }

    fn count(&self, digits: &str) -> Result<i64> {
        let count = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(REACH) };
        if count >= REACH - self.x.max(self.y) {
            return Err(Error::too_large("a count takes the pattern past 2^61 cells a side"));
        }
        Ok(count)
    }

    /// Returns what follows the symbol.
    fn read_symbol<'a>(&mut self, text: &'a str, count: i64) -> Result<&'a str> {
        match *text.as_bytes() {
            [b'$', ..] => {
                self.x = 0;
                self.y += count;
            }
            [b'.', ..] => self.x += count,
            [letter @ b'A'..=b'X', ..] => self.put(lettered_state(0, letter), count)?,
            [prefix @ b'a'..=b'j', letter @ b'A'..=b'X', ..] => {
                self.put(lettered_state(prefix - b'a' + 1, letter), count)?;
                return Ok(&text[2..]);
            }
            [] => return Err(Error::invalid("the line ends with a count but no cell")),
            _ => {
                let stray = first_character(text);
                return Err(Error::invalid(format!("{stray} does not belong among MCell's cells")));
            }
        }
        Ok(&text[1..])
    }

    fn put(&mut self, mut state: usize, length: i64) -> Result<()> {
        if state >= self.states {
            self.has_state_beyond_rule = true;
            state = 1;
        }
        let run = CellRun { x: self.x, y: self.y, length, state: state as u8 };
        self.x += length;
        put_within_limit(&mut self.rows, run, self.file_bytes)
    }
}
