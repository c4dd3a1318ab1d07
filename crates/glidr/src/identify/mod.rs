//! What a pattern is and what becomes of it.
//!
//! Populations only suggest when to look. Every answer is confirmed on the cells themselves.
//!
//! ```text
//!  identifier -> follow --+------------+                  +-- orbit      is this cluster periodic alone?
//!       |          ^      |            |                  |
//!    settler       |      +--> growth -+--> classifier ---+-- separate   which objects is it made of?
//!       `----------|------|------------+        |         |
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
mod forms;
pub(crate) mod growth;
mod identifier;
pub(crate) mod identity;
pub(crate) mod listing;
mod matching;
mod objects;
pub(crate) mod orbit;
pub(crate) mod populations;
mod separate;
mod settler;
pub(crate) mod settling;
pub(crate) mod sleeping;
pub(crate) mod snapshot;
pub(crate) mod symmetry;
pub(crate) mod track;
pub(crate) mod union_find;

use std::sync::LazyLock;

pub use identifier::Identifier;
pub use identity::{Growth, Identity, Kind, Limit, Oscillation};
pub use matching::Likeness;

use crate::base::error::Result;
use crate::pattern::Pattern;

impl Pattern {
    /// What the pattern is and what becomes of it, as far as an [`Identifier`] finds in 20 seconds.
    pub fn identify(&self) -> Result<Identity> {
        // What it has learnt of the common objects makes it many times as fast, and changes no answer.
        static SHARED: LazyLock<Identifier> = LazyLock::new(Identifier::new);
        SHARED.identify(self)
    }
}
