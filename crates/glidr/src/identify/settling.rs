//! When to try to prove that a pattern has settled, from a count of its cells every few generations.

use super::populations::PopulationHistory;

/// Generations between counts of the population. The common periods divide it.
pub(crate) const INTERVAL: u64 = 24;

/// The wait after a failed try doubles at most so many times, and so does the longest period tried.
const MOST_WAIT_DOUBLINGS: u32 = 12;
const MOST_PERIOD_DOUBLINGS: u32 = 6;

pub(crate) struct SettlingWatch {
    pub history: PopulationHistory,
    failed_tries: u32,
    next_try: u64,
}

impl SettlingWatch {
    pub fn new() -> Self {
        Self { history: PopulationHistory::new(INTERVAL, 0), failed_tries: 0, next_try: 0 }
    }

    pub fn restart(&mut self, population: u64) {
        self.history.restart(population);
        self.failed_tries = 0;
        self.next_try = 0;
    }

    /// If a try is due, the longest period that it should allow for.
    pub fn due_try(&self, is_asleep: bool) -> Option<u64> {
        if self.history.time() < self.next_try {
            return None;
        }
        let apparent_period = if is_asleep { INTERVAL } else { self.history.recent_period()? };
        // The usual reason for a failure is a glider on its way to something. The rare one is a long period.
        Some(apparent_period << (self.failed_tries / 2).min(MOST_PERIOD_DOUBLINGS))
    }

    pub fn note_failed_try(&mut self) {
        let time = self.history.time();
        self.failed_tries += 1;
        let wait = INTERVAL << self.failed_tries.min(MOST_WAIT_DOUBLINGS);
        self.next_try = time + wait.min(time / 4);
    }
}
