//! A table that is searched as it stands, since its decision diagram would be vast.
//!
//! For each input and state there is a bit for every transition that accepts it. So the transitions that match
//! are the AND of one row of bits for each cell, 64 at a time, and the first of them wins.

use glidr_kernel::bits::ones;
use glidr_kernel::logic::CellRule;

use super::table::{INPUTS, StateSet, Table};
use crate::base::error::{Error, Result};

/// More would make a single cell take many microseconds.
const MOST_TRANSITIONS: usize = 1 << 16;

const GROUP: usize = u64::BITS as usize;

#[derive(Debug, PartialEq)]
pub(in crate::rule) struct Matcher {
    pub states: usize,
    cells: Vec<(i64, i64)>,
    /// By group of transitions, then by input, then by state.
    accepts: Vec<u64>,
    results: Vec<u8>,
    /// Under `permute`, what each transition's neighbours accept. The bits then only say that some input does.
    unordered: Option<Vec<Vec<StateSet>>>,
}

impl Matcher {
    pub(super) fn new(table: &Table) -> Result<Self> {
        if table.transitions.len() > MOST_TRANSITIONS {
            return Err(Error::too_large(
                "the table is too intricate for a decision diagram, and has more than 2^16 transitions \
                 to search, which is the limit",
            ));
        }
        let inputs = table.cells.len();
        let mut accepts = vec![0; table.transitions.len().div_ceil(GROUP) * inputs * table.states];
        let mut unordered = Vec::new();
        for (index, transition) in table.transitions.iter().enumerate() {
            let sets: Vec<StateSet> = transition.inputs[..inputs].iter().map(|&id| table.sets[id]).collect();
            let of_any_neighbour = sets[1..].iter().fold(StateSet::default(), |all, set| all.union(set));
            for (input, own) in sets.iter().enumerate() {
                let set = if table.permute && input > 0 { &of_any_neighbour } else { own };
                let row = &mut accepts[(index / GROUP * inputs + input) * table.states..][..table.states];
                for (state, bits) in row.iter_mut().enumerate() {
                    *bits |= u64::from(set.contains(state)) << (index % GROUP);
                }
            }
            unordered.push(sets[1..].to_vec());
        }
        Ok(Self {
            states: table.states,
            cells: table.cells.clone(),
            accepts,
            results: table.transitions.iter().map(|transition| transition.result).collect(),
            unordered: table.permute.then_some(unordered),
        })
    }
}

impl CellRule for Matcher {
    fn cells(&self) -> &[(i64, i64)] {
        &self.cells
    }

    fn next_state(&self, states: &[u8]) -> u8 {
        for (group, rows) in self.accepts.chunks_exact(self.cells.len() * self.states).enumerate() {
            let mut matches = !0;
            for (row, &state) in rows.chunks_exact(self.states).zip(states) {
                matches &= row.get(usize::from(state)).unwrap_or(&0);
            }
            for transition in ones(matches).map(|bit| GROUP * group + bit) {
                if self.unordered.as_ref().is_none_or(|sets| can_pair_off(&states[1..], &sets[transition])) {
                    return self.results[transition];
                }
            }
        }
        0
    }
}

/// Whether each neighbour can have an input of its own: a bipartite matching, by augmenting paths.
fn can_pair_off(neighbours: &[u8], inputs: &[StateSet]) -> bool {
    let mut holders = [None; INPUTS];
    neighbours.iter().all(|&state| find_input(state, inputs, &mut holders, &mut [false; INPUTS]))
}

/// Gives a state an input, if need be by moving the state that holds it to another.
fn find_input(
    state: u8,
    inputs: &[StateSet],
    holders: &mut [Option<u8>; INPUTS],
    tried: &mut [bool; INPUTS],
) -> bool {
    for (input, accepted) in inputs.iter().enumerate() {
        if tried[input] || !accepted.contains(state.into()) {
            continue;
        }
        tried[input] = true;
        if holders[input].is_none_or(|holder| find_input(holder, inputs, holders, tried)) {
            holders[input] = Some(state);
            return true;
        }
    }
    false
}
