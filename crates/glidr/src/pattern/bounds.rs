//! Rectangles of any size, anywhere.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};

/// A rectangle of cells, such as the smallest that holds all of a pattern.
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
    /// From its top-left cell and its size.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn enclosing(&self, other: &Self) -> Self {
        let enclosing =
            |own: Range<BigInt>, other: Range<BigInt>| own.start.min(other.start)..own.end.max(other.end);
        let [own_columns, own_rows] = self.extent();
        let [other_columns, other_rows] = other.extent();
        Self::from_extent(
            &Point::default(),
            [enclosing(own_columns, other_columns), enclosing(own_rows, other_rows)],
        )
    }

    /// From its ranges of x and y, counted from `origin`.
    pub(crate) fn from_extent<T: Into<BigInt>>(origin: &Point, extent: [Range<T>; 2]) -> Self {
        let [columns, rows] = extent.map(|range| range.start.into()..range.end.into());
        let length = |range: &Range<BigInt>| (&range.end - &range.start).magnitude().clone();
        Self {
            x: &origin[0] + &columns.start,
            y: &origin[1] + &rows.start,
            width: length(&columns),
            height: length(&rows),
        }
    }

    /// Its ranges of x and y.
    pub(super) fn extent(&self) -> [Range<BigInt>; 2] {
        let range = |start: &BigInt, length: &BigUint| start.clone()..start + BigInt::from(length.clone());
        [range(&self.x, &self.width), range(&self.y, &self.height)]
    }
}

/// x and y.
pub(crate) type Point = [BigInt; 2];
