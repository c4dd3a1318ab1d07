//! Freeing memory: keep what the step in progress needs, then the results most likely to save work.
//!
//! 1. Mark the roots, with all that they are made of.
//! 2. Mark nodes with their results, the most valuable first, until the budget is spent.
//! 3. Number the marked squares in their old order, and write those numbers into the marked nodes.
//! 4. Move the marked records down over the others, and hash them anew.

use glidr_kernel::bits::ones;

use super::results::{FullResult, PartialResult};
use super::{Cursors, LeafId, Node, NodeId, SquareId, Squares, StepTag, Store};
use crate::base::error::Result;

/// About what a record costs in slots.
const SLOT_BYTES: usize = 12;

/// Results above this level are all worth the same.
const MOST_VALUED_LEVEL: u8 = 12;

impl Store {
    /// Keeps about `budget` bytes, with the partial results that have `tag`, and renumbers `roots`.
    /// Returns false if that leaves too little room to work in.
    ///
    /// # Safety
    ///
    /// No id made before is used afterwards, even if this fails, other than the renumbered `roots`.
    pub unsafe fn collect(&mut self, roots: &mut [SquareId], tag: StepTag, budget: usize) -> Result<bool> {
        self.cursors.fill_with(Cursors::default);
        let squares = &mut self.squares;

        let mut kept = Kept::new(squares, tag);
        for &root in roots.iter() {
            kept.keep(squares, root);
        }
        kept.keep_most_valuable(squares, budget);

        kept.nodes.number();
        kept.leaves.number();
        for id in kept.nodes.members().skip(1) {
            kept.renumber(squares.nodes.first_item_mut(id));
        }
        for root in roots {
            *root = kept.new_id(*root).unwrap_or_default();
        }

        // Both are moved before either can fail, so that the roots stay whole.
        let nodes_moved = squares.nodes.compact(kept.nodes.members());
        let leaves_moved = squares.leaves.compact(kept.leaves.members());
        nodes_moved.and(leaves_moved)?;
        squares.limits.refit(&mut squares.nodes)?;
        squares.limits.refit(&mut squares.leaves)?;
        Ok(squares.bytes() < squares.limits.allowance() / 10 * 9 && !squares.is_full())
    }
}

/// The squares that survive.
struct Kept {
    nodes: Marks,
    leaves: Marks,
    bytes: usize,
    /// Of the partial results that still count.
    tag: StepTag,
    /// Squares that are to be marked.
    pending: Vec<SquareId>,
}

impl Kept {
    fn new(squares: &Squares, tag: StepTag) -> Self {
        let nodes = Marks::new(squares.nodes.len());
        let leaves = Marks::new(squares.leaves.len());
        Self { nodes, leaves, bytes: 0, tag, pending: Vec::new() }
    }

    /// Keeps a node, its results, and all that they are made of.
    fn keep(&mut self, squares: &Squares, square: SquareId) {
        let node = squares.node(square.as_node());
        self.pending.push(square);
        self.pending.extend(node.full.get());
        self.pending.extend(node.partial.get(self.tag));
        while let Some(square) = self.pending.pop() {
            if square.is_leaf() {
                if self.leaves.insert(square.as_leaf().0) {
                    self.bytes += squares.leaves.record_bytes() + SLOT_BYTES;
                }
            } else if self.nodes.insert(square.as_node().0) {
                self.bytes += size_of::<Node>() + SLOT_BYTES;
                self.pending.extend(squares.quarters(square));
            }
        }
    }

    /// Among equals, the youngest go first. Any id may be read here, since the store has no writer.
    fn keep_most_valuable(&mut self, squares: &Squares, budget: usize) {
        let ids = 0..squares.nodes.len() as u32;
        let values: Vec<u8> = ids.map(|id| value(squares.node(NodeId(id)))).collect();
        let highest = values.iter().copied().max().unwrap_or(0);
        for wanted in (1..=highest).rev() {
            for id in memchr::memrchr_iter(wanted, &values) {
                if self.bytes >= budget {
                    return;
                }
                self.keep(squares, SquareId::of_node(NodeId(id as u32)));
            }
        }
    }

    /// `None` if the square is not kept.
    fn new_id(&self, square: SquareId) -> Option<SquareId> {
        if square.is_leaf() {
            Some(SquareId::of_leaf(LeafId(self.leaves.place(square.as_leaf().0)?)))
        } else {
            Some(SquareId::of_node(NodeId(self.nodes.place(square.as_node().0)?)))
        }
    }

    /// Results that are not kept become unknown.
    fn renumber(&self, node: &mut Node) {
        let full: FullResult = std::mem::take(&mut node.full);
        if let Some(result) = full.get().and_then(|result| self.new_id(result)) {
            node.full.set(result);
        }
        let partial: PartialResult = std::mem::take(&mut node.partial);
        if let Some(result) = partial.get(self.tag).and_then(|result| self.new_id(result)) {
            node.partial.set(self.tag, result);
        }
        node.quarters = node.quarters.map(|quarter| self.new_id(quarter).unwrap_or_default());
        *node.freshness.get_mut() /= 2;
    }
}

/// A larger square's result cost more to find, unless it has lain unused through several collections.
fn value(node: &Node) -> u8 {
    if node.full.get().is_none() {
        0
    } else if node.freshness.load(std::sync::atomic::Ordering::Relaxed) == 0 {
        1
    } else {
        2 + node.level.min(MOST_VALUED_LEVEL)
    }
}

/// A set of ids that can number its members. 0 is always one of them.
struct Marks {
    words: Vec<u64>,
    /// How many members come before each word. Filled by `number`.
    before: Vec<u32>,
}

impl Marks {
    fn new(ids: usize) -> Self {
        let mut words = vec![0; ids.div_ceil(64)];
        words[0] = 1;
        Self { words, before: Vec::new() }
    }

    /// Whether it is new.
    fn insert(&mut self, id: u32) -> bool {
        let word = &mut self.words[id as usize / 64];
        let bit = 1 << (id % 64);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    fn number(&mut self) {
        self.before.reserve_exact(self.words.len());
        let mut total = 0;
        for word in &self.words {
            self.before.push(total);
            total += word.count_ones();
        }
    }

    /// How many members come before this one. `None` if it is none.
    fn place(&self, id: u32) -> Option<u32> {
        let word = self.words[id as usize / 64];
        let bit = 1 << (id % 64);
        if word & bit == 0 {
            return None;
        }
        Some(self.before[id as usize / 64] + (word & (bit - 1)).count_ones())
    }

    /// In rising order.
    fn members(&self) -> impl Iterator<Item = u32> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(index, &word)| ones(word).map(move |bit| (64 * index + bit) as u32))
    }
}
