//! Cutting a record into the cells of a row.

use std::fmt;

use crate::base::text::{is_blank, trimmed};
use crate::io::format::numbers::{before_comment, is_numeric, is_padded};
use crate::io::format::symbols::is_row;
use crate::io::format::unmarked::records::{CELL_WORDS, Record};

const QUOTES: [char; 2] = ['"', '\''];

/// It follows an emoji, and is no cell.
const VARIATION_SELECTOR: char = '\u{fe0f}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symbol {
    Blank,
    /// Also `true` and `false`.
    Number(u32),
    Character(char),
}

impl Symbol {
    fn of_character(character: char) -> Self {
        match character.to_digit(10) {
            Some(digit) => Self::Number(digit),
            None if is_blank(character) => Self::Blank,
            None => Self::Character(character),
        }
    }

    pub fn of_field(field: &str) -> Option<Self> {
        let word = unquoted(field);
        let mut characters = word.chars();
        match (characters.next(), characters.next()) {
            (None, _) => Some(Self::Blank),
            (Some(only), None) => Some(Self::of_character(only)),
            _ if is_numeric(word) => {
                let number: f64 = word.parse().ok().filter(|_| !is_padded(word))?;
                (f64::from(number as u32) == number).then_some(Self::Number(number as u32))
            }
            _ => {
                let (_, state) = CELL_WORDS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known))?;
                Some(Self::Number((*state).into()))
            }
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Blank => write!(out, " "),
            Self::Number(number) => write!(out, "{number}"),
            Self::Character(character) => write!(out, "{character}"),
        }
    }
}

pub(super) fn unquoted(field: &str) -> &str {
    trimmed(field.trim_ascii().trim_matches(QUOTES))
}

/// What lies between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separation {
    /// As in CSV. A field may be empty.
    Delimited(char),
    /// Blanks, between numbers or quoted symbols.
    Spaced,
    /// Nothing: each character is a cell.
    Packed,
}

impl Separation {
    /// From the one that fewest lines fit by chance.
    const ALL: [Self; 5] =
        [Self::Delimited(','), Self::Delimited(';'), Self::Delimited('\t'), Self::Spaced, Self::Packed];

    /// The one that most of the last rows fit. Those are least likely to be a heading.
    pub fn of(rows: &[&Record]) -> Self {
        const SAMPLE: usize = 30;
        let sample = || rows.iter().rev().take(SAMPLE).map(|row| &row.text);
        if is_drawn_with_zeros(rows) {
            return Self::Packed;
        }
        let fitting = |layout: &Self| sample().filter(|line| layout.fits(line)).count();
        let parted = |layout: &Self| sample().filter(|line| layout.fields(line).len() > 1).count();
        // If none fits, the one that parts the rows will tell what is wrong with them.
        let score = |layout: &Self| (fitting(layout), if fitting(layout) == 0 { parted(layout) } else { 0 });
        Self::ALL.into_iter().rev().max_by_key(score).unwrap_or(Self::Packed)
    }

    fn fits(self, line: &str) -> bool {
        let Ok(cells) = self.cells(line) else { return false };
        if self != Self::Packed {
            // A lone `1.0` or `True` is a row of one cell, but a lone `10` is packed.
            let is_one_word =
                self == Self::Spaced && !trimmed(line).bytes().all(|byte| byte.is_ascii_digit());
            return cells.len() > 1 || (is_one_word && cells.len() == 1);
        }
        let mut symbols: Vec<Symbol> = cells.into_iter().filter(|&cell| cell != Symbol::Blank).collect();
        symbols.sort_unstable();
        symbols.dedup();
        symbols.len() <= 2 || symbols.iter().all(|symbol| symbol.is_number()) || is_row(line)
    }

    /// A packed row has none.
    pub fn fields(self, line: &str) -> Vec<&str> {
        let line = without_remark(line);
        match self {
            Self::Delimited(delimiter) => line.split(delimiter).collect(),
            Self::Spaced => line
                .split(|symbol| is_blank(symbol) || symbol == '\n')
                .filter(|word| !word.is_empty())
                .collect(),
            Self::Packed => Vec::new(),
        }
    }

    /// The error is the first field that is no cell.
    pub fn cells(self, line: &str) -> Result<Vec<Symbol>, &str> {
        if self == Self::Packed {
            let characters =
                without_remark(line).chars().filter(|&character| character != VARIATION_SELECTOR);
            return Ok(characters.map(Symbol::of_character).collect());
        }
        // Between other symbols, a blank may be a cell itself.
        let is_plain =
            |field: &str, cell: Symbol| self != Self::Spaced || cell.is_number() || field.starts_with(QUOTES);
        let cell = |field| Symbol::of_field(field).filter(|&cell| is_plain(field, cell)).ok_or(field);
        self.fields(line).into_iter().map(cell).collect()
    }
}

/// `0.` and `.0` are numbers too, but nobody writes a board that has no others.
fn is_drawn_with_zeros(rows: &[&Record]) -> bool {
    let lines = || rows.iter().map(|row| trimmed(&row.text));
    let is_printed_array = rows.iter().any(|row| row.is_item);
    !is_printed_array
        && lines().all(|line| line.bytes().all(|byte| b"0.".contains(&byte)))
        && lines().any(|line| line.starts_with('.') || line.ends_with('.'))
}

/// A row of numbers may end with a comment.
fn without_remark(line: &str) -> &str {
    let start = before_comment(line);
    let ends_numbers = start.len() < line.len() && is_numeric(trimmed(start)) && start.ends_with(is_blank);
    if ends_numbers { start } else { line }
}
