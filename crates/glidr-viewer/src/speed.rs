//! How fast a viewer plays.
//!
//! The slow speeds take single generations more and more often. From 60 steps a second on, which is all
//! that a screen shows, the steps get longer. At the last speed they grow as the pattern plays.

use std::time::Duration;

use glidr::BigUint;
use serde::Serialize;

use crate::wording::grouped;

/// Steps a second.
const RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
/// The generations in a step at the highest rate, as powers of two.
const STEP_POWERS: [u32; 11] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20];
const EXPONENTIAL: Speed = Speed { index: RATES.len() + STEP_POWERS.len(), own_pace: None };
/// A generation for each frame of the screen.
const USUAL: Speed = Speed { index: RATES.len() - 1, own_pace: None };
/// A step that grows is a sixteenth of the generations so far, or less, and so doubles about three times
/// a second.
const GROWING_STEP_SHIFT: u64 = 5;

/// Steps a second, and the generations in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Pace {
    pub rate: u32,
    pub step: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { rate: USUAL.rate(), step: 1 }
    }
}

impl Pace {
    fn generations_a_second(self) -> u64 {
        u64::from(self.rate) * u64::from(self.step)
    }
}

/// One of a fixed series of speeds, or one that a pattern's script has set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed {
    index: usize,
    own_pace: Option<Pace>,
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
        Self { index: index.min(EXPONENTIAL.index), own_pace: None }
    }

    /// Its index is that of the first speed of the series that is no slower.
    pub(crate) fn of_pace(pace: Pace) -> Self {
        let is_no_slower = |speed: &Self| {
            speed.pace().is_none_or(|other| other.generations_a_second() >= pace.generations_a_second())
        };
        Self { own_pace: Some(pace), ..Self::all().find(is_no_slower).unwrap_or(EXPONENTIAL) }
    }

    /// Its place in the series. The slowest has 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// Like "30 gen/s".
    pub fn label(self) -> String {
        match self.pace() {
            Some(pace) => format!("{} gen/s", grouped(pace.generations_a_second())),
            None => "exponential".into(),
        }
    }

    /// The time from one step to the next.
    pub(crate) fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    /// The generations in the next step.
    pub(crate) fn step(self, generations_so_far: &BigUint) -> BigUint {
        match self.pace() {
            Some(pace) => pace.step.into(),
            None => BigUint::from(1u32) << generations_so_far.bits().saturating_sub(GROWING_STEP_SHIFT),
        }
    }

    /// `None` if the steps grow.
    pub(crate) fn pace(self) -> Option<Pace> {
        let power = self.index.checked_sub(RATES.len()).map_or(Some(&0), |index| STEP_POWERS.get(index));
        self.own_pace.or(power.map(|power| Pace { rate: self.rate(), step: 1 << power }))
    }

    fn rate(self) -> u32 {
        self.own_pace.map_or(RATES[self.index.min(RATES.len() - 1)], |pace| pace.rate)
    }
}
