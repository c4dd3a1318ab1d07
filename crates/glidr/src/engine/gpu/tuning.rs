//! How many rows a band has, and how many passes are sent off together.
//!
//! Long bands waste the least on their margins, but their workgroups must fill the multiprocessors evenly,
//! and wgpu does not say how many those are. The time of a pass is a sawtooth:
//!
//! ```text
//!   time |                                    /
//!        | \_         /|        /|         /      A tooth ends where the workgroups fit into one wave
//!        |   \/|/|  /  |     /   |      /         fewer. After the last, multiprocessors stand idle.
//!        |       |/    |  /      |   /
//!        |             |/        |/
//!        +-------------------------------------- rows in a band
//! ```
//!
//! So lengths are tried as the job runs, from the shortest to the longest, and a trial is real work too.
//! Between trials the best length so far does seven times as many passes, so a short job loses little.
//!
//! A busy machine makes a sample slower, never faster. Hence there are several rounds of trials, a length
//! is judged by its fastest sample, and nothing that one round sees can call off the next.
//!
//! The tuner never looks at a clock: it is told the times.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::layout::SlabLayout;

/// Long enough to outweigh the cost of submitting.
const TRIAL_SECONDS: f64 = 0.001;
/// Short enough to stop between.
const BATCH_SECONDS: f64 = 0.02;
const MOST_PASSES: u64 = 2048;
const PASSES_PER_TRIAL_PASS: u64 = 7;
const ROUNDS: usize = 3;

const BAND_ROWS: RangeInclusive<usize> = 8..=4096;
/// The shader's loop takes this many rows at a time.
const LOOP_ROWS: usize = 4;
/// The lengths that are tried make this many workgroups, each about 9% more than the last.
const WORKGROUPS: RangeInclusive<f64> = 8.0..=1100.0;
const WORKGROUP_RATIO: f64 = 1.09;

/// A round ends early when so many lengths running are so much slower than a shorter one: half of the
/// GPU is idle by then, and longer bands would leave more.
const SLOW_STREAK: usize = 3;
const SLOW_RATIO: f64 = 2.0;

/// Passes to send off together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Submission {
    pub passes: u64,
    pub band_rows: usize,
    is_trial: bool,
}

struct BandTiming {
    band_rows: usize,
    /// For a pass, in its fastest trial. Infinite until it has had one.
    seconds: f64,
}

pub(super) struct Tuner {
    /// The shortest first.
    candidates: Vec<BandTiming>,
    best: usize,
    next_to_try: usize,
    rounds_left: usize,
    slow_streak: usize,
    passes_until_trial: u64,
    /// For a pass: in the latest batch, and in the fastest.
    latest_seconds: f64,
    least_seconds: f64,
}

impl Tuner {
    pub fn new(layout: &SlabLayout) -> Self {
        let untried = |band_rows| BandTiming { band_rows, seconds: f64::INFINITY };
        Self {
            candidates: band_lengths(layout).into_iter().map(untried).collect(),
            best: 0,
            next_to_try: 0,
            rounds_left: ROUNDS,
            slow_streak: 0,
            // The very first batch is slow for reasons of its own.
            passes_until_trial: 1,
            latest_seconds: f64::INFINITY,
            least_seconds: f64::INFINITY,
        }
    }

    pub fn best_band_rows(&self) -> usize {
        self.candidates[self.best].band_rows
    }

    /// At least one pass, and at most so many.
    pub fn next_batch(&self, most_passes: u64) -> Submission {
        let mut passes = passes_within(BATCH_SECONDS, self.latest_seconds).min(most_passes);
        if self.rounds_left > 0 {
            let trial_passes = passes_within(TRIAL_SECONDS, self.least_seconds);
            if self.passes_until_trial > 0 {
                passes = passes.min(self.passes_until_trial);
            } else if trial_passes <= most_passes {
                let band_rows = self.candidates[self.next_to_try].band_rows;
                return Submission { passes: trial_passes, band_rows, is_trial: true };
            }
        }
        Submission { passes, band_rows: self.best_band_rows(), is_trial: false }
    }

    /// Takes in how long the batch from [`next_batch`](Self::next_batch) took.
    pub fn record(&mut self, batch: Submission, time: Duration) {
        let seconds = time.as_secs_f64() / batch.passes as f64;
        self.latest_seconds = seconds;
        self.least_seconds = self.least_seconds.min(seconds);
        if batch.is_trial {
            self.passes_until_trial = PASSES_PER_TRIAL_PASS * batch.passes;
            self.record_trial(seconds);
        } else {
            self.passes_until_trial = self.passes_until_trial.saturating_sub(batch.passes);
        }
    }

    fn record_trial(&mut self, sample: f64) {
        let tried = self.next_to_try;
        let seconds = self.candidates[tried].seconds.min(sample);
        self.candidates[tried].seconds = seconds;
        if seconds < self.candidates[self.best].seconds {
            self.best = tried;
        }

        let is_slow = tried > self.best && seconds > SLOW_RATIO * self.candidates[self.best].seconds;
        self.slow_streak = if is_slow { self.slow_streak + 1 } else { 0 };
        self.next_to_try += 1;
        if self.slow_streak == SLOW_STREAK || self.next_to_try == self.candidates.len() {
            self.rounds_left -= 1;
            self.next_to_try = 0;
            self.slow_streak = 0;
        }
    }
}

fn passes_within(seconds: f64, seconds_per_pass: f64) -> u64 {
    ((seconds / seconds_per_pass) as u64).clamp(1, MOST_PASSES)
}

/// The lengths that are worth a trial, the shortest first.
fn band_lengths(layout: &SlabLayout) -> Vec<usize> {
    // A workgroup may hold the teams of several bands.
    const MANY_BANDS: usize = 1024;
    let workgroups_per_band = layout.workgroups(MANY_BANDS) as f64 / MANY_BANDS as f64;

    let mut lengths = Vec::new();
    let mut workgroups = *WORKGROUPS.start();
    while WORKGROUPS.contains(&workgroups) {
        let bands = ((workgroups / workgroups_per_band) as usize).max(1);
        let rows = layout.slab_rows.div_ceil(bands).next_multiple_of(LOOP_ROWS);
        lengths.push(rows.clamp(*BAND_ROWS.start(), *BAND_ROWS.end()));
        workgroups *= WORKGROUP_RATIO;
    }
    lengths.reverse();
    lengths.dedup();
    lengths
}

#[cfg(test)]
mod tests {
    use super::super::capabilities::Capabilities;
    use super::super::layout::DEPTH;
    use super::*;
    use crate::rule::Topology;

    const MULTIPROCESSORS: [usize; 4] = [20, 46, 108, 132];
    /// Enough for every round.
    const LONG_JOB: u64 = 2000;

    /// A made-up card, which runs one workgroup on each multiprocessor at a time.
    struct Card {
        layout: SlabLayout,
        multiprocessors: usize,
    }

    struct Outcome {
        band_rows: usize,
        trial_passes: u64,
        /// Without the noise.
        seconds: f64,
    }

    impl Card {
        fn new(multiprocessors: usize) -> Self {
            let layout =
                SlabLayout::new(&Topology::parse("T65536").unwrap(), Capabilities::LARGE_CARD).unwrap();
            Self { layout, multiprocessors }
        }

        fn pass_seconds(&self, band_rows: usize) -> f64 {
            let workgroups = self.layout.workgroups(self.layout.height.div_ceil(band_rows));
            let waves = workgroups.div_ceil(self.multiprocessors);
            (waves * (band_rows + 2 * DEPTH)) as f64 * 6e-7
        }

        fn best_pass_seconds(&self) -> f64 {
            BAND_ROWS.map(|rows| self.pass_seconds(rows)).fold(f64::MAX, f64::min)
        }

        /// How many times as long as the best length this one takes.
        fn slowdown(&self, band_rows: usize) -> f64 {
            self.pass_seconds(band_rows) / self.best_pass_seconds()
        }

        /// `noise` is given the number of a batch, and says how many times as long it seems to take.
        fn run(&self, mut passes_left: u64, noise: impl Fn(u64) -> f64) -> Outcome {
            let mut tuner = Tuner::new(&self.layout);
            let mut outcome = Outcome { band_rows: 0, trial_passes: 0, seconds: 0.0 };
            let mut batches = 0;
            while passes_left > 0 {
                let batch = tuner.next_batch(passes_left);
                let seconds = batch.passes as f64 * self.pass_seconds(batch.band_rows);
                tuner.record(batch, Duration::from_secs_f64(seconds * noise(batches)));
                batches += 1;
                passes_left -= batch.passes;
                outcome.seconds += seconds;
                if batch.is_trial {
                    outcome.trial_passes += batch.passes;
                }
            }
            Outcome { band_rows: tuner.best_band_rows(), ..outcome }
        }
    }

    #[test]
    fn it_finds_bands_that_fill_the_multiprocessors() {
        for card in MULTIPROCESSORS.map(Card::new) {
            let outcome = card.run(LONG_JOB, |_| 1.0);
            assert!(card.slowdown(outcome.band_rows) < 1.05, "{}", card.multiprocessors);
        }
    }

    #[test]
    fn no_slow_sample_changes_its_choice_nor_does_a_burst_of_them() {
        for card in MULTIPROCESSORS.map(Card::new) {
            let undisturbed = card.run(LONG_JOB, |_| 1.0).band_rows;
            for length in [1, 10] {
                for first in 0..300 {
                    let slow = first..first + length;
                    let outcome = card.run(LONG_JOB, |batch| if slow.contains(&batch) { 30.0 } else { 1.0 });
                    assert_eq!(outcome.band_rows, undisturbed, "{}, {slow:?}", card.multiprocessors);
                }
            }
        }
    }

    #[test]
    fn it_chooses_well_when_every_sample_is_noisy() {
        for card in MULTIPROCESSORS.map(Card::new) {
            for seed in 0..20 {
                // Up to a tenth too slow, and one in ten five times too slow.
                let noise = |batch: u64| {
                    let percentile = (1000 * seed + batch).pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
                    let percentile = percentile % 100;
                    if percentile >= 90 { 5.0 } else { 1.0 + percentile as f64 / 900.0 }
                };
                let outcome = card.run(LONG_JOB, noise);
                assert!(card.slowdown(outcome.band_rows) < 1.1, "{}, {seed}", card.multiprocessors);
            }
        }
    }

    #[test]
    fn a_job_of_1024_generations_spends_little_on_trials() {
        let passes = 1024 / DEPTH as u64;
        for card in MULTIPROCESSORS.map(Card::new) {
            let outcome = card.run(passes, |_| 1.0);
            assert!(outcome.trial_passes <= passes / 8, "{}", card.multiprocessors);
            assert!(
                outcome.seconds < 1.2 * passes as f64 * card.best_pass_seconds(),
                "{}",
                card.multiprocessors
            );
        }
    }
}
