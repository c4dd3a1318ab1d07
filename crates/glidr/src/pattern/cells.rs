//! The cells of a pattern and where they are.

use std::borrow::Cow;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::rows::{REACH, Rows};
use crate::error::Result;
use crate::rule::Topology;

/// x and y.
pub(crate) type Point = [BigInt; 2];

/// The smallest rectangle that holds every cell that is not dead.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bounds {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Bounds {
    pub(crate) fn from_extent<T: Into<BigInt>>(origin: &Point, extent: [Range<T>; 2]) -> Self {
        let [(x, width), (y, height)] = extent.map(|range| {
            let start: BigInt = range.start.into();
            let length = range.end.into() - &start;
            (start, length.into_parts().1)
        });
        Self { x: x + &origin[0], y: y + &origin[1], width, height }
    }
}

/// Engines count in machine integers from an origin that may be anywhere.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub origin: Point,
    rows: Rows,
}

impl Cells {
    pub fn from_rows(origin: Point, rows: Rows) -> Self {
        Self { origin, rows }
    }

    pub fn population(&self) -> BigUint {
        self.rows.population().into()
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::from_extent(&self.origin, self.rows.extent()?))
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes()
    }

    /// The cells, counted from `self.origin`.
    pub fn rows(&self) -> Result<Cow<'_, Rows>> {
        Ok(Cow::Borrowed(&self.rows))
    }

    /// The cells of a rectangle, counted from its corner.
    pub fn region(&self, corner: &Point, size: [i64; 2]) -> Rows {
        match [0, 1].map(|axis| within_reach(&corner[axis] - &self.origin[axis])) {
            [Some(x), Some(y)] => self.rows.cropped(&[x..x + size[0], y..y + size[1]], [-x, -y]),
            _ => Rows::new(self.rows.planes()),
        }
    }

    /// The cells that lie on the grid, and the point that they count from: the grid's corner along
    /// each finite side.
    pub fn rows_from_corner(&self, topology: &Topology) -> Result<(Point, Cow<'_, Rows>)> {
        let (rows, mut origin) = (self.rows()?, self.origin.clone());
        let (mut keep, mut by) = ([-REACH..REACH, -REACH..REACH], [0; 2]);
        for (axis, side) in topology.sides.into_iter().enumerate() {
            let Some(side) = side else { continue };
            let corner = BigInt::from(topology.corner()[axis]);
            match within_reach(&corner - &origin[axis]) {
                Some(start) => (keep[axis], by[axis]) = (start..start + side, -start),
                None => keep[axis] = 0..0,
            }
            origin[axis] = corner;
        }
        let fits = |extent: [Range<i64>; 2]| {
            extent.iter().zip(&keep).all(|(all, kept)| kept.start <= all.start && all.end <= kept.end)
        };
        let in_place = topology.is_unbounded() || (by == [0; 2] && rows.extent().is_none_or(fits));
        Ok((origin, if in_place { rows } else { Cow::Owned(rows.cropped(&keep, by)) }))
    }

    /// Without the cells that lie off the grid.
    pub fn on_grid(self, topology: &Topology) -> Result<Self> {
        if topology.is_unbounded() {
            return Ok(self);
        }
        Ok(match self.rows_from_corner(topology)? {
            (origin, Cow::Owned(rows)) => Self::from_rows(origin, rows),
            (_, Cow::Borrowed(_)) => self,
        })
    }
}

fn within_reach(distance: BigInt) -> Option<i64> {
    distance.to_i64().filter(|distance| distance.unsigned_abs() <= REACH as u64 + (1 << 33))
}
