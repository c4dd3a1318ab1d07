//! Between the store and a pattern's quadtree. The leaves of that are always 32x32, so where the store's
//! are smaller, one of them is a few levels of nodes here.

use std::borrow::Cow;

use super::leaves::LeafLayout;
use super::store::{Level, Quarters, SquareId, SquareWriter, Squares, Store};
use crate::base::error::Result;
use crate::pattern::quadtree::{Height, Id, Quadtree};
use crate::pattern::{LEAF, Leaf, Tree};

/// A pattern in the store, as a quadtree.
pub(super) struct View<'a> {
    pub squares: &'a Squares,
    pub root: SquareId,
    pub level: Level,
}

impl Id for SquareId {}

impl Quadtree for View<'_> {
    type Id = SquareId;

    fn planes(&self) -> usize {
        self.squares.layout().planes
    }

    fn root(&self) -> SquareId {
        self.root
    }

    fn height(&self) -> Height {
        Height(self.level.0 - self.squares.layout().least_root_level().0 + 1)
    }

    #[inline]
    fn quarters(&self, _: Height, square: SquareId) -> Quarters {
        self.squares.quarters(square)
    }

    fn cells(&self, leaf: SquareId) -> Cow<'_, [Leaf]> {
        if self.squares.layout().side == LEAF {
            return Cow::Borrowed(self.squares.leaf(leaf.as_leaf()).as_chunks().0);
        }
        let mut planes = vec![[0; LEAF]; self.planes()];
        self.draw(leaf, LeafPart::WHOLE, &mut planes);
        Cow::Owned(planes)
    }
}

impl View<'_> {
    fn draw(&self, square: SquareId, patch: LeafPart, planes: &mut [Leaf]) {
        let layout = self.squares.layout();
        if square.is_empty() {
            return;
        }
        if patch.side > layout.side {
            for (quarter, patch) in self.squares.quarters(square).into_iter().zip(patch.quarters()) {
                self.draw(quarter, patch, planes);
            }
            return;
        }
        let words = self.squares.leaf(square.as_leaf());
        for (plane, rows) in planes.iter_mut().enumerate() {
            for y in 0..layout.side {
                rows[patch.top + y] |= layout.row(words, plane, y) << patch.left;
            }
        }
    }
}

/// A square within a tree's leaf.
#[derive(Clone, Copy)]
struct LeafPart {
    left: usize,
    top: usize,
    side: usize,
}

impl LeafPart {
    const WHOLE: Self = Self { left: 0, top: 0, side: LEAF };

    fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        std::array::from_fn(|index| Self {
            left: self.left + index % 2 * side,
            top: self.top + index / 2 * side,
            side,
        })
    }

    fn is_empty_in(self, planes: &[Leaf]) -> bool {
        let rows = planes.iter().flat_map(|rows| &rows[self.top..][..self.side]);
        rows.fold(0, |all, row| all | row) >> self.left << (LEAF - self.side) == 0
    }

    /// Of a patch that is larger than the store's leaves.
    fn level(self, layout: LeafLayout) -> Level {
        Level((self.side / 2 / layout.side).ilog2() as usize)
    }
}

/// Adds a tree's squares to the store, and returns its root and that root's level.
pub(super) fn import(store: &mut Store, tree: &Tree) -> Result<(SquareId, Level)> {
    let layout = store.squares().layout();
    let mut words = vec![0; layout.words];
    // For each square of the tree's present level, its id in the store.
    let mut ids = Vec::new();
    for planes in tree.leaves.chunks_exact(tree.planes) {
        store.reserve()?;
        ids.push(import_patch(&mut store.writer(), planes, LeafPart::WHOLE, &mut words));
    }
    let mut level = layout.least_root_level();
    for nodes in &tree.levels {
        let below = std::mem::take(&mut ids);
        for places in nodes {
            store.reserve()?;
            ids.push(store.writer().join(places.map(|place| below[place as usize]), level));
        }
        level = level.above();
    }
    Ok((ids[tree.root as usize], level.below()))
}

/// `words` is room for one of the store's leaves.
fn import_patch(writer: &mut SquareWriter, planes: &[Leaf], patch: LeafPart, words: &mut [u32]) -> SquareId {
    let layout = writer.squares().layout();
    if patch.is_empty_in(planes) {
        return SquareId::EMPTY;
    }
    if patch.side == layout.side {
        layout.fill(words, |plane, y| planes[plane][patch.top + y] >> patch.left);
        return writer.add_leaf(words);
    }
    let quarters = patch.quarters().map(|quarter| import_patch(writer, planes, quarter, words));
    writer.join(quarters, patch.level(layout))
}
