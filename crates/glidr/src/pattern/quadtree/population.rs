//! Counting: a square holds the sum of what its quarters hold.

use num_bigint::BigUint;

use super::square::{Height, Id, Leaf, Quadtree, occupied};
use super::{Memo, Outline};

/// The least weight of a square that is not empty, beside a greatest of 1.
const FAINTEST: f32 = 1e-20;

/// Counts something in a tree's squares, at the cost of those that its memo does not know.
pub(crate) struct Tally<'a, Q, M> {
    tree: &'a Q,
    memo: &'a mut M,
    count_in_leaf: fn(&[Leaf]) -> u32,
}

impl<'a, Q: Quadtree, M: Memo<Q::Id>> Tally<'a, Q, M> {
    /// Counts the cells that are not dead.
    pub fn of_cells(tree: &'a Q, memo: &'a mut M) -> Self {
        let count_in_leaf = |planes: &[Leaf]| occupied(planes).iter().map(|row| row.count_ones()).sum();
        Self { tree, memo, count_in_leaf }
    }

    /// Counts the places where a leaf stands that is not empty.
    pub fn of_leaves(tree: &'a Q, memo: &'a mut M) -> Self {
        Self { tree, memo, count_in_leaf: |_| 1 }
    }

    /// The count in the whole tree.
    pub fn total(&mut self) -> BigUint {
        let height = self.tree.height();
        let floor = height.min(Height::MACHINE);
        let outline = self.outline(&[self.tree.root()], height, floor);
        let of_bottom = |square| BigUint::from(self.count(floor, square));
        outline.fold(of_bottom, |quarters| quarters.into_iter().sum()).swap_remove(0)
    }

    /// The count in a square no higher than [`Height::MACHINE`].
    #[inline]
    pub fn count(&mut self, height: Height, square: Q::Id) -> u64 {
        if square.is_empty() {
            return 0;
        }
        match self.memo.get(height, square) {
            Some(count) => count,
            None => self.count_anew(height, square),
        }
    }

    fn count_anew(&mut self, height: Height, square: Q::Id) -> u64 {
        let mut count = 0;
        if height == Height::LEAF {
            count = (self.count_in_leaf)(&self.tree.cells(square)).into();
        } else {
            for quarter in self.tree.quarters(height, square) {
                count += self.count(height.below(), quarter);
            }
        }
        self.memo.insert(height, square, count);
        count
    }

    /// The counts in squares above [`Height::MACHINE`], none of them empty, each over the greatest.
    /// Such counts overflow a float, so their logarithms are added up.
    pub fn shares(&mut self, height: Height, squares: &[Q::Id]) -> Vec<f32> {
        let outline = self.outline(squares, height, Height::MACHINE);
        let logs = outline.fold(|square| (self.count(Height::MACHINE, square) as f64).log2(), log_of_sum);
        let greatest = logs.iter().copied().fold(0.0, f64::max);
        logs.iter().map(|log| ((log - greatest).exp2() as f32).max(FAINTEST)).collect()
    }

    fn outline(&self, tops: &[Q::Id], height: Height, floor: Height) -> Outline<Q::Id> {
        Outline::new(tops, height, floor, |height, square| self.tree.quarters(height, square))
    }
}

/// log2 of a sum of whole numbers, from the log2 of each.
fn log_of_sum(logs: [&f64; 4]) -> f64 {
    let greatest = logs.into_iter().copied().fold(0.0, f64::max);
    let scaled_sum: f64 = logs.into_iter().map(|log| (log - greatest).exp2()).sum();
    greatest + scaled_sum.log2()
}
