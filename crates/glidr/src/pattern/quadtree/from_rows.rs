//! Building a tree from rows: cut them into leaves, then join squares in fours until one is left.

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::PlacedSquare;
use super::square::{LEAF, LEAF_LOG, Leaf};
use super::tree::Tree;
use crate::pattern::bounds::Point;
use crate::pattern::rows::Rows;

/// A word of 64 cells that is moved by less than a leaf touches at most so many.
const LEAVES_UNDER_A_WORD: usize = 3;

/// Draining a map costs its capacity, so one wide band must not leave it larger than this.
const SPARE_CAPACITY: usize = 1024;

impl Tree {
    /// Builds the tree of cells that are counted from `origin`.
    pub fn from_rows(origin: &Point, rows: &Rows) -> Self {
        let mut tree = Self::new(rows.planes());
        // Positions count squares of the present level from `base`, which counts them from the
        // root's centre. So only `base` needs big integers.
        let mut base = [origin[0].clone(), &origin[1] - 1];
        let mut squares = tree.add_leaves(rows, take_low_bits(&mut base, LEAF_LOG));
        for level in 0.. {
            let into_root = offset_into_root(&base, &squares);
            let [dx, dy] = into_root.unwrap_or_else(|| take_low_bits(&mut base, 1));
            for placed in &mut squares {
                placed.x += dx;
                placed.y += dy;
            }
            squares = tree.add_parents(level, squares);
            if into_root.is_some() {
                break;
            }
        }
        tree.root = squares.first().map_or(0, |root| root.square);
        tree
    }

    /// Cuts the cells, moved by `offset`, into leaves.
    fn add_leaves(&mut self, rows: &Rows, [dx, dy]: [i64; 2]) -> Vec<PlacedSquare<u32>> {
        let mut squares = Vec::new();
        let mut known = FxHashMap::<Vec<Leaf>, u32>::default();
        // The row of leaves that is being filled, by column.
        let mut band = FxHashMap::<i64, Vec<Leaf>>::default();
        let mut words = rows.words().peekable();
        while let Some((x, y, word)) = words.next() {
            let y = y + dy;
            for (plane, &bits) in word.iter().enumerate() {
                for piece in 0..LEAVES_UNDER_A_WORD {
                    let row = (u128::from(bits) << dx >> (LEAF * piece)) as u32;
                    if row != 0 {
                        let column = (x >> LEAF_LOG) + piece as i64;
                        let leaf = band.entry(column).or_insert_with(|| vec![[0; LEAF]; word.len()]);
                        leaf[plane][y as usize % LEAF] |= row;
                    }
                }
            }
            let band_row = y >> LEAF_LOG;
            if words.peek().is_none_or(|&(_, next_y, _)| (next_y + dy) >> LEAF_LOG != band_row) {
                for (column, leaf) in band.drain() {
                    let square = *known.entry(leaf).or_insert_with_key(|leaf| self.add_leaf(leaf));
                    squares.push(PlacedSquare { x: column, y: band_row, square });
                }
                band.shrink_to(SPARE_CAPACITY);
            }
        }
        squares
    }

    fn add_parents(&mut self, level: usize, mut squares: Vec<PlacedSquare<u32>>) -> Vec<PlacedSquare<u32>> {
        let parent_position = |placed: &PlacedSquare<u32>| (placed.y >> 1, placed.x >> 1);
        squares.sort_by_key(parent_position);
        let mut known = FxHashMap::default();
        let mut parents = Vec::new();
        for siblings in squares.chunk_by(|one, other| parent_position(one) == parent_position(other)) {
            let mut quad = [0; 4];
            for sibling in siblings {
                quad[(2 * (sibling.y & 1) + (sibling.x & 1)) as usize] = sibling.square;
            }
            let (y, x) = parent_position(&siblings[0]);
            let square = *known.entry(quad).or_insert_with(|| self.add_node(level, quad));
            parents.push(PlacedSquare { x, y, square });
        }
        parents
    }
}

/// If all the squares touch the centre, what moves them to the positions 0 and 1 of a root's quarters.
fn offset_into_root(base: &Point, squares: &[PlacedSquare<u32>]) -> Option<[i64; 2]> {
    if squares.is_empty() {
        return Some([0, 0]);
    }
    let dx = base[0].to_i64()?.saturating_add(1);
    let dy = base[1].to_i64()?.saturating_add(1);
    let fits = |position: i64, offset: i64| matches!(position.saturating_add(offset), 0 | 1);
    squares.iter().all(|placed| fits(placed.x, dx) && fits(placed.y, dy)).then_some([dx, dy])
}

/// Divides both coordinates by 2^count, rounding down, and returns the remainders.
fn take_low_bits(point: &mut Point, count: usize) -> [i64; 2] {
    point.each_mut().map(|coordinate| {
        let remainder = (0..count).map(|bit| i64::from(coordinate.bit(bit as u64)) << bit).sum();
        *coordinate >>= count;
        remainder
    })
}
