//! A decision diagram as a network of gates.
//!
//! A node of the diagram chooses among its children by the state of one cell. For each plane of the
//! result that is a chain of selections, one for each *distinct* wire that the children give:
//!
//! ```text
//!     select(state in {1, 3}, wire of children 1 and 3, select(state in {2}, wire of child 2, ...))
//! ```
//!
//! "The state is in this set" is made once, for the cell itself, and moved to whichever neighbour is asked.

use rustc_hash::FxHashMap;

use super::network::{Network, Wire};
use super::{Diagram, synthesis};

/// Past this many gates, looking cells up one at a time is faster.
const MOST_GATES: usize = 400;
/// A diagram in which more nodes make a choice hardly ever fits in those gates, and to try takes milliseconds.
const MOST_CHOICES: usize = 160;

/// A wire for each plane of the next state. `None` if the diagram is too large for gates to pay.
pub fn diagram(network: &mut Network, planes: &[Wire], diagram: &Diagram) -> Option<Vec<Wire>> {
    let makes_a_choice = |children: &&[u32]| children.iter().any(|&child| child != children[0]);
    if diagram.entries.chunks(diagram.states).filter(makes_a_choice).count() > MOST_CHOICES {
        return None;
    }
    let mut builder = Builder {
        network,
        diagram,
        planes,
        known_outputs: FxHashMap::default(),
        known_sets: FxHashMap::default(),
    };
    builder.outputs(0, diagram.root)
}

struct Builder<'a> {
    network: &'a mut Network,
    diagram: &'a Diagram,
    planes: &'a [Wire],
    /// By depth and node.
    known_outputs: FxHashMap<(usize, u32), Vec<Wire>>,
    known_sets: FxHashMap<Vec<bool>, Wire>,
}

impl Builder<'_> {
    /// The next state, if the first `depth` answers have led to `entry`.
    fn outputs(&mut self, depth: usize, entry: u32) -> Option<Vec<Wire>> {
        let planes = 0..self.planes.len();
        let Some(&cell) = self.diagram.cells.get(depth) else {
            return Some(planes.map(|plane| Wire::constant(entry >> plane & 1 == 1)).collect());
        };
        if let Some(known) = self.known_outputs.get(&(depth, entry)) {
            return Some(known.clone());
        }
        let mut children = Vec::new();
        for &child in &self.diagram.entries[entry as usize..][..self.diagram.states] {
            children.push(self.outputs(depth + 1, child)?);
        }
        let mut outputs = Vec::new();
        for plane in planes {
            let by_state: Vec<Wire> = children.iter().map(|child| child[plane]).collect();
            outputs.push(self.chosen_by(cell, &by_state)?);
        }
        self.known_outputs.insert((depth, entry), outputs.clone());
        Some(outputs)
    }

    /// The one of the wires that belongs to the state of a cell.
    fn chosen_by(&mut self, (dx, dy): (i64, i64), by_state: &[Wire]) -> Option<Wire> {
        let mut choices = by_state.to_vec();
        choices.sort_unstable();
        choices.dedup();
        let mut chosen = choices[0];
        for &choice in &choices[1..] {
            let applies = self.state_is_in(by_state.iter().map(|&wire| wire == choice).collect());
            let applies = self.network.at(applies, dx, dy);
            chosen = self.network.select(applies, choice, chosen);
            if self.network.nodes.len() > MOST_GATES {
                return None;
            }
        }
        Some(chosen)
    }

    /// `set` says for each state whether it is a member.
    fn state_is_in(&mut self, set: Vec<bool>) -> Wire {
        *self.known_sets.entry(set).or_insert_with_key(|set| {
            synthesis::function(self.network, self.planes, |state| set.get(state).copied())
        })
    }
}
