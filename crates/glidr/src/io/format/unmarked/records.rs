//! Cutting unmarked text into records. A record is a line or, in a list such as `[[0, 1], [1, 0]]`, what an
//! innermost bracket holds.

use std::borrow::Cow;

use super::brackets::OpenList;
use crate::base::error::{Error, Result};
use crate::base::text::{Lines, trimmed};
use crate::io::format::numbers::{is_numeric, words};
use crate::io::format::symbols::DEAD;

/// Words that stand for a cell, and so do not make a line prose.
pub(super) const CELL_WORDS: [(&str, u8); 4] = [("true", 1), ("false", 0), ("alive", 1), ("dead", 0)];

/// Cells are drawn with at most two letters.
const LEAST_LETTERS_IN_PROSE: usize = 3;
const SHORTEST_RULING: usize = 3;

pub(super) struct Record<'a> {
    line: u32,
    /// With its indentation, which may be dead cells.
    pub text: Cow<'a, str>,
    pub kind: RecordKind,
    /// Whether it is an item of a list, whatever its lines.
    pub is_item: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RecordKind {
    /// Numbers or cells. A format must account for it.
    Data,
    /// A comment, a title or other prose.
    Remark,
    /// One sign repeated, such as `=====`: an ornament, unless it is a row of a picture.
    Ruling,
}

impl<'a> Record<'a> {
    pub fn of_line(line: usize, text: &'a str) -> Self {
        Self { line: line as u32, text: text.into(), kind: kind_of(trimmed(text)), is_item: false }
    }

    pub fn of_item(line: usize, text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        Self { line: line as u32, kind: kind_of(trimmed(&text)), text, is_item: true }
    }

    pub fn line(&self) -> usize {
        self.line as usize
    }

    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        words(&self.text)
    }

    /// The words before the first that is no number, which starts a remark.
    pub fn numbers(&self) -> impl Iterator<Item = &str> + Clone {
        self.words().take_while(|word| is_numeric(word))
    }

    pub fn is_comment(&self) -> bool {
        self.kind == RecordKind::Remark && has_comment_mark(trimmed(&self.text))
    }

    /// Whether a list of numbers must account for it. A heading such as `x,y` and an empty row are no data there.
    pub fn is_data_in_list(&self) -> bool {
        if is_numeric(&self.text) {
            return true;
        }
        let is_letter = |word: &str| word.len() == 1 && word.starts_with(char::is_alphabetic);
        let mut words = self.words();
        let is_heading = match [words.next(), words.next(), words.next()] {
            [Some(first), Some(second), None] => is_letter(first) && is_letter(second) && first != second,
            [first, ..] => first.is_none(),
        };
        self.kind == RecordKind::Data && !is_heading
    }

    pub fn flaw(&self, cause: impl Into<String>) -> Error {
        Error::invalid(cause).at_line(self.line())
    }
}

/// Blank lines give no record. A line of tabs is an empty row of a spreadsheet, and does.
pub(super) fn split(text: &str) -> Result<Vec<Record<'_>>> {
    let mut records = Vec::new();
    let mut list = OpenList::default();
    for (number, line) in Lines::new(text) {
        if let Some(items) = list.items_in(number, line)? {
            records.extend(items.into_iter().map(|(line, item)| Record::of_item(line, item)));
        } else if !trimmed(line).is_empty() || line.contains('\t') {
            records.push(Record::of_line(number, line));
        }
    }
    list.check_closed()?;
    Ok(records)
}

fn kind_of(text: &str) -> RecordKind {
    if is_numeric(text) {
        RecordKind::Data
    } else if is_ruling(text) {
        RecordKind::Ruling
    } else if is_drawn_with_hashes(text) {
        RecordKind::Data
    } else if has_comment_mark(text) || is_prose(text) {
        RecordKind::Remark
    } else {
        RecordKind::Data
    }
}

fn has_comment_mark(text: &str) -> bool {
    text.starts_with(['#', '!', '%']) || text.starts_with("//")
}

fn is_ruling(text: &str) -> bool {
    let Some(sign) = text.chars().next() else { return false };
    let is_ornament = sign.is_ascii_punctuation() && !".,;".contains(sign);
    is_ornament && text.len() >= SHORTEST_RULING && text.chars().all(|other| other == sign)
}

/// `#..#` is a row, but `# ----` is a comment.
fn is_drawn_with_hashes(text: &str) -> bool {
    let is_cell = |symbol: char| "# \t;".contains(symbol) || DEAD.contains(symbol);
    let is_underline = text.strip_prefix("# ").is_some_and(is_ruling);
    text.starts_with('#') && text.chars().all(is_cell) && !is_underline
}

/// It has more letters than cells are drawn with, or a label as in `N = 5`.
pub(super) fn is_prose(text: &str) -> bool {
    let is_cell_word = |word: &&str| CELL_WORDS.iter().any(|(known, _)| word.eq_ignore_ascii_case(known));
    let letter_words = text.split(|symbol: char| !symbol.is_alphabetic()).filter(|word| !is_cell_word(word));
    let mut letters = Vec::new();
    for letter in letter_words.flat_map(str::chars).map(|letter| letter.to_ascii_lowercase()) {
        if !letters.contains(&letter) {
            letters.push(letter);
        }
        if letters.len() == LEAST_LETTERS_IN_PROSE {
            return true;
        }
    }
    text.starts_with(char::is_alphabetic) && text.contains([':', '='])
}
