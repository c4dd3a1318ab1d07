//! Tim Hutton's variant, in which one ordinary wire is a whole construction arm.
//!
//! What is built is turned by the direction of the signals, so a machine works in any orientation. To keep that
//! direction known, a wire sends a special signal for each 0 while the cell in front of it is being built.

use super::cell::*;

pub(super) fn next_state(state: u8, neighbours: &[u8], inputs: Inputs) -> u8 {
    match Wire::of(state) {
        Some(wire) => {
            let front = neighbours[usize::from(wire.direction)];
            match wire {
                Wire { is_special: false, .. } => ordinary(wire, front, inputs),
                Wire { is_excited: true, .. } => excited_special(wire, front, inputs),
                _ => inputs.transmit(wire),
            }
        }
        None if state < CONFLUENT => build(state, inputs),
        None if inputs.special != 0 => GROUND,
        None if state >= CROSSING_ACROSS || (state == CONFLUENT && is_crossing(inputs)) => inputs.crossing(),
        None => inputs.delay(state),
    }
}

fn is_crossing(inputs: Inputs) -> bool {
    let inlets = inputs.ordinary | inputs.idle_ordinary | inputs.idle_special;
    inlets.count_ones() == 2 && inputs.outlets.count_ones() == 2
}

fn build(state: u8, inputs: Inputs) -> u8 {
    // Of several signals, the one that travels in the lowest direction counts.
    let side_behind = |direction: SignalDirection| 1 << ((direction + 2) % 4);
    let travel = (0..4).find(|&direction| (inputs.ordinary | inputs.special) & side_behind(direction) != 0);
    let Some(travel) = travel else {
        // With no direction to go by, these are the states that Golly gives.
        return [GROUND, S0, S00, S10, S000, S11, SPECIAL, ORDINARY_EXCITED + 2, S000][usize::from(state)];
    };
    let turned = |kind: u8, left_turns: u8| kind + (travel + left_turns) % 4;
    let is_one = inputs.ordinary != 0;
    match (state, is_one) {
        (GROUND, true) => SENSITIZED,
        (GROUND | S000, false) => turned(ORDINARY, 0),
        (SENSITIZED..=S1, _) => 2 * state + u8::from(is_one),
        (S00, true) => turned(ORDINARY, 2),
        (S00, false) => S000,
        (S01, true) if inputs.special & side_behind(travel) != 0 => turned(CONFLUENT, 0),
        (S01, true) => turned(SPECIAL, 0),
        (S01, false) => turned(ORDINARY, 3),
        (S10, true) => turned(SPECIAL, 2),
        (S10, false) => turned(SPECIAL, 1),
        (S11, true) => CONFLUENT,
        (S11, false) => turned(SPECIAL, 3),
        _ => turned(ORDINARY, 1),
    }
}

fn ordinary(wire: Wire, front: u8, inputs: Inputs) -> u8 {
    let next = inputs.transmit(wire);
    if next == GROUND {
        return GROUND;
    }
    let is_fed = next >= ORDINARY_EXCITED;
    let faces_idle_special = (SPECIAL..SPECIAL_EXCITED).contains(&front);
    // The cases that give GROUND or SENSITIZED draw the arm back.
    match (wire.is_excited, is_fed, front) {
        (_, true, _) if faces_idle_special => GROUND,
        (_, true, S000) | (false, true, S01) | (true, true, S00) | (true, false, S11) => GROUND,
        (true, true, S11) => SENSITIZED,
        (true, false, GROUND..=S1) => SPECIAL_EXCITED + wire.direction,
        _ => next,
    }
}

fn excited_special(wire: Wire, front: u8, inputs: Inputs) -> u8 {
    match front {
        GROUND => wire.with_excitement(inputs.special != 0),
        SENSITIZED..=S00 if inputs.ordinary != 0 => ORDINARY_EXCITED + wire.direction,
        SENSITIZED..=S00 => {
            wire.with_excitement(inputs.idle_ordinary | inputs.special | inputs.confluent != 0)
        }
        S01..=S000 if inputs.ordinary == 0 && inputs.idle_ordinary != 0 => ORDINARY + wire.direction,
        _ => inputs.transmit(wire),
    }
}
