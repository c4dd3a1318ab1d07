//! All that comes before the cells of an RLE file.

use num_bigint::BigInt;

use super::body::is_body;
use crate::base::count::MOST_DIGITS;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::text::{Lines, after, is_blank, trimmed};
use crate::base::warning::WarningKind;
use crate::io::format::draft::Draft;
use crate::pattern::Point;

#[derive(Default)]
pub(super) struct RleHead<'a> {
    /// The header's x and y, true or not. They serve only to centre the pattern on a bounded grid.
    pub size: [i64; 2],
    pub position: Option<Point>,
    pub has_header: bool,
    /// The first cells and the number of their line, which has been taken from the lines already.
    pub start_of_body: Option<(usize, &'a str)>,
    /// Whether anything but `#CXRLE` lines has been read.
    is_past_opening: bool,
    /// Until a header that is known to come, any other text is prose, as in a paste from a forum.
    awaits_header: bool,
}

/// A line of cells may start with `x` too, hence the `=`.
pub(in crate::io::format) fn is_header(line: &str) -> bool {
    let starts_with_key = |key| after(line, key).is_some_and(|rest| trimmed(rest).starts_with('='));
    ["x", "y", "rule"].into_iter().any(starts_with_key)
}

impl<'a> RleHead<'a> {
    /// Takes lines up to and including the first that has cells.
    pub fn read(lines: &mut Lines<'a>, draft: &mut Draft) -> Result<Self> {
        let deciding_line = lines.clone().filled().find(|(_, line)| is_header(line) || is_body(line));
        let awaits_header = deciding_line.is_some_and(|(_, line)| is_header(line));
        let mut head = Self { awaits_header, ..Self::default() };
        for (number, line) in lines {
            let cells =
                head.read_line(number, trimmed(line), draft).map_err(|error| error.at_line(number))?;
            if !cells.is_empty() {
                head.start_of_body = Some((number, cells));
                break;
            }
        }
        Ok(head)
    }

    /// Returns the part of the line that is cells.
    fn read_line(&mut self, number: usize, line: &'a str, draft: &mut Draft) -> Result<&'a str> {
        if line.is_empty() {
            return Ok("");
        }
        if let Some(fields) = after(line, "#CXRLE") {
            self.read_extension(number, fields, draft)?;
            return Ok("");
        }
        self.is_past_opening = true;
        if let Some(rule) = line.strip_prefix("#r ") {
            draft.name_rule(number, rule);
        } else if let Some(note) = line.strip_prefix('#') {
            draft.add_comment(note);
        } else if line.starts_with("[[") {
            // A script for LifeViewer.
            draft.notes.add_marked(line);
        } else if is_header(line) {
            self.awaits_header = false;
            self.has_header = true;
            return self.read_header(number, line, draft);
        } else if self.awaits_header {
            draft.notes.comments.push(line.into());
        } else {
            return Ok(line);
        }
        Ok("")
    }

    /// Reads `Pos=-1,0 Gen=100`.
    fn read_extension(&mut self, number: usize, fields: &str, draft: &mut Draft) -> Result<()> {
        if self.is_past_opening {
            draft.warn(WarningKind::PositionIgnored.at_line(number));
            return Ok(());
        }
        let single_spaced = fields.split_whitespace().collect::<Vec<_>>().join(" ");
        let tight = single_spaced.replace(", ", ",").replace("= ", "=").replace(" =", "=");
        for (key, value) in tight.split(' ').filter_map(|field| field.split_once('=')) {
            if key.eq_ignore_ascii_case("Pos") {
                let (x, y) = value.split_once(',').unwrap_or((value, ""));
                self.position = Some([integer(x)?, integer(y)?]);
            } else if key.eq_ignore_ascii_case("Gen") {
                draft.set_generation(value)?;
            }
        }
        Ok(())
    }

    /// Returns the cells that follow on the same line, as they do where a paste has joined the lines.
    fn read_header(&mut self, number: usize, line: &'a str, draft: &mut Draft) -> Result<&'a str> {
        let mut rest = line;
        while let Some((key, value)) = rest.split_once('=')
            && !key.contains('!')
        {
            let key = trimmed(key).to_ascii_lowercase();
            let value = trimmed(value);
            if key == "rule" {
                let (name, cells) = value.split_at(rule_length(value));
                // A rule has no `=`, so that belongs to a later key.
                let name_ends = name.find('=').and_then(|equals| name[..equals].rfind(','));
                draft.name_rule(
                    number,
                    name[..name_ends.unwrap_or(name.len())].trim_end().trim_end_matches(','),
                );
                return Ok(trimmed(cells));
            }
            let is_size = key == "x" || key == "y";
            let Some((length, later)) =
                (if is_size { split_off_length(value) } else { Some((0, after_value(value))) })
            else {
                let line = quoted(line);
                return Err(Error::invalid(format!(
                    "{line} is not a header like `x = 3, y = 3, rule = B3/S23`"
                )));
            };
            match key.as_str() {
                "x" => self.size[0] = length,
                "y" => self.size[1] = length,
                _ => {}
            }
            let later = trimmed(later);
            rest = trimmed(later.strip_prefix([',', ';']).unwrap_or(later));
        }
        Ok(rest)
    }
}

fn integer(text: &str) -> Result<BigInt> {
    let digits = text.trim();
    if digits.len() <= MOST_DIGITS
        && let Ok(integer) = digits.parse()
    {
        return Ok(integer);
    }
    Err(Error::invalid(format!("{} is not a coordinate", quoted(text))))
}

/// The number that the text starts with, and the rest. A vast one is as good as any that fits no grid.
fn split_off_length(text: &str) -> Option<(i64, &str)> {
    let rest = text.trim_start_matches(|symbol: char| symbol == '-' || symbol.is_ascii_digit());
    let length = integer(&text[..text.len() - rest.len()]).ok()?;
    Some((length.try_into().unwrap_or(i64::MAX), rest))
}

/// What follows the value of a key that means nothing here, such as `color=(0,128,255)`.
fn after_value(text: &str) -> &str {
    match text.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
        Some((_, rest)) => rest,
        None => text.trim_start_matches(|symbol: char| symbol != ',' && symbol != ';' && !is_blank(symbol)),
    }
}

/// A rule may have spaces in it. It ends before a word that is plainly cells.
fn rule_length(value: &str) -> usize {
    let mut start = 0;
    for word in value.split_inclusive(is_blank) {
        if start > 0 && word.contains(['$', '!']) {
            return start;
        }
        start += word.len();
    }
    value.len()
}
