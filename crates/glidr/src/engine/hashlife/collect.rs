//! Freeing memory: keep what the step in progress needs, then the results most likely to save work.

use std::sync::atomic::Ordering::Relaxed;

use super::pool::Id;
use super::store::{LEAF_BIT, Node, Store};
use crate::error::Result;

/// About what a record costs in its table.
const TABLE_BYTES: usize = 12;

/// A set of ids that can number its members.
struct Marks {
    bits: Vec<u64>,
    /// How many members come before each word. Filled by `count_up`.
    before: Vec<u32>,
}

impl Marks {
    fn new(ids: usize) -> Self {
        let mut bits = vec![0; ids.div_ceil(64)];
        bits[0] = 1;
        Self { bits, before: Vec::new() }
    }

    /// Whether it is new.
    fn insert(&mut self, id: Id) -> bool {
        let (word, bit) = (&mut self.bits[id as usize / 64], 1 << (id % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn count_up(&mut self) {
        self.before = self
            .bits
            .iter()
            .scan(0, |total, word| Some(std::mem::replace(total, *total + word.count_ones())))
            .collect();
    }

    fn new_id(&self, id: Id) -> Option<Id> {
        let (word, bit) = (self.bits[id as usize / 64], 1 << (id % 64));
        (word & bit != 0).then(|| self.before[id as usize / 64] + (word & (bit - 1)).count_ones())
    }

    fn members(&self) -> impl Iterator<Item = Id> {
        let ones = |word: u64| {
            std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
                .take_while(|&word| word != 0)
        };
        self.bits
            .iter()
            .zip(0..)
            .flat_map(move |(&word, index)| ones(word).map(move |rest| 64 * index + rest.trailing_zeros()))
    }
}

struct Kept {
    nodes: Marks,
    leaves: Marks,
    bytes: usize,
    /// The tag of the partial results that still count.
    tag: u32,
    stack: Vec<Id>,
}

impl Kept {
    /// Keeps a square, its results, and all that they are made of.
    fn keep(&mut self, store: &Store, id: Id) {
        let node = store.node(id);
        self.stack.push(id);
        self.stack.extend(node.full.load(Relaxed).checked_sub(1));
        self.stack.extend(partial_result(node, self.tag));
        while let Some(id) = self.stack.pop() {
            if id & LEAF_BIT != 0 {
                self.bytes += usize::from(self.leaves.insert(id & !LEAF_BIT))
                    * (store.leaves.record_bytes() + TABLE_BYTES);
            } else if self.nodes.insert(id) {
                self.bytes += size_of::<Node>() + TABLE_BYTES;
                self.stack.extend(store.node(id).children);
            }
        }
    }

    fn new_id(&self, id: Id) -> Option<Id> {
        if id & LEAF_BIT != 0 {
            Some(LEAF_BIT | self.leaves.new_id(id & !LEAF_BIT)?)
        } else {
            self.nodes.new_id(id)
        }
    }
}

fn partial_result(node: &Node, tag: u32) -> Option<Id> {
    let memo = node.partial.load(Relaxed);
    (memo as u32).checked_sub(1).filter(|_| (memo >> 32) as u32 == tag)
}

/// A larger square's result cost more to find, unless it has lain unused through several collections.
fn priority(node: &Node) -> u8 {
    match (node.full.load(Relaxed), node.worth.load(Relaxed)) {
        (0, _) => 0,
        (_, 0) => 1,
        _ => 2 + node.height.min(12),
    }
}

/// Keeps about `budget` bytes, and renumbers `roots`. Cursors must not be used afterwards.
/// Returns false if the roots alone leave too little room to work in.
pub(super) fn collect(store: &mut Store, roots: &mut [Id], tag: u32, budget: usize) -> Result<bool> {
    let (nodes, leaves) = (Marks::new(store.nodes.len()), Marks::new(store.leaves.len()));
    let mut kept = Kept { nodes, leaves, bytes: 0, tag, stack: Vec::new() };
    roots.iter().for_each(|&root| kept.keep(store, root));
    let priorities: Vec<u8> = (0..store.nodes.len() as Id).map(|id| priority(store.node(id))).collect();

    'keeping: for wanted in (1..=priorities.iter().copied().max().unwrap_or(0)).rev() {
        for id in memchr::memrchr_iter(wanted, &priorities) {
            if kept.bytes >= budget {
                break 'keeping;
            }
            kept.keep(store, id as Id);
        }
    }

    kept.nodes.count_up();
    kept.leaves.count_up();
    for id in kept.nodes.members().skip(1) {
        let node = store.nodes.get_mut(id);
        let renumbered =
            |result: Option<Id>| result.and_then(|result| kept.new_id(result)).map_or(0, |result| result + 1);
        *node.partial.get_mut() = u64::from(tag) << 32 | u64::from(renumbered(partial_result(node, tag)));
        *node.full.get_mut() = renumbered(node.full.get_mut().checked_sub(1));
        *node.worth.get_mut() /= 2;
        node.children = node.children.map(|child| kept.new_id(child).unwrap_or(0));
    }
    roots.iter_mut().for_each(|root| *root = kept.new_id(*root).unwrap_or(0));
    store.nodes.compact(kept.nodes.members());
    store.leaves.compact(kept.leaves.members());
    store.nodes.rebuild_table(store.slots_for(&store.nodes))?;
    store.leaves.rebuild_table(store.slots_for(&store.leaves))?;
    Ok(store.bytes() < store.allowance / 10 * 9)
}
