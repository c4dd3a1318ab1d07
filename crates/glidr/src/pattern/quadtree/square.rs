//! The squares of a quadtree, and how to walk them, whoever stores them.

use std::borrow::Cow;
use std::hash::Hash;

use num_bigint::BigInt;
use num_traits::One;

use crate::pattern::bounds::Point;

pub(crate) const LEAF_LOG: usize = 5;
pub(crate) const LEAF: usize = 1 << LEAF_LOG;

/// One plane of a square of 32x32 cells, a `u32` a row.
pub(crate) type Leaf = [u32; LEAF];

/// North-west, north-east, south-west and south-east, as places in the level below. 0 is empty.
pub(crate) type Quad = [u32; 4];

/// How many levels a square stands above the leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Height(pub usize);

impl Height {
    pub const LEAF: Self = Self(0);

    /// Up to here, a `u64` holds a square's population.
    pub const MACHINE: Self = Self::of_side_log(31);

    /// The height of a square whose side is 2^`side_log`.
    pub const fn of_side_log(side_log: usize) -> Self {
        Self(side_log - LEAF_LOG)
    }

    /// log2 of a square's side.
    pub fn side_log(self) -> usize {
        self.0 + LEAF_LOG
    }

    pub fn side(self) -> BigInt {
        BigInt::one() << self.side_log()
    }

    /// The height of a square's quarters.
    pub fn below(self) -> Self {
        Self(self.0 - 1)
    }

    /// The heights from this one down to the one above `floor`.
    pub fn down_to(self, floor: Self) -> impl DoubleEndedIterator<Item = Self> {
        (floor.0 + 1..=self.0).rev().map(Self)
    }
}

/// Names a square among those of its height. The default, and no other, is empty.
pub(crate) trait Id: Copy + Default + Ord + Hash {
    fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl Id for u32 {}

pub(crate) trait Quadtree {
    type Id: Id;

    /// The bits in a cell's state.
    fn planes(&self) -> usize;

    fn root(&self) -> Self::Id;

    /// The root's height, which is above the leaves.
    fn height(&self) -> Height;

    /// The north-west, north-east, south-west and south-east quarters of a square above the leaves.
    fn quarters(&self, height: Height, square: Self::Id) -> [Self::Id; 4];

    /// The cells of a leaf, plane by plane.
    fn cells(&self, leaf: Self::Id) -> Cow<'_, [Leaf]>;

    /// The root's top-left cell.
    fn origin(&self) -> Point {
        let half = self.height().below().side();
        [-&half, 1 - half]
    }
}

/// The cells of a leaf that are not dead.
pub(super) fn occupied(planes: &[Leaf]) -> Leaf {
    let mut rows = [0; LEAF];
    for plane in planes {
        for (row, bits) in rows.iter_mut().zip(plane) {
            *row |= bits;
        }
    }
    rows
}
