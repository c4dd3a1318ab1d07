//! StreamLife: HashLife for patterns whose long glider streams pass each other.
//!
//! A self-constructing machine keeps its recipe in a stream of gliders that runs out and comes back. Each stream
//! alone suits HashLife, since it only moves. But side by side, every square of the one meets every square of the
//! other, and none of those meetings is ever seen again. Adam P. Goucher's remedy is to keep the pattern as two
//! *layers*, whose union it is:
//!
//! ```text
//!     pattern              first layer          second layer
//!     \  ^                 \                       ^
//!      \  \        =        \            +          \         the gliders that fly north
//!       v  \  ##             v     ##                \
//! ```
//!
//! The recursion is HashLife's, on *pairs* of squares, with one shortcut:
//!
//! ```text
//! result of a pair:
//!     if each layer only moves along one diagonal, and their lanes are apart:     flow, lanes
//!         the plain result of each
//!     else at the lowest level:
//!         run their union, and put its gliders that fly north in the second layer   gliders
//!     else:
//!         thirteen smaller pairs, as usual
//! ```
//!
//! Any way of sharing the cells between the layers is exact. Only the shortcut needs a proof, and that is in
//! [`flow`] and [`lanes`]. A pair is a node of the same store, so it is remembered, collected and shared among
//! threads like any other.

mod flow;
mod frame;
mod gliders;
mod lanes;
mod pairs;
mod survey;
#[cfg(test)]
mod tests;

pub(super) use frame::{Pair, PairFrame};
pub(super) use lanes::LaneMemo;
pub(super) use pairs::{join_pair, layers_of};
pub(super) use survey::share_of_passing_streams;

use crate::pattern::LEAF;
use crate::rule::Rule;

/// A node of the lowest level, with a word for each row.
type Square = [u64; 2 * LEAF];

/// Its leaves must be those of a circuit. With B1, cells could spread further from their lanes.
pub(super) fn takes(rule: &Rule) -> bool {
    let is_tame = rule.totalistic().is_some_and(|counts| !counts.lives(false, 1));
    is_tame && !rule.has_b0() && rule.topology().is_unbounded()
}

fn square_of([nw, ne, sw, se]: [&[u32]; 4]) -> Square {
    let mut square = [0; 2 * LEAF];
    for (rows, [west, east]) in square.chunks_exact_mut(LEAF).zip([[nw, ne], [sw, se]]) {
        for (row, (&west, &east)) in rows.iter_mut().zip(west.iter().zip(east)) {
            *row = u64::from(west) | u64::from(east) << LEAF;
        }
    }
    square
}

/// A set of the four diagonal directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Headings(u8);

impl Headings {
    const NONE: Self = Self(0);
    const ALL: Self = Self(0b1111);
    const NORTHWARDS: Self = Self(0b0011);
    /// The two that keep x - y as it is, and the two that keep x + y.
    const DIAGONALS: [Self; 2] = [Self(0b1001), Self(0b0110)];
    /// For each bit, how far it goes in four generations.
    const STEPS: [[i32; 2]; 4] = [[-1, -1], [1, -1], [-1, 1], [1, 1]];

    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn meets(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }
}
