//! What History, Super and Investigator share: a two-state rule, whose name they follow.

use glidr_kernel::logic::network::{FALSE, Network, Wire};
use glidr_kernel::logic::{Background, Map, Neighbourhood, synthesis};

use super::interface::{StateAt, keeps_every_case};
use crate::rule::empty_space::EmptySpace;
use crate::rule::notation::{self, LIFE_NAME, Neighbours, strip_suffix};
use crate::rule::{Colour, Colours, Transform, symmetry};

/// A bit for each of some states.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct States(pub u32);

impl States {
    pub const fn of(states: &[u8]) -> Self {
        let mut bits = 0;
        let mut index = 0;
        while index < states.len() {
            bits |= 1 << states[index];
            index += 1;
        }
        Self(bits)
    }

    pub const fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn contains(self, state: u8) -> bool {
        self.0 >> state & 1 == 1
    }

    pub fn meets(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    /// A wire for whether the cell has one of them, in a rule of `count` states.
    pub fn wire(self, network: &mut Network, planes: &[Wire], count: usize) -> Wire {
        synthesis::function(network, planes, |state| (state < count).then(|| self.contains(state as u8)))
    }
}

#[derive(PartialEq)]
pub(super) struct Base {
    pub name: String,
    pub map: Map,
    pub neighbours: Neighbours,
}

impl Base {
    /// Returns the canonical name of the whole rule too.
    pub fn parse(text: &str, suffix: &str) -> Result<(String, Self), String> {
        let base = notation::parse_as_base(strip_suffix(text, suffix).unwrap_or(text))?;
        if base.states.is_some() {
            return Err(format!("{suffix} needs a rule with two states"));
        }
        if EmptySpace::under(&base.map) == EmptySpace::Strobing {
            return Err(format!("{suffix} with B0 needs survival with all neighbours alive"));
        }
        let base_name = if base.name == LIFE_NAME { "Life" } else { &base.name };
        Ok((
            format!("{base_name}{suffix}"),
            Self { name: base.name, map: base.map, neighbours: base.neighbours },
        ))
    }

    /// What the two-state rule says, if these states count as alive.
    pub fn lives(&self, background: Background, state_at: StateAt, alive: States) -> bool {
        self.map.lives_among(|dx, dy| alive.contains(state_at(dx, dy)) ^ background.before) ^ background.after
    }

    pub fn lives_wire(&self, network: &mut Network, background: Background, alive: Wire) -> Wire {
        synthesis::map(network, alive, &self.map.against(background))
    }

    /// The states of a cell's neighbours.
    pub fn around(&self, state_at: StateAt) -> States {
        States(self.neighbours.offsets().fold(0, |bits, (dx, dy)| bits | 1 << state_at(dx, dy)))
    }

    /// Whether the wire is 1 at a neighbour or at the cell itself: first along each row, and then down.
    pub fn is_near_wire(&self, network: &mut Network, wire: Wire) -> Wire {
        let any = |[first, second, third]: [bool; 3]| first | second | third;
        let rows = [-1, 0, 1].map(|dy| {
            let cells = [-1, 0, 1].map(|dx| {
                let is_seen = dx == 0 || self.neighbours.offsets().any(|cell| cell == (dx, dy));
                if is_seen { network.at(wire, dx, dy) } else { FALSE }
            });
            network.gate(cells, any)
        });
        network.gate(rows, any)
    }

    /// Marks spread to every neighbour, whether or not the two-state rule heeds it.
    pub fn is_symmetric_under(&self, transform: Transform, family: &dyn super::Family) -> bool {
        let neighbourhood = Neighbourhood::from_cells(self.neighbours.offsets().map(|(dx, dy)| (dx, dy, 1)));
        symmetry::keeps_neighbourhood(transform, &neighbourhood) && keeps_every_case(transform, family)
    }
}

/// From the colour of each state after 0.
pub(super) fn colours_from(colours: &[Colour]) -> Colours {
    (1..).zip(colours.iter().copied()).collect()
}

/// The planes of a state that is a function of `inputs`, which may not matter for some of their values.
pub(super) fn planes_of_function(
    network: &mut Network,
    inputs: &[Wire],
    planes: usize,
    state: impl Fn(usize) -> Option<u8>,
) -> Vec<Wire> {
    let plane_of = |plane| synthesis::function(network, inputs, |case| Some(state(case)? >> plane & 1 == 1));
    (0..planes).map(plane_of).collect()
}
