//! Investigator, such as `LifeInvestigator`: a two-state rule among 19 kinds of scenery.
//!
//! States 0 and 1 are the cells. Scenery never changes, or flips between two states, and acts on the cells next
//! to it: it may count as alive, kill them, or bring them to life.

use glidr_kernel::Recipe;
use glidr_kernel::logic::Background;
use glidr_kernel::logic::network::{Network, Wire};

use super::interface::{Family, Named, Notation, Parsed, StateAt, gates};
use super::suffixed::{Base, States, colours_from, planes_of_function};
use crate::rule::empty_space::EmptySpace;
use crate::rule::notation::strip_suffix;
use crate::rule::{Colour, Colours, Lattice, Transform};

pub(super) const NOTATION: Notation = Notation { recognises, parse };

const SUFFIX: &str = "Investigator";
const STATES: usize = 21;

const DEAD: States = States::of(&[0]);
const ALIVE: States = States::of(&[1]);
const KILLERS: States = States::of(&[2, 3, 6, 7, 14, 16]);
const EGGS: States = States::of(&[8, 9, 12, 13, 14]);
/// Next to one of these, a birth needs a real live cell too.
const CATALYSTS: States = States::of(&[15, 16]);

const ALWAYS_COUNTED: States = States::of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
const COUNTED_FOR_BIRTH: States = ALWAYS_COUNTED.with(States::of(&[17, 19]));
const COUNTED_FOR_SURVIVAL: States = ALWAYS_COUNTED.with(States::of(&[18, 20]));

/// From state 1 on.
const COLOURS: [Colour; STATES - 1] = [
    [74, 222, 128],
    [34, 190, 238],
    [239, 68, 68],
    [250, 250, 250],
    [82, 82, 82],
    [232, 80, 249],
    [76, 29, 149],
    [250, 224, 40],
    [150, 125, 15],
    [132, 204, 22],
    [21, 128, 61],
    [251, 146, 60],
    [146, 64, 14],
    [60, 70, 245],
    [195, 195, 200],
    [130, 130, 135],
    [251, 113, 133],
    [162, 28, 175],
    [13, 148, 136],
    [6, 78, 59],
];

#[derive(PartialEq)]
struct Investigator(Base);

fn recognises(text: &str) -> bool {
    strip_suffix(text, SUFFIX).is_some()
}

fn parse(text: &str) -> Parsed {
    let (name, base) = Base::parse(text, SUFFIX)?;
    Ok(Named::new(name, Investigator(base)))
}

/// It is 0 for a cell.
fn next_scenery(state: u8) -> u8 {
    match state {
        0 | 1 => 0,
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}

impl Investigator {
    fn next_planes(&self, network: &mut Network, planes: &[Wire], background: Background) -> Vec<Wire> {
        let [is_dead, is_alive, for_birth, for_survival] =
            [DEAD, ALIVE, COUNTED_FOR_BIRTH, COUNTED_FOR_SURVIVAL]
                .map(|states| states.wire(network, planes, STATES));
        let [near_killer, near_egg, near_catalyst, near_alive] =
            [KILLERS, EGGS, CATALYSTS, ALIVE].map(|states| {
                let wire = states.wire(network, planes, STATES);
                self.0.is_near_wire(network, wire)
            });

        let has_parents = self.0.lives_wire(network, background, for_birth);
        let is_born = network.gate([has_parents, near_catalyst, near_alive], |[parents, catalyst, alive]| {
            parents & (alive | !catalyst)
        });
        let comes_alive = network.gate([is_dead, near_egg, is_born], |[dead, egg, born]| dead & (egg | born));
        let survives = self.0.lives_wire(network, background, for_survival);
        let stays_alive = network
            .gate([is_alive, near_killer, survives], |[alive, killer, survives]| alive & !killer & survives);

        let mut next = planes_of_function(network, planes, planes.len(), |state| {
            (state < STATES).then(|| next_scenery(state as u8))
        });
        next[0] = network.gate([next[0], comes_alive, stays_alive], |ways| ways.contains(&true));
        next
    }
}

impl Family for Investigator {
    fn states(&self) -> usize {
        STATES
    }

    fn lattice(&self) -> Lattice {
        self.0.neighbours.lattice()
    }

    fn empty_space(&self) -> EmptySpace {
        EmptySpace::under(&self.0.map)
    }

    fn next_state(&self, background: Background, state_at: StateAt) -> u8 {
        let around = self.0.around(state_at);
        match state_at(0, 0) {
            0 if around.meets(EGGS) => 1,
            0 if around.meets(CATALYSTS) && !around.meets(ALIVE) => 0,
            0 => self.0.lives(background, state_at, COUNTED_FOR_BIRTH).into(),
            1 if around.meets(KILLERS) => 0,
            1 => self.0.lives(background, state_at, COUNTED_FOR_SURVIVAL).into(),
            scenery => next_scenery(scenery),
        }
    }

    fn recipe(&self) -> Recipe {
        gates(self, |network, planes, background| self.next_planes(network, planes, background))
    }

    fn is_symmetric_under(&self, transform: Transform) -> bool {
        self.0.is_symmetric_under(transform, self)
    }

    fn colours(&self) -> Colours {
        colours_from(&COLOURS)
    }
}
