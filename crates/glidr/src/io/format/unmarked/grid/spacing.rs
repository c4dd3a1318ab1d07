//! What blank lines between the rows of a grid mean, and blank columns between its cells.
//!
//! | Blank lines | Among numbers | In a picture |
//! |---|---|---|
//! | after every row | Spacing | Spacing, if its rows are drawn in full. Otherwise the caller must say |
//! | after some rows | Another board | Dead rows, unless it draws those. Then another board |

use crate::base::error::{Error, Result};
use crate::base::problem::Choice;
use crate::io::format::draft::several_patterns;
use crate::io::format::unmarked::reading::{Flaw, Sheet};
use crate::pattern::{CellRun, Rows};

/// With fewer rows, one blank line is no sign of a habit.
const LEAST_ROWS_TO_SHOW_SPACING: usize = 3;

/// The rows of a grid, one directly below the other.
pub(super) struct Drawing {
    pub rows: Rows,
    /// The line of each row.
    pub lines: Vec<usize>,
    pub width: u64,
    /// Whether it has other symbols than numbers.
    pub is_picture: bool,
    /// Whether blanks are its dead cells.
    pub has_blank_cells: bool,
    /// Whether it draws its dead cells, up to the same width in every row.
    pub is_rectangle: bool,
    pub has_dead_row: bool,
}

impl Drawing {
    /// The cells in their places, and the size of the board. A caller who asks for a grid says that blanks
    /// which could be spacing are; one who asks for plaintext, that they are dead cells.
    pub fn spaced(self, sheet: &Sheet) -> Result<(Rows, [u64; 2]), Flaw> {
        let gaps = || self.lines.windows(2).map(|pair| pair[1] - pair[0] - 1);
        let is_double_spaced =
            self.lines.len() > 1 && gaps().all(|gap| gap == 1 || (self.is_picture && gap % 2 == 1));
        let is_plainly_so = !self.is_picture
            || (self.is_rectangle
                && gaps().all(|gap| gap == 1)
                && self.lines.len() >= LEAST_ROWS_TO_SHOW_SPACING);
        let is_spread = self.is_spread();
        if (is_spread || (is_double_spaced && !is_plainly_so)) && !sheet.is_forced {
            let blanks = if is_spread { "every second column" } else { "every second line" };
            let cause = format!("{blanks} is blank, which is spacing in a grid, and dead cells in plaintext");
            return Err(Flaw::TwoMeanings(Error::ambiguous(
                cause,
                ["grid", "plaintext"].map(Choice::Format),
            )));
        }
        let first_gap = gaps().position(|gap| gap > 0).filter(|_| !is_double_spaced);
        if let Some(row) = first_gap
            && (!self.is_picture || (self.is_rectangle && self.has_dead_row))
        {
            return Err(several_patterns(self.lines[row + 1]).into());
        }
        if first_gap.is_none() && !is_spread {
            return Ok((self.rows, [self.width, self.lines.len() as u64]));
        }

        let y_of = |row: usize| (self.lines[row] - self.lines[0]) / if is_double_spaced { 2 } else { 1 };
        let x_of = |x: i64| if is_spread { x / 2 } else { x };
        let mut rows = Rows::new(self.rows.planes());
        for run in self.rows.runs() {
            rows.put_run(CellRun { x: x_of(run.x), y: y_of(run.y as usize) as i64, ..run });
        }
        let width = x_of(self.width as i64 - 1) + 1;
        Ok((rows, [width as u64, y_of(self.lines.len() - 1) as u64 + 1]))
    }

    /// Whether the live cells keep to every second column, as they do when a program prints a blank after each cell.
    fn is_spread(&self) -> bool {
        let Some([columns, _]) = self.rows.extent().filter(|_| self.has_blank_cells) else { return false };
        columns.end - columns.start > 1 && self.rows.cells().all(|(x, _, _)| (x - columns.start) % 2 == 0)
    }
}
