//! The cells of an RLE file.
//!
//! There are two paths. The careful one reads any single symbol. The quick one reads nothing but short
//! runs of `b` and `o`, which is nearly all of a large two-state file, and leaves the rest to the other.

use crate::base::error::{Error, Result};
use crate::base::text::{first_character, is_blank};
use crate::io::format::runs::{lettered_state, put_within_limit, state_beyond_rule};
use crate::pattern::{CellRun, REACH, Rows};
use crate::rule::Rule;

/// The quick path gathers cells in a word, and passes them on when there are more than this many.
const MOST_GATHERED: u64 = 32;

/// The longest run that is then sure to fit in the word.
const LONGEST_SHORT_RUN: u64 = 63 - MOST_GATHERED;

/// Whether the line can only be cells, where no header says that they are RLE.
pub(super) fn is_body(line: &str) -> bool {
    let is_plain = |symbol| matches!(symbol, '0'..='9' | 'b' | 'o' | ' ');
    let is_valid =
        |symbol| is_plain(symbol) || matches!(symbol, '$' | '.' | 'A'..='X' | 'p'..='z' | '\t' | '\u{a0}');
    let cells = line.split_once('!').map_or(line, |(cells, _)| cells);
    if (cells.is_empty() && line != "!") || !cells.chars().all(is_valid) {
        return false;
    }
    // State letters alone could spell a title.
    let is_one_closed_word = cells.len() < line.len() && !cells.contains(' ');
    cells.contains('$') || is_one_closed_word || cells.chars().all(is_plain)
}

pub(super) struct Body {
    rows: Rows,
    x: i64,
    y: i64,
    /// The digits read so far, which a line end does not interrupt.
    count: Option<i64>,
    states: usize,
    file_bytes: usize,
    capitals: Capitals,
}

/// What `B` and `O` mean under a two-state rule. The first telling symbol decides.
#[derive(Clone, Copy, PartialEq)]
enum Capitals {
    Undecided,
    /// They are `b` and `o` in a file that was put into capitals.
    DeadAndAlive,
    /// They are states 2 and 15, since the file also has `.` or `A`.
    States,
}

/// What the quick path does with a byte.
#[derive(Clone, Copy)]
struct ByteClass {
    /// All ones for a digit, and otherwise zero.
    digit_mask: i8,
    digit_value: u8,
    is_alive: bool,
    is_quick: bool,
}

static BYTE_CLASSES: [ByteClass; 256] = {
    let other = ByteClass { digit_mask: 0, digit_value: 0, is_alive: false, is_quick: false };
    let mut classes = [other; 256];
    let mut digit_value = 0;
    while digit_value < 10 {
        classes[(b'0' + digit_value) as usize] =
            ByteClass { digit_mask: !0, digit_value, is_quick: true, ..other };
        digit_value += 1;
    }
    classes[b'b' as usize] = ByteClass { is_quick: true, ..other };
    classes[b'o' as usize] = ByteClass { is_quick: true, is_alive: true, ..other };
    classes
};

impl Body {
    pub fn new(rule: &Rule, file_bytes: usize) -> Self {
        Self {
            rows: Rows::new(rule.planes()),
            x: 0,
            y: 0,
            count: None,
            states: rule.states(),
            file_bytes,
            capitals: if rule.states() == 2 { Capitals::Undecided } else { Capitals::States },
        }
    }

    /// Whether the last thing read is a count.
    pub fn awaits_cell(&self) -> bool {
        self.count.is_some()
    }

    pub fn into_rows(self) -> Rows {
        self.rows
    }

    /// If the line holds the closing `!`, returns what follows it.
    pub fn read_line<'a>(&mut self, line: &'a str) -> Result<Option<&'a str>> {
        let mut rest = line.as_bytes();
        loop {
            // The quick path does not check how far it goes, but no line is long enough to take it past REACH.
            if self.count.is_none() && self.x < REACH / 2 {
                rest = &rest[self.read_short_runs(rest)..];
            }
            let text = || &line[line.len() - rest.len()..];
            let length = match rest {
                [] => return Ok(None),
                [b'!', ..] => return Ok(Some(&text()[1..])),
                _ => match self.read_symbol(rest)? {
                    Some(length) => length,
                    None => blank_length(text())?,
                },
            };
            rest = &rest[length..];
        }
    }

    /// Reads as far as there are only short runs of `b` and `o`, and says how many bytes that was.
    ///
    /// No branch on the kind of byte could be predicted in a soup, so masks do the work of these:
    ///
    /// ```text
    /// if the byte is a digit:  count = 10 * count + its value;  length = 0
    /// otherwise:               length = count, or 1 for none;   count = 0
    /// gather `length` cells, alive if the byte is `o`
    /// ```
    #[inline]
    fn read_short_runs(&mut self, line: &[u8]) -> usize {
        let mut cells = 0u64;
        let mut gathered = 0u64;
        let mut count = 0u64;
        let mut bytes_read = 0;
        for &byte in line {
            let class = BYTE_CLASSES[usize::from(byte)];
            let digit_mask = i64::from(class.digit_mask) as u64;
            let length = count.max(1) & !digit_mask;
            count = (count * 10 + u64::from(class.digit_value)) & digit_mask;
            // A count that starts with 0 wraps round here, and so is left to the careful path too.
            let is_unusual_count = count.wrapping_sub(1) & digit_mask >= LONGEST_SHORT_RUN;
            if !class.is_quick | is_unusual_count {
                break;
            }
            let alive = u64::from(class.is_alive);
            cells |= ((alive << length) - alive) << gathered;
            gathered += length;
            bytes_read += 1;
            if gathered > MOST_GATHERED {
                self.put_gathered(cells, gathered);
                cells = 0;
                gathered = 0;
            }
        }
        self.put_gathered(cells, gathered);
        let unspent_digits = line[..bytes_read].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        bytes_read - unspent_digits
    }

    #[inline(always)]
    fn put_gathered(&mut self, cells: u64, length: u64) {
        self.rows.put(self.x, self.y, &[cells]);
        self.x += length as i64;
    }

    /// Reads one digit, state or end of a row, and says how many bytes it took. `None` for anything else.
    #[inline]
    fn read_symbol(&mut self, text: &[u8]) -> Result<Option<usize>> {
        let mut length = 1;
        let state = match *text {
            [digit @ b'0'..=b'9', ..] => {
                let tens = self.count.unwrap_or(0).saturating_mul(10);
                self.count = Some(tens.saturating_add((digit - b'0').into()));
                return Ok(Some(length));
            }
            [b'$', ..] => {
                self.y = self.spend_count(self.y)?;
                self.x = 0;
                return Ok(Some(length));
            }
            [b'b', ..] => 0,
            [b'o', ..] => 1,
            [letter @ (b'.' | b'A'..=b'X'), ..] => self.state_of_letter(letter)?,
            [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
                length = 2;
                lettered_state(prefix - b'p' + 1, letter)
            }
            // Old collections mark special live cells so.
            [b'p'..=b'z', ..] => 1,
            _ => return Ok(None),
        };
        self.put_run(state)?;
        Ok(Some(length))
    }

    #[inline]
    fn state_of_letter(&mut self, letter: u8) -> Result<usize> {
        if self.capitals != Capitals::States {
            match letter {
                b'B' | b'O' => {
                    self.capitals = Capitals::DeadAndAlive;
                    return Ok((letter == b'O').into());
                }
                b'.' | b'A' if self.capitals == Capitals::DeadAndAlive => {
                    return Err(Error::invalid("the cells have several states, but the rule has only two"));
                }
                _ => self.capitals = Capitals::States,
            }
        }
        Ok(if letter == b'.' { 0 } else { lettered_state(0, letter) })
    }

    #[inline]
    fn put_run(&mut self, state: usize) -> Result<()> {
        if state >= self.states {
            return Err(state_beyond_rule(state as u64, self.states));
        }
        let end = self.spend_count(self.x)?;
        let run = CellRun { x: self.x, y: self.y, length: end - self.x, state: state as u8 };
        self.x = end;
        put_within_limit(&mut self.rows, run, self.file_bytes)
    }

    /// The coordinate that lies the count further on.
    fn spend_count(&mut self, from: i64) -> Result<i64> {
        let count = self.count.take().unwrap_or(1);
        if count == 0 {
            return Err(Error::invalid("a run has the count 0"));
        }
        if count >= REACH - from {
            return Err(Error::too_large(
                "a count takes the pattern past 2^61 cells a side, the limit for RLE",
            ));
        }
        Ok(from + count)
    }
}

/// The bytes of the blank that the text starts with. Anything else has no place here.
fn blank_length(text: &str) -> Result<usize> {
    match text.chars().next() {
        Some(blank) if is_blank(blank) => Ok(blank.len_utf8()),
        _ => Err(Error::invalid(format!(
            "{} does not belong in RLE, whose cells are b, o or a state's letter, \
             with $ after a row and ! at the end",
            first_character(text)
        ))),
    }
}
