//! The rows of all the phases of a ship, in one sequence.
//!
//! A ship moves up by K cells in P generations. Row y of generation t gets the number `P y + K t`. Then generation
//! P, which is generation 0 moved up, gets the very numbers that generation 0 has. For c/3:
//!
//! ```text
//!     generation   0   1   2   3 = 0 moved up
//!     y = 0        0   1   2   3
//!     y = 1        3   4   5   6          rows n - P, n and n + P evolve into row n + K
//!     y = 2        6   7   8   9
//! ```
//!
//! If P and K have a common divisor, some generations would share their numbers, so each P / divisor
//! generations move on by one more. The step from a row to its successor then depends on the phase.
//!
//! Row n - P + K must come before row n. For a ship at the speed of light it does not, so that is built from its
//! back: it moves down, and the steps are negative.

use super::lookahead::Row;
use crate::find::Motion;

pub(super) struct Interleaving {
    pub period: usize,
    /// For each row number modulo the period.
    phases: Vec<RowPhase>,
    /// For each subperiod, in its order: its generations, and how far back a row is repeated.
    subperiods: Vec<[usize; 2]>,
    window: usize,
    is_front_first: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RowPhase {
    generation: usize,
    /// From a row to the same one a generation later.
    pub to_successor: isize,
    pub to_predecessor: isize,
}

impl Interleaving {
    pub fn new(motion: Motion) -> Self {
        let period = motion.period as isize;
        let divisor = motion.common_divisor();
        let longest_step = motion.dy + usize::from(divisor > 1);
        let is_front_first = longest_step < motion.period;
        let upwards = if is_front_first { motion.dy as isize } else { -(motion.dy as isize) };
        let number =
            |generation: isize| generation * upwards + generation % period * divisor as isize / period;

        let mut phases = vec![RowPhase::default(); motion.period];
        for generation in 0..period {
            let step = number(generation + 1) - number(generation);
            let phase = &mut phases[number(generation).rem_euclid(period) as usize];
            phase.generation = generation as usize;
            phase.to_successor = step;
            phases[number(generation + 1).rem_euclid(period) as usize].to_predecessor = -step;
        }
        let furthest_back =
            phases.iter().map(|phase| period - phase.to_successor).fold(2 * period, isize::max);
        let subperiod = |part: Motion| [part.period, divisor * part.period / motion.period];
        Self {
            period: motion.period,
            phases,
            subperiods: motion.subperiods().into_iter().map(subperiod).collect(),
            window: furthest_back as usize,
            is_front_first,
        }
    }

    pub fn is_front_first(&self) -> bool {
        self.is_front_first
    }

    /// How many rows the next one can depend on.
    pub fn window(&self) -> usize {
        self.window
    }

    /// How many empty rows come before the first, which is of generation 0.
    pub fn lead(&self) -> usize {
        4 * self.period
    }

    /// After how many rows the constraints repeat.
    pub fn cycle(&self) -> usize {
        if self.subperiods.is_empty() { 1 } else { self.period }
    }

    #[inline]
    pub fn phase(&self, number: usize) -> RowPhase {
        if self.subperiods.is_empty() { self.phases[0] } else { self.phases[number % self.period] }
    }

    #[inline]
    pub fn successor(&self, number: usize) -> usize {
        number.wrapping_add_signed(self.phase(number).to_successor)
    }

    #[inline]
    pub fn predecessor(&self, number: usize) -> usize {
        number.wrapping_add_signed(self.phase(number).to_predecessor)
    }

    /// How long so many rows of the sequence make the ship.
    pub fn whole_rows(&self, count: usize) -> usize {
        (count as u32).div_ceil(self.period as u32) as usize
    }

    pub fn all_subperiods(&self) -> u8 {
        (1 << self.subperiods.len()) - 1
    }

    /// Those of `subperiods` that the last row does not break.
    #[inline]
    pub fn subperiods_kept(&self, rows: &[Row], mut subperiods: u8) -> u8 {
        let last = rows.len() - 1;
        for (index, &[generations, distance]) in self.subperiods.iter().enumerate() {
            if self.phase(last).generation >= generations && rows[last] != rows[last - distance] {
                subperiods &= !(1 << index);
            }
        }
        subperiods
    }

    /// The rows of generation 0.
    pub fn first_phase(&self, rows: &[Row]) -> impl Iterator<Item = Row> {
        rows[self.lead()..].iter().copied().step_by(self.period)
    }
}
