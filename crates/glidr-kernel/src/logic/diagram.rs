//! A rule as a decision diagram.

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
