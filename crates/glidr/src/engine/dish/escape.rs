//! Taking out gliders that nothing can catch, which are nearly half the work of a soup in Conway's Life.
//!
//! Conway showed that the front of a pattern advances along a diagonal by at most one in x + y every two
//! generations. That is a glider's own speed. So one that leads every other cell in its direction by a
//! margin leads for ever, and the rest evolves just as if it were not there. The same holds for several
//! that fly abreast.

use super::{Dish, GROUP, HALO, WELL_COLUMNS, WELLS, WIDTH};

/// In x + y. Cells 5 apart have no neighbour in common; a glider's tail lags by up to 2, and a front leads by up to 1.
const LEAD: i64 = 8;

/// In x or in y, between the corners of two gliders that fly the same way and never touch.
const APART: i64 = 8;

pub(super) struct Glider {
    well: usize,
    way: [i64; 2],
    /// How far its hindmost cell lies along its way.
    tail: i64,
    column: usize,
    top: usize,
    rows: [u32; 3],
}

impl Glider {
    fn is_near(&self, other: &Self) -> bool {
        let corner = |glider: &Self| {
            let left = (glider.rows[0] | glider.rows[1] | glider.rows[2]).trailing_zeros() as usize;
            [(glider.column * WIDTH + left) as i64, glider.top as i64]
        };
        corner(self).into_iter().zip(corner(other)).all(|(own, other)| (own - other).abs() < APART)
    }
}

/// The four phases of a glider bound for the south-east, three bits a row from the top.
const PHASES: [u32; 4] = [0o742, 0o265, 0o654, 0o361];

/// The way that these 3x3 cells fly, if they are a glider.
fn heading(cells: u32) -> Option<[i64; 2]> {
    let left_right = |cells: u32| cells & 0o222 | (cells & 0o111) << 2 | (cells & 0o444) >> 2;
    let top_bottom = |cells: u32| cells & 0o070 | (cells & 0o007) << 6 | cells >> 6;
    let views = [
        (cells, [1, 1]),
        (left_right(cells), [-1, 1]),
        (top_bottom(cells), [1, -1]),
        (left_right(top_bottom(cells)), [-1, -1]),
    ];
    views.into_iter().find(|(view, _)| PHASES.contains(view)).map(|(_, way)| way)
}

/// How far the foremost of a row's cells lies along x, from the start of its column.
fn front(row: u32, way: i64) -> i64 {
    if way > 0 { row.ilog2().into() } else { -i64::from(row.trailing_zeros()) }
}

fn is_crowded(flock: &[Glider]) -> bool {
    flock.iter().enumerate().any(|(index, glider)| flock[..index].iter().any(|other| glider.is_near(other)))
}

impl Dish {
    /// Removes the gliders that have escaped for certain and were alone in a window of the last step, and
    /// counts them for each well. The rule must be Conway's.
    pub fn remove_escaped_gliders(&mut self) -> [u64; WELLS] {
        let (mut removed, mut gliders) = ([0; WELLS], std::mem::take(&mut self.gliders));
        let windows = self.places[..self.count].iter().map(|place| place.map(usize::from));
        gliders.clear();
        gliders.extend(windows.filter_map(|[column, group]| self.lone_glider(column, HALO + GROUP * group)));
        gliders.sort_unstable_by_key(|glider| (glider.well, glider.way, glider.tail));
        for mut flock in gliders.chunk_by(|a, b| (a.well, a.way) == (b.well, b.way)) {
            flock.iter().for_each(|glider| self.cells[glider.column][glider.top..][..3].fill(0));
            // The hindmost is put back until the others are clear.
            while let [last, others @ ..] = flock
                && (is_crowded(flock) || self.has_cell_beyond(last.well, last.tail - LEAD, last.way))
            {
                self.cells[last.column][last.top..][..3].copy_from_slice(&last.rows);
                flock = others;
            }
            flock.iter().for_each(|glider| removed[glider.well] += 1);
        }
        self.gliders = gliders;
        removed
    }

    /// A glider that has a window's rows to itself.
    fn lone_glider(&self, column: usize, first: usize) -> Option<Glider> {
        let rows = &self.cells[column][first..][..WIDTH];
        let columns = rows.iter().fold(0, |all, row| all | row);
        if columns == 0 || columns >> columns.trailing_zeros() != 0b111 {
            return None;
        }
        let top = rows.iter().position(|&row| row != 0)?;
        let (three, rest) = rows[top..].split_first_chunk()?;
        let cells =
            three.iter().zip([0, 3, 6]).map(|(row, shift)| row >> columns.trailing_zeros() << shift).sum();
        let (way, top) = (heading(cells).filter(|_| rest.iter().all(|&row| row == 0))?, first + top);
        let tails = three.iter().zip(top as i64..).map(|(&row, y)| way[1] * y - front(row, -way[0]));
        let tail = way[0] * (column * WIDTH) as i64 + tails.min()?;
        Some(Glider { well: column / WELL_COLUMNS, way, tail, column, top, rows: *three })
    }

    fn has_cell_beyond(&self, well: usize, limit: i64, way: [i64; 2]) -> bool {
        self.occupied(well).any(|(column, rows)| {
            let room = limit - way[0] * (column * WIDTH) as i64;
            // Only rows past this one can have such a cell.
            let edge = way[1] * (room - way[0].max(0) * (HALO + WIDTH - 1) as i64);
            let edge = edge.clamp(rows.start as i64, rows.end as i64) as usize;
            let mut rows = if way[1] > 0 { edge..rows.end } else { rows.start..edge };
            rows.any(|y| {
                self.cells[column][y] != 0 && way[1] * y as i64 + front(self.cells[column][y], way[0]) > room
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;

    #[test]
    fn exactly_the_gliders_have_a_heading() {
        let mut gliders = 0;
        for cells in (0..512u32).filter(|cells| cells.count_ones() == 5) {
            let states: Vec<u8> = (0..9).map(|bit| (cells >> bit & 1) as u8).collect();
            let pattern = Pattern::from_states(&states, 3, &Default::default()).unwrap();
            let later = pattern.advance(4).unwrap();
            let way = [[1, 1], [-1, 1], [1, -1], [-1, -1]]
                .into_iter()
                .find(|&[x, y]| pattern.shift(x, y).unwrap() == later);
            assert_eq!(heading(cells), way, "{cells:o}");
            gliders += usize::from(way.is_some());
        }
        assert_eq!(gliders, 16);
    }
}
