//! A rule as a decision diagram.

use rustc_hash::FxHashMap;

/// Each node asks for the state of one cell, and has an entry for each answer: where the next node
/// starts or, after the last question, the new state. All paths ask about the same cells in the same order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagram {
    pub states: usize,
    /// The dx and dy of the cells asked about, in order.
    pub cells: Vec<(i64, i64)>,
    /// The nodes, one after the other, each `states` entries long.
    pub entries: Vec<u32>,
    /// Where the first node starts.
    pub root: u32,
}

impl Diagram {
    /// For each cell asked about, and each state, the least state that leads to the same answers in its place.
    pub fn equivalent_states(&self) -> Vec<Vec<u8>> {
        let entry = |node: u32, state: usize| self.entries[node as usize + state];
        let mut nodes = vec![self.root];
        let mut equivalents = Vec::new();
        for _ in &self.cells {
            let mut least_with_entries = FxHashMap::default();
            let least_like = |state: usize| {
                let entries: Vec<u32> = nodes.iter().map(|&node| entry(node, state)).collect();
                *least_with_entries.entry(entries).or_insert(state as u8)
            };
            equivalents.push((0..self.states).map(least_like).collect());
            nodes = least_with_entries.into_keys().flatten().collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        equivalents
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_are_equivalent_only_if_no_node_tells_them_apart() {
        // The left cell chooses a node by whether it is 2. One of those tells the right cell's 1 from its 0.
        let entries = [[0, 0, 2], [0, 1, 2], [0, 0, 3]].concat();
        let diagram = Diagram { states: 3, cells: vec![(-1, 0), (1, 0)], entries, root: 6 };
        assert_eq!(diagram.equivalent_states(), [[0, 0, 2], [0, 1, 2]]);
    }
}
