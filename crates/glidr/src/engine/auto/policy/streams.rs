//! Choosing between the two engines that remember: HashLife, and StreamLife.
//!
//! ```text
//! if most of HashLife's work goes into streams that pass each other, take StreamLife
//! so too if much of it does, and longer steps no longer help
//! if that has spent many times as much and is slower than HashLife was, go back for good
//! ```

use super::interface::Measurement;
use crate::engine::EngineKind;

/// Shares of HashLife's work. StreamLife takes two or three times as long over the rest, so the second is where it
/// breaks even. The share rises with the length of a step, so the first will soon be the second.
const MANY_STREAMS: f64 = 0.4;
const MOSTLY_STREAMS: f64 = 0.7;

/// HashLife has stalled if a generation still costs this share of what it did in the steps before, or if one step
/// has cost so many times as much as all of those.
const STALLED_COST: f64 = 0.6;
const STALLED_STEP: f64 = 3.0;

/// StreamLife has to learn all again, so it is judged only after so many times the effort that HashLife had.
const PATIENCE: f64 = 4.0;

#[derive(Clone, Copy, Default)]
struct Work {
    generations: f64,
    effort: f64,
}

/// How plain HashLife is getting on.
#[derive(Clone, Copy, Default)]
struct Course {
    finished: Work,
    /// The effort since a step was last finished.
    unfinished: f64,
    last_cost_per_generation: Option<f64>,
    passing_streams: f64,
}

impl Course {
    /// Says whether it has stalled.
    fn add(&mut self, measurement: &Measurement) -> bool {
        self.passing_streams = measurement.passing_streams.unwrap_or(self.passing_streams);
        self.unfinished += measurement.effort;
        if measurement.generations == 0.0 {
            return self.finished.generations > 0.0 && self.unfinished > STALLED_STEP * self.finished.effort;
        }
        let cost = self.unfinished / measurement.generations;
        self.finished.generations += measurement.generations;
        self.finished.effort += std::mem::take(&mut self.unfinished);
        self.last_cost_per_generation.replace(cost).is_some_and(|before| cost >= STALLED_COST * before)
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Plain(Course),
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
        let stage = if layered.is_some() { Stage::Plain(Course::default()) } else { Stage::Decided(plain) };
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

    /// Hears of a stretch of work by the best one.
    pub fn ran(&mut self, measurement: &Measurement) {
        match &mut self.stage {
            Stage::Plain(course) => {
                let has_stalled = course.add(measurement);
                let enough_streams = if has_stalled { MANY_STREAMS } else { MOSTLY_STREAMS };
                if course.passing_streams >= enough_streams {
                    let before =
                        Work { effort: course.finished.effort + course.unfinished, ..course.finished };
                    self.stage = Stage::Layered { before, since: Work::default() };
                }
            }
            Stage::Layered { before, since } => {
                since.generations += measurement.generations;
                since.effort += measurement.effort;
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
        Measurement { generations, effort: 1.0, passing_streams: Some(share), ..Measurement::default() }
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
    fn streamlife_is_taken_for_streams_and_kept_only_if_it_is_faster() {
        for (pace, kept) in [(500.0, StreamLife), (5.0, HashLife)] {
            let mut hash_engines = HashEngines::new(HashLife, Some(StreamLife));
            for (generations, share) in [(1.0, 0.01), (1.0, 0.01), (10.0, 0.6), (100.0, 0.6)] {
                hash_engines.ran(&work(generations, share));
            }
            assert_eq!(hash_engines.best(), HashLife);
            hash_engines.ran(&work(100.0, 0.6));
            assert_eq!(hash_engines.best(), StreamLife);
            for _ in 0..30 {
                hash_engines.ran(&work(pace, 0.6));
            }
            assert_eq!(hash_engines.best(), kept);
        }
    }
}
