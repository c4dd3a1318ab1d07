//! What is known of all the boards, and the part of them that one thread takes.

use crate::engine::Options;
use crate::rule::Rule;

/// What lies beyond the edges of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// The opposite edge: the board is a torus.
    #[default]
    Wrap,
    /// Cells that are always dead, also under a rule with B0.
    Dead,
}

/// Runs any number of boards of one size at once. A board is a byte for each cell, row by row, and the boards
/// lie one after another. Unlike a [`Pattern`], they hold the true states under a rule with B0.
///
/// ```
/// let boards = glidr::Boards::new(&"B3/S23".parse()?, 3, 3)?.edges(glidr::Edges::Dead);
/// let blinker_and_speck = [[0, 0, 0, 1, 1, 1, 0, 0, 0], [0, 0, 0, 0, 1, 0, 0, 0, 0]].concat();
/// let next = boards.evolve(&blinker_and_speck, 1)?;
/// assert_eq!(next, [[0, 1, 0, 0, 1, 0, 0, 1, 0], [0; 9]].concat());
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Boards {
    pub(super) rule: Rule,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) edges: Edges,
    pub(super) options: Options,
}

/// Some boards, and the places for their states at even intervals.
pub(super) struct BoardGroup<'a> {
    pub(super) start: &'a [u8],
    pub(super) later: Vec<&'a mut [u8]>,
}
