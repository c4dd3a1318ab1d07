//! LifeViewer's scripts, which stand in comments between `[[` and `]]`. Golly passes over them.

use crate::base::error::{Error, Result};
use crate::base::problem::Choice;
use crate::base::text::Lines;

const COMMANDS_THAT_ADD_CELLS: [&str; 3] = ["PASTE", "RANDOMIZE", "RANDOMISE"];

/// Refuses a pattern that has other cells in LifeViewer than in Golly.
pub(super) fn check_adds_no_cells(text: &str) -> Result<()> {
    if memchr::memmem::find(text.as_bytes(), b"[[").is_none() {
        return Ok(());
    }
    let mut is_in_script = false;
    for (number, line) in Lines::new(text) {
        // Every second piece is the text of a label.
        for word in line.split('"').step_by(2).flat_map(str::split_whitespace) {
            is_in_script = (is_in_script || word == "[[") && word != "]]";
            if is_in_script && COMMANDS_THAT_ADD_CELLS.contains(&word) {
                let cause = format!(
                    "LifeViewer's {word} adds cells that only LifeViewer makes; the others can be read alone"
                );
                return Err(Error::ambiguous(cause, [Choice::Format("rle")]).at_line(number));
            }
        }
    }
    Ok(())
}
