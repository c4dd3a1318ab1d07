//! How large the store may become, and how large it is.

use super::table::{CHUNK, ConsTable, Item};
use crate::base::error::Result;
use crate::base::platform::Buffer;

/// With more, 31 bits might not number the nodes. With 32-bit addresses, it leaves room to move a table.
pub(super) const MOST_BYTES: usize = if usize::BITS > 32 { (44u64 << 30) as usize } else { 1 << 30 };
pub(super) const MOST_RECORDS: usize = 3 << 29;
pub(super) const MOST_SLOTS: usize = 1 << 31;
pub(super) const FIRST_SLOTS: usize = 1 << 12;
/// One huge page, which is quicker to get than a few ordinary ones.
pub(super) const FIRST_RECORD_BYTES: usize = 2 << 20;
/// A table is small, and grows faster, while it has fewer records than this and than its allowance has KiB.
pub(super) const FEW_RECORDS: usize = 1 << 17;
pub(super) const GROWS_BY_COPYING: bool = Buffer::<u32>::GROWS_BY_COPYING;

#[derive(Clone, Copy)]
pub(super) struct StoreLimits {
    /// Bytes for the tables, and for what is kept beside them.
    pub(super) allowance: usize,
    /// Bytes that are kept beside them.
    pub(super) beside: usize,
    /// Records that may be added between a look at `is_full` and the last thread's stop.
    slack: usize,
}

impl StoreLimits {
    pub fn new(allowance: usize, threads: usize) -> Self {
        Self { allowance: allowance.min(MOST_BYTES), beside: 0, slack: 6 * CHUNK * threads }
    }

    pub fn allowance(self) -> usize {
        self.allowance
    }

    pub fn new_table<T: Item>(self, stride: usize) -> Result<ConsTable<T>> {
        let record_bytes = stride * size_of::<T>();
        let capacity = (FIRST_RECORD_BYTES / record_bytes).min(self.most_records(record_bytes));
        ConsTable::new(stride, capacity, FIRST_SLOTS)
    }

    fn most_records(self, record_bytes: usize) -> usize {
        (self.allowance / record_bytes).min(MOST_RECORDS) + 2 * self.slack
    }

    pub(super) fn is_crowded<T: Item>(self, table: &ConsTable<T>) -> bool {
        table.len() + self.slack > table.room()
    }

    /// A size with room for more than the table holds.
    fn roomy_size<T: Item>(self, table: &ConsTable<T>) -> TableSize {
        let records = table.len() + self.slack;
        let is_small = records < FEW_RECORDS.min(self.allowance.div_ceil(1024));
        let slots_a_record = if is_small { 6 } else { 2 };
        let slots = (records * slots_a_record).min(MOST_SLOTS).next_power_of_two();

        // The slots are to fill up first, since they decide when to grow.
        let most = self.most_records(table.record_bytes());
        let mut capacity = most.min(slots / 8 * 5);
        // The last copy is made while there is still room for one.
        if GROWS_BY_COPYING && capacity > most / 3 {
            capacity = most;
        }
        TableSize { slots, capacity }
    }

    pub(super) fn wanted_size<T: Item>(self, table: &ConsTable<T>) -> TableSize {
        if self.is_crowded(table) {
            return self.roomy_size(table);
        }
        TableSize { slots: table.slot_count(), capacity: table.capacity() }
    }

    /// Gives a table that was compacted the size that suits what is left.
    pub fn refit<T: Item>(self, table: &mut ConsTable<T>) -> Result<()> {
        let size = self.roomy_size(table);
        // If the machine refuses more records, those that it has given will do.
        let _ = table.grow_records(size.capacity);
        table.rehash(size.slots)
    }
}

#[derive(Clone, Copy)]
pub(super) struct TableSize {
    slots: usize,
    pub(super) capacity: usize,
}

impl TableSize {
    /// The most bytes that a table takes on its way to this size.
    pub(super) fn peak_bytes<T: Item>(self, table: &ConsTable<T>) -> usize {
        let is_copied = GROWS_BY_COPYING && self.capacity > table.capacity();
        let copies = if is_copied { 2 } else { 1 };
        (copies * table.len() * table.record_bytes())
            .saturating_add(self.slots.saturating_mul(size_of::<u32>()))
    }

    pub(super) fn rehash<T: Item>(self, table: &mut ConsTable<T>) -> Result<()> {
        if self.slots == table.slot_count() { Ok(()) } else { table.rehash(self.slots) }
    }
}

/// The subject of messages about memory.
pub(in crate::engine::hashlife) const USER: &str = "the hashlife engine";
