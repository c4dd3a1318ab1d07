//! What a pattern is and what becomes of it.
//!
//! Populations only suggest when to look. Every answer is confirmed on the cells themselves.
//!
//! ```text
//!  identifier -> follow --+------------+                  +-- orbit      is this cluster periodic alone?
//!                  ^      |            |                  |
//!                  |      +--> growth -+--> classifier ---+-- separate   which objects is it made of?
//!                  |      |            |        |         |
//!   census --------+------+------------+        v         +-- apgcode    what are they called?
//!                                              ash        |
//!                                                         +-- track      will two clusters ever meet?
//! ```
//!
//! Every loop that can be long answers to a [`Budget`](crate::base::budget::Budget). That can only end the work:
//! which answer is reached, and at which generation, never depends on the clock.

mod apgcode;
pub(crate) mod ash;
pub(crate) mod cells;
pub(crate) mod classifier;
pub(crate) mod follow;
pub(crate) mod growth;
mod identifier;
pub(crate) mod identity;
mod listing;
mod matching;
mod objects;
mod orbit;
pub(crate) mod populations;
mod separate;
pub(crate) mod snapshot;
mod symmetry;
mod track;
mod union_find;

pub use identifier::Identifier;
pub use identity::{Growth, Identity, Kind, Limit, Oscillation};
pub use matching::Likeness;

use crate::base::error::Result;
use crate::pattern::Pattern;

impl Pattern {
    /// What the pattern is and what becomes of it, as far as an [`Identifier`] finds in 20 seconds.
    pub fn identify(&self) -> Result<Identity> {
        Identifier::new().identify(self)
    }
}
