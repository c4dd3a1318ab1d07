//! How large the tables are. They start small and grow between attempts, as far as the allowance lets them.

use super::limits::USER;
use super::{Squares, Store};
use crate::base::error::{Error, Result};

impl Squares {
    /// In use by the tables.
    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }

    pub fn allowance(&self) -> usize {
        self.limits.allowance
    }

    /// Whether work must stop, for the store to grow or be collected.
    pub fn is_full(&self) -> bool {
        self.limits.is_crowded(&self.nodes)
            || self.limits.is_crowded(&self.leaves)
            || self.bytes() + self.limits.beside > self.limits.allowance
    }

    /// The addresses that the records take, used or not.
    #[cfg(test)]
    pub fn reserved_bytes(&self) -> usize {
        self.nodes.capacity() * self.nodes.record_bytes()
            + self.leaves.capacity() * self.leaves.record_bytes()
    }
}

impl Store {
    /// Counts so many bytes, which are kept elsewhere, against the allowance.
    pub fn set_bytes_beside(&mut self, bytes: usize) {
        self.squares.limits.beside = bytes;
    }

    /// Enlarges the tables that are crowded, if it may, and says whether there is room.
    pub fn grow_if_full(&mut self) -> Result<bool> {
        if !self.squares.is_full() {
            return Ok(true);
        }
        let Squares { nodes, leaves, limits, .. } = &mut self.squares;
        let for_nodes = limits.wanted_size(nodes);
        let for_leaves = limits.wanted_size(leaves);
        let peak = for_nodes.peak_bytes(nodes).saturating_add(for_leaves.peak_bytes(leaves));
        if peak > limits.allowance.saturating_sub(limits.beside) {
            return Ok(false);
        }
        if nodes.grow_records(for_nodes.capacity).is_err()
            || leaves.grow_records(for_leaves.capacity).is_err()
        {
            // The machine has less than was allowed, so the store makes do with what it has.
            limits.allowance = nodes.bytes() + leaves.bytes();
            return Ok(false);
        }
        for_nodes.rehash(nodes)?;
        for_leaves.rehash(leaves)?;
        Ok(!self.squares.is_full())
    }

    /// Makes room for a few squares outside a step, where nothing can be collected.
    pub fn reserve(&mut self) -> Result<()> {
        if self.grow_if_full()? {
            return Ok(());
        }
        let allowance = self.squares.allowance();
        let needed = self.squares.bytes().max(allowance).saturating_mul(2);
        Err(Error::over_allowance(USER, Some(needed), allowance))
    }
}
