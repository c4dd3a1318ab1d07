//! How fast a viewer plays.

use std::time::Duration;

use glidr::BigUint;

use crate::report::grouped;

/// Single generations a second.
const RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
/// Powers of two: the generations in each of 60 steps a second.
const POWERS: [u32; 11] = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20];

#[derive(Clone, Copy)]
pub struct Speed(usize);

pub fn all() -> impl Iterator<Item = Speed> {
    (0..=RATES.len() + POWERS.len()).map(Speed)
}

impl Default for Speed {
    fn default() -> Self {
        Self(5)
    }
}

impl Speed {
    /// The last one if there is no such place.
    pub fn at(place: usize) -> Self {
        Self(place.min(RATES.len() + POWERS.len()))
    }

    pub fn place(self) -> usize {
        self.0
    }

    fn rate(self) -> u32 {
        RATES[self.0.min(RATES.len() - 1)]
    }

    /// `None` if the steps grow.
    fn power(self) -> Option<u32> {
        self.0.checked_sub(RATES.len()).map_or(Some(0), |place| POWERS.get(place).copied())
    }

    pub fn interval(self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }

    /// Steps that grow are a sixteenth of the generations so far, or less, and so double about three times a second.
    pub fn step(self, so_far: &BigUint) -> BigUint {
        BigUint::from(1u32) << self.power().map_or(so_far.bits().saturating_sub(5), u64::from)
    }

    pub fn label(self) -> String {
        self.power().map_or("exponential".into(), |power| format!("{} gen/s", grouped(self.rate() << power)))
    }
}
