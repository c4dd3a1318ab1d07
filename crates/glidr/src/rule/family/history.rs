//! History, such as `LifeHistory`: a two-state rule, with more states that mark where cells have been.
//! The odd states are alive.

use glidr_kernel::Recipe;
use glidr_kernel::logic::Background;
use glidr_kernel::logic::network::{Network, Wire};

use super::interface::{Family, Named, Notation, Parsed, StateAt, gates};
use super::suffixed::{Base, States, colours_from, planes_of_function};
use crate::rule::empty_space::EmptySpace;
use crate::rule::notation::strip_suffix;
use crate::rule::{Colour, Colours, Lattice, Transform};

pub(super) const NOTATION: Notation = Notation { recognises, parse };

const SUFFIX: &str = "History";

pub(super) const EMPTY: u8 = 0;
pub(super) const ALIVE: u8 = 1;
/// Has been alive.
pub(super) const TRAIL: u8 = 2;
pub(super) const MARKED_ALIVE: u8 = 3;
pub(super) const MARKED_DEAD: u8 = 4;
/// Alive from the start, and never dead since.
pub(super) const ORIGINAL: u8 = 5;
/// Never changes, and kills its live neighbours.
pub(crate) const BOUNDARY: u8 = 6;

pub(super) const ODD: States = States(0xAAAA_AAAA);

/// The hues that Life users know the states by, from 1 on.
pub(super) const COLOURS: [Colour; 6] =
    [[74, 222, 128], [30, 45, 130], [220, 252, 231], [239, 68, 68], [250, 204, 21], [110, 110, 110]];

#[derive(PartialEq)]
struct History(Base);

fn recognises(text: &str) -> bool {
    strip_suffix(text, SUFFIX).is_some()
}

fn parse(text: &str) -> Parsed {
    let (name, base) = Base::parse(text, SUFFIX)?;
    Ok(Named::new(name, History(base)))
}

/// `lives` is what the two-state rule says.
fn state_after(state: u8, lives: bool, is_near_boundary: bool) -> u8 {
    let is_killed = is_near_boundary && ODD.contains(state);
    match (state, lives && !is_killed) {
        (EMPTY | TRAIL, true) => ALIVE,
        (MARKED_DEAD, true) => MARKED_ALIVE,
        (ALIVE, false) => TRAIL,
        (MARKED_ALIVE | ORIGINAL, false) => MARKED_DEAD,
        _ => state,
    }
}

impl History {
    fn next_planes(&self, network: &mut Network, planes: &[Wire], background: Background) -> Vec<Wire> {
        let lives = self.0.lives_wire(network, background, planes[0]);
        // There is no state 7, so two planes tell state 6.
        let is_boundary = network.and(planes[1], planes[2]);
        let is_near_boundary = self.0.is_near_wire(network, is_boundary);

        let inputs = [planes[0], planes[1], planes[2], lives, is_near_boundary];
        planes_of_function(network, &inputs, planes.len(), |case| {
            let state = case as u8 & 0b111;
            let lives = case >> 3 & 1 == 1;
            let is_near_boundary = case >> 4 & 1 == 1;
            (state <= BOUNDARY).then(|| state_after(state, lives, is_near_boundary))
        })
    }
}

impl Family for History {
    fn states(&self) -> usize {
        usize::from(BOUNDARY) + 1
    }

    fn lattice(&self) -> Lattice {
        self.0.neighbours.lattice()
    }

    fn empty_space(&self) -> EmptySpace {
        EmptySpace::under(&self.0.map)
    }

    fn next_state(&self, background: Background, state_at: StateAt) -> u8 {
        let lives = self.0.lives(background, state_at, ODD);
        state_after(state_at(0, 0), lives, self.0.around(state_at).contains(BOUNDARY))
    }

    fn recipe(&self) -> Recipe {
        gates(self, |network, planes, background| self.next_planes(network, planes, background))
    }

    fn is_symmetric_under(&self, transform: Transform) -> bool {
        self.0.is_symmetric_under(transform, self)
    }

    fn unmarked(&self) -> Option<&str> {
        Some(&self.0.name)
    }

    fn colours(&self) -> Colours {
        colours_from(&COLOURS)
    }
}
