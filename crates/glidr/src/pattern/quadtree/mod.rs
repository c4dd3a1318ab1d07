//! Quadtrees: a pattern's own [tree], and how to read any tree, whoever stores it.
//!
//! A square of cells is either a *leaf* of 32x32, or four squares of half its side. Equal squares
//! have one id, so a pattern that repeats itself is a small graph however large it is.
//!
//! ```text
//!   +----+----+     height 2        root            side 128
//!   | nw | ne |                    / |  \  \
//!   +----+----+     height 1      A  A  empty  B    side 64
//!   | sw | se |                  /|\\         /|\\
//!   +----+----+     height 0        leaves          side 32
//! ```
//!
//! The root is centred as in Golly's files: its south-east quarter starts at (0, 1).
//!
//! A pattern's [`Tree`](super::Tree) and HashLife's store are both a [`Quadtree`], and the questions
//! about them are answered here, once. A tree may be hundreds of thousands of levels high. So each
//! answer has two parts: a loop over the high levels, with big integers, and a recursion through the
//! low ones, whose depth is bounded and whose numbers fit machine integers.

mod bounds;
mod from_rows;
mod memo;
mod outline;
mod population;
pub(super) mod rebuild;
mod region;
pub(crate) mod square;
#[cfg(test)]
mod tests;
pub(super) mod tree;

pub(crate) use bounds::{Margins, bounds};
pub(crate) use memo::{DenseMemo, Memo, SparseMemo};
pub(crate) use outline::Outline;
pub(crate) use population::Tally;
pub(crate) use region::{PlacedSquare, region, squares_in_view};
pub(crate) use square::{Height, Id, Quadtree};
