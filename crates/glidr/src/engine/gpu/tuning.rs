//! How many rows a band has, and how many passes a submission.
//!
//! Long bands waste the least on their overlap, but their workgroups must fill the multiprocessors
//! evenly, and wgpu does not say how many those are. So the first submissions each try another length.

use std::time::Duration;

use super::shape::Shape;

/// Seconds for a trial, and for a submission after them: short enough to stop between.
const TRIAL: f64 = 0.002;
const SUBMISSION: f64 = 0.02;
const MOST_PASSES: f64 = 2048.0;
const BAND_ROWS: std::ops::RangeInclusive<usize> = 8..=4096;

pub(super) struct Tuning {
    /// The next is the last, and the shortest.
    untried: Vec<usize>,
    /// A length, and the seconds that a pass took with it.
    best: (usize, f64),
    last_seconds: f64,
}

impl Tuning {
    pub fn new(shape: &Shape) -> Self {
        let groups_for_band = shape.groups(1024) as f64 / 1024.0;
        let groups = std::iter::successors(Some(8.0), |groups| Some(groups * 1.09))
            .take_while(|&groups| groups < 1100.0);
        let rows = |groups: f64| {
            shape.slab_rows.div_ceil(((groups / groups_for_band) as usize).max(1)).next_multiple_of(4)
        };
        let mut untried: Vec<_> =
            groups.map(|groups| rows(groups).clamp(*BAND_ROWS.start(), *BAND_ROWS.end())).collect();
        untried.dedup();
        // The very first submission is slow for reasons of its own.
        untried.extend(untried.last().copied());
        Self { best: (untried[0], f64::INFINITY), untried, last_seconds: f64::INFINITY }
    }

    pub fn band_rows(&self) -> usize {
        self.untried.last().copied().unwrap_or(self.best.0)
    }

    pub fn passes(&self) -> u64 {
        (if self.untried.is_empty() { SUBMISSION } else { TRIAL } / self.last_seconds).clamp(1.0, MOST_PASSES)
            as u64
    }

    pub fn note(&mut self, passes: u64, took: Duration) {
        let was_whole = passes == self.passes();
        self.last_seconds = took.as_secs_f64() / passes as f64;
        match self.untried.pop_if(|_| was_whole) {
            Some(rows) if self.last_seconds < self.best.1 => self.best = (rows, self.last_seconds),
            // Half of the GPU is idle by now, and longer bands would leave more.
            Some(_) if self.last_seconds > 2.0 * self.best.1 => self.untried.clear(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::shape::Abilities;
    use super::*;

    #[test]
    fn it_finds_bands_that_fill_the_multiprocessors() {
        let abilities = Abilities { subgroups: Some([32; 2]), slab_bytes: 1 << 30, most_words: 4 };
        let shape = Shape::new(&crate::rule::Topology::parse("T65536").unwrap(), abilities).unwrap();
        for multiprocessors in [20, 46, 108, 132] {
            let seconds = |rows: usize| {
                let waves = shape.groups(shape.height.div_ceil(rows)).div_ceil(multiprocessors);
                (waves * (rows + 16)) as f64 * 6e-7
            };
            let mut tuning = Tuning::new(&shape);
            for _ in 0..100 {
                let passes = tuning.passes();
                tuning.note(passes, Duration::from_secs_f64(passes as f64 * seconds(tuning.band_rows())));
            }
            let best = BAND_ROWS.map(seconds).fold(f64::MAX, f64::min);
            assert!(seconds(tuning.band_rows()) < 1.05 * best, "{multiprocessors}");
        }
    }
}
