//! The part of a tree that lies in a rectangle.

use glidr_kernel::bits::low_bits;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::square::{Height, Id, LEAF, Quadtree};
use crate::pattern::bounds::Point;
use crate::pattern::rows::{Rows, Word};

/// An `i64` can place any square up to this height that touches a rectangle with sides up to 2^61.
const PLACEABLE: Height = Height::of_side_log(60);

/// A square with the position of its top-left corner.
#[derive(Clone, Copy)]
pub(crate) struct PlacedSquare<I, Coordinate = i64> {
    pub x: Coordinate,
    pub y: Coordinate,
    pub square: I,
}

/// The squares of `height` that touch a rectangle and are not empty, counted from its corner.
/// This is for the high levels, where they are few.
pub(crate) fn squares_in_view<Q: Quadtree>(
    tree: &Q,
    corner: &Point,
    size: &[BigInt; 2],
    height: Height,
) -> Vec<PlacedSquare<Q::Id, BigInt>> {
    let is_in_view = |placed: &PlacedSquare<Q::Id, BigInt>, side: &BigInt| {
        let overlaps = |start: &BigInt, length: &BigInt| start < length && -start < *side;
        !placed.square.is_empty() && overlaps(&placed.x, &size[0]) && overlaps(&placed.y, &size[1])
    };
    let [left, top] = tree.origin();
    let mut squares = vec![PlacedSquare { x: left - &corner[0], y: top - &corner[1], square: tree.root() }];
    squares.retain(|root| is_in_view(root, &tree.height().side()));
    for above in tree.height().down_to(height) {
        let half = above.below().side();
        for parent in std::mem::take(&mut squares) {
            for (index, square) in tree.quarters(above, parent.square).into_iter().enumerate() {
                if !square.is_empty() {
                    let x = &parent.x + &half * (index % 2);
                    let y = &parent.y + &half * (index / 2);
                    squares.push(PlacedSquare { x, y, square });
                }
            }
        }
        squares.retain(|placed| is_in_view(placed, &half));
    }
    squares
}

/// The cells of a rectangle with sides up to 2^61, counted from its corner.
pub(crate) fn region<Q: Quadtree>(tree: &Q, corner: &Point, size: [i64; 2]) -> Rows {
    let height = tree.height().min(PLACEABLE);
    let narrowed = |PlacedSquare { x, y, square }: PlacedSquare<Q::Id, BigInt>| {
        Some(PlacedSquare { x: x.to_i64()?, y: y.to_i64()?, square })
    };
    let in_view = squares_in_view(tree, corner, &size.map(BigInt::from), height);
    let mut squares: Vec<_> = in_view.into_iter().filter_map(narrowed).collect();
    squares.sort_unstable_by_key(|placed| (placed.y, placed.x));

    let [columns, lines] = size;
    let mut reader = BandReader { tree, columns, lines, rows: Rows::new(tree.planes()) };
    for band in squares.chunk_by(|left, right| left.y == right.y) {
        reader.put_band(height, band);
    }
    reader.rows
}

/// Rows take cells only in reading order. So the tree is cut into *bands*, of squares that stand side
/// by side, and each band into its upper and its lower half.
struct BandReader<'a, Q> {
    tree: &'a Q,
    columns: i64,
    lines: i64,
    rows: Rows,
}

impl<Q: Quadtree> BandReader<'_, Q> {
    fn put_band(&mut self, height: Height, band: &[PlacedSquare<Q::Id>]) {
        let Some(&PlacedSquare { y: top, .. }) = band.first() else { return };
        if height == Height::LEAF {
            return self.put_leaves(top, band);
        }
        let half = 1 << height.below().side_log();
        for (y, west) in [(top, 0), (top + half, 2)] {
            if y >= self.lines || y + half <= 0 {
                continue;
            }
            let mut half_band = Vec::new();
            for parent in band {
                let quarters = self.tree.quarters(height, parent.square);
                for (x, square) in [(parent.x, quarters[west]), (parent.x + half, quarters[west + 1])] {
                    if !square.is_empty() && x < self.columns && x + half > 0 {
                        half_band.push(PlacedSquare { x, y, square });
                    }
                }
            }
            self.put_band(height.below(), &half_band);
        }
    }

    fn put_leaves(&mut self, top: i64, band: &[PlacedSquare<Q::Id>]) {
        let leaves: Vec<_> = band.iter().map(|placed| self.tree.cells(placed.square)).collect();
        let mut word = Word::default();
        for y in top.max(0)..self.lines.min(top + LEAF as i64) {
            for (placed, planes) in band.iter().zip(&leaves) {
                let inside = low_bits(self.columns - placed.x) & !low_bits(-placed.x);
                for (bits, plane) in word.iter_mut().zip(planes.iter()) {
                    *bits = u64::from(plane[(y - top) as usize]) & inside;
                }
                self.rows.put(placed.x, y, &word[..planes.len()]);
            }
        }
    }
}
