//! A picture of what is known of an answer.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::Motion;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::platform::files::{self, SizeLimit};
use crate::base::text::{self, Lines};

const LONGEST_SIDE: usize = 1024;
const FILE_LIMIT: SizeLimit =
    SizeLimit { bytes: 8 << 20, in_words: "8 MiB, the limit for a picture of cells" };

/// A picture of cells that are alive (`O`), dead (`.`) or free (`?`), with its corner at (0, 0). All round it is dead.
///
/// `o` and `*` are alive too. A line that starts with `!` or `#` is a comment, and a short row ends in dead cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// `None` is free.
    rows: Vec<Vec<Option<bool>>>,
}

impl Template {
    /// From a file, or with `-` from standard input.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = if path == Path::new("-") {
            files::read_standard_input(FILE_LIMIT)
        } else {
            files::read(path, FILE_LIMIT)
        };
        bytes.and_then(|bytes| text::decode(&bytes).parse()).map_err(|error| error.in_file(path.display()))
    }

    /// The front of a partial result, with room behind it for the rest. Its last rows are the likeliest to be
    /// wrong, so they are free too.
    pub(super) fn continuing(partial: &[[i64; 2]], motion: Motion) -> Self {
        const MARGIN: i64 = 1;
        const LEAST_ROOM: i64 = 6;
        let along = usize::from(motion.dx <= motion.dy);
        let [left, top] = [0, 1].map(|axis| partial.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        let mut corner = [left, top];
        let mut size =
            [0, 1].map(|axis| partial.iter().map(|cell| cell[axis] - corner[axis] + 1).max().unwrap_or(1));
        let kept = (size[along] + 1) / 2;
        size[along] = (size[along] + kept.max(LEAST_ROOM)).min(LONGEST_SIDE as i64);
        size[1 - along] += 2 * MARGIN;
        corner[1 - along] -= MARGIN;
        let state = |place: [i64; 2]| {
            (place[along] < kept).then(|| partial.contains(&[0, 1].map(|axis| place[axis] + corner[axis])))
        };
        Self { rows: (0..size[1]).map(|y| (0..size[0]).map(|x| state([x, y])).collect()).collect() }
    }

    pub(super) fn size(&self) -> [i64; 2] {
        [self.rows.iter().map(Vec::len).max().unwrap_or(0) as i64, self.rows.len() as i64]
    }

    /// `None` is free.
    pub(super) fn state_at(&self, [x, y]: [i64; 2]) -> Option<bool> {
        let row = usize::try_from(y).ok().and_then(|y| self.rows.get(y));
        row.zip(usize::try_from(x).ok()).and_then(|(row, x)| row.get(x).copied()).unwrap_or(Some(false))
    }

    /// The cells that are alive or free.
    pub(super) fn places(&self) -> impl Iterator<Item = [i64; 2]> {
        let [width, height] = self.size();
        (0..height)
            .flat_map(move |y| (0..width).map(move |x| [x, y]))
            .filter(|&place| self.state_at(place) != Some(false))
    }
}

impl FromStr for Template {
    type Err = Error;

    fn from_str(picture: &str) -> Result<Self> {
        let mut rows = Vec::new();
        let mut indentation = None;
        let mut last_line = 0;
        for (line, written) in Lines::new(picture.trim_start_matches('\u{feff}'))
            .filter(|(_, written)| !text::trimmed(written).is_empty())
        {
            let row = text::trimmed(written);
            let blank_lines = line - std::mem::replace(&mut last_line, line) - 1;
            if row.starts_with(['!', '#']) {
                continue;
            }
            let own_indentation = written.chars().take_while(|&symbol| text::is_blank(symbol)).count();
            if blank_lines > 0 && !rows.is_empty() {
                let cause =
                    "the empty line above could be a row of dead cells or nothing; write . for such a row";
                return Err(Error::invalid(cause).at_line(line));
            }
            if *indentation.get_or_insert(own_indentation) != own_indentation {
                return Err(Error::invalid(
                    "blanks before this row could be dead cells or nothing; write . for a dead cell",
                )
                .at_line(line));
            }
            rows.push(row_of(row).map_err(|error| error.at_line(line))?);
            if rows.len().max(rows[rows.len() - 1].len()) > LONGEST_SIDE {
                return Err(Error::too_large(format!(
                    "a picture of cells is at most {LONGEST_SIDE}x{LONGEST_SIDE}"
                ))
                .at_line(line));
            }
        }
        if rows.is_empty() {
            return Err(Error::invalid("it has no rows of O, . and ?"));
        }
        Ok(Self { rows })
    }
}

/// There may be one blank after each cell.
fn row_of(row: &str) -> Result<Vec<Option<bool>>> {
    let is_spaced = row.chars().skip(1).step_by(2).all(text::is_blank);
    let state_of = |symbol: char| match symbol {
        'O' | 'o' | '*' => Ok(Some(true)),
        '.' => Ok(Some(false)),
        '?' => Ok(None),
        _ => Err(Error::invalid(format!(
            "{} is not a cell; write O for alive, . for dead and ? for free",
            quoted(&symbol.to_string())
        ))),
    };
    row.chars().step_by(1 + usize::from(is_spaced)).map(state_of).collect()
}

impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let symbol = |state: &Option<bool>| state.map_or('?', |is_alive| if is_alive { 'O' } else { '.' });
        self.rows.iter().try_for_each(|row| writeln!(out, "{}", String::from_iter(row.iter().map(symbol))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_read_as_people_type_it_or_else_refused() {
        let clean: Template = ".O?\n??O\n".parse().unwrap();
        for typed in ["!Name: x\r\n.o?\r\n??*\r\n\r\n", "\n    . O ?\n    ? ? O\n    ", ".O?  \n# note\n??O"]
        {
            assert_eq!(typed.parse::<Template>().unwrap(), clean, "{typed:?}");
        }
        assert_eq!(clean.to_string(), ".O?\n??O\n");
        for (typed, line) in [(".O\n O", 2), ("O\n\nO", 3), ("..\nbo$!", 2), ("OO  O", 1)] {
            assert_eq!(typed.parse::<Template>().unwrap_err().line(), Some(line), "{typed:?}");
        }
    }
}
