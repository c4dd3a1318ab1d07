//! Taking out gliders that nothing can catch, which are nearly half the work of a soup in Conway's Life.
//!
//! Conway showed that the front of a pattern advances along a diagonal by at most one in x + y every two
//! generations. That is a glider's own speed. So one that leads every other cell in its direction by a
//! margin leads for ever, and the rest evolves just as if it were not there. The same holds for several
//! that fly abreast.
//!
//! ```text
//!    oo       /          /
//!    oo   o  /          /  o
//!         o /   LEAD   /    o     the glider flies south-east,
//!         o/          /   ooo     and nothing is beyond the first line but it
//! ```
//!
//! How far a cell lies along a heading is `heading.x * x + heading.y * y`.

use glidr_kernel::bits::ones;

use super::glider::{Glider, Heading};
use super::{COLUMNS_PER_SLOT, HALO, ORIGIN, SHORT_WINDOW, SoupBatch, WIDTH, WindowPlace, first_row_of};

/// In x + y. Cells 5 apart have no neighbour in common; a glider's tail lags by up to 2, and a front
/// leads by up to 1.
const LEAD: i64 = 8;

/// In x or in y, between the corners of two gliders that fly the same way and never touch.
const APART: i64 = 8;

impl Glider {
    fn left(&self) -> i64 {
        let cells = self.rows[0] | self.rows[1] | self.rows[2];
        (self.column * WIDTH) as i64 + i64::from(cells.trailing_zeros())
    }

    fn cells(&self) -> [[i64; 2]; 5] {
        let left = (self.column % COLUMNS_PER_SLOT * WIDTH) as i64 - HALO as i64 - ORIGIN[0];
        let rows = self.rows.into_iter().zip(self.top as i64 - ORIGIN[1]..);
        let mut cells = rows.flat_map(|(row, y)| ones(row.into()).map(move |bit| [left + bit as i64, y]));
        std::array::from_fn(|_| cells.next().expect("a glider has five cells"))
    }

    fn is_near(&self, other: &Self) -> bool {
        (self.left() - other.left()).abs() < APART && (self.top as i64 - other.top as i64).abs() < APART
    }
}

/// The greatest `direction * x` of a row's cells, with x counted from the start of its column.
fn front(row: u32, direction: i64) -> i64 {
    if direction > 0 { row.ilog2().into() } else { -i64::from(row.trailing_zeros()) }
}

fn might_collide(gliders: &[Glider]) -> bool {
    (0..gliders.len()).any(|index| gliders[..index].iter().any(|other| gliders[index].is_near(other)))
}

impl SoupBatch {
    /// Removes the gliders that have escaped for certain and were alone in a window of the last step. It tells
    /// `note` the slot of each, and the x and y of its cells in reading order. The rule must be Conway's.
    pub fn remove_escaped_gliders(&mut self, mut note: impl FnMut(usize, [[i64; 2]; 5])) {
        let mut gliders = std::mem::take(&mut self.gliders);
        gliders.clear();
        // A lone glider never needs a tall window.
        gliders.extend(self.short.all().iter().filter_map(|&place| self.lone_glider(place)));
        gliders.sort_unstable_by_key(|glider| (glider.slot, glider.heading, glider.tail));

        for convoy in gliders.chunk_by(|one, next| one.slot == next.slot && one.heading == next.heading) {
            for glider in self.remove_leaders(convoy) {
                note(glider.slot, glider.cells());
            }
        }
        self.gliders = gliders;
    }

    /// Of gliders that fly the same way, hindmost first, removes as many as can be, and returns those.
    fn remove_leaders<'a>(&mut self, mut convoy: &'a [Glider]) -> &'a [Glider] {
        for glider in convoy {
            self.cells[glider.column][glider.top..][..3].fill(0);
        }
        // The hindmost is put back until the others are clear.
        while let [hindmost, others @ ..] = convoy
            && (might_collide(convoy) || self.is_followed(hindmost))
        {
            self.cells[hindmost.column][hindmost.top..][..3].copy_from_slice(&hindmost.rows);
            convoy = others;
        }
        convoy
    }

    /// A glider that has a short window's middle to itself.
    fn lone_glider(&self, place: WindowPlace) -> Option<Glider> {
        let column = usize::from(place.column);
        let first_row = first_row_of(place.first_band.into());
        let middle = &self.cells[column][first_row..][..SHORT_WINDOW - 2 * HALO];

        let occupied = middle.iter().fold(0, |all, row| all | row);
        let left = occupied.trailing_zeros();
        if occupied == 0 || occupied >> left != 0b111 {
            return None;
        }
        let empty_above = middle.iter().position(|&row| row != 0)?;
        let (&rows, below) = middle[empty_above..].split_first_chunk::<3>()?;
        let heading = Heading::of(rows[0] >> left | rows[1] >> left << 3 | rows[2] >> left << 6)?;
        if below.iter().any(|&row| row != 0) {
            return None;
        }

        let top = first_row + empty_above;
        let tails = rows.iter().zip(top as i64..).map(|(&row, y)| heading.y * y - front(row, -heading.x));
        let tail = heading.x * (column * WIDTH) as i64 + tails.min()?;
        Some(Glider { slot: column / COLUMNS_PER_SLOT, heading, tail, column, top, rows })
    }

    /// Whether any cell of its slot is less than [`LEAD`] behind a glider.
    fn is_followed(&self, glider: &Glider) -> bool {
        let heading = glider.heading;
        let furthest_in_column = if heading.x > 0 { (HALO + WIDTH - 1) as i64 } else { 0 };
        self.columns_in_use(glider.slot).any(|(column, rows)| {
            let limit = glider.tail - LEAD - heading.x * (column * WIDTH) as i64;
            // Only the rows past this one can have a cell beyond the limit.
            let edge = heading.y * (limit - furthest_in_column);
            let edge = edge.clamp(rows.start as i64, rows.end as i64) as usize;
            let mut suspects = if heading.y > 0 { edge..rows.end } else { rows.start..edge };
            suspects.any(|y| {
                let row = self.cells[column][y];
                row != 0 && heading.y * y as i64 + front(row, heading.x) > limit
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pattern, Rule};

    #[test]
    fn exactly_the_gliders_have_a_heading() {
        let headings = [[1, 1], [-1, 1], [1, -1], [-1, -1]].map(|[x, y]| Heading { x, y });
        let mut gliders = 0;
        for cells in (0..512u32).filter(|cells| cells.count_ones() == 5) {
            let states: Vec<u8> = (0..9).map(|bit| (cells >> bit & 1) as u8).collect();
            let pattern = Pattern::from_states(&states, 3, &Rule::default()).unwrap();
            let later = pattern.advance(4).unwrap();
            let moves_so = |heading: &Heading| pattern.shift(heading.x, heading.y).unwrap() == later;
            let expected = headings.into_iter().find(moves_so);
            assert_eq!(Heading::of(cells), expected, "{cells:o}");
            gliders += usize::from(expected.is_some());
        }
        assert_eq!(gliders, 16);
    }
}
