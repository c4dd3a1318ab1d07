//! Writing RLE as Golly does: lines of at most 70 characters, no item split, no trailing dead cells.

use std::io::{self, Write};

use crate::format::draft::write_notes;
use crate::pattern::{Pattern, Point, Rows};

const LINE: usize = 70;

pub(in crate::format) fn write(
    pattern: &Pattern,
    origin: &Point,
    rows: &Rows,
    out: &mut dyn Write,
) -> io::Result<()> {
    let [columns, lines] = rows.extent().unwrap_or([0..0, 0..0]);
    write!(out, "#CXRLE Pos={},{}", &origin[0] + columns.start, &origin[1] + lines.start)?;
    if pattern.generation().bits() > 0 {
        write!(out, " Gen={}", pattern.generation())?;
    }
    writeln!(out)?;
    write_notes(pattern.notes(), out)?;
    writeln!(
        out,
        "x = {}, y = {}, rule = {}",
        columns.end - columns.start,
        lines.end - lines.start,
        pattern.rule()
    )?;

    let two_states = pattern.rule().states() == 2;
    let symbol = |state: u8| match state {
        0 | 1 if two_states => [0, b"bo"[usize::from(state)]],
        0 => [0, b'.'],
        1..=24 => [0, b'A' + state - 1],
        _ => [b'o' + (state - 1) / 24, b'A' + (state - 1) % 24],
    };
    let mut items = Items { line: Vec::new(), out };
    let (mut x, mut y) = (columns.start, lines.start);
    for run in rows.runs() {
        if run.y > y {
            items.add(run.y - y, [0, b'$'])?;
            (x, y) = (columns.start, run.y);
        }
        if run.x > x {
            items.add(run.x - x, symbol(0))?;
        }
        items.add(run.length, symbol(run.state))?;
        x = run.x + run.length;
    }
    items.add(1, [0, b'!'])?;
    items.line.push(b'\n');
    items.out.write_all(&items.line)?;
    pattern.rule().lines_to_carry().iter().try_for_each(|line| writeln!(out, "{line}"))
}

struct Items<'a> {
    line: Vec<u8>,
    out: &'a mut dyn Write,
}

impl Items<'_> {
    /// A symbol is a prefix, or 0, and a letter.
    #[inline]
    fn add(&mut self, count: i64, [prefix, letter]: [u8; 2]) -> io::Result<()> {
        let start = self.line.len();
        match count {
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        if prefix != 0 {
            self.line.push(prefix);
        }
        self.line.push(letter);
        if self.line.len() > LINE {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }
}
