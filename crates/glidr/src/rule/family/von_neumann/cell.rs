//! What the states of these rules mean, and what a cell is told by its four neighbours.

use std::sync::LazyLock;

/// The directions are counted in left turns from east.
pub(super) type SignalDirection = u8;

/// The cell, and then its neighbour in each direction.
pub(super) const CELLS: [(i64, i64); 5] = [(0, 0), (1, 0), (0, -1), (-1, 0), (0, 1)];

pub(super) const GROUND: u8 = 0;

// A cell that is being built, named by the signals that it has had since the first.
pub(super) const SENSITIZED: u8 = 1;
pub(super) const S0: u8 = 2;
pub(super) const S1: u8 = 3;
pub(super) const S00: u8 = 4;
pub(super) const S01: u8 = 5;
pub(super) const S10: u8 = 6;
pub(super) const S11: u8 = 7;
pub(super) const S000: u8 = 8;

// Four wires of each kind follow, one for each direction.
pub(super) const ORDINARY: u8 = 9;
pub(super) const ORDINARY_EXCITED: u8 = 13;
pub(super) const SPECIAL: u8 = 17;
pub(super) const SPECIAL_EXCITED: u8 = 21;

// A junction, which passes a signal on after a delay, or lets two signals cross.
pub(super) const CONFLUENT: u8 = 25;
pub(super) const ABOUT_TO_FIRE: u8 = 26;
pub(super) const FIRING: u8 = 27;
pub(super) const FIRING_TWICE: u8 = 28;
pub(super) const CROSSING_ACROSS: u8 = 29;
pub(super) const CROSSING_DOWN: u8 = 30;
pub(super) const CROSSING_BOTH_WAYS: u8 = 31;

/// A transmission state.
#[derive(Clone, Copy)]
pub(super) struct Wire {
    pub is_special: bool,
    pub is_excited: bool,
    pub direction: SignalDirection,
}

impl Wire {
    pub fn of(state: u8) -> Option<Self> {
        if !(ORDINARY..CONFLUENT).contains(&state) {
            return None;
        }
        let kind = (state - ORDINARY) / 4;
        Some(Self { is_special: kind >= 2, is_excited: kind % 2 == 1, direction: (state - ORDINARY) % 4 })
    }

    pub fn with_excitement(self, is_excited: bool) -> u8 {
        let first = if self.is_special { SPECIAL } else { ORDINARY };
        first + 4 * u8::from(is_excited) + self.direction
    }
}

/// A bit for the neighbour in each direction.
pub(super) type Sides = u8;

pub(super) const EAST_AND_WEST: Sides = 0b0101;
pub(super) const NORTH_AND_SOUTH: Sides = 0b1010;

/// The sides on which there is each kind of neighbour.
#[derive(Clone, Copy, Default)]
pub(super) struct Inputs {
    /// Excited wires that point at the cell.
    pub ordinary: Sides,
    pub special: Sides,
    /// Wires that point at it and are not excited.
    pub idle_ordinary: Sides,
    pub idle_special: Sides,
    /// Junctions that fire towards it.
    pub confluent: Sides,
    /// Wires that point elsewhere, and so can take its output.
    pub outlets: Sides,
}

/// What a neighbour adds, by its direction and its state, as the bytes of a word.
static INPUTS: LazyLock<[[u64; 32]; 4]> = LazyLock::new(|| {
    std::array::from_fn(|direction| {
        std::array::from_fn(|state| Inputs::of_one(direction as u8, state as u8).packed())
    })
});

impl Inputs {
    #[inline]
    pub fn from(neighbours: &[u8]) -> Self {
        let each = INPUTS.iter().zip(neighbours).map(|(by_state, &state)| by_state[usize::from(state) % 32]);
        let [ordinary, special, idle_ordinary, idle_special, confluent, outlets, ..] =
            each.fold(0, |all, one| all | one).to_le_bytes();
        Self { ordinary, special, idle_ordinary, idle_special, confluent, outlets }
    }

    fn packed(self) -> u64 {
        let Self { ordinary, special, idle_ordinary, idle_special, confluent, outlets } = self;
        u64::from_le_bytes([ordinary, special, idle_ordinary, idle_special, confluent, outlets, 0, 0])
    }

    fn of_one(direction: SignalDirection, state: u8) -> Self {
        let mut inputs = Self::default();
        let side: Sides = 1 << direction;
        let crossing = if side & EAST_AND_WEST != 0 { CROSSING_ACROSS } else { CROSSING_DOWN };
        match Wire::of(state) {
            Some(wire) if wire.direction != (direction + 2) % 4 => inputs.outlets = side,
            Some(Wire { is_special: false, is_excited: true, .. }) => inputs.ordinary = side,
            Some(Wire { is_special: true, is_excited: true, .. }) => inputs.special = side,
            Some(Wire { is_special: false, .. }) => inputs.idle_ordinary = side,
            Some(_) => inputs.idle_special = side,
            None if [FIRING, FIRING_TWICE, CROSSING_BOTH_WAYS, crossing].contains(&state) => {
                inputs.confluent = side
            }
            None => {}
        }
        inputs
    }

    /// The state of a crossing that gets them.
    pub fn crossing(self) -> u8 {
        match [EAST_AND_WEST, NORTH_AND_SOUTH].map(|axis| self.ordinary & axis != 0) {
            [false, false] => CONFLUENT,
            [true, false] => CROSSING_ACROSS,
            [false, true] => CROSSING_DOWN,
            [true, true] => CROSSING_BOTH_WAYS,
        }
    }

    /// Whether a junction is set off: it takes a signal on every ordinary wire that leads to it.
    pub fn are_unanimous(self) -> bool {
        self.ordinary != 0 && self.idle_ordinary == 0
    }

    /// The next state of a junction that is no crossing.
    pub fn delay(self, state: u8) -> u8 {
        match (self.are_unanimous(), matches!(state, ABOUT_TO_FIRE | FIRING_TWICE)) {
            (false, false) => CONFLUENT,
            (true, false) => ABOUT_TO_FIRE,
            (false, true) => FIRING,
            (true, true) => FIRING_TWICE,
        }
    }

    /// The next state of a wire. A signal of the other kind destroys it, and none enters at its front.
    pub fn transmit(self, wire: Wire) -> u8 {
        let (own_kind, other_kind) =
            if wire.is_special { (self.special, self.ordinary) } else { (self.ordinary, self.special) };
        if other_kind != 0 {
            return GROUND;
        }
        wire.with_excitement((own_kind | self.confluent) & !(1 << wire.direction) != 0)
    }
}
