//! Samples of any quadtree.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{Viewport, add_word, shade_weights};
use crate::pattern::quadtree::{Height, Id, Memo, PlacedSquare, Quadtree, Tally, squares_in_view};
use crate::pattern::{LEAF, Leaf, Word};

/// An `i64` can place a square in view that is up to 2^40 samples on a side.
const PLACEABLE_SAMPLES_LOG: usize = 40;

impl Viewport {
    /// `populations` remembers the tree's populations from one call to the next.
    pub fn samples_of_tree<Q: Quadtree>(&self, tree: &Q, populations: &mut impl Memo<Q::Id>) -> Vec<u8> {
        if self.is_empty() {
            return Vec::new();
        }
        if self.is_near() {
            return self.shade_counts(&self.count_leaves(tree));
        }
        shade_weights(&self.weigh_squares(tree, populations))
    }

    fn weigh_squares<Q: Quadtree>(&self, tree: &Q, populations: &mut impl Memo<Q::Id>) -> Vec<f32> {
        // The root's quarters fall in four different samples, however large these are.
        let height = Height::of_side_log(self.scale).min(tree.height().below());
        let mut tally = Tally::of_cells(tree, populations);
        let mut weights = self.blank();
        let mut high_squares = Vec::new();
        let mut their_indices = Vec::new();
        self.visit_squares(tree, height, |placed| {
            let Some(index) = self.index(placed.x, placed.y) else { return };
            if height <= Height::MACHINE {
                weights[index] = tally.count(height, placed.square) as f32;
            } else {
                high_squares.push(placed.square);
                their_indices.push(index);
            }
        });
        if !high_squares.is_empty() {
            for (index, share) in their_indices.into_iter().zip(tally.shares(height, &high_squares)) {
                weights[index] = share;
            }
        }
        weights
    }

    /// A leaf is reduced to a block of samples once, however often it stands in view.
    fn count_leaves(&self, tree: &impl Quadtree) -> Vec<u16> {
        let side = LEAF >> self.scale;
        let mut counts = self.blank();
        let mut blocks = Vec::new();
        let mut block_starts = FxHashMap::default();
        self.visit_squares(tree, Height::LEAF, |PlacedSquare { x, y, square }| {
            let start = *block_starts.entry(square).or_insert_with(|| {
                let start = blocks.len();
                blocks.resize(start + side * side, 0);
                self.reduce_leaf(&tree.cells(square), &mut blocks[start..]);
                start
            });
            let columns = (-x).max(0) as usize..(self.width - x).min(side as i64) as usize;
            for (line, y) in blocks[start..][..side * side].chunks_exact(side).zip(y..) {
                if let Some(index) = self.index(x.max(0), y) {
                    counts[index..][..columns.len()].copy_from_slice(&line[columns.clone()]);
                }
            }
        });
        counts
    }

    fn reduce_leaf(&self, planes: &[Leaf], block: &mut [u16]) {
        let side = LEAF >> self.scale;
        let mut word = Word::default();
        for y in 0..LEAF {
            for (bits, plane) in word.iter_mut().zip(planes) {
                *bits = plane[y].into();
            }
            let line = &mut block[(y >> self.scale) * side..][..side];
            add_word(line, 0, &word[..planes.len()], self.scale);
        }
    }

    /// Visits the squares in view that have `height`, which is below the root's, and are not empty.
    /// Their positions count samples.
    fn visit_squares<Q: Quadtree>(
        &self,
        tree: &Q,
        height: Height,
        mut visit: impl FnMut(PlacedSquare<Q::Id>),
    ) {
        // The root itself straddles the lattice, so the walk starts below it.
        let start = Height::of_side_log(self.scale + PLACEABLE_SAMPLES_LOG).min(tree.height().below());
        let size = [self.width, self.height].map(|samples| BigInt::from(samples) << self.scale);
        let in_samples = |cells: BigInt| (cells >> self.scale).to_i64().unwrap_or(0);
        for PlacedSquare { x, y, square } in squares_in_view(tree, &self.corner, &size, start) {
            let placed = PlacedSquare { x: in_samples(x), y: in_samples(y), square };
            if start == height {
                visit(placed);
            } else {
                self.visit_quarters(tree, start, placed, height, &mut visit);
            }
        }
    }

    fn visit_quarters<Q: Quadtree>(
        &self,
        tree: &Q,
        height: Height,
        parent: PlacedSquare<Q::Id>,
        wanted: Height,
        visit: &mut impl FnMut(PlacedSquare<Q::Id>),
    ) {
        let below = height.below();
        let half = 1 << (below.side_log() - self.scale);
        for (index, square) in (0..).zip(tree.quarters(height, parent.square)) {
            let x = parent.x + half * (index % 2);
            let y = parent.y + half * (index / 2);
            let is_in_view = x < self.width && y < self.height && x + half > 0 && y + half > 0;
            if square.is_empty() || !is_in_view {
                continue;
            }
            if below == wanted {
                visit(PlacedSquare { x, y, square });
            } else {
                self.visit_quarters(tree, below, PlacedSquare { x, y, square }, wanted, visit);
            }
        }
    }
}
