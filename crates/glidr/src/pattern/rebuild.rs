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

use super::cells::{Bounds, Point};
use super::rows::low_bits;
use super::tree::{LEAF, LEAF_LOG, Leaf, Quad, Tree};

/// A row of a leaf, as its planes.
pub(crate) type Row = [u32; super::MOST_PLANES];

/// `quarters` takes a level and a recipe. The default recipe must make an empty square.
fn rebuild<R: Copy + Default + Eq + Hash>(
    (planes, height): (usize, usize),
    root: R,
    quarters: impl Fn(usize, R) -> [R; 4],
    row: impl Fn(R, usize) -> Row,
) -> Tree {
    let (mut recipes, mut outlines) = (vec![root], Vec::<Vec<Quad>>::new());
    for level in (0..height).rev() {
        let (parents, mut places) = (std::mem::take(&mut recipes), FxHashMap::default());
        let mut place = |recipe| {
            *places.entry(recipe).or_insert_with(|| {
                recipes.push(recipe);
                recipes.len() as u32 - 1
            })
        };
        outlines.push(parents.into_iter().map(|parent| quarters(level, parent).map(&mut place)).collect());
    }
    let (mut tree, mut known) = (Tree::new(planes), FxHashMap::<Vec<Leaf>, u32>::default());
    let mut leaf_id = |recipe| {
        let rows: [Row; LEAF] = from_fn(|y| row(recipe, y));
        let leaf = (0..planes).map(|plane| from_fn(|y| rows[y][plane])).collect();
        *known.entry(leaf).or_insert_with_key(|leaf| tree.add_leaf(leaf))
    };
    let mut ids: Vec<u32> = recipes.into_iter().map(&mut leaf_id).collect();
    for (level, outline) in outlines.into_iter().rev().enumerate() {
        let mut known = FxHashMap::default();
        let quads = outline.into_iter().map(|quad| quad.map(|place| ids[place as usize]));
        ids = quads.map(|quad| *known.entry(quad).or_insert_with(|| tree.add_node(level, quad))).collect();
    }
    tree.root = ids[0];
    tree
}

/// A mirror of the root's square.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mirror {
    LeftRight,
    TopBottom,
    Diagonal,
}

impl Tree {
    fn shape(&self) -> (usize, usize) {
        (self.planes, self.levels.len())
    }

    pub fn row(&self, id: u32, y: usize) -> Row {
        let leaf = self.leaf(id);
        from_fn(|plane| leaf.get(plane).map_or(0, |rows| rows[y]))
    }

    /// The same cells under a root of at least this height.
    fn padded(&self, height: usize) -> Cow<'_, Self> {
        let mut tree = Cow::Borrowed(self);
        for level in self.levels.len()..height {
            let tree = tree.to_mut();
            let [nw, ne, sw, se] = tree.levels[level - 1][tree.root as usize];
            let quarters = [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]];
            let quarters = quarters.map(|quarter| tree.add_node(level - 1, quarter));
            tree.root = tree.add_node(level, quarters);
        }
        tree
    }

    /// Each row of the result is `mix` of the two rows at its place, which must keep empty space empty.
    pub(super) fn mixed(&self, other: &Self, planes: usize, mix: impl Fn(Row, Row) -> Row) -> Self {
        let height = self.levels.len().max(other.levels.len());
        let (a, b) = (self.padded(height), other.padded(height));
        let quarters = |level: usize, (first, second): (u32, u32)| {
            from_fn(|at| (a.levels[level][first as usize][at], b.levels[level][second as usize][at]))
        };
        rebuild((planes, height), (a.root, b.root), quarters, |ids, y| mix(a.row(ids.0, y), b.row(ids.1, y)))
    }

    /// A recipe is four squares, from which one of their size is cut.
    pub(super) fn shifted(&self, by: &Point) -> Self {
        let reach = by.iter().map(|step| step.bits() as usize).max().unwrap_or(0);
        let tree = self.padded(self.levels.len().max(reach.saturating_sub(LEAF_LOG - 1)) + 1);
        // Its bits are those of two's complement, so they give the cut's place within the four at every level.
        let cut = by.each_ref().map(|step| -step);
        let mut root = [0; 4];
        root[usize::from(cut[0].is_negative()) + 2 * usize::from(cut[1].is_negative())] = tree.root;
        let quarters = |level: usize, four: Quad| {
            let [left, top] = cut.each_ref().map(|at| usize::from(at.bit((level + LEAF_LOG) as u64)));
            let child =
                |x: usize, y: usize| tree.levels[level][four[x / 2 + y / 2 * 2] as usize][x % 2 + y % 2 * 2];
            from_fn(|outer| from_fn(|inner| child(left + outer % 2 + inner % 2, top + outer / 2 + inner / 2)))
        };
        let [left, top] = cut.each_ref().map(within_leaf);
        rebuild(tree.shape(), root, quarters, |four, y| {
            let (half, y) = ((y + top) / LEAF * 2, (y + top) % LEAF);
            let (west, east) = (tree.row(four[half], y), tree.row(four[half + 1], y));
            from_fn(|plane| ((u64::from(east[plane]) << LEAF | u64::from(west[plane])) >> left) as u32)
        })
    }

    pub(super) fn mirrored(&self, mirror: Mirror) -> Self {
        let order = match mirror {
            Mirror::LeftRight => [1, 0, 3, 2],
            Mirror::TopBottom => [2, 3, 0, 1],
            Mirror::Diagonal => [0, 2, 1, 3],
        };
        let quarters = |level: usize, id: u32| order.map(|at| self.levels[level][id as usize][at]);
        rebuild(self.shape(), self.root, quarters, |id, y| match mirror {
            Mirror::LeftRight => self.row(id, y).map(u32::reverse_bits),
            Mirror::TopBottom => self.row(id, LEAF - 1 - y),
            Mirror::Diagonal => from_fn(|plane| {
                let rows = self.leaf(id).get(plane).into_iter().flatten();
                rows.enumerate().map(|(x, row)| (row >> y & 1) << x).sum()
            }),
        })
    }

    /// A recipe is a square, and whether the first and the last x and y of the rectangle pass through it.
    pub(super) fn cropped(&self, keep: &Bounds) -> Self {
        let (origin, side) = (self.origin(), BigInt::from(1) << (self.levels.len() + LEAF_LOG));
        let edges = [(&keep.x, &keep.width, &origin[0]), (&keep.y, &keep.height, &origin[1])].map(
            |(start, length, origin): (&BigInt, &BigUint, _)| {
                let first: BigInt = start - origin;
                let end = (&first + BigInt::from(length.clone())).min(side.clone());
                [first.max(BigInt::ZERO), end - 1]
            },
        );
        if edges.iter().any(|[first, last]| first > last) {
            return Self::new(self.planes);
        }
        let quarters = |level: usize, (id, mut crossed): (u32, [[bool; 2]; 2])| {
            let halves =
                edges.each_ref().map(|ends| ends.each_ref().map(|at| at.bit((level + LEAF_LOG) as u64)));
            let whole = crossed;
            from_fn(|at| {
                for (axis, half) in [at % 2 == 1, at / 2 == 1].into_iter().enumerate() {
                    let [first, last] = halves[axis];
                    if (whole[axis][0] && !half && first) || (whole[axis][1] && half && !last) {
                        return Default::default();
                    }
                    crossed[axis] = [whole[axis][0] && half == first, whole[axis][1] && half == last];
                }
                (self.levels[level][id as usize][at], crossed)
            })
        };
        let ends = edges.each_ref().map(|ends| ends.each_ref().map(|at| within_leaf(at) as i64));
        rebuild(self.shape(), (self.root, [[true; 2]; 2]), quarters, |(id, crossed), y| {
            let [columns, rows] = [0, 1].map(|axis| {
                let before = if crossed[axis][0] { low_bits(ends[axis][0]) } else { 0 };
                (if crossed[axis][1] { low_bits(ends[axis][1] + 1) } else { !0 } & !before) as u32
            });
            self.row(id, y).map(|plane| plane & (columns * (rows >> y & 1)))
        })
    }
}

fn within_leaf(coordinate: &BigInt) -> usize {
    (0..LEAF_LOG).map(|bit| usize::from(coordinate.bit(bit as u64)) << bit).sum()
}
