//! How long each step is.
//!
//! Long steps are what makes HashLife fast, but only a finished step can be saved or shown. So steps
//! start short and grow, quickly while their cost hardly rises, and not at all while that gains nothing.
//! Seconds here are [nominal](crate::engine::Engine::effort), so a busy machine takes the same steps.

use num_bigint::BigUint;
use num_traits::One;

use super::plan::Order;

const FIRST_LENGTH_LOG: usize = 6;
const FIRST_DOUBLINGS: usize = 3;

/// A step this quick says nothing about what longer ones cost.
const INSTANT_SECONDS: f64 = 1e-3;
/// A step this slow is much to lose, if it is also a large share of the run.
const SLOW_SECONDS: f64 = 2.0;
const LARGE_SHARE: f64 = 0.25;
/// A step whose cost rose so many times gained next to nothing from being longer.
const NO_GAIN: f64 = 1.8;
/// Steps grow faster while their cost rises by less than this power of their length.
const GOOD_EXPONENT: f64 = 0.6;
/// The most doublings from one step to the next, unless steps are instant.
const MOST_DOUBLINGS: usize = 4;
/// A bold step is given up after this time, plus so many times that of all the steps before it.
const PATIENCE_SECONDS: f64 = 1.0;
const PATIENCE_FACTOR: f64 = 4.0;

#[derive(Default)]
pub(super) struct Pace {
    /// Generations since the start of the job. Steps end on multiples of their length where they can, since
    /// periodic machinery is then met in phases that have been seen before, and callers stop at round numbers.
    done: BigUint,
    /// log2 of the next step's length.
    length_log: usize,
    /// How much that rose after the last step.
    doublings: usize,
    last_seconds: f64,
    total_seconds: f64,
}

impl Pace {
    pub fn new(done: BigUint) -> Self {
        Self { done, length_log: FIRST_LENGTH_LOG, doublings: FIRST_DOUBLINGS, ..Self::default() }
    }

    /// The generations in the next step, and the order of its parts.
    pub fn next(&self, remaining: &BigUint) -> (BigUint, Order) {
        let round = BigUint::one() << self.length_log;
        let to_round_generation = &round - (&self.done & (&round - 1u32));
        if *remaining < &to_round_generation * 2u32 {
            (remaining.clone(), Order::FullFirst)
        } else {
            (to_round_generation, Order::RemainderFirst)
        }
    }

    pub fn finished(&mut self, generations: &BigUint, seconds: f64) {
        self.done += generations;
        self.total_seconds += seconds;
        let cost_ratio = if self.last_seconds > 0.0 { seconds / self.last_seconds } else { 1.0 };
        self.last_seconds = seconds;
        if generations.bits() + 1 < self.length_log as u64 {
            // The caller wants short steps, which says nothing about long ones.
            return;
        }
        self.doublings = self.next_doublings(seconds, cost_ratio);
        self.length_log += self.doublings;
    }

    fn next_doublings(&self, seconds: f64, cost_ratio: f64) -> usize {
        let is_much_to_lose = seconds > SLOW_SECONDS.max(self.total_seconds * LARGE_SHARE);
        if is_much_to_lose && (self.doublings == 0 || cost_ratio > NO_GAIN) {
            0
        } else if seconds < INSTANT_SECONDS {
            (2 * self.doublings).clamp(2, MOST_DOUBLINGS.max(self.length_log / 4))
        } else if cost_ratio < (self.doublings as f64 * GOOD_EXPONENT).exp2() {
            (2 * self.doublings).clamp(1, MOST_DOUBLINGS)
        } else {
            1
        }
    }

    /// Whether a bold step has taken so long that a plain doubling should replace it. What it found stays.
    pub fn gives_up(&mut self, seconds: f64) -> bool {
        let is_overdue =
            self.doublings > 1 && seconds > PATIENCE_SECONDS + PATIENCE_FACTOR * self.total_seconds;
        if is_overdue {
            self.length_log -= self.doublings - 1;
            self.doublings = 1;
            self.total_seconds += seconds;
        }
        is_overdue
    }

    /// Makes steps about a quarter as long as one that ran out of memory. Returns false if none can be shorter.
    pub fn shorten(&mut self, generations: &BigUint) -> bool {
        self.length_log = (generations.bits() as usize).saturating_sub(3);
        self.doublings = 0;
        !generations.is_one()
    }
}
