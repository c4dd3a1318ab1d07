//! The cells of a pattern and where they are, in whichever form they were made.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

pub(super) use super::bounds::Bounds;
use super::bounds::Point;
use super::quadtree::square::Leaf;
use super::quadtree::tree::Tree;
use super::random::Soup;
use super::rows::{REACH, Rows};
use crate::base::error::{Error, Result};
use crate::rule::Topology;

/// A tree with more leaves than this is too large to be spelled out row by row.
const MOST_LEAVES: u64 = 1 << 21;

/// More than a side of any grid, and of any rectangle that is asked for as states.
const LONGEST_REGION: u64 = 1 << 33;

#[derive(Clone, Debug)]
pub(crate) enum Cells {
    /// Counted in machine integers from an origin that may be anywhere.
    Rows(Point, Rows),
    Tree(Tree),
    Soup(Arc<Soup>),
}

/// Cells that have been made.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Rows(&'a Point, &'a Rows),
    Tree(&'a Tree),
}

impl Cells {
    /// This makes a soup's cells.
    pub fn form(&self) -> Form<'_> {
        match self {
            Self::Rows(origin, rows) => Form::Rows(origin, rows),
            Self::Tree(tree) => Form::Tree(tree),
            Self::Soup(soup) => Form::Rows(&soup.corner, soup.rows()),
        }
    }

    pub fn population(&self) -> BigUint {
        match self.form() {
            Form::Rows(_, rows) => rows.population().into(),
            Form::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        match self.form() {
            Form::Rows(origin, rows) => Some(Bounds::from_extent(origin, rows.extent()?)),
            Form::Tree(tree) => tree.bounds(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Rows(_, rows) => rows.bytes(),
            Self::Tree(tree) => tree.bytes(),
            Self::Soup(soup) => soup.occupied_bytes(),
        }
    }

    /// About how many squares of 32x32 cells hold something.
    pub fn spread(&self) -> f64 {
        match self {
            Self::Tree(tree) => tree.leaves_unshared() as f64,
            Self::Rows(..) | Self::Soup(_) => self.bytes() as f64 / size_of::<Leaf>() as f64,
        }
    }

    /// The part of [`spread`](Self::spread) that is stored only as a tree, and so has to be spelled out
    /// square by square before an engine that works on rows can start.
    pub fn squares_to_expand(&self) -> f64 {
        match self {
            Self::Tree(_) => self.spread(),
            Self::Rows(..) | Self::Soup(_) => 0.0,
        }
    }

    pub fn tree(&self) -> Cow<'_, Tree> {
        match self.form() {
            Form::Rows(origin, rows) => Cow::Owned(Tree::from_rows(origin, rows)),
            Form::Tree(tree) => Cow::Borrowed(tree),
        }
    }

    /// The cells as rows, and the point that they count from. Fails quickly for a vast tree.
    pub fn rows(&self) -> Result<(Point, Cow<'_, Rows>)> {
        match self.form() {
            Form::Rows(origin, rows) => Ok((origin.clone(), Cow::Borrowed(rows))),
            Form::Tree(tree) => {
                let (origin, rows) = spelled_out(tree)?;
                Ok((origin, Cow::Owned(rows)))
            }
        }
    }

    /// The cells of a rectangle, counted from its corner.
    pub fn region(&self, corner: &Point, size: [i64; 2]) -> Rows {
        let (origin, rows) = match self.form() {
            Form::Rows(origin, rows) => (origin, rows),
            Form::Tree(tree) => return tree.region(corner, size),
        };
        let [width, height] = size;
        match [0, 1].map(|axis| within_reach(&corner[axis] - &origin[axis])) {
            [Some(x), Some(y)] => rows.cropped(&[x..x + width, y..y + height], [-x, -y]),
            _ => Rows::new(rows.planes()),
        }
    }

    /// The cells that lie on the grid, and the point that they count from: the grid's corner along
    /// each finite side.
    pub fn rows_from_corner(&self, topology: &Topology) -> Result<(Point, Cow<'_, Rows>)> {
        let (mut origin, rows) = self.rows()?;
        if topology.is_unbounded() {
            return Ok((origin, rows));
        }
        let mut keep = [-REACH..REACH, -REACH..REACH];
        let mut shift = [0, 0];
        for (axis, side) in topology.sides.into_iter().enumerate() {
            let Some(side) = side else { continue };
            let corner = BigInt::from(topology.corner()[axis]);
            if let Some(start) = within_reach(&corner - &origin[axis]) {
                keep[axis] = start..start + side;
                shift[axis] = -start;
            } else {
                keep[axis] = 0..0;
            }
            origin[axis] = corner;
        }
        if shift == [0, 0] && rows.extent().is_none_or(|extent| contains(&keep, &extent)) {
            return Ok((origin, rows));
        }
        Ok((origin, Cow::Owned(rows.cropped(&keep, shift))))
    }

    /// Without the cells that lie off the grid.
    pub fn on_grid(self, topology: &Topology) -> Result<Self> {
        if topology.is_unbounded() {
            return Ok(self);
        }
        match self.rows_from_corner(topology)? {
            (origin, Cow::Owned(rows)) => Ok(Self::Rows(origin, rows)),
            (_, Cow::Borrowed(_)) => Ok(self),
        }
    }
}

/// The tree's cells as rows, and the corner of their bounds, which they count from.
pub(super) fn spelled_out(tree: &Tree) -> Result<(Point, Rows)> {
    let Some(Bounds { x, y, width, height }) = tree.bounds() else {
        return Ok((Point::default(), Rows::new(tree.planes)));
    };
    // A tree that shares little is no larger as rows, whatever its size.
    let most_leaves = MOST_LEAVES.max(2 * tree.leaves.len() as u64);
    if let [Some(width @ ..REACH), Some(height @ ..REACH)] = [width.to_i64(), height.to_i64()]
        && tree.leaves_unshared() <= most_leaves
    {
        let corner = [x, y];
        let rows = tree.region(&corner, [width, height]);
        return Ok((corner, rows));
    }
    Err(Error::too_large(
        "the pattern is too large for anything but macrocell and the hashlife engine: \
         it covers more than 2^21 squares of 32x32 cells, or has a side of 2^61",
    ))
}

/// The distance from an origin to a region's corner, unless the region is too far away to hold any cell.
fn within_reach(distance: BigInt) -> Option<i64> {
    distance.to_i64().filter(|distance| distance.unsigned_abs() <= REACH as u64 + LONGEST_REGION)
}

fn contains(outer: &[Range<i64>; 2], inner: &[Range<i64>; 2]) -> bool {
    outer.iter().zip(inner).all(|(outer, inner)| outer.start <= inner.start && inner.end <= outer.end)
}
