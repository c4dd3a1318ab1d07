//! What a look costs. The tests of patterns and of frames check the answers against single cells.

use std::borrow::Cow;
use std::cell::Cell;

use super::square::{LEAF, Leaf};
use super::*;
use crate::pattern::{Bounds, Point, Rows, Tree};

/// Counts the leaves that are read.
struct Watched {
    tree: Tree,
    reads: Cell<usize>,
}

impl Quadtree for Watched {
    type Id = u32;

    fn planes(&self) -> usize {
        self.tree.planes()
    }

    fn root(&self) -> u32 {
        self.tree.root()
    }

    fn height(&self) -> Height {
        self.tree.height()
    }

    fn quarters(&self, height: Height, square: u32) -> [u32; 4] {
        self.tree.quarters(height, square)
    }

    fn cells(&self, leaf: u32) -> Cow<'_, [Leaf]> {
        self.reads.set(self.reads.get() + 1);
        self.tree.cells(leaf)
    }
}

impl Watched {
    /// Puts another leaf in place of the first in the south-east quarter, with new nodes above it.
    fn replace_a_leaf(&mut self, leaf: Leaf) {
        let mut path = Vec::new();
        let mut square = self.root();
        for height in self.height().down_to(Height::LEAF) {
            let quarters = self.quarters(height, square);
            let index = if height == self.height() { 3 } else { 0 };
            path.push((quarters, index));
            square = quarters[index];
        }
        square = self.tree.add_leaf(&[leaf]);
        for (level, (mut quarters, index)) in path.into_iter().rev().enumerate() {
            quarters[index] = square;
            square = self.tree.add_node(level, quarters);
        }
        self.tree.root = square;
    }
}

#[test]
fn a_second_look_reads_only_the_leaves_that_changed() {
    // A long row of leaves that all differ, with one cell each.
    let cells = (0..800).map(|index| (32 * index + index % 32, 4 + index / 32, 1)).collect();
    let tree = Tree::from_rows(&Point::default(), &Rows::from_cells(1, cells));
    let mut watched = Watched { tree, reads: Cell::new(0) };
    let mut populations = SparseMemo::default();
    let mut margins = Margins::default();

    assert_eq!(Tally::of_cells(&watched, &mut populations).total(), 800u32.into());
    assert_eq!(bounds(&watched, &mut margins), Some(Bounds::new(0, 4, 25_600u32, 25u32)));
    assert!(watched.reads.take() >= 800);

    watched.replace_a_leaf([1; LEAF]);
    assert_eq!(Tally::of_cells(&watched, &mut populations).total(), 831u32.into());
    assert_eq!(bounds(&watched, &mut margins), Some(Bounds::new(0, 1, 25_600u32, 32u32)));
    // Once to count it, and once from each side that it touches.
    assert_eq!(watched.reads.get(), 4);
}
