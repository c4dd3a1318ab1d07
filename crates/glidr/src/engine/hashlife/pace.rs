//! How long each step is.
//!
//! Long steps are what makes HashLife fast, but only a finished step can be saved or shown. So steps
//! start short and grow, quickly while their cost hardly rises, and not at all while that gains nothing.

use num_bigint::BigUint;
use num_traits::One;

#[derive(Default)]
pub(super) struct Pace {
    /// Generations since the start. Steps end on multiples of their length where they can, since
    /// periodic machinery is then met in phases that have been seen before.
    done: BigUint,
    /// log2 of the next step, and how much larger that is than the last.
    power: usize,
    leap: usize,
    last_seconds: f64,
    total_seconds: f64,
}

impl Pace {
    pub fn new() -> Self {
        Self { power: 6, leap: 3, ..Self::default() }
    }

    /// The length of the next step, and whether its odd part should come first.
    pub fn next(&self, remaining: &BigUint) -> (BigUint, bool) {
        let round = BigUint::one() << self.power;
        let length = &round - (&self.done & (&round - 1u32));
        if *remaining < &length * 2u32 { (remaining.clone(), false) } else { (length, true) }
    }

    pub fn finished(&mut self, generations: &BigUint, seconds: f64) {
        self.done += generations;
        self.total_seconds += seconds;
        let dearer = if self.last_seconds > 0.0 { seconds / self.last_seconds } else { 1.0 };
        self.last_seconds = seconds;
        if generations.bits() + 1 < self.power as u64 {
            // The caller wants short steps, which says nothing about long ones.
            return;
        }
        let risks_too_much = seconds > 2f64.max(self.total_seconds / 4.0) && (self.leap == 0 || dearer > 1.8);
        self.leap = match () {
            () if risks_too_much => 0,
            () if seconds < 1e-3 => (2 * self.leap).clamp(2, (self.power / 4).max(4)),
            () if dearer < 2f64.powf(self.leap as f64 * 0.6) => (2 * self.leap).clamp(1, 4),
            () => 1,
        };
        self.power += self.leap;
    }

    /// Whether a bold step has taken so long that a plain doubling should replace it. What it found stays.
    pub fn gives_up(&mut self, seconds: f64) -> bool {
        let overdue = self.leap > 1 && seconds > 1.0 + 4.0 * self.total_seconds;
        if overdue {
            (self.power, self.leap) = (self.power - self.leap + 1, 1);
            self.total_seconds += seconds;
        }
        overdue
    }

    /// Makes steps shorter than one that ran out of memory. Returns false if none can be.
    pub fn shorten(&mut self, generations: &BigUint) -> bool {
        (self.power, self.leap) = ((generations.bits() as usize).saturating_sub(3), 0);
        !generations.is_one()
    }
}
