//! Turning a table into a decision diagram.
//!
//! A table is a list of transitions, of which the first that matches wins. Trying them in turn at every
//! cell is slow, and a plain array of all cases would have up to 256^9 entries. A diagram asks for the
//! state of one cell after another, and so takes at most nine lookups.
//!
//! After some cells have been asked about, all that matters is which transitions can still match, and
//! which of their inputs are used up. Each such list of *candidates* becomes one node:
//!
//! ```text
//!     node(depth, candidates):
//!         if every cell has been asked about:  return the first candidate's result
//!         if this list has been seen before:   return its node
//!         for each state of the cell at `depth`:
//!             survivors    = the candidates that have a free input which accepts the state
//!             entry[state] = node(depth + 1, survivors)
//! ```
//!
//! A list ends at the first candidate that is sure to match, which makes many lists equal. Under `permute`
//! a neighbour may use any free input, so one candidate may leave several survivors, and the 8! orders
//! are never spelled out.

use glidr_kernel::logic::Diagram;
use rustc_hash::FxHashMap;

use super::nodes::DiagramNodes;
use super::table::{INPUTS, Table, TableEntry};

/// Candidates that may be examined: a second or two's work, and less for a table that is quick to search instead.
const MOST_WORK: usize = 1 << 27;
const MOST_WORK_IF_SHORT: usize = 1 << 23;
const SHORT_TABLE: usize = 1 << 11;

/// A bit for each input of a transition.
type InputSet = u32;

const ALL_INPUTS: InputSet = (1 << INPUTS) - 1;

/// A transition's place in the table, above the set of its used inputs. So they sort by priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct OpenTransition(u32);

impl OpenTransition {
    fn new(transition: usize) -> Self {
        Self((transition as u32) << INPUTS)
    }

    fn transition(self) -> usize {
        self.0 as usize >> INPUTS
    }

    fn used(self) -> InputSet {
        self.0 & ALL_INPUTS
    }

    fn has_used(self, input: usize) -> bool {
        self.used() >> input & 1 == 1
    }

    fn using(self, input: usize) -> Self {
        Self(self.0 | 1 << input)
    }
}

/// `None` if it would be too large.
pub(super) fn diagram(table: &Table) -> Option<Diagram> {
    let mut builder = Builder {
        table,
        wildcards: table.transitions.iter().map(|transition| wildcards_of(transition, table)).collect(),
        known: FxHashMap::default(),
        nodes: DiagramNodes::default(),
        work_left: if table.transitions.len() <= SHORT_TABLE { MOST_WORK_IF_SHORT } else { MOST_WORK },
    };
    let all: Vec<_> = (0..table.transitions.len()).map(OpenTransition::new).collect();
    let root = builder.node(0, &all)?;
    Some(Diagram {
        states: table.states,
        cells: table.cells.clone(),
        entries: builder.nodes.into_entries(),
        root,
    })
}

fn wildcards_of(transition: &TableEntry, table: &Table) -> InputSet {
    (0..INPUTS).map(|input| u32::from(transition.inputs[input] == table.sets.wildcard()) << input).sum()
}

struct Builder<'a> {
    table: &'a Table,
    /// For each transition, its inputs that accept every state.
    wildcards: Vec<InputSet>,
    known: FxHashMap<Vec<OpenTransition>, u32>,
    nodes: DiagramNodes,
    work_left: usize,
}

impl Builder<'_> {
    fn node(&mut self, depth: usize, candidates: &[OpenTransition]) -> Option<u32> {
        if depth == self.table.cells.len() {
            return Some(self.table.transitions[candidates[0].transition()].result.into());
        }
        if let Some(&node) = self.known.get(candidates) {
            return Some(node);
        }
        self.count_work(candidates.len())?;
        let mut entries = Vec::new();
        let mut survivors = Vec::new();
        for state in 0..self.table.states {
            survivors.clear();
            self.narrow(depth, candidates, state, &mut survivors);
            if self.may_use_any_input(depth) {
                survivors.sort_unstable();
                survivors.dedup();
            }
            entries.push(self.node(depth + 1, &survivors)?);
        }
        let node = self.nodes.add(entries).ok()?;
        self.known.insert(candidates.into(), node);
        Some(node)
    }

    /// A node costs a step for each candidate and state, and some more for hashing and storing it.
    fn count_work(&mut self, candidates: usize) -> Option<()> {
        let steps = (candidates + 8) * (self.table.states + 4);
        self.work_left = self.work_left.checked_sub(if self.table.permute { 2 * steps } else { steps })?;
        Some(())
    }

    /// The cell itself is asked about first, and always has its own input.
    fn may_use_any_input(&self, depth: usize) -> bool {
        self.table.permute && depth > 0
    }

    /// Lists the candidates that are left once the cell at `depth` is known to have `state`.
    fn narrow(
        &self,
        depth: usize,
        candidates: &[OpenTransition],
        state: usize,
        survivors: &mut Vec<OpenTransition>,
    ) {
        let any_input = self.may_use_any_input(depth);
        let usable_inputs = if any_input { 1..self.table.cells.len() } else { depth..depth + 1 };
        for &candidate in candidates {
            let transition = candidate.transition();
            let inputs = &self.table.transitions[transition].inputs;
            for input in usable_inputs.clone() {
                // Of equal inputs, which lie together, it is enough to try the first that is free.
                let has_free_twin = any_input
                    && input > 1
                    && inputs[input] == inputs[input - 1]
                    && !candidate.has_used(input - 1);
                if candidate.has_used(input)
                    || has_free_twin
                    || !self.table.sets[inputs[input]].contains(state)
                {
                    continue;
                }
                let survivor = candidate.using(input);
                if survivor.used() | self.wildcards[transition] == ALL_INPUTS {
                    // It is sure to match, so no later one can win.
                    survivors.retain(|earlier| earlier.transition() != transition);
                    survivors.push(survivor);
                    return;
                }
                survivors.push(survivor);
            }
        }
    }
}
