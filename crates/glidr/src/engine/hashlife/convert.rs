//! Between a pattern's tree, whose leaves are always 32x32, and the store, whose leaves may be smaller.

use rustc_hash::FxHashMap;

use super::pool::{Id, Record};
use super::store::{Cursors, Store};
use crate::error::Result;
use crate::pattern::{LEAF, Leaf, Tree};

impl Store {
    /// The height of a node that is a square of four of a tree's leaves.
    pub fn least_height(&self) -> usize {
        (LEAF / self.shape.side).ilog2() as usize
    }

    /// Adds a tree's squares, and returns its root with its height.
    pub fn import(&mut self, tree: &Tree, cursors: &mut Cursors) -> Result<(Id, usize)> {
        let (mut ids, mut words) = (Vec::new(), vec![0; self.shape.words]);
        for leaf in tree.leaves.chunks_exact(tree.planes) {
            self.reserve()?;
            ids.push(self.import_square(leaf, self.least_height(), [0, 0], &mut words, cursors));
        }
        for (level, height) in tree.levels.iter().zip(self.least_height()..) {
            let below = std::mem::take(&mut ids);
            for quad in level {
                self.reserve()?;
                ids.push(self.join(quad.map(|child| below[child as usize]), height, cursors));
            }
        }
        Ok((ids[tree.root as usize], self.least_height() + tree.levels.len() - 1))
    }

    /// The square of 2^`levels` of the store's leaves whose corner is at (x, y) in `leaf`.
    fn import_square(
        &self,
        leaf: &[Leaf],
        levels: usize,
        [x, y]: [usize; 2],
        words: &mut [u32],
        cursors: &mut Cursors,
    ) -> Id {
        let Some(height) = levels.checked_sub(1) else {
            self.shape.fill(words, |plane, row| leaf[plane][y + row] >> x);
            return self.intern_leaf(words, u32::hash(words), cursors);
        };
        let quad = self
            .corners(height, [x, y])
            .map(|corner| self.import_square(leaf, height, corner, words, cursors));
        self.join(quad, height, cursors)
    }

    fn corners(&self, height: usize, [x, y]: [usize; 2]) -> [[usize; 2]; 4] {
        let half = self.shape.side << height;
        [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
    }

    /// The squares that a root reaches, as a tree of their own.
    pub fn export(&self, root: Id, height: usize) -> Tree {
        let mut ids = if root == 0 { vec![0] } else { vec![0, root] };
        let (mut levels, root, planes) = (Vec::new(), ids.len() as u32 - 1, self.shape.planes);
        for _ in self.least_height()..=height {
            let (parents, mut places) =
                (std::mem::replace(&mut ids, vec![0]), FxHashMap::from_iter([(0, 0)]));
            let mut place = |child: Id| {
                *places.entry(child).or_insert_with(|| {
                    ids.push(child);
                    ids.len() as u32 - 1
                })
            };
            levels.push(parents.into_iter().map(|id| self.node(id).children.map(&mut place)).collect());
        }
        levels.reverse();
        let mut leaves = vec![[0; LEAF]; ids.len() * planes];
        for (id, leaf) in ids.into_iter().zip(leaves.chunks_exact_mut(planes)) {
            self.export_square(id, self.least_height(), [0, 0], leaf);
        }
        Tree { planes, leaves, levels, root }
    }

    fn export_square(&self, id: Id, levels: usize, [x, y]: [usize; 2], leaf: &mut [Leaf]) {
        if let Some(height) = levels.checked_sub(1) {
            let children = self.node(id).children.into_iter().zip(self.corners(height, [x, y]));
            return children
                .filter(|(child, _)| *child != 0)
                .for_each(|(child, corner)| self.export_square(child, height, corner, leaf));
        }
        for (plane, rows) in leaf.iter_mut().enumerate() {
            (0..self.shape.side)
                .for_each(|row| rows[y + row] |= self.shape.row(self.leaf(id), plane, row) << x);
        }
    }
}
