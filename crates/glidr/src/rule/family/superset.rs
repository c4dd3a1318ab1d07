//! Super, such as `LifeSuper`: [History](super::history) with 19 more marks. The odd states are alive.
//!
//! | States | Are |
//! |---|---|
//! | 0 to 6 | Those of History |
//! | 7, 8 | A marked place, alive and dead. What crosses it leaves no more trail |
//! | 9, 10 and 11, 12 | Two more colours, each with its trail |
//! | 13, 15, ... 25 | Colours that leave no trail |
//! | 14, 16, ... 24 | Labels, which vanish or change when they are touched |
//!
//! A newborn cell takes the colour of its parents, if they agree.

use glidr_kernel::Recipe;
use glidr_kernel::logic::network::{FALSE, Network, Wire};
use glidr_kernel::logic::{Background, synthesis};

use super::history::{self, ALIVE, BOUNDARY, EMPTY, MARKED_ALIVE, MARKED_DEAD, ODD, ORIGINAL, TRAIL};
use super::interface::{Family, Named, Notation, Parsed, StateAt, gates};
use super::suffixed::{Base, States, colours_from, planes_of_function};
use crate::rule::empty_space::EmptySpace;
use crate::rule::notation::strip_suffix;
use crate::rule::{Colour, Colours, Lattice, Transform};

pub(super) const NOTATION: Notation = Notation { recognises, parse };

const SUFFIX: &str = "Super";
const STATES: usize = 26;

const FILTER_ALIVE: u8 = 7;
const FILTER_DEAD: u8 = 8;
/// The first colour that leaves no trail.
const WHITE: u8 = 13;
const VANISHING: u8 = 14;

const TRAILING_COLOURS: States = States::of(&[9, 11]);
const CLEAN_COLOURS: States = States::of(&[WHITE, 15, 17, 19, 21, 23, 25]);
const ALL_COLOURS: States = TRAILING_COLOURS.with(CLEAN_COLOURS);

/// The kinds of parent that a newborn's colour depends on.
const PARENTS: [States; 5] = [
    States::of(&[ALIVE, ORIGINAL]),
    States::of(&[MARKED_ALIVE]),
    States::of(&[FILTER_ALIVE]),
    TRAILING_COLOURS,
    CLEAN_COLOURS,
];

/// Each label that can change, the neighbours that change it, and what it becomes.
const LABELS: [(u8, States, u8); 5] = [
    (16, ODD.with(States::of(&[VANISHING])), VANISHING),
    (18, States::of(&[22]), 22),
    (20, States::of(&[18]), 18),
    (22, States::of(&[20]), 20),
    (24, ODD.with(States::of(&[VANISHING, 18])), 18),
];

/// From state 7 on.
const COLOURS: [Colour; 19] = [
    [244, 114, 182],
    [112, 26, 117],
    [56, 189, 248],
    [12, 74, 110],
    [45, 212, 191],
    [6, 95, 70],
    [250, 250, 250],
    [248, 113, 90],
    [253, 164, 150],
    [200, 105, 140],
    [251, 146, 60],
    [236, 216, 178],
    [103, 232, 249],
    [185, 185, 190],
    [190, 242, 100],
    [251, 191, 205],
    [16, 245, 140],
    [24, 24, 30],
    [244, 30, 120],
];

#[derive(PartialEq)]
struct Super(Base);

fn recognises(text: &str) -> bool {
    strip_suffix(text, SUFFIX).is_some()
}

fn parse(text: &str) -> Parsed {
    let (name, base) = Base::parse(text, SUFFIX)?;
    Ok(Named::new(name, Super(base)))
}

/// The nearest that History has.
pub(in crate::rule) fn state_in_history(state: u8) -> u8 {
    match state {
        ..=BOUNDARY => state,
        FILTER_ALIVE => MARKED_ALIVE,
        FILTER_DEAD => MARKED_DEAD,
        10 | 12 => TRAIL,
        _ => state % 2,
    }
}

/// All that decides a cell's next state, except the colour of a newborn.
#[derive(Clone, Copy)]
struct Situation {
    state: u8,
    /// What the two-state rule says.
    lives: bool,
    is_near_boundary: bool,
    /// Whether it is a label that a neighbour changes.
    is_touched: bool,
}

impl Situation {
    /// `None` is a birth in the colour of the parents.
    fn next_state(self) -> Option<u8> {
        let Self { state, lives, is_near_boundary, is_touched } = self;
        let is_wiped = matches!(state, FILTER_ALIVE | FILTER_DEAD | WHITE..);
        let is_alive = ODD.contains(state);
        Some(match state {
            _ if is_near_boundary && is_wiped => EMPTY,
            _ if is_alive && lives && !is_near_boundary => state,
            ORIGINAL => MARKED_DEAD,
            WHITE.. if is_alive => EMPTY,
            _ if is_alive => state + 1,
            BOUNDARY => state,
            MARKED_DEAD | FILTER_DEAD if lives => state - 1,
            _ if lives => return None,
            VANISHING => EMPTY,
            _ => LABELS.iter().find(|label| is_touched && label.0 == state).map_or(state, |label| label.2),
        })
    }
}

enum Heritage {
    Plain,
    White,
    TheirColour,
}

/// From whether there is a parent of each [kind](PARENTS), and whether the coloured ones agree.
fn heritage([plain, marked, filter, trailing, clean]: [bool; 5], agree: bool) -> Heritage {
    // A marked place lets clean colours through, and a filter the trailing ones.
    let is_let_through = !(marked && (filter || trailing)) && !(filter && clean);
    if !plain && (trailing || clean) && agree && is_let_through {
        Heritage::TheirColour
    } else if !plain && !marked && !trailing && (filter || clean) {
        Heritage::White
    } else {
        Heritage::Plain
    }
}

fn newborn(around: States) -> u8 {
    let colours = around.0 & ALL_COLOURS.0;
    match heritage(PARENTS.map(|kind| around.meets(kind)), colours.count_ones() <= 1) {
        Heritage::Plain => ALIVE,
        Heritage::White => WHITE,
        Heritage::TheirColour => colours.ilog2() as u8,
    }
}

impl Super {
    /// The cell itself is among those tested, which does no harm: it is never one of the states that it looks for.
    fn is_near(&self, network: &mut Network, planes: &[Wire], states: States) -> Wire {
        let wire = states.wire(network, planes, STATES);
        self.0.is_near_wire(network, wire)
    }

    fn newborn_planes(&self, network: &mut Network, planes: &[Wire]) -> Vec<Wire> {
        // Colours agree if no plane is 1 in one of them and 0 in another. Their lowest plane is always 1.
        let is_coloured = ALL_COLOURS.wire(network, planes, STATES);
        let mut colour = vec![!FALSE];
        let mut differ = FALSE;
        for &plane in &planes[1..] {
            let [has_one, has_zero] = [plane, !plane].map(|bit| {
                let wire = network.and(is_coloured, bit);
                self.0.is_near_wire(network, wire)
            });
            differ = network.gate([differ, has_one, has_zero], |[differ, one, zero]| differ | one & zero);
            colour.push(has_one);
        }

        let mut inputs = PARENTS.map(|kind| self.is_near(network, planes, kind)).to_vec();
        inputs.push(differ);
        let heritage_in = |case: usize| {
            let has = |input: usize| case >> input & 1 == 1;
            heritage(std::array::from_fn(has), !has(PARENTS.len()))
        };
        let inherits = synthesis::function(network, &inputs, |case| {
            Some(matches!(heritage_in(case), Heritage::TheirColour))
        });
        let otherwise = planes_of_function(network, &inputs, planes.len(), |case| match heritage_in(case) {
            Heritage::Plain => Some(ALIVE),
            Heritage::White => Some(WHITE),
            Heritage::TheirColour => None,
        });
        colour.into_iter().zip(otherwise).map(|(theirs, own)| network.select(inherits, theirs, own)).collect()
    }

    fn next_planes(&self, network: &mut Network, planes: &[Wire], background: Background) -> Vec<Wire> {
        let lives = self.0.lives_wire(network, background, planes[0]);
        let is_near_boundary = self.is_near(network, planes, States::of(&[BOUNDARY]));
        let mut is_touched = FALSE;
        for (label, changers, _) in LABELS {
            let is_label = States::of(&[label]).wire(network, planes, STATES);
            let is_near = self.is_near(network, planes, changers);
            is_touched =
                network.gate([is_touched, is_label, is_near], |[so_far, label, near]| so_far | label & near);
        }

        let inputs = [planes, &[lives, is_near_boundary, is_touched]].concat();
        let outcome = |case: usize| {
            let [lives, is_near_boundary, is_touched] =
                [0, 1, 2].map(|flag| case >> (planes.len() + flag) & 1 == 1);
            let state = case % (1 << planes.len());
            let is_possible =
                state < STATES && (!is_touched || LABELS.iter().any(|label| label.0 == state as u8));
            is_possible
                .then(|| Situation { state: state as u8, lives, is_near_boundary, is_touched }.next_state())
        };
        let is_born = synthesis::function(network, &inputs, |case| Some(outcome(case)?.is_none()));
        let otherwise = planes_of_function(network, &inputs, planes.len(), |case| outcome(case)?);
        let newborn = self.newborn_planes(network, planes);
        newborn
            .into_iter()
            .zip(otherwise)
            .map(|(newborn, other)| network.select(is_born, newborn, other))
            .collect()
    }
}

impl Family for Super {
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
        let state = state_at(0, 0);
        let around = self.0.around(state_at);
        let situation = Situation {
            state,
            lives: self.0.lives(background, state_at, ODD),
            is_near_boundary: around.contains(BOUNDARY),
            is_touched: LABELS.iter().any(|&(label, changers, _)| label == state && around.meets(changers)),
        };
        situation.next_state().unwrap_or_else(|| newborn(around))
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
        colours_from(&[&history::COLOURS[..], &COLOURS].concat())
    }
}
