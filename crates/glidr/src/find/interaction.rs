//! Whether two patterns act on each other.

use glidr_kernel::logic::{Map, offset_of_bit};
use rustc_hash::FxHashMap;

use super::Place;

/// For each cell in or next to a pattern, its case of a [`Map`].
pub(super) type Cases = FxHashMap<Place, usize>;

pub(super) fn cases_of(cells: impl IntoIterator<Item = Place>) -> Cases {
    let mut cases = Cases::default();
    for [x, y] in cells {
        for bit in 0..9 {
            let (dx, dy) = offset_of_bit(bit);
            *cases.entry([x - dx, y - dy]).or_default() |= 1 << bit;
        }
    }
    cases
}

/// Whether a cell that sees two patterns does otherwise than it would for each alone.
#[inline]
pub(super) fn interact(map: &Map, one: usize, other: usize) -> bool {
    one & other != 0 || map.lives(one | other) != (map.lives(one) | map.lives(other))
}
