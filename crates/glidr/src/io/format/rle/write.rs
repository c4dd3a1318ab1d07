//! Writing RLE as Golly does: lines of at most 70 characters, no item split, no trailing dead cells.

use std::io::{self, Write};
use std::ops::Range;

use num_bigint::BigUint;

use crate::io::format::runs::STATE_LETTERS;
use crate::io::format::writer::SpelledOut;
use crate::pattern::{Pattern, Point, Rows};

const LONGEST_LINE: usize = 70;

pub(super) fn write(
    &SpelledOut { pattern, origin, rows }: &SpelledOut,
    out: &mut dyn Write,
) -> io::Result<()> {
    let [columns, lines] = rows.extent().unwrap_or_default();
    write_head(pattern, origin, [&columns, &lines], out)?;
    write_body(rows, [columns.start, lines.start], pattern.rule().states(), out)?;
    for line in pattern.rule().lines_to_carry() {
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn write_head(
    pattern: &Pattern,
    origin: &Point,
    [columns, lines]: [&Range<i64>; 2],
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "#CXRLE Pos={},{}", &origin[0] + columns.start, &origin[1] + lines.start)?;
    if *pattern.generation() != BigUint::ZERO {
        write!(out, " Gen={}", pattern.generation())?;
    }
    writeln!(out)?;
    pattern.notes().write_marked(out)?;
    let width = columns.end - columns.start;
    let height = lines.end - lines.start;
    writeln!(out, "x = {width}, y = {height}, rule = {}", pattern.rule())
}

fn write_body(rows: &Rows, [left, top]: [i64; 2], states: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut items = WrappedItems { line: Vec::new(), out };
    let mut x = left;
    let mut y = top;
    for run in rows.runs() {
        if run.y > y {
            items.add(run.y - y, RunSymbol::END_OF_ROW)?;
            x = left;
            y = run.y;
        }
        if run.x > x {
            items.add(run.x - x, RunSymbol::of_state(0, states))?;
        }
        items.add(run.length, RunSymbol::of_state(run.state, states))?;
        x = run.x + run.length;
    }
    items.add(1, RunSymbol::END_OF_PATTERN)?;
    items.finish()
}

#[derive(Clone, Copy)]
struct RunSymbol {
    prefix: Option<u8>,
    letter: u8,
}

impl RunSymbol {
    const END_OF_ROW: Self = Self::plain(b'$');
    const END_OF_PATTERN: Self = Self::plain(b'!');

    const fn plain(letter: u8) -> Self {
        Self { prefix: None, letter }
    }

    #[inline]
    fn of_state(state: u8, states: usize) -> Self {
        match state {
            0 | 1 if states == 2 => Self::plain(b"bo"[usize::from(state)]),
            0 => Self::plain(b'.'),
            1..=STATE_LETTERS => Self::plain(b'A' + state - 1),
            _ => {
                let past_plain = state - STATE_LETTERS - 1;
                Self {
                    prefix: Some(b'p' + past_plain / STATE_LETTERS),
                    letter: b'A' + past_plain % STATE_LETTERS,
                }
            }
        }
    }
}

/// Writes counted symbols, and starts a new line before one that would not fit.
struct WrappedItems<'a> {
    line: Vec<u8>,
    out: &'a mut dyn Write,
}

impl WrappedItems<'_> {
    #[inline]
    fn add(&mut self, count: i64, symbol: RunSymbol) -> io::Result<()> {
        let start = self.line.len();
        match count {
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        if let Some(prefix) = symbol.prefix {
            self.line.push(prefix);
        }
        self.line.push(symbol.letter);
        if self.line.len() > LONGEST_LINE {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }
}
