//! A pattern's name, author and comments, in the two ways that files write them.
//!
//! | | Marked | Labelled |
//! |---|---|---|
//! | Name | `#N Glider` | `Name: Glider` |
//! | Author | `#O Richard Guy` | `Author: Richard Guy` |
//! | Comment | `#C It moves.` or `#D It moves.` | `It moves.` |

use std::io::{self, Write};

use crate::base::text::{after, trimmed};
use crate::pattern::Notes;

const SEPARATORS: [char; 3] = [' ', '\t', '\u{a0}'];

/// Starts the comment in which a checkpoint names its job.
const JOB_LABEL: &str = "glidr job: ";

impl Notes {
    /// Takes what follows a `#`. A line with no known mark is a comment.
    pub(crate) fn add_marked(&mut self, line: &str) {
        let (mark, text) = match line.split_once(SEPARATORS).unwrap_or((line, "")) {
            (mark @ ("" | "N" | "O" | "C" | "c" | "D"), text) => (mark, text),
            _ => ("", line),
        };
        self.add(mark, text);
    }

    /// Takes the text of a comment, which may start with a label.
    pub(crate) fn add_labelled(&mut self, line: &str) {
        for (label, mark) in [("Name:", "N"), ("Author:", "O")] {
            if let Some(text) = after(trimmed(line), label).map(trimmed) {
                if !text.is_empty() {
                    self.add(mark, text);
                }
                return;
            }
        }
        self.add("C", line);
    }

    /// A second name or author is kept as a comment.
    fn add(&mut self, mark: &str, text: &str) {
        let text = text.trim_end().to_owned();
        match mark {
            "N" if self.name.is_none() && !text.is_empty() => self.name = Some(text),
            "O" if self.author.is_none() && !text.is_empty() => self.author = Some(text),
            _ if text.starts_with(JOB_LABEL) => self.job = Some(text[JOB_LABEL.len()..].into()),
            _ => self.comments.push(text),
        }
    }

    pub(crate) fn write_marked(&self, out: &mut dyn Write) -> io::Result<()> {
        for line in self.lines(["#N ", "#O ", "#C "]) {
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }

    pub(crate) fn labelled_lines(&self) -> impl Iterator<Item = String> {
        self.lines(["Name: ", "Author: ", ""])
    }

    fn lines(&self, [before_name, before_author, before_comment]: [&str; 3]) -> impl Iterator<Item = String> {
        let name = self.name.iter().map(move |name| format!("{before_name}{name}"));
        let author = self.author.iter().map(move |author| format!("{before_author}{author}"));
        let comments = self.comments.iter().map(move |comment| format!("{before_comment}{comment}"));
        let job = self.job.iter().map(move |job| format!("{before_comment}{JOB_LABEL}{job}"));
        name.chain(author).chain(comments).chain(job)
    }
}
