//! All the squares that HashLife knows: a [hash-consing table](table) of nodes, and one of leaves.
//!
//! A [`Store`] owns them. Anybody reads them through [`Squares`], and each thread adds to them through
//! a [`SquareWriter`] of its own. Between attempts the store [grows](room), or is [collected](collect).
//!
//! # Why it is sound
//!
//! Threads read records with no lock while others write records beside them. That is free of races if
//! an id is read only after it is published, and a cursor is one thread's alone.
//!
//! - **Ids cannot be forged.** Outside this module, one comes only from a writer, which has published
//!   it, from the quarters of a published node, or from a [result](results), which passes with release
//!   and acquire. None can be turned into a number and back.
//! - **Ids do not stray or go stale.** The types cannot say so. It is what the callers of the two unsafe
//!   functions, [`Store::new`] and [`Store::collect`], promise.
//! - **Cursors never leave the store.** A writer borrows them, and the store with them, so the store
//!   knows whether a writer is alone, and no writer outlives a collection.

mod collect;
mod ids;
mod limits;
mod node;
mod results;
mod room;
mod shared;
mod table;

pub(super) use ids::{LeafId, NodeId, Quarters, SquareId};
pub(super) use limits::USER;
pub(super) use node::{Level, Node, are_empty};
pub(super) use results::StepTag;

use super::leaves::{BATCH, LeafLayout};
use crate::base::error::Result;
use limits::StoreLimits;
use node::{are_equal, are_same_words, hash_of_quarters};
use table::{Access, ConsTable, Cursor, Item};

pub(super) struct Store {
    squares: Squares,
    /// For each thread.
    cursors: Vec<Cursors>,
}

/// Each thread's are on a cache line of their own.
#[derive(Default)]
#[repr(align(64))]
struct Cursors {
    nodes: Cursor,
    leaves: Cursor,
    /// Room for the places and hashes of the nodes that are joined together.
    wanted: Vec<(usize, u64)>,
}

impl Store {
    /// # Safety
    ///
    /// This store, its squares and its writers are never given an id that another store made.
    pub unsafe fn new(layout: LeafLayout, allowance: usize, threads: usize) -> Result<Self> {
        let limits = StoreLimits::new(allowance, threads);
        let nodes = limits.new_table(1)?;
        let leaves = limits.new_table(layout.words)?;
        let cursors = std::iter::repeat_with(Cursors::default).take(threads).collect();
        Ok(Self { squares: Squares { nodes, leaves, layout, limits }, cursors })
    }

    pub fn squares(&self) -> &Squares {
        &self.squares
    }

    /// So many of the last quarter of the nodes that were made, evenly spread. Some may be empty.
    pub fn recent_nodes(&mut self, count: usize) -> Vec<(SquareId, Level)> {
        let made = self.squares.nodes.len();
        // Any id may be read, since the store has no writer.
        let ids = (0..count).map(|index| NodeId((made - 1 - made / 4 * index / count) as u32));
        let nodes = ids.map(|id| (SquareId::of_node(id), self.squares.node(id).level));
        nodes.filter(|&(_, level)| level < u8::MAX).map(|(id, level)| (id, Level(level.into()))).collect()
    }

    /// For a thread that works alone.
    pub fn writer(&mut self) -> SquareWriter<'_> {
        SquareWriter { squares: &self.squares, cursors: &mut self.cursors[0], access: Access::Exclusive }
    }

    /// One for each of so many threads, but no more than the store was made for.
    pub fn writers(&mut self, threads: usize) -> impl Iterator<Item = SquareWriter<'_>> {
        let squares = &self.squares;
        let access = if threads > 1 { Access::Shared } else { Access::Exclusive };
        self.cursors.iter_mut().take(threads).map(move |cursors| SquareWriter { squares, cursors, access })
    }
}

/// A store, to read.
pub(super) struct Squares {
    nodes: ConsTable<Node>,
    leaves: ConsTable<u32>,
    layout: LeafLayout,
    limits: StoreLimits,
}

impl Squares {
    pub fn layout(&self) -> LeafLayout {
        self.layout
    }

    #[inline(always)]
    pub fn node(&self, node: NodeId) -> &Node {
        // SAFETY: the id is published, as the module argues, and a node is one item.
        unsafe { self.nodes.get_single(node.0) }
    }

    #[inline(always)]
    pub fn leaf(&self, leaf: LeafId) -> &[u32] {
        // SAFETY: the id is published, as the module argues.
        unsafe { self.leaves.get(leaf.0) }
    }

    /// Of a node of this level.
    #[inline(always)]
    pub fn prefetch_quarters(&self, quarters: Quarters, level: Level) {
        for quarter in quarters {
            if level == Level::LOWEST {
                self.leaves.prefetch_record(quarter.as_leaf().0);
            } else {
                self.nodes.prefetch_record(quarter.as_node().0);
            }
        }
    }

    /// Of a square that is a node.
    #[inline(always)]
    pub fn quarters(&self, square: SquareId) -> Quarters {
        self.node(square.as_node()).quarters
    }

    /// The words of four leaves.
    #[inline(always)]
    pub fn leaves(&self, [nw, ne, sw, se]: Quarters) -> [&[u32]; 4] {
        [self.leaf(nw.as_leaf()), self.leaf(ne.as_leaf()), self.leaf(sw.as_leaf()), self.leaf(se.as_leaf())]
    }

    /// The quarters of four nodes.
    #[inline(always)]
    pub fn sixteenths(&self, [nw, ne, sw, se]: Quarters) -> [Quarters; 4] {
        [self.quarters(nw), self.quarters(ne), self.quarters(sw), self.quarters(se)]
    }

    /// The sixteenths that meet in the middle of four nodes.
    #[inline(always)]
    pub fn middle(&self, quarters: Quarters) -> Quarters {
        let [[_, _, _, nw], [_, _, ne, _], [_, sw, _, _], [se, _, _, _]] = self.sixteenths(quarters);
        [nw, ne, sw, se]
    }
}

/// One thread's way to add squares. Its user stops soon after the store [is full](Squares::is_full).
pub(super) struct SquareWriter<'a> {
    squares: &'a Squares,
    cursors: &'a mut Cursors,
    access: Access,
}

impl<'a> SquareWriter<'a> {
    #[inline(always)]
    pub fn squares(&self) -> &'a Squares {
        self.squares
    }

    /// The one node that has these quarters.
    #[inline]
    pub fn join(&mut self, quarters: Quarters, level: Level) -> SquareId {
        if are_empty(quarters) {
            return SquareId::EMPTY;
        }
        self.intern_node(quarters, hash_of_quarters(quarters), level)
    }

    /// Joins several nodes at once, so that their cache misses overlap.
    pub fn join_all(&mut self, nodes: &[Quarters], level: Level, ids: &mut [SquareId]) {
        let table = &self.squares.nodes;
        let mut wanted = std::mem::take(&mut self.cursors.wanted);
        wanted.resize(wanted.len().max(nodes.len()), (0, 0));
        // The empty ones are left out with no branch, since which they are cannot be predicted.
        let mut count = 0;
        for (place, (&quarters, id)) in nodes.iter().zip(&mut *ids).enumerate() {
            let hash = hash_of_quarters(quarters);
            table.prefetch_slot(hash);
            *id = SquareId::EMPTY;
            wanted[count] = (place, hash);
            count += usize::from(!are_empty(quarters));
        }
        for &(_, hash) in &wanted[..count] {
            table.prefetch_match(hash);
        }
        for &(place, hash) in &wanted[..count] {
            ids[place] = self.intern_node(nodes[place], hash, level);
        }
        self.cursors.wanted = wanted;
    }

    /// The one leaf that has these words.
    #[inline(always)]
    pub fn add_leaf(&mut self, words: &[u32]) -> SquareId {
        self.intern_leaf(words, u32::hash(words))
    }

    /// Adds up to a batch of leaves at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn add_leaves<'w>(&mut self, count: usize, words: impl Fn(usize) -> &'w [u32]) -> [SquareId; BATCH] {
        let table = &self.squares.leaves;
        let mut hashes = [None; BATCH];
        for (index, hash) in hashes[..count].iter_mut().enumerate() {
            *hash = u32::hash(words(index));
            table.prefetch_slot(hash.unwrap_or(0));
        }
        for &hash in hashes[..count].iter().flatten() {
            table.prefetch_match(hash);
        }
        let mut ids = [SquareId::EMPTY; BATCH];
        for index in 0..count {
            ids[index] = self.intern_leaf(words(index), hashes[index]);
        }
        ids
    }

    #[inline(always)]
    fn intern_node(&mut self, quarters: Quarters, hash: u64, level: Level) -> SquareId {
        let squares = self.squares;
        let matches = |id| are_equal(squares.node(NodeId(id)).quarters, quarters);
        let write = |record: &mut [Node]| record[0] = Node::new(quarters, level);
        // SAFETY: the cursor is the store's own for this table, and the store chose the access.
        let id = unsafe { squares.nodes.intern(hash, &mut self.cursors.nodes, self.access, matches, write) };
        SquareId::of_node(NodeId(id))
    }

    #[inline(always)]
    fn intern_leaf(&mut self, words: &[u32], hash: Option<u64>) -> SquareId {
        let Some(hash) = hash else { return SquareId::EMPTY };
        let squares = self.squares;
        let matches = |id| are_same_words(squares.leaf(LeafId(id)), words);
        let write = |record: &mut [u32]| record.copy_from_slice(words);
        // SAFETY: as in `intern_node`.
        let id =
            unsafe { squares.leaves.intern(hash, &mut self.cursors.leaves, self.access, matches, write) };
        SquareId::of_leaf(LeafId(id))
    }
}
