//! Which neighbours can tell that a cell has changed.
//!
//! A rule seldom tells all the states of a neighbour apart. In WireWorld only a head counts, and to a turmite's cell only
//! a turmite that faces it. So most changes need wake few of the cells that see them.

use glidr_kernel::logic::CellRule;

use super::pages;
use crate::engine::board::NEIGHBOURS;

const STATES: usize = 1 << u8::BITS;

pub(super) struct Readers {
    /// From a cell to each *reader*, which sees it as one of its [`NEIGHBOURS`].
    offsets: [i32; NEIGHBOURS.len()],
    /// For each state, a byte for each reader: the least state that looks the same to it.
    looks: Box<[[u8; NEIGHBOURS.len()]; STATES]>,
}

impl Readers {
    pub fn new(rule: &dyn CellRule) -> Self {
        let equivalents = match rule.as_diagram() {
            Some(diagram) => diagram.equivalent_states(),
            None => vec![(0..=u8::MAX).collect(); rule.cells().len()],
        };
        let mut looks = Box::new([[0; NEIGHBOURS.len()]; STATES]);
        for (cell, equivalents) in rule.cells().iter().zip(equivalents) {
            let Some(reader) = NEIGHBOURS.iter().position(|neighbour| neighbour == cell) else { continue };
            for (looks, equivalent) in looks.iter_mut().zip(equivalents) {
                looks[reader] = equivalent;
            }
        }
        Self { offsets: NEIGHBOURS.map(|(dx, dy)| pages::offset(-dx, -dy)), looks }
    }

    /// The offsets of the neighbours to which two states look different.
    #[inline]
    pub fn that_tell(&self, old: u8, new: u8) -> impl Iterator<Item = i32> {
        let [old, new] = [old, new].map(|state| u64::from_le_bytes(self.looks[usize::from(state)]));
        let mut differences = old ^ new;
        std::iter::from_fn(move || {
            let reader = differences.trailing_zeros() / u8::BITS;
            let offset = *self.offsets.get(reader as usize)?;
            differences &= !(u64::from(u8::MAX) << (reader * u8::BITS));
            Some(offset)
        })
    }
}
