//! How a format describes itself.

use super::draft::{Draft, Loaded};
use super::unmarked::Explain;
use super::writer::Writer;
use crate::base::error::Result;
use crate::base::text::after;

/// All that the rest of the library knows about a format.
pub(super) struct FileFormat {
    /// As it stands in a list within a sentence.
    pub name: &'static str,
    /// The word by which a caller forces it.
    pub key: &'static str,
    pub extensions: &'static [&'static str],
    pub reader: Reader,
    pub writer: Option<Writer>,
}

#[derive(Clone, Copy)]
pub(super) enum Reader {
    /// One line shows that a file is of this format.
    Marked { recognise: fn(&MarkedLine) -> bool, read: fn(&str, Draft) -> Result<Loaded> },
    /// Only the whole file shows it.
    Unmarked(Explain),
}

/// A line that is not blank, and what came before it.
pub(super) struct MarkedLine<'a> {
    /// The line, trimmed.
    pub line: &'a str,
    /// The whole file.
    pub text: &'a str,
    pub is_first: bool,
    /// After prose, a line of letters or dots is more likely prose than cells.
    pub follows_prose: bool,
    /// Whether a `#P` line has given a position.
    pub follows_position: bool,
}

impl MarkedLine<'_> {
    /// Whether this is the first line, and starts with `mark` in any case.
    pub fn opens_file_with(&self, mark: &str) -> bool {
        self.is_first && after(self.line, mark).is_some()
    }

    /// Whether the line can be taken for cells although no header has announced them.
    pub fn may_be_bare_cells(&self) -> bool {
        !self.follows_prose && !is_comment(self.line)
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}
