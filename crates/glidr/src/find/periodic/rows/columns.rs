//! Which cells of a strip the bits of a row stand for.

use glidr_kernel::bits::ones;

use super::lookahead::Row;

pub(in crate::find) const MOST_COLUMNS: usize = 30;

/// What lies before bit 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edge {
    /// Cells that must stay dead, as they must beyond the last bit.
    Dead,
    /// Bit 0 is the axis of a mirror.
    OddMirror,
    /// The axis of a mirror.
    EvenMirror,
}

/// A symmetric strip keeps only its right half.
#[derive(Clone, Copy, Debug)]
pub(in crate::find) struct Columns {
    pub count: usize,
    pub(super) edge: Edge,
}

impl Columns {
    pub fn new(width: usize, is_mirrored: bool) -> Self {
        match (is_mirrored, width % 2) {
            (false, _) => Self { count: width, edge: Edge::Dead },
            (true, 0) => Self { count: width / 2, edge: Edge::EvenMirror },
            (true, _) => Self { count: width / 2 + 1, edge: Edge::OddMirror },
        }
    }

    /// The row two places higher, with the two cells before it. Column x then sees the three bits from x + 1.
    pub(super) fn padded(self, row: Row) -> u64 {
        let before = match self.edge {
            Edge::Dead => 0,
            Edge::OddMirror => row & 0b10,
            Edge::EvenMirror => (row & 1) << 1,
        };
        u64::from(row) << 2 | u64::from(before)
    }

    /// The same row of the ship's mirror image.
    pub(super) fn mirrored(self, row: Row) -> Row {
        if self.edge == Edge::Dead { row.reverse_bits() >> (Row::BITS as usize - self.count) } else { row }
    }

    /// The x of each live cell. That on an axis comes twice.
    pub(super) fn cells(self, row: Row) -> impl Iterator<Item = i64> {
        ones(row.into()).map(|bit| bit as i64).flat_map(move |x| match self.edge {
            Edge::Dead => [x, x],
            Edge::OddMirror => [x, -x],
            Edge::EvenMirror => [x, -1 - x],
        })
    }
}
