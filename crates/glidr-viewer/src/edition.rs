//! Numbers that tell one state of a session from another.

use serde::{Deserialize, Serialize};

/// Names a timeline. It rises whenever the document is replaced: by an edit, an undo or another pattern.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Edition(u64);

/// Names the cells that are shown. It rises with the edition, and with each generation.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Revision(u64);

impl Edition {
    pub(crate) fn advance(&mut self) {
        self.0 += 1;
    }
}

impl Revision {
    pub(crate) fn advance(&mut self) {
        self.0 += 1;
    }
}
