//! Making one tree from others, at a cost that follows their distinct squares and not their area.
//!
//! Each operation names a square of its result by a *recipe*: which squares of the sources it is made
//! from. Recipes are listed from the root down, each once, and the squares are then built from the leaves up.

use std::array::from_fn;
use std::borrow::Cow;
use std::hash::Hash;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;
use rustc_hash::FxHashMap;

use super::Outline;
use super::square::{Height, LEAF, LEAF_LOG, Leaf, Quad, Quadtree};
use super::tree::Tree;
use crate::pattern::bounds::Point;
use crate::pattern::cells::Bounds;
use crate::pattern::rows::MOST_PLANES;

/// A row of a leaf, as its planes.
pub(crate) type LeafRow = [u32; MOST_PLANES];

/// `quarters` gives the recipes of a square's quarters, and `row` a row of a leaf.
/// The default recipe must make an empty square.
fn rebuild<Recipe: Copy + Default + Eq + Hash>(
    planes: usize,
    height: Height,
    root: Recipe,
    quarters: impl Fn(Height, Recipe) -> [Recipe; 4],
    row: impl Fn(Recipe, usize) -> LeafRow,
) -> Tree {
    let outline = Outline::new(&[root], height, Height::LEAF, quarters);
    let mut tree = Tree::new(planes);

    // For each recipe of the present level, the square that it makes.
    let mut squares = Vec::new();
    let mut known_leaves = FxHashMap::<Vec<Leaf>, u32>::default();
    for recipe in outline.bottom {
        let rows: [LeafRow; LEAF] = from_fn(|y| row(recipe, y));
        let leaf = (0..planes).map(|plane| from_fn(|y| rows[y][plane])).collect();
        squares.push(*known_leaves.entry(leaf).or_insert_with_key(|leaf| tree.add_leaf(leaf)));
    }
    for (level, recipes) in outline.levels.into_iter().enumerate() {
        let below = std::mem::take(&mut squares);
        let mut known = FxHashMap::default();
        for places in recipes {
            let quad = places.map(|place| below[place as usize]);
            squares.push(*known.entry(quad).or_insert_with(|| tree.add_node(level, quad)));
        }
    }
    tree.root = squares[outline.tops[0] as usize];
    tree
}

/// A mirror of the root's square.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mirror {
    LeftRight,
    TopBottom,
    Diagonal,
}

impl Tree {
    fn row(&self, id: u32, y: usize) -> LeafRow {
        let leaf = self.leaf(id);
        from_fn(|plane| leaf.get(plane).map_or(0, |rows| rows[y]))
    }

    /// A column of a leaf, from the top, as if it were a row.
    fn column(&self, id: u32, x: usize) -> LeafRow {
        let leaf = self.leaf(id);
        let column = |rows: &Leaf| rows.iter().enumerate().map(|(y, row)| (row >> x & 1) << y).sum();
        from_fn(|plane| leaf.get(plane).map_or(0, column))
    }

    /// The same cells under a root of at least this height.
    fn padded(&self, height: Height) -> Cow<'_, Self> {
        let mut tree = Cow::Borrowed(self);
        while tree.height() < height {
            let tree = tree.to_mut();
            let level = tree.levels.len() - 1;
            let [nw, ne, sw, se] = tree.quarters(tree.height(), tree.root);
            let quarters = [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]];
            let quarters = quarters.map(|quarter| tree.add_node(level, quarter));
            tree.root = tree.add_node(level + 1, quarters);
        }
        tree
    }

    /// Each row of the result is `mix` of the two rows at its place, which must keep empty space empty.
    /// A recipe is a square of each tree.
    pub(crate) fn mixed(
        &self,
        other: &Self,
        planes: usize,
        mix: impl Fn(LeafRow, LeafRow) -> LeafRow,
    ) -> Self {
        let height = self.height().max(other.height());
        let first = self.padded(height);
        let second = other.padded(height);
        let quarters = |height, [of_first, of_second]: [u32; 2]| {
            let of_first = first.quarters(height, of_first);
            let of_second = second.quarters(height, of_second);
            from_fn(|index| [of_first[index], of_second[index]])
        };
        let row = |[of_first, of_second]: [u32; 2], y| mix(first.row(of_first, y), second.row(of_second, y));
        rebuild(planes, height, [first.root, second.root], quarters, row)
    }

    /// A recipe is a block of four squares, from which one of their size is cut.
    ///
    /// ```text
    ///   +-----+-----+
    ///   |  +--|--+  |     The cut lies alike in every block of a level:
    ///   +--|--+--|--+     at the shift, negated, modulo the side.
    ///   |  +--|--+  |
    ///   +-----+-----+
    /// ```
    pub(crate) fn shifted(&self, by: &Point) -> Self {
        let reach_log = by.iter().map(|step| step.bits() as usize).max().unwrap_or(0);
        let enough = self.levels.len().max(reach_log.saturating_sub(LEAF_LOG - 1)) + 1;
        let tree = self.padded(Height(enough));

        // Its bits are those of two's complement, so they serve for either sign.
        let cut = by.each_ref().map(|step| -step);
        let mut root = [0; 4];
        root[usize::from(cut[0].is_negative()) + 2 * usize::from(cut[1].is_negative())] = tree.root;

        let quarters = |height: Height, block: Quad| {
            let [left, top] = cut.each_ref().map(|at| half_that_holds(at, height));
            // One of the 4x4 quarters of the block's squares.
            let piece =
                |x: usize, y: usize| tree.quarters(height, block[x / 2 + y / 2 * 2])[x % 2 + y % 2 * 2];
            let block_at = |x: usize, y: usize| from_fn(|index| piece(x + index % 2, y + index / 2));
            from_fn(|index| block_at(left + index % 2, top + index / 2))
        };
        let [left, top] = cut.each_ref().map(within_leaf);
        let row = |block: Quad, y: usize| {
            let first = (y + top) / LEAF * 2;
            let west = tree.row(block[first], (y + top) % LEAF);
            let east = tree.row(block[first + 1], (y + top) % LEAF);
            from_fn(|plane| ((u64::from(east[plane]) << LEAF | u64::from(west[plane])) >> left) as u32)
        };
        rebuild(tree.planes, tree.height(), root, quarters, row)
    }

    /// A recipe is the square to mirror.
    pub(crate) fn mirrored(&self, mirror: Mirror) -> Self {
        let quarters = |height, square| {
            let [nw, ne, sw, se] = self.quarters(height, square);
            match mirror {
                Mirror::LeftRight => [ne, nw, se, sw],
                Mirror::TopBottom => [sw, se, nw, ne],
                Mirror::Diagonal => [nw, sw, ne, se],
            }
        };
        let row = |leaf, y| match mirror {
            Mirror::LeftRight => self.row(leaf, y).map(u32::reverse_bits),
            Mirror::TopBottom => self.row(leaf, LEAF - 1 - y),
            Mirror::Diagonal => self.column(leaf, y),
        };
        rebuild(self.planes, self.height(), self.root, quarters, row)
    }

    /// A recipe is a square, and which edges of the rectangle pass through it. An edge lies alike in
    /// all the squares of a level that it passes through, so their positions are not needed.
    pub(crate) fn cropped(&self, keep: &Bounds) -> Self {
        let [left, top] = self.origin();
        let side = self.height().side();
        let Some(columns) = KeptRange::within_root(&keep.x - left, &keep.width, &side) else {
            return Self::new(self.planes);
        };
        let Some(rows) = KeptRange::within_root(&keep.y - top, &keep.height, &side) else {
            return Self::new(self.planes);
        };
        let quarters = |height, whole: Cropped| {
            let squares = self.quarters(height, whole.square);
            let across = columns.ends_in_halves(whole.columns, height);
            let down = rows.ends_in_halves(whole.rows, height);
            from_fn(|index| match (across[index % 2], down[index / 2]) {
                (Some(columns), Some(rows)) => Cropped { square: squares[index], columns, rows },
                _ => Cropped::default(),
            })
        };
        let row = |leaf: Cropped, y: usize| {
            if rows.mask(leaf.rows) >> y & 1 == 0 {
                return LeafRow::default();
            }
            let kept = columns.mask(leaf.columns);
            self.row(leaf.square, y).map(|plane| plane & kept)
        };
        let both = Ends { first: true, last: true };
        let root = Cropped { square: self.root, columns: both, rows: both };
        rebuild(self.planes, self.height(), root, quarters, row)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Cropped {
    square: u32,
    columns: Ends,
    rows: Ends,
}

/// Which ends of a [`KeptRange`] lie in a square.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Ends {
    first: bool,
    last: bool,
}

/// The columns, or the rows, that a crop keeps, counted from the root's corner.
struct KeptRange {
    first: BigInt,
    last: BigInt,
    /// The bits from `first` on, in the leaf that holds it.
    from_first: u32,
    /// The bits up to `last`, in the leaf that holds it.
    up_to_last: u32,
}

impl KeptRange {
    /// `None` if it misses the root.
    fn within_root(start: BigInt, length: &BigUint, side: &BigInt) -> Option<Self> {
        let end = &start + BigInt::from(length.clone());
        let first = start.max(BigInt::ZERO);
        let last = end.min(side.clone()) - 1;
        if first > last {
            return None;
        }
        let from_first = u32::MAX << within_leaf(&first);
        let up_to_last = u32::MAX >> (LEAF - 1 - within_leaf(&last));
        Some(Self { first, last, from_first, up_to_last })
    }

    /// For each half of a square that holds `ends`: the ends that it holds, or `None` if it lies outside.
    fn ends_in_halves(&self, ends: Ends, height: Height) -> [Option<Ends>; 2] {
        let half_of_first = half_that_holds(&self.first, height);
        let half_of_last = half_that_holds(&self.last, height);
        from_fn(|half| {
            let is_before = ends.first && half < half_of_first;
            let is_after = ends.last && half > half_of_last;
            if is_before || is_after {
                return None;
            }
            Some(Ends { first: ends.first && half == half_of_first, last: ends.last && half == half_of_last })
        })
    }

    /// A bit for each column or row that is kept of a leaf that holds `ends`.
    fn mask(&self, ends: Ends) -> u32 {
        let from_first = if ends.first { self.from_first } else { u32::MAX };
        let up_to_last = if ends.last { self.up_to_last } else { u32::MAX };
        from_first & up_to_last
    }
}

/// 0 if the coordinate lies in the first half of its square of this height, and 1 if in the second.
fn half_that_holds(coordinate: &BigInt, height: Height) -> usize {
    coordinate.bit(height.below().side_log() as u64).into()
}

fn within_leaf(coordinate: &BigInt) -> usize {
    (0..LEAF_LOG).map(|bit| usize::from(coordinate.bit(bit as u64)) << bit).sum()
}
