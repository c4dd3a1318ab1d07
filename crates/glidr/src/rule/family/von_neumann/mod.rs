//! John von Neumann's rule of 29 states, `JvN29`, and two with 32: `Nobili32` and `Hutton32`.
//!
//! Signals run along *wires* and through *confluent* cells, which are junctions. A signal into empty space
//! *sensitizes* it, and the next few signals choose what is built there. Ordinary and special wires destroy
//! each other. Renato Nobili's three further states let signals cross, and [Hutton's rule](hutton) builds on those.

mod cell;
mod hutton;

use std::sync::Arc;

use glidr_kernel::Recipe;
use glidr_kernel::logic::{Background, CellRule};

use super::interface::{Family, Named, Notation, Parsed, StateAt};
use crate::rule::{Colour, Colours, Transform, blend};
use cell::*;

pub(super) const NOTATION: Notation = Notation { recognises: |text| find(text).is_some(), parse };

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Original,
    Nobili,
    Hutton,
}

/// Each with its name, and the name that older files have.
const VARIANTS: [(Variant, &str, &str); 3] = [
    (Variant::Original, "JvN29", "JvN-29"),
    (Variant::Nobili, "Nobili32", "JvN-32"),
    (Variant::Hutton, "Hutton32", "modJvN-32"),
];

fn find(text: &str) -> Option<Named> {
    let is_named = |(_, name, old_name): &(_, &str, &str)| {
        text.eq_ignore_ascii_case(name) || text.eq_ignore_ascii_case(old_name)
    };
    VARIANTS.into_iter().find(is_named).map(|(variant, name, _)| Named::new(name, variant))
}

fn parse(text: &str) -> Parsed {
    find(text).ok_or_else(|| "it is not JvN29, Nobili32 or Hutton32".into())
}

/// What the ground and each sensitized state become, with no signal and with one.
const CONSTRUCTION: [[u8; 2]; 9] = [
    [GROUND, SENSITIZED],
    [S0, S1],
    [S00, S01],
    [S10, S11],
    [S000, ORDINARY + 2],
    [ORDINARY + 3, SPECIAL],
    [SPECIAL + 1, SPECIAL + 2],
    [SPECIAL + 3, CONFLUENT],
    [ORDINARY, ORDINARY + 1],
];

/// A junction with an ordinary wire in and a wire out along each axis is a crossing. One with no way out
/// keeps its state, and so is a memory.
fn nobili_junction(state: u8, inputs: Inputs) -> u8 {
    let inlets = inputs.ordinary | inputs.idle_ordinary;
    let passes_along = |axis: Sides| inlets & axis != 0 && inputs.outlets & axis != 0;
    if passes_along(EAST_AND_WEST) && passes_along(NORTH_AND_SOUTH) {
        return inputs.crossing();
    }
    let state = if state >= CROSSING_ACROSS { CONFLUENT } else { state };
    if inputs.outlets == 0 && !inputs.are_unanimous() { state } else { inputs.delay(state) }
}

impl CellRule for Variant {
    fn cells(&self) -> &[(i64, i64)] {
        &CELLS
    }

    fn next_state(&self, states: &[u8]) -> u8 {
        let state = states[0];
        let inputs = Inputs::from(&states[1..]);
        if *self == Self::Hutton {
            return hutton::next_state(state, &states[1..], inputs);
        }
        match Wire::of(state) {
            Some(wire) => inputs.transmit(wire),
            None if state < CONFLUENT => {
                CONSTRUCTION[usize::from(state)][usize::from(inputs.ordinary | inputs.special != 0)]
            }
            None if inputs.special != 0 => GROUND,
            None if *self == Self::Nobili => nobili_junction(state, inputs),
            None => inputs.delay(state),
        }
    }
}

fn colour_of(state: u8) -> Colour {
    match state {
        ..ORDINARY => blend([239, 68, 68], [250, 204, 21], f32::from(state) / f32::from(S000)),
        ORDINARY..ORDINARY_EXCITED => [80, 100, 235],
        ORDINARY_EXCITED..SPECIAL => [74, 222, 128],
        SPECIAL..SPECIAL_EXCITED => [190, 50, 70],
        SPECIAL_EXCITED..CONFLUENT => [217, 110, 239],
        CONFLUENT => [20, 150, 140],
        ABOUT_TO_FIRE => [251, 146, 60],
        FIRING.. => [253, 240, 150],
    }
}

impl Family for Variant {
    fn states(&self) -> usize {
        let last = if *self == Self::Original { FIRING_TWICE } else { CROSSING_BOTH_WAYS };
        usize::from(last) + 1
    }

    fn next_state(&self, _: Background, state_at: StateAt) -> u8 {
        CellRule::next_state(self, &CELLS.map(|(dx, dy)| state_at(dx, dy)))
    }

    fn recipe(&self) -> Recipe {
        Recipe::Cells(Arc::new(*self))
    }

    /// A turned wire is another state.
    fn is_symmetric_under(&self, _: Transform) -> bool {
        false
    }

    fn is_cheap_to_step(&self) -> bool {
        true
    }

    fn colours(&self) -> Colours {
        (1..self.states()).map(|state| (state, colour_of(state as u8))).collect()
    }
}
