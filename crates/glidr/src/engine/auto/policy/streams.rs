//! Choosing between the two engines that remember: HashLife, and StreamLife.
//!
//! ```text
//! if most of HashLife's work goes into streams that pass each other, and most of the job is still to come, take StreamLife
//! if that has spent many times as much and is slower than HashLife was, go back for good
//! ```

use super::interface::Measurement;
use crate::engine::EngineKind;

/// A share of HashLife's work. StreamLife takes about three times as long over the rest, so here it breaks even.
const MOSTLY_STREAMS: f64 = 0.7;

/// StreamLife has to learn all again, so it is judged only after so many times the effort that HashLife had.
const PATIENCE: f64 = 4.0;

/// For the same reason, it is taken only if so many times the generations that HashLife has done are left.
const LEAST_FUTURE: f64 = 3.0;

#[derive(Clone, Copy, Default)]
struct Work {
    generations: f64,
    effort: f64,
}

impl Work {
    fn add(&mut self, measurement: &Measurement) {
        self.generations += measurement.generations;
        self.effort += measurement.effort;
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Plain(Work),
    Layered { before: Work, since: Work },
    Decided(EngineKind),
}

pub(super) struct HashEngines {
    plain: EngineKind,
    layered: EngineKind,
    stage: Stage,
}

impl HashEngines {
    pub fn new(plain: EngineKind, layered: Option<EngineKind>) -> Self {
        let stage = if layered.is_some() { Stage::Plain(Work::default()) } else { Stage::Decided(plain) };
        Self { plain, layered: layered.unwrap_or(plain), stage }
    }

    /// The one that should have the pattern, if either should.
    pub fn best(&self) -> EngineKind {
        match self.stage {
            Stage::Plain(_) => self.plain,
            Stage::Layered { .. } => self.layered,
            Stage::Decided(engine) => engine,
        }
    }

    pub fn include(&self, engine: EngineKind) -> bool {
        engine == self.plain || engine == self.layered
    }

    /// Hears of a stretch of work by the best one.
    pub fn ran(&mut self, measurement: &Measurement) {
        match &mut self.stage {
            Stage::Plain(before) => {
                before.add(measurement);
                let is_early = measurement.future >= LEAST_FUTURE * before.generations;
                if is_early && measurement.passing_streams.is_some_and(|share| share >= MOSTLY_STREAMS) {
                    self.stage = Stage::Layered { before: *before, since: Work::default() };
                }
            }
            Stage::Layered { before, since } => {
                since.add(measurement);
                let is_judged = since.effort > PATIENCE * before.effort && measurement.generations > 0.0;
                if is_judged && since.generations * before.effort < before.generations * since.effort {
                    self.stage = Stage::Decided(self.plain);
                }
            }
            Stage::Decided(_) => {}
        }
    }

    pub fn failed(&mut self, engine: EngineKind) {
        if engine == self.layered {
            self.stage = Stage::Decided(self.plain);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use EngineKind::{HashLife, StreamLife};

    fn work(generations: f64, share: f64) -> Measurement {
        Measurement {
            future: 1e6,
            generations,
            effort: 1.0,
            passing_streams: Some(share),
            ..Measurement::default()
        }
    }

    #[test]
    fn a_few_streams_are_left_to_hashlife_and_little_else_is_taken_from_it_at_once() {
        let mut hash_engines = HashEngines::new(HashLife, Some(StreamLife));
        for _ in 0..10 {
            hash_engines.ran(&work(1.0, 0.3));
        }
        assert_eq!(hash_engines.best(), HashLife);
        hash_engines.ran(&work(1000.0, 0.9));
        assert_eq!(hash_engines.best(), StreamLife);
    }

    #[test]
    fn streams_late_in_a_job_are_left_to_hashlife() {
        let mut hash_engines = HashEngines::new(HashLife, Some(StreamLife));
        hash_engines.ran(&Measurement { future: 1000.0, ..work(1000.0, 0.9) });
        assert_eq!(hash_engines.best(), HashLife);
    }

    #[test]
    fn streamlife_is_taken_for_streams_and_kept_only_if_it_is_faster() {
        for (pace, kept) in [(500.0, StreamLife), (5.0, HashLife)] {
            let mut hash_engines = HashEngines::new(HashLife, Some(StreamLife));
            for (generations, share) in [(1.0, 0.01), (1.0, 0.01), (10.0, 0.6), (100.0, 0.6)] {
                hash_engines.ran(&work(generations, share));
            }
            assert_eq!(hash_engines.best(), HashLife);
            hash_engines.ran(&work(100.0, 0.8));
            assert_eq!(hash_engines.best(), StreamLife);
            for _ in 0..30 {
                hash_engines.ran(&work(pace, 0.6));
            }
            assert_eq!(hash_engines.best(), kept);
        }
    }
}
