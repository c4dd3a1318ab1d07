//! The working memory for one level of pairs.

use crate::engine::hashlife::store::{Quarters, SquareId};

/// The first layer and the second. They have no cell in common.
pub(in crate::engine::hashlife) type Pair = [SquareId; 2];

/// Room for the steps of one batch. The lists of squares have each pair's first layer and then its second.
#[derive(Default)]
pub(in crate::engine::hashlife) struct PairFrame {
    pub(super) quarters: Vec<Quarters>,
    pub(super) joined: Vec<SquareId>,
    /// The pairs whose results are wanted next, and then those results.
    pub(super) pairs: Vec<Pair>,
    pub(super) ids: Vec<SquareId>,
    pub(super) results: Vec<SquareId>,
}
