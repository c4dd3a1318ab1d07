//! A line of a rule file, with its number.

/// A line that is not blank, without its comment.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

impl Line<'_> {
    pub(super) fn is_heading(&self) -> bool {
        self.text.starts_with('@')
    }
}
