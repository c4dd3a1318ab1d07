//! Taking out gliders that nothing can catch, which are nearly half the work of a soup in Conway's Life.
//!
//! Conway showed that the front of a pattern advances along a diagonal by at most one in x + y every two
//! generations. That is a glider's own speed. So one that leads every other cell in its direction by a
//! margin leads for ever, and the rest evolves just as if it were not there.

use super::Tiles;
use super::store::TileId;

/// In x + y. Cells 5 apart have no neighbour in common; a glider's tail lags by up to 2, and a front leads by up to 1.
const LEAD: i64 = 8;
const SIDE: usize = 24;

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

/// How far the foremost cell of a tile lies along `way`, from the tile's corner.
fn front(rows: &[u32], way: [i64; 2]) -> Option<i64> {
    let along = |(&row, y): (&u32, i64)| {
        (row != 0).then(|| {
            way[1] * y + if way[0] > 0 { row.ilog2().into() } else { -i64::from(row.trailing_zeros()) }
        })
    };
    rows.iter().zip(0..).filter_map(along).max()
}

impl Tiles {
    /// Removes the gliders that have escaped for certain and are alone in a tile, and counts them. The
    /// rule must be Conway's, on the unbounded plane.
    pub fn remove_escaped_gliders(&mut self) -> u64 {
        let mut removed = 0;
        for index in 0..self.stepped.len() {
            let id = self.stepped[index];
            if self.changes[index] != 0 && self.holds_escaped_glider(id) {
                self.store.cells[self.phase as usize][id as usize * SIDE..][..SIDE].fill(0);
                self.changes[index] = 0b1111;
                removed += 1;
            }
        }
        removed
    }

    fn holds_escaped_glider(&self, id: TileId) -> bool {
        let tiles = self.store.cells[self.phase as usize].as_chunks::<SIDE>().0;
        let rows = &tiles[id as usize];
        let columns = rows.iter().fold(0, |all, row| all | row);
        if columns == 0 || columns >> columns.trailing_zeros() != 0b111 {
            return false;
        }
        let mut filled = rows.iter().skip_while(|&&row| row == 0).map(|row| row >> columns.trailing_zeros());
        let cells = filled.by_ref().take(3).zip([0, 3, 6]).map(|(row, shift)| row << shift).sum();
        let Some(way) = heading(cells).filter(|_| filled.all(|row| row == 0)) else { return false };

        let along = |[column, row]: [i64; 2]| SIDE as i64 * (way[0] * column + way[1] * row);
        let tail = along(self.store.places[id as usize]) - front(rows, way.map(|step| -step)).unwrap_or(0);
        let far_corner = (SIDE as i64 - 1) * (way[0].max(0) + way[1].max(0));
        self.store.ids().all(|other| {
            let room = tail - LEAD - along(self.store.places[other as usize]);
            far_corner <= room
                || other == id
                || tiles[other as usize] == [0; SIDE]
                || front(&tiles[other as usize], way) <= Some(room)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Setup};
    use crate::{Options, Pattern};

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

    #[test]
    fn soups_lose_their_escaped_gliders_and_nothing_else() {
        let mut total = 0;
        for seed in 0..300 {
            let soup = Pattern::load(format!("soup:escape{seed}")).unwrap();
            let mut tiles = Tiles::new(&Setup::new(&soup, &Options::new()).unwrap(), soup.cells()).unwrap();
            let removed: u64 =
                (0..500).map(|_| tiles.advance_by(4).map(|()| tiles.remove_escaped_gliders()).unwrap()).sum();
            let rest = Pattern::new(tiles.snapshot(), soup.rule().clone(), 0u32.into(), soup.notes().clone());
            let difference = soup.advance(2000).unwrap().symmetric_difference(&rest).unwrap();
            let counts = [&difference, &difference.advance(100).unwrap()].map(Pattern::population);
            assert_eq!(counts, [(5 * removed).into(), (5 * removed).into()], "{seed}");
            total += removed;
        }
        assert!(total > 300);
    }
}
