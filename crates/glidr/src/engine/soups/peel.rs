//! Taking the small clusters out of a soup, as bits. Nearly all ash is such, and need not be listed cell by cell.

use super::{HALO, ORIGIN, SoupBatch, WIDTH, columns_of};

/// Eight rows of 16 cells, the top row and the left cell lowest. A cluster's first cell is at [`ANCHOR`].
///
/// ```text
/// . . . . . . . . . . . . . . . .
/// . . . . . . . . . . . . . . . .       .  the border, where the cluster must have no cell
/// . . o o o o o A o o o o o o . .       A  the anchor
/// . . o o o o o o o o o o o o . .
/// . . o o o o o o o o o o o o . .
/// . . o o o o o o o o o o o o . .
/// . . . . . . . . . . . . . . . .
/// . . . . . . . . . . . . . . . .
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SmallCluster(u128);

const PATCH_WIDTH: usize = 16;
const PATCH_HEIGHT: usize = 8;
const ANCHOR: [usize; 2] = [7, 2];
const INSIDE: u128 = 0x0000_0000_3ffc_3ffc_3ffc_3ffc_0000_0000;

impl SmallCluster {
    /// The x and y of its cells, counted from the anchor.
    pub fn cells(self) -> impl Iterator<Item = [i64; 2]> {
        let live = (0..u128::BITS as usize).filter(move |bit| self.0 >> bit & 1 == 1);
        live.map(|bit| {
            [(bit % PATCH_WIDTH) as i64 - ANCHOR[0] as i64, (bit / PATCH_WIDTH) as i64 - ANCHOR[1] as i64]
        })
    }

    /// The cells that steps of up to two cells connect with the anchor, unless they reach the border.
    fn cluster(self) -> Option<Self> {
        let mut cluster = 1 << (ANCHOR[1] * PATCH_WIDTH + ANCHOR[0]);
        loop {
            let mut near = cluster;
            for step in [1, 1, PATCH_WIDTH, PATCH_WIDTH] {
                near |= near << step | near >> step;
            }
            let grown = near & self.0;
            if grown & !INSIDE != 0 {
                return None;
            }
            if grown == cluster {
                return Some(Self(cluster));
            }
            cluster = grown;
        }
    }
}

impl SoupBatch {
    /// Offers each small cluster of a soup that is asleep, with the x and y of its anchor, and takes out those
    /// that `take` accepts. The soup must not be advanced again.
    #[inline]
    pub fn peel(&mut self, slot: usize, mut take: impl FnMut(SmallCluster, [i64; 2]) -> bool) {
        let first_column = columns_of(slot).start;
        for column in columns_of(slot) {
            for row in self.rows_in_use(column) {
                let mut untried = self.cells[column][row];
                while untried != 0 {
                    let bit = untried.trailing_zeros() as usize;
                    let x = ((column - first_column) * WIDTH + bit - HALO) as i64 - ORIGIN[0];
                    if let Some(cluster) = self.patch_at(column, row, bit).cluster()
                        && take(cluster, [x, row as i64 - ORIGIN[1]])
                    {
                        self.erase(column, row, bit, cluster);
                    }
                    untried &= (untried - 1) & self.cells[column][row];
                }
            }
        }
    }

    /// A soup that is asleep has no cell on the rim, so there are columns on both sides, and rows above.
    #[inline]
    fn patch_at(&self, column: usize, row: usize, bit: usize) -> SmallCluster {
        let [left, own, right] =
            [column - 1, column, column + 1].map(|at| &self.cells[at][row - ANCHOR[1]..][..PATCH_HEIGHT]);
        let mut patch = 0;
        for dy in 0..PATCH_HEIGHT {
            let wide = u64::from(left[dy]) >> (WIDTH - MARGIN)
                | u64::from(own[dy]) << MARGIN
                | u64::from(right[dy]) << (WIDTH + MARGIN);
            patch |= u128::from((wide >> (bit + MARGIN - ANCHOR[0])) as u16) << (dy * PATCH_WIDTH);
        }
        SmallCluster(patch)
    }

    #[inline]
    fn erase(&mut self, column: usize, row: usize, bit: usize, cluster: SmallCluster) {
        for dy in ANCHOR[1]..PATCH_HEIGHT - ANCHOR[1] {
            let wide = u64::from((cluster.0 >> (dy * PATCH_WIDTH)) as u16) << (bit + MARGIN - ANCHOR[0]);
            let row = row + dy - ANCHOR[1];
            self.cells[column - 1][row] &= !((wide << (WIDTH - MARGIN)) as u32);
            self.cells[column][row] &= !((wide >> MARGIN) as u32);
            self.cells[column + 1][row] &= !((wide >> (WIDTH + MARGIN)) as u32);
        }
    }
}

/// A row is widened by so many cells of the column to its left.
const MARGIN: usize = 8;
