//! How fast a viewer plays.
//!
//! The slow speeds take single generations more and more often. From 60 steps a second on, which is all
//! that a screen shows, the steps get longer. At the last speed they grow as the pattern plays.

use std::time::Duration;

use glidr::BigUint;

use crate::wording::grouped;

/// Steps a second.
const RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
/// The generations in a step at the highest rate, as powers of two.
const STEP_POWERS: [u32; 11] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20];
const EXPONENTIAL: Speed = Speed { index: RATES.len() + STEP_POWERS.len() };
/// 30 generations a second.
const USUAL: Speed = Speed { index: 5 };
/// A step that grows is a sixteenth of the generations so far, or less, and so doubles about three times
/// a second.
const GROWING_STEP_SHIFT: u64 = 5;

/// One of a fixed series of speeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed {
    index: usize,
}

impl Default for Speed {
    fn default() -> Self {
        USUAL
    }
}

impl Speed {
    /// From the slowest to the fastest.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=EXPONENTIAL.index).map(Self::at)
    }

    /// The fastest if there is no such index.
    pub(crate) fn at(index: usize) -> Self {
        Self { index: index.min(EXPONENTIAL.index) }
    }

    /// Its place in the series. The slowest has 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// Like "30 gen/s".
    pub fn label(self) -> String {
        match self.step_power() {
            Some(power) => format!("{} gen/s", grouped(self.rate() << power)),
            None => "exponential".into(),
        }
    }

    /// The time from one step to the next.
    pub(crate) fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    /// The generations in the next step.
    pub(crate) fn step(self, generations_so_far: &BigUint) -> BigUint {
        let power = match self.step_power() {
            Some(power) => u64::from(power),
            None => generations_so_far.bits().saturating_sub(GROWING_STEP_SHIFT),
        };
        BigUint::from(1u32) << power
    }

    fn rate(self) -> u32 {
        RATES[self.index.min(RATES.len() - 1)]
    }

    /// `None` if the steps grow.
    fn step_power(self) -> Option<u32> {
        if self.index < RATES.len() { Some(0) } else { STEP_POWERS.get(self.index - RATES.len()).copied() }
    }
}
