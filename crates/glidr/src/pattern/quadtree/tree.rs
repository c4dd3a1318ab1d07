//! Cells as a [quadtree](super::quadtree) of their own, so that a vast regular pattern is small.
//!
//! Squares are stored level by level, and a square's id is its place in its level. Place 0 is empty.

use std::borrow::Cow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::square::{Height, LEAF, Leaf, Quad, Quadtree};
use super::{DenseMemo, Margins, Outline, Tally, region};
use crate::pattern::bounds::Point;
use crate::pattern::cells::Bounds;
use crate::pattern::rows::Rows;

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

    /// The squares that the root of another quadtree reaches.
    pub fn copy_of(other: &impl Quadtree) -> Self {
        let quarters = |height, square| other.quarters(height, square);
        let outline = Outline::new(&[other.root()], other.height(), Height::LEAF, quarters);
        let mut leaves = Vec::with_capacity(outline.bottom.len() * other.planes());
        for &leaf in &outline.bottom {
            leaves.extend_from_slice(&other.cells(leaf));
        }
        Self { planes: other.planes(), leaves, levels: outline.levels, root: outline.tops[0] }
    }

    pub fn leaf(&self, id: u32) -> &[Leaf] {
        &self.leaves[id as usize * self.planes..][..self.planes]
    }

    /// Returns its id. It does not look for an equal leaf.
    pub fn add_leaf(&mut self, leaf: &[Leaf]) -> u32 {
        if leaf.as_flattened().iter().all(|&row| row == 0) {
            return 0;
        }
        self.leaves.extend_from_slice(leaf);
        (self.leaves.len() / self.planes - 1) as u32
    }

    /// Returns its id. The parents of leaves have level 0. It does not look for an equal node.
    pub fn add_node(&mut self, level: usize, children: Quad) -> u32 {
        if self.levels.len() <= level {
            self.levels.resize_with(level + 1, || vec![[0; 4]]);
        }
        if children == [0; 4] {
            return 0;
        }
        self.levels[level].push(children);
        self.levels[level].len() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        let node_bytes: usize = self.levels.iter().map(|level| size_of_val(&level[..])).sum();
        size_of_val(&self.leaves[..]) + node_bytes
    }

    pub fn population(&self) -> BigUint {
        Tally::of_cells(self, &mut DenseMemo::default()).total()
    }

    /// How many leaves there would be if none were shared.
    pub fn leaves_unshared(&self) -> u64 {
        Tally::of_leaves(self, &mut DenseMemo::default()).total().to_u64().unwrap_or(u64::MAX)
    }

    pub fn bounds(&self) -> Option<Bounds> {
        super::bounds(self, &mut Margins::default())
    }

    /// The cells of a rectangle with sides up to 2^61, counted from its corner.
    pub fn region(&self, corner: &Point, size: [i64; 2]) -> Rows {
        region(self, corner, size)
    }
}

impl Quadtree for Tree {
    type Id = u32;

    fn planes(&self) -> usize {
        self.planes
    }

    fn root(&self) -> u32 {
        self.root
    }

    fn height(&self) -> Height {
        Height(self.levels.len())
    }

    #[inline]
    fn quarters(&self, height: Height, square: u32) -> Quad {
        self.levels[height.0 - 1][square as usize]
    }

    #[inline]
    fn cells(&self, leaf: u32) -> Cow<'_, [Leaf]> {
        Cow::Borrowed(self.leaf(leaf))
    }
}
