//! A hash-consing table: each distinct record is stored once, and many threads can add to it without a lock.
//!
//! ```text
//!   hash  |  home  | tag |....|     slots                 records
//!             |       |          +-----+----+          +-----------+
//!             +-------|--------> | tag | id |---+      | 0: zeros  |
//!                     |          +-----+----+   |      +-----------+
//!                     +-- = ? -- | tag | id |   +----> | 1         |
//!                                +-----+----+          +-----------+
//!                                |    0     |          | 2         |
//! ```
//!
//! A record's id is its place in one array. The slots find it from its hash, by linear probing. The bits
//! of a slot that ids do not need hold more of the hash, so a probe rarely touches a wrong record.
//!
//! To add a record, a thread writes it at an id that is its own, and then *publishes* that id in an
//! empty slot. If another thread took the slot first, it wipes the record and probes on. A published
//! record is never written again, except through its own atomics.
//!
//! Whatever moves records or slots takes `&mut self`, and so happens only while no thread is at work.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::shared::{AtomicU32, AtomicUsize, Buffer, Records, Result, Zeroable, prefetch};

/// Threads take ids this many at a time.
pub const CHUNK: usize = 128;

/// Records are put into new slots this many at a time, so that their cache misses overlap.
const REHASH_BATCH: usize = 32;

const EMPTY_SLOT: u32 = 0;

/// An item of a record.
pub trait Item: Zeroable {
    /// `None` for a record of zeros, which is unused.
    fn hash(record: &[Self]) -> Option<u64>;
}

/// The ids that one thread has in hand. The records of those that it never uses stay zeros.
#[derive(Default)]
pub struct Cursor(Range<u32>);

/// Whether other threads may be using a table. A thread that is alone saves an atomic exchange.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Exclusive,
    Shared,
}

/// Keeps a counter that changes off the cache line of the fields that do not.
#[repr(align(64))]
struct Padded<T>(T);

pub struct ConsTable<T> {
    records: Records<T>,
    /// A power of two of them.
    slots: Buffer<AtomicU32>,
    /// The length that both the slots and the records have room for.
    room: usize,
    taken: Padded<AtomicUsize>,
}

impl<T: Item> ConsTable<T> {
    /// A record is `stride` items.
    pub fn new(stride: usize, capacity: usize, slots: usize) -> Result<Self> {
        let records = Records::new(stride, capacity)?;
        let mut table = Self { records, slots: Buffer::zeroed(slots)?, room: 0, taken: Padded(1.into()) };
        table.measure_room();
        Ok(table)
    }

    /// One more than the highest id given out.
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed)
    }

    /// The length that it must not exceed before it is enlarged.
    pub fn room(&self) -> usize {
        self.room
    }

    fn measure_room(&mut self) {
        // In a fuller table, probes are long.
        self.room = self.capacity().min(self.slot_count() / 8 * 5);
    }

    pub fn capacity(&self) -> usize {
        self.records.capacity()
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn record_bytes(&self) -> usize {
        self.records.record_bytes()
    }

    /// In use; records that were never given out have not been touched.
    pub fn bytes(&self) -> usize {
        self.len() * self.record_bytes() + self.slot_count() * size_of::<u32>()
    }

    /// # Safety
    ///
    /// The id is 0, or since the last `compact` this table published it, and that happened before this call.
    /// With no thread in `intern`, any id will do.
    #[inline(always)]
    pub unsafe fn get(&self, id: u32) -> &[T] {
        // SAFETY: record 0 is in no cursor, and a published record is not written again.
        unsafe { self.records.get(id as usize) }
    }

    /// # Safety
    ///
    /// As for [`get`](Self::get), and a record is one item.
    #[inline(always)]
    pub unsafe fn get_single(&self, id: u32) -> &T {
        // SAFETY: as in `get`.
        unsafe { self.records.get_single(id as usize) }
    }

    pub fn first_item_mut(&mut self, id: u32) -> &mut T {
        self.records.first_item_mut(id as usize)
    }

    /// The bits of a slot that hold an id.
    #[inline(always)]
    fn id_mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.id_mask()) as usize
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.id_mask()
    }

    /// The first of a look-up's two cache misses.
    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The second: the record that the hash most likely belongs to.
    #[inline(always)]
    pub fn prefetch_match(&self, hash: u64) {
        let untagged = self.slots[self.home(hash)].load(Relaxed) ^ self.tag(hash);
        self.prefetch_record(if untagged <= self.id_mask() { untagged } else { 0 });
    }

    #[inline(always)]
    pub fn prefetch_record(&self, id: u32) {
        self.records.prefetch(id as usize);
    }

    /// The id of the record that `matches`, which `write` makes if there is none. Every id that `matches`
    /// is given, and the one returned, may be read. Past its room the table is slow, and then panics or hangs.
    ///
    /// # Safety
    ///
    /// The cursor is new, or has served only this table, and only since the last `compact`.
    /// With [`Access::Exclusive`], no other thread is using the table.
    #[inline(always)]
    pub unsafe fn intern(
        &self,
        hash: u64,
        cursor: &mut Cursor,
        access: Access,
        matches: impl Fn(u32) -> bool,
        write: impl Fn(&mut [T]),
    ) -> u32 {
        let id_mask = self.id_mask();
        let tag = self.tag(hash);
        let mut slot = self.home(hash);
        loop {
            let entry = self.slots[slot].load(Acquire);
            if entry == EMPTY_SLOT {
                let id = self.next_id(cursor);
                assert!(id <= id_mask, "the table has no room");
                // SAFETY: the id is this cursor's alone, and is not published.
                unsafe { self.records.write(id as usize, &write) };
                if self.publish(slot, tag | id, access) {
                    cursor.0.start += 1;
                    return id;
                }
                // SAFETY: as before, since publishing failed.
                unsafe { self.records.write(id as usize, |record| record.fill_with(T::zeroed)) };
                // The record that took the slot may be an equal one.
                continue;
            }
            if entry ^ tag <= id_mask && matches(entry & id_mask) {
                return entry & id_mask;
            }
            slot = (slot + 1) & id_mask as usize;
        }
    }

    #[inline(always)]
    fn next_id(&self, cursor: &mut Cursor) -> u32 {
        if cursor.0.start == cursor.0.end {
            let start = self.taken.0.fetch_add(CHUNK, Relaxed);
            cursor.0 = start as u32..(start + CHUNK) as u32;
        }
        cursor.0.start
    }

    /// Returns false if the slot is no longer empty.
    #[inline(always)]
    fn publish(&self, slot: usize, entry: u32, access: Access) -> bool {
        if access == Access::Exclusive {
            self.slots[slot].store(entry, Relaxed);
            return true;
        }
        self.slots[slot].compare_exchange(EMPTY_SLOT, entry, Release, Relaxed).is_ok()
    }

    /// If that fails, the table is as it was.
    pub fn grow_records(&mut self, capacity: usize) -> Result<()> {
        self.records.grow(capacity)?;
        self.measure_room();
        Ok(())
    }

    /// Makes the slots anew, a power of two of them and more than `len`. If that fails, the table has no room.
    pub fn rehash(&mut self, slot_count: usize) -> Result<()> {
        // The old slots go first, so that the two are never held together.
        self.room = 0;
        self.slots = Buffer::zeroed(1)?;
        self.slots = Buffer::zeroed(slot_count)?;
        for first in (1..self.len()).step_by(REHASH_BATCH) {
            let ids = first as u32..self.len().min(first + REHASH_BATCH) as u32;
            let mut hashes = [None; REHASH_BATCH];
            for (hash, id) in hashes.iter_mut().zip(ids.clone()) {
                // SAFETY: `&mut self` rules out a thread in `intern`.
                *hash = T::hash(unsafe { self.get(id) });
                self.prefetch_slot(hash.unwrap_or(0));
            }
            for (hash, id) in hashes.into_iter().zip(ids) {
                if let Some(hash) = hash {
                    self.put_in_empty_slot(hash, id);
                }
            }
        }
        self.measure_room();
        Ok(())
    }

    fn put_in_empty_slot(&mut self, hash: u64, id: u32) {
        let mut slot = self.home(hash);
        while self.slots[slot].load(Relaxed) != EMPTY_SLOT {
            slot = (slot + 1) & self.id_mask() as usize;
        }
        self.slots[slot].store(self.tag(hash) | id, Relaxed);
    }

    /// Keeps the records with these ids, which rise from 0, and closes the gaps. That publishes each under
    /// its place in the list. The table has no room until it is rehashed.
    pub fn compact(&mut self, kept: impl Iterator<Item = u32>) -> Result<()> {
        let mut count = 0;
        for id in kept {
            self.records.swap(count, id as usize);
            count += 1;
        }
        self.records.clear_tail(count..self.len());
        self.taken.0.store(count, Relaxed);
        self.room = 0;
        self.slots = Buffer::zeroed(1)?;
        Ok(())
    }
}
