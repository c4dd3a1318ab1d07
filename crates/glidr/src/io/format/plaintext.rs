//! Patterns drawn as text: plaintext (`.cells`), and Golly's dblife, in which a count may repeat a cell
//! and a line such as `2k3h@!` moves the pen: `h` left, `j` down, `k` up and `l` right.
//!
//! ```text
//! !Name: Glider
//! .O
//! ..O
//! 3O
//! ```

use std::io::{self, Write};

use super::draft::{Draft, Loaded, several_patterns};
use super::spec::{FileFormat, MarkedLine, Reader};
use super::symbols::{ALIVE, DEAD, is_row};
use super::writer::{Encoder, Format, FormatLimit, Loss, SpelledOut, Writer};
use crate::base::error::{Error, Result};
use crate::base::text::{Lines, after, trimmed};
use crate::pattern::{CellRun, Notes, Rows};

pub(super) const FORMAT: FileFormat = FileFormat {
    name: "plaintext",
    key: "plaintext",
    extensions: &["cells"],
    reader: Reader::Marked { recognise, read },
    writer: Some(Writer {
        format: Format::Plaintext,
        encoder: Encoder::Rows {
            write,
            limits: &[FormatLimit {
                in_words: "a picture has at most 2^30 cells",
                is_exceeded: |spelled_out| {
                    let [width, height] = spelled_out.drawn_extent().map(|range| range.end - range.start);
                    width.saturating_mul(height) > 1 << 30
                },
            }],
            loses: &[Loss::States, Loss::RuleFile, Loss::Generation, Loss::Position],
        },
    }),
};

const HIGHEST_COUNT: i64 = 9_999;

/// What a space in a row stands for.
#[derive(Clone, Copy, PartialEq)]
enum Spaces {
    DeadCells,
    /// Where dots are the dead cells, spaces only indent or spread the picture.
    Nothing,
}

/// A picture with no comment and no move is a [grid](super::unmarked::grid).
fn recognise(candidate: &MarkedLine) -> bool {
    candidate.may_be_bare_cells() && (candidate.line.starts_with('!') || pen_move(candidate.line).is_some())
}

/// How far a position line of dblife moves right and down.
fn pen_move(line: &str) -> Option<[i64; 2]> {
    let line = trimmed(line);
    let moves = line
        .strip_suffix("@!")
        .or(line.strip_suffix('@').filter(|moves| moves.ends_with(['h', 'j', 'k', 'l'])))?;
    let mut shift = [0, 0];
    for step in moves.split_inclusive(|symbol: char| !symbol.is_ascii_digit()) {
        let (count, direction) = step.split_at_checked(step.len() - 1)?;
        let count = if count.is_empty() { 1 } else { i64::from(count.parse::<u32>().ok()?) };
        match direction {
            "h" => shift[0] -= count,
            "l" => shift[0] += count,
            "k" => shift[1] -= count,
            "j" => shift[1] += count,
            _ => return None,
        }
    }
    Some(shift)
}

/// The text of a comment, without its mark.
fn comment(line: &str) -> Option<&str> {
    match trimmed(line).split_at_checked(1)? {
        ("!", text) => Some(text),
        ("#", text) if !is_row(line) => Some(text),
        _ => None,
    }
}

fn read(text: &str, mut draft: Draft) -> Result<Loaded> {
    let lines = Lines::new(text).skip_while(|(_, line)| trimmed(line).is_empty());
    let lines = lines.clone().step_by(if is_double_spaced(lines) { 2 } else { 1 });
    let has_dots = |line: &str| comment(line).is_none() && line.contains(|symbol| DEAD.contains(symbol));
    let spaces =
        if lines.clone().any(|(_, line)| has_dots(line)) { Spaces::Nothing } else { Spaces::DeadCells };
    let mut runs = Vec::new();
    let mut pen = [0, 0];
    for (number, line) in lines {
        if let Some(comment) = comment(line) {
            if !runs.is_empty() && draft.notes.name.is_some() && after(trimmed(comment), "Name:").is_some() {
                return Err(several_patterns(number));
            }
            draft.add_remark(number, line);
        } else if let Some([dx, dy]) = pen_move(line) {
            pen = [pen[0] + dx, pen[1] + dy];
        } else {
            read_row(line, pen, spaces, &mut runs).map_err(|error| error.at_line(number))?;
            pen[1] += 1;
        }
    }
    let rule = draft.rule()?;
    draft.finish_at_corner(rule.clone(), rows_of(runs, rule.planes()))
}

/// A blank line is a dead row, unless one follows every line, the opening comment too.
fn is_double_spaced<'a>(lines: impl Iterator<Item = (usize, &'a str)> + Clone) -> bool {
    let opens_with_comment = lines.clone().next().is_some_and(|(_, line)| comment(line).is_some());
    let has_rows = lines
        .clone()
        .filter(|(_, line)| comment(line).is_none() && !trimmed(line).is_empty())
        .nth(1)
        .is_some();
    opens_with_comment && has_rows && lines.skip(1).step_by(2).all(|(_, line)| trimmed(line).is_empty())
}

/// The runs may come in any order, and overlap.
fn rows_of(mut runs: Vec<CellRun>, planes: usize) -> Rows {
    runs.sort_by_key(|run| (run.y, run.x));
    let mut rows = Rows::new(planes);
    let mut done = (i64::MIN, i64::MIN);
    for run in runs {
        let end = run.x + run.length;
        let x = if done.0 == run.y { run.x.max(done.1) } else { run.x };
        if x < end {
            rows.put_run(CellRun { x, length: end - x, ..run });
            done = (run.y, end);
        }
    }
    rows
}

fn read_row(line: &str, [mut x, y]: [i64; 2], spaces: Spaces, runs: &mut Vec<CellRun>) -> Result<()> {
    let mut count = None;
    for symbol in line.trim_end().chars() {
        // A zero starts no count.
        if let Some(digit) = symbol.to_digit(10)
            && (digit != 0 || count.is_some())
        {
            count = Some(extended_count(count.unwrap_or(0), digit)?);
        } else if spaces == Spaces::DeadCells || !symbol.is_whitespace() {
            let length = count.take().unwrap_or(1);
            if state_of(symbol)? == 1 {
                runs.push(CellRun { x, y, length, state: 1 });
            }
            x += length;
        }
    }
    if count.is_some() {
        return Err(Error::invalid("a row ends with a count but no cell"));
    }
    Ok(())
}

fn extended_count(count: i64, digit: u32) -> Result<i64> {
    let count = 10 * count + i64::from(digit);
    if count > HIGHEST_COUNT {
        return Err(Error::too_large("a count in a picture is at most 9,999"));
    }
    Ok(count)
}

fn state_of(symbol: char) -> Result<u8> {
    if symbol.is_whitespace() || DEAD.contains(symbol) {
        Ok(0)
    } else if ALIVE.contains(symbol) {
        Ok(1)
    } else {
        Err(Error::invalid(format!("{symbol:?} does not belong in a picture, whose cells are O or * and .")))
    }
}

fn write(spelled_out: &SpelledOut, out: &mut dyn Write) -> io::Result<()> {
    let &SpelledOut { pattern, rows, .. } = spelled_out;
    // A file that opens with `!` is what Golly reads rightly, empty first rows and all.
    if **pattern.notes() == Notes::default() {
        writeln!(out, "!Name:")?;
    }
    for note in spelled_out.rule_label().into_iter().chain(pattern.notes().labelled_lines()) {
        writeln!(out, "!{note}")?;
    }
    let [columns, lines] = spelled_out.drawn_extent();
    let mut runs = rows.runs().peekable();
    for y in lines {
        let mut line = vec![b'.'; (columns.end - columns.start) as usize];
        while let Some(run) = runs.next_if(|run| run.y == y) {
            let start = (run.x - columns.start) as usize;
            line[start..start + run.length as usize].fill(b'O');
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}
