//! The bounding box, as the *margin* of empty cells inside each side of the root.
//!
//! Take the west side. If the two western quarters of a square hold anything, the margin is the
//! lesser of theirs. If not, it is half the square's side plus the lesser of the eastern two's.
//! So only squares that can be seen from the side are examined.

use num_bigint::{BigInt, BigUint};

use super::square::{Height, Id, Leaf, Quadtree, occupied};
use super::{Memo, SparseMemo};
use crate::pattern::cells::Bounds;

/// So few squares along an edge are quicker to follow down together than to remember.
const FEW_SQUARES: usize = 64;

#[derive(Clone, Copy)]
enum Side {
    West,
    East,
    North,
    South,
}

impl Side {
    /// The two quarters that touch this side.
    fn outer<I: Id>(self, [nw, ne, sw, se]: [I; 4]) -> [I; 2] {
        match self {
            Self::West => [nw, sw],
            Self::East => [ne, se],
            Self::North => [nw, ne],
            Self::South => [sw, se],
        }
    }

    /// The two that do not.
    fn inner<I: Id>(self, [nw, ne, sw, se]: [I; 4]) -> [I; 2] {
        self.outer([se, sw, ne, nw])
    }

    fn margin_of_leaf(self, rows: &Leaf) -> u64 {
        let columns = rows.iter().fold(0, |all, row| all | row);
        match self {
            Self::West => columns.trailing_zeros().into(),
            Self::East => columns.leading_zeros().into(),
            Self::North => rows.iter().take_while(|&&row| row == 0).count() as u64,
            Self::South => rows.iter().rev().take_while(|&&row| row == 0).count() as u64,
        }
    }
}

/// The margins that are known of a tree's squares.
#[derive(Default)]
pub(crate) struct Margins<I> {
    by_side: [SparseMemo<I>; 4],
}

/// `None` if the tree is empty.
pub(crate) fn bounds<Q: Quadtree>(tree: &Q, known: &mut Margins<Q::Id>) -> Option<Bounds> {
    if tree.root().is_empty() {
        return None;
    }
    let sides = [Side::West, Side::East, Side::North, Side::South];
    let [west, east, north, south] = sides.map(|side| BigInt::from(known.of_root(tree, side)));
    let end = tree.height().side();
    Some(Bounds::from_extent(&tree.origin(), [west..&end - east, north..&end - south]))
}

impl<I: Id> Margins<I> {
    pub fn bytes(&self) -> usize {
        self.by_side.iter().map(SparseMemo::bytes).sum()
    }

    fn of_root(&mut self, tree: &impl Quadtree<Id = I>, side: Side) -> BigUint {
        // The squares of `height` that are nearest to the side, and their distance from it.
        let mut nearest = vec![tree.root()];
        let mut distance = BigUint::ZERO;
        let mut height = tree.height();
        while height > Height::MACHINE || (height > Height::LEAF && nearest.len() <= FEW_SQUARES) {
            let quarters = || nearest.iter().map(|&square| tree.quarters(height, square));
            let mut next = distinct(quarters().flat_map(|quarters| side.outer(quarters)));
            if next.is_empty() {
                next = distinct(quarters().flat_map(|quarters| side.inner(quarters)));
                distance.set_bit(height.below().side_log() as u64, true);
            }
            nearest = next;
            height = height.below();
        }
        distance + self.least(tree, side, height, &nearest).unwrap_or(0)
    }

    /// The least margin among some squares, or `None` if all are empty.
    fn least(&mut self, tree: &impl Quadtree<Id = I>, side: Side, height: Height, of: &[I]) -> Option<u64> {
        let squares = of.iter().filter(|square| !square.is_empty());
        squares.map(|&square| self.of_square(tree, side, height, square)).min()
    }

    fn of_square(&mut self, tree: &impl Quadtree<Id = I>, side: Side, height: Height, square: I) -> u64 {
        if let Some(margin) = self.by_side[side as usize].get(height, square) {
            return margin;
        }
        let margin = if height == Height::LEAF {
            side.margin_of_leaf(&occupied(&tree.cells(square)))
        } else {
            let quarters = tree.quarters(height, square);
            let below = height.below();
            let half = 1 << below.side_log();
            match self.least(tree, side, below, &side.outer(quarters)) {
                Some(margin) => margin,
                None => half + self.least(tree, side, below, &side.inner(quarters)).unwrap_or(half),
            }
        };
        self.by_side[side as usize].insert(height, square, margin);
        margin
    }
}

/// Each square once, and no empty one.
fn distinct<I: Id>(squares: impl Iterator<Item = I>) -> Vec<I> {
    let mut squares: Vec<I> = squares.filter(|square| !square.is_empty()).collect();
    squares.sort_unstable();
    squares.dedup();
    squares
}
