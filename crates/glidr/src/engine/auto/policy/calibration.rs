//! What an engine's counted effort is worth by the clock, on this machine and this pattern.
//!
//! Effort is steady where the clock is noisy, but it can be out by a factor: memory is slow on one machine, and vectors
//! on another. Noise only ever adds time, so the factor is the least of the last few that were measured.

const TIMINGS_KEPT: usize = 4;
/// A shorter stretch of work, in seconds, mostly shows the cost of starting it.
const SHORTEST_TIMING: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Calibration {
    seconds_per_effort: Vec<f64>,
}

impl Calibration {
    pub fn observe(&mut self, seconds: f64, effort: f64) {
        if seconds < SHORTEST_TIMING || effort <= 0.0 {
            return;
        }
        if self.seconds_per_effort.len() == TIMINGS_KEPT {
            self.seconds_per_effort.remove(0);
        }
        self.seconds_per_effort.push(seconds / effort);
    }

    /// One timing alone may be all noise.
    fn factor(&self) -> Option<f64> {
        self.seconds_per_effort.iter().copied().reduce(f64::min).filter(|_| self.seconds_per_effort.len() > 1)
    }

    /// The other engine's effort that takes as long as a unit of this one's.
    pub fn in_units_of(&self, other: &Self) -> f64 {
        self.factor().zip(other.factor()).map_or(1.0, |(own, other)| own / other)
    }
}
