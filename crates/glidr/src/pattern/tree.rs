//! Cells as a quadtree in which equal squares are shared, so that a vast regular pattern is small.
//!
//! Nodes are stored level by level, which makes every question a loop and no tree too deep for the
//! stack. The root is centred as in Golly's files: its south-east quarter starts at (0, 1).

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::cells::{Bounds, Point};
use super::rows::{Rows, Word, low_bits};

pub(crate) const LEAF_LOG: usize = 5;
pub(crate) const LEAF: usize = 1 << LEAF_LOG;

/// One plane of a square of 32x32 cells, a `u32` a row.
pub(crate) type Leaf = [u32; LEAF];

/// North-west, north-east, south-west and south-east, as places in the level below. 0 is empty.
pub(crate) type Quad = [u32; 4];

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub planes: usize,
    /// Leaf after leaf, plane after plane.
    pub leaves: Vec<Leaf>,
    /// From the parents of leaves up to the root's level.
    pub levels: Vec<Vec<Quad>>,
    pub root: u32,
}

impl Tree {
    pub fn new(planes: usize) -> Self {
        Self { planes, leaves: vec![[0; LEAF]; planes], levels: vec![vec![[0; 4]]], root: 0 }
    }

    pub fn leaf(&self, id: u32) -> &[Leaf] {
        &self.leaves[id as usize * self.planes..][..self.planes]
    }

    pub fn add_leaf(&mut self, leaf: &[Leaf]) -> u32 {
        if leaf.as_flattened().iter().all(|&row| row == 0) {
            return 0;
        }
        self.leaves.extend_from_slice(leaf);
        (self.leaves.len() / self.planes - 1) as u32
    }

    pub fn add_node(&mut self, level: usize, children: Quad) -> u32 {
        self.levels.resize_with(self.levels.len().max(level + 1), || vec![[0; 4]]);
        if children == [0; 4] {
            return 0;
        }
        self.levels[level].push(children);
        self.levels[level].len() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.leaves[..]) + self.levels.iter().map(|level| size_of_val(&level[..])).sum::<usize>()
    }

    /// The root's top-left cell.
    pub fn origin(&self) -> Point {
        let half = BigInt::one() << (self.levels.len() + LEAF_LOG - 1);
        [-&half, 1 - half]
    }

    pub fn occupied(&self, id: u32) -> Leaf {
        self.leaf(id).iter().fold([0; LEAF], |all, plane| std::array::from_fn(|row| all[row] | plane[row]))
    }

    /// The sum of `weight` over every place where a leaf stands.
    fn total(&self, weight: impl Fn(u32) -> u32) -> BigUint {
        fn rise<T: for<'a> std::iter::Sum<&'a T>>(sums: Vec<T>, levels: &[Vec<Quad>]) -> Vec<T> {
            let sum = |below: &[T], quad: &Quad| quad.iter().map(|&child| &below[child as usize]).sum();
            levels.iter().fold(sums, |below, level| level.iter().map(|quad| sum(&below, quad)).collect())
        }
        // Machine integers hold the sums of the lower levels, which is where nearly all the nodes are.
        let (lower, upper) = self.levels.split_at(self.levels.len().min(63 - LEAF_LOG));
        let weights =
            (0..(self.leaves.len() / self.planes) as u32).map(|id| u128::from(weight(id))).collect();
        rise(rise(weights, lower).into_iter().map(BigUint::from).collect(), upper)
            .swap_remove(self.root as usize)
    }

    pub fn population(&self) -> BigUint {
        self.total(|id| self.occupied(id).iter().map(|row| row.count_ones()).sum())
    }

    /// How many leaves there would be if none were shared.
    pub fn leaves_unshared(&self) -> u64 {
        self.total(|id| (id != 0).into()).to_u64().unwrap_or(u64::MAX)
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let extent = || [0, 1].map(|axis| self.edge(axis, false)..self.edge(axis, true) + 1);
        (self.root != 0).then(|| Bounds::from_extent(&self.origin(), extent()))
    }

    /// The first or the last occupied coordinate: at each level only the nodes on that edge matter.
    fn edge(&self, axis: usize, last: bool) -> BigInt {
        let halves = [[[0, 2], [1, 3]], [[0, 1], [2, 3]]][axis];
        let (mut nodes, mut place) = (vec![self.root], BigUint::zero());
        for (index, level) in self.levels.iter().enumerate().rev() {
            let in_half = |half: bool| -> Vec<u32> {
                let children = nodes
                    .iter()
                    .flat_map(|&id| halves[usize::from(half)].map(|child| level[id as usize][child]));
                children.filter(|&child| child != 0).collect()
            };
            let (half, children) = Some((last, in_half(last)))
                .filter(|(_, outer)| !outer.is_empty())
                .unwrap_or_else(|| (!last, in_half(!last)));
            place.set_bit((index + LEAF_LOG) as u64, half);
            nodes = children;
            nodes.sort_unstable();
            nodes.dedup();
        }
        let used = |(y, row): (usize, u32)| if axis == 0 { row } else { u32::from(row != 0) << y };
        let used = nodes
            .iter()
            .flat_map(|&id| self.occupied(id).into_iter().enumerate().map(used))
            .fold(0, |all, bits| all | bits);
        (place + if last { used.ilog2() } else { used.trailing_zeros() }).into()
    }

    /// The cells of a rectangle with sides up to 2^61, counted from its corner.
    pub fn region(&self, corner: &Point, size: [i64; 2]) -> Rows {
        let origin = self.origin();
        let mut squares = vec![([&origin[0] - &corner[0], &origin[1] - &corner[1]], self.root)];
        let mut height = self.levels.len();
        // The few squares that touch the rectangle are followed down until an i64 can place them.
        loop {
            let side = BigInt::one() << (height + LEAF_LOG);
            squares.retain(|(at, id)| {
                *id != 0
                    && (0..2).all(|axis| at[axis] < size[axis].into() && &at[axis] + &side > BigInt::ZERO)
            });
            if height + LEAF_LOG <= 60 {
                break;
            }
            height -= 1;
            let half = side >> 1;
            let quarters = |([x, y], id): (Point, u32)| {
                let children = self.levels[height][id as usize];
                [0, 1, 2, 3]
                    .map(|index| ([&x + &half * (index % 2), &y + &half * (index / 2)], children[index]))
            };
            squares = squares.into_iter().flat_map(quarters).collect();
        }
        let mut squares: Vec<_> =
            squares.iter().filter_map(|([x, y], id)| Some((y.to_i64()?, x.to_i64()?, *id))).collect();
        squares.sort_unstable();
        let mut rows = Rows::new(self.planes);
        for band in squares.chunk_by(|a, b| a.0 == b.0) {
            self.put_band(
                height,
                band[0].0,
                &band.iter().map(|&(_, x, id)| (x, id)).collect::<Vec<_>>(),
                size,
                &mut rows,
            );
        }
        rows
    }

    /// Adds the cells of squares that stand side by side with their tops at `top`.
    fn put_band(&self, height: usize, top: i64, squares: &[(i64, u32)], size: [i64; 2], rows: &mut Rows) {
        if height == 0 {
            let mut word = Word::default();
            for y in top.max(0)..(top + LEAF as i64).min(size[1]) {
                for &(x, id) in squares {
                    let inside = low_bits(size[0] - x) & !low_bits(-x);
                    word.iter_mut()
                        .zip(self.leaf(id))
                        .for_each(|(to, plane)| *to = u64::from(plane[(y - top) as usize]) & inside);
                    rows.put(x, y, &word[..self.planes]);
                }
            }
            return;
        }
        let half = 1 << (height + LEAF_LOG - 1);
        for (y, first) in
            [(top, 0), (top + half, 2)].into_iter().filter(|&(y, _)| y < size[1] && y + half > 0)
        {
            let halves = squares.iter().flat_map(|&(x, id)| {
                let children = self.levels[height - 1][id as usize];
                [(x, children[first]), (x + half, children[first + 1])]
            });
            let band: Vec<_> = halves.filter(|&(x, id)| id != 0 && x < size[0] && x + half > 0).collect();
            if !band.is_empty() {
                self.put_band(height - 1, y, &band, size, rows);
            }
        }
    }

    /// Builds the tree of cells that are counted from `origin`.
    pub fn from_rows(origin: &Point, rows: &Rows) -> Self {
        let mut tree = Self::new(rows.planes());
        // Positions count squares of the present level, from `base`.
        let mut base = [origin[0].clone(), &origin[1] - 1];
        let mut squares = tree.add_leaves(rows, take_low_bits(&mut base, LEAF_LOG));
        for level in 0.. {
            let near = base.each_ref().map(|start| start.to_i64());
            let central = |at: i64, axis: usize| {
                near[axis].is_some_and(|start| matches!(at.saturating_add(start), -1 | 0))
            };
            let is_root = squares.iter().all(|&(y, x, _)| central(x, 0) && central(y, 1));
            let [dx, dy] = if is_root {
                near.map(|start| start.unwrap_or(0).saturating_add(1))
            } else {
                take_low_bits(&mut base, 1)
            };
            squares.iter_mut().for_each(|(y, x, _)| (*x, *y) = (*x + dx, *y + dy));
            squares.sort_by_key(|&(y, x, _)| (y >> 1, x >> 1));
            let mut known = FxHashMap::default();
            let parent = |siblings: &[(i64, i64, u32)]| {
                let mut quad = [0; 4];
                siblings.iter().for_each(|&(y, x, id)| quad[(2 * (y & 1) + (x & 1)) as usize] = id);
                (
                    siblings[0].0 >> 1,
                    siblings[0].1 >> 1,
                    *known.entry(quad).or_insert_with(|| tree.add_node(level, quad)),
                )
            };
            squares =
                squares.chunk_by(|a, b| (a.0 >> 1, a.1 >> 1) == (b.0 >> 1, b.1 >> 1)).map(parent).collect();
            if is_root {
                break;
            }
        }
        tree.root = squares.first().map_or(0, |root| root.2);
        tree
    }

    /// Cuts the cells, moved by `offset`, into leaves, and lists each one's row, column and id.
    fn add_leaves(&mut self, rows: &Rows, offset: [i64; 2]) -> Vec<(i64, i64, u32)> {
        let (mut squares, mut known) = (Vec::new(), FxHashMap::<Vec<Leaf>, u32>::default());
        let (mut band, mut words) = (FxHashMap::<i64, Vec<Leaf>>::default(), rows.words().peekable());
        while let Some((x, y, word)) = words.next() {
            let y = y + offset[1];
            for (plane, &bits) in word.iter().enumerate() {
                for piece in 0..3 {
                    let row = (u128::from(bits) << offset[0] >> (LEAF * piece)) as u32;
                    if row != 0 {
                        let leaf = band
                            .entry((x >> LEAF_LOG) + piece as i64)
                            .or_insert_with(|| vec![[0; LEAF]; word.len()]);
                        leaf[plane][y as usize % LEAF] |= row;
                    }
                }
            }
            if words.peek().is_none_or(|next| (next.1 + offset[1]) >> LEAF_LOG != y >> LEAF_LOG) {
                for (column, leaf) in band.drain() {
                    squares.push((
                        y >> LEAF_LOG,
                        column,
                        *known.entry(leaf).or_insert_with_key(|leaf| self.add_leaf(leaf)),
                    ));
                }
                band.shrink_to(1024);
            }
        }
        squares
    }
}

/// Divides both coordinates by 2^count, rounding down, and returns the remainders.
fn take_low_bits(point: &mut Point, count: usize) -> [i64; 2] {
    point.each_mut().map(|coordinate| {
        let low = (0..count).map(|bit| i64::from(coordinate.bit(bit as u64)) << bit).sum();
        *coordinate >>= count;
        low
    })
}
