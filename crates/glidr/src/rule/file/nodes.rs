//! The nodes of a decision diagram while it is built.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};

/// The most entries, over all nodes: 64 MiB.
const MOST_ENTRIES: usize = 1 << 24;

/// Stores each distinct node once.
#[derive(Default)]
pub(super) struct DiagramNodes {
    entries: Vec<u32>,
    starts: FxHashMap<Vec<u32>, u32>,
}

impl DiagramNodes {
    /// Returns where the node starts among the entries.
    pub fn add(&mut self, node: Vec<u32>) -> Result<u32> {
        if self.entries.len() > MOST_ENTRIES {
            return Err(Error::too_large("the rule needs more than 2^24 decisions, which is the limit"));
        }
        Ok(*self.starts.entry(node).or_insert_with_key(|node| {
            let start = self.entries.len() as u32;
            self.entries.extend(node);
            start
        }))
    }

    pub fn into_entries(self) -> Vec<u32> {
        self.entries
    }
}
