//! Lists as programs write them, which are not JSON: Python's, NumPy's, C's and MATLAB's.
//!
//! ```text
//! board = [[0, 1, 0],        [[0 1 0 0        {(1, 0), (2, 1)}        [0 1 0; 0 0 1]
//!          [0, 0, 1]]           0 1]]
//! ```

use crate::base::error::{Error, Result};
use crate::base::text::trimmed;

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// A board is a list of rows, so a third level of the same bracket is a list of boards.
const MOST_LEVELS: usize = 2;

/// An item, and the line on which it starts.
type BracketItem = (usize, String);

/// The state of reading a list, from line to line.
#[derive(Default)]
pub(super) struct OpenList {
    /// The brackets that are open, each with its line.
    open: Vec<(char, usize)>,
    /// The item that is being read.
    item: BracketItem,
    /// Whether no bracket has closed since the last one opened.
    is_innermost: bool,
}

impl OpenList {
    /// The items that end on this line, or `None` if the line is no part of a list.
    pub fn items_in(&mut self, number: usize, line: &str) -> Result<Option<Vec<BracketItem>>> {
        let Some(mut rest) = (if self.open.is_empty() { from_opening(line) } else { Some(line) }) else {
            return Ok(None);
        };
        let mut items = Vec::new();
        while let Some(symbol) = rest.chars().next() {
            // Within an innermost bracket, a `#` is a cell.
            if (symbol == '#' && self.is_between_items()) || rest.starts_with("//") {
                break;
            }
            rest = &rest[symbol.len_utf8()..];
            if OPENING.contains(&symbol) {
                self.end_item(&mut items);
                self.open_bracket(symbol, number)?;
            } else if CLOSING.contains(&symbol) {
                self.end_item(&mut items);
                self.open.pop();
                self.is_innermost = false;
            } else if symbol == ';' && !self.is_in_row() && self.levels_of('(') == 0 {
                self.end_item(&mut items);
            } else {
                self.add(symbol, number);
            }
        }
        // NumPy wraps a long row. In a single bracket, each line is a row.
        if self.is_in_row() {
            self.add(' ', number);
        } else {
            self.end_item(&mut items);
        }
        Ok(Some(items))
    }

    pub fn check_closed(&self) -> Result<()> {
        match self.open.first() {
            Some(&(bracket, line)) => {
                Err(Error::invalid(format!("this `{bracket}` is never closed, so it is cut short"))
                    .at_line(line))
            }
            None => Ok(()),
        }
    }

    fn open_bracket(&mut self, bracket: char, line: usize) -> Result<()> {
        self.open.push((bracket, line));
        self.is_innermost = true;
        if self.levels_of(bracket) > MOST_LEVELS {
            return Err(Error::invalid("it is a list of several boards; save each on its own").at_line(line));
        }
        Ok(())
    }

    fn levels_of(&self, bracket: char) -> usize {
        self.open.iter().filter(|&&(open, _)| open == bracket).count()
    }

    fn is_in_row(&self) -> bool {
        let is_nested = |&(bracket, _): &(char, usize)| self.levels_of(bracket) == MOST_LEVELS;
        self.is_innermost && self.open.last().is_some_and(is_nested)
    }

    fn is_between_items(&self) -> bool {
        !self.is_innermost || self.item.1.trim().is_empty() || self.item.1.ends_with(", ")
    }

    fn add(&mut self, symbol: char, line: usize) {
        if self.item.1.is_empty() {
            self.item.0 = line;
        }
        self.item.1.push(symbol);
    }

    fn end_item(&mut self, items: &mut Vec<BracketItem>) {
        let (line, text) = std::mem::take(&mut self.item);
        let text = trimmed(trimmed(&text).trim_matches([',', ';']));
        if text.is_empty() {
            return;
        }
        // Each string of a list such as `['.O.', '..O']` is a row.
        let strings: Option<Vec<&str>> = text.split(',').map(string_of_cells).collect();
        let rows = strings.unwrap_or_else(|| vec![text]);
        items.extend(rows.into_iter().map(|row| (line, row.to_owned())));
    }
}

/// What is between the quotes, if that is more than one cell.
fn string_of_cells(text: &str) -> Option<&str> {
    let unquoted = |quote| trimmed(text).strip_prefix(quote)?.strip_suffix(quote);
    let inside = unquoted('\'').or_else(|| unquoted('"'))?;
    (inside.chars().nth(1).is_some() && !inside.contains(['\'', '"'])).then_some(inside)
}

/// The line from its opening bracket on, if it starts a list, perhaps as `board = np.array([`.
fn from_opening(line: &str) -> Option<&str> {
    if !line.contains(OPENING) || trimmed(line).starts_with(['#', '/', '!', '%']) {
        return None;
    }
    let assigned = trimmed(line.split_once(['=', ':']).map_or(line, |(_, value)| value));
    let value = if trimmed(line).starts_with(OPENING) { trimmed(line) } else { assigned };
    let after_name = value.trim_start_matches(|symbol: char| symbol.is_alphabetic() || "._".contains(symbol));
    let is_call = after_name.starts_with("([");
    (value.starts_with(OPENING) || is_call).then_some(after_name)
}
