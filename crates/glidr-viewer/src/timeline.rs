//! The generations since a pattern was opened or last edited.
//!
//! Life cannot run backwards, so some of the generations that were shown are kept as keyframes, and any
//! other is computed again from the keyframe before it. When there are too many, they are thinned so that
//! the gaps grow with the distance from the present:
//!
//! ```text
//! start                                                  present
//!   |                       |           |     |   |  | | |||
//! ```
//!
//! Going back `n` generations then costs a small multiple of `n`, however long the pattern has run.

use std::collections::VecDeque;
use std::sync::Arc;

use glidr::{BigUint, Bounds, Pattern};
use num_traits::ToPrimitive;

const MOST_KEYFRAMES: usize = 128;
const MOST_BYTES: usize = 256 << 20;
/// So many are kept, however large they are.
const LEAST_KEYFRAMES: usize = 2;
/// A page that has missed fewer frames than this still learns their populations.
const RECENT_POPULATIONS: usize = 8;

/// A generation, with the facts that are too slow to find for every frame.
pub struct Snapshot {
    /// The cells, the rule and the generation.
    pub pattern: Pattern,
    /// The pattern's population.
    pub population: BigUint,
    /// The pattern's bounds.
    pub bounds: Option<Bounds>,
}

impl Snapshot {
    pub(crate) fn new(pattern: Pattern) -> Arc<Self> {
        Arc::new(Self { population: pattern.population(), bounds: pattern.bounds(), pattern })
    }
}

#[derive(Clone)]
pub(crate) struct Timeline {
    start: Pattern,
    present: Arc<Snapshot>,
    furthest: BigUint,
    /// In the order of their generations, and all after the start.
    keyframes: Vec<Pattern>,
    /// The last generations that were the present one, with their populations.
    recent: VecDeque<[BigUint; 2]>,
}

impl Timeline {
    pub fn new(start: Pattern) -> Self {
        Self {
            furthest: start.generation().clone(),
            present: Snapshot::new(start.clone()),
            start,
            keyframes: Vec::new(),
            recent: VecDeque::new(),
        }
    }

    pub fn start(&self) -> &Pattern {
        &self.start
    }

    pub fn present(&self) -> &Arc<Snapshot> {
        &self.present
    }

    /// That of the present.
    pub fn generation(&self) -> &BigUint {
        self.present.pattern.generation()
    }

    /// The generations since the start, or as many as the number holds.
    pub fn elapsed(&self) -> u64 {
        (self.generation() - self.start.generation()).to_u64().unwrap_or(u64::MAX)
    }

    pub fn recent(&self) -> impl Iterator<Item = &[BigUint; 2]> {
        self.recent.iter()
    }

    /// The latest generation that has been shown.
    pub fn furthest(&self) -> &BigUint {
        &self.furthest
    }

    /// The memory that its patterns take.
    pub fn bytes(&self) -> usize {
        let keyframes: usize = self.keyframes.iter().map(Pattern::memory).sum();
        keyframes + self.start.memory() + self.present.pattern.memory()
    }

    /// The latest known generation that is not after this one.
    pub fn at_or_before(&self, generation: &BigUint) -> &Pattern {
        self.keyframes
            .iter()
            .chain([&self.present.pattern])
            .filter(|known| known.generation() <= generation)
            .max_by_key(|known| known.generation())
            .unwrap_or(&self.start)
    }

    /// Makes another generation the present one.
    pub fn show(&mut self, snapshot: Arc<Snapshot>) {
        let generation = snapshot.pattern.generation();
        if generation > self.start.generation()
            && let Err(index) = self.keyframes.binary_search_by_key(&generation, Pattern::generation)
        {
            self.keyframes.insert(index, snapshot.pattern.clone());
        }
        if *generation > self.furthest {
            self.furthest = generation.clone();
        }
        if self.recent.len() == RECENT_POPULATIONS {
            self.recent.pop_front();
        }
        self.recent.push_back([self.generation().clone(), self.present.population.clone()]);
        self.present = snapshot;
        while self.has_too_many_keyframes() {
            self.keyframes.remove(self.least_useful_keyframe());
        }
    }

    pub fn forget_keyframes(&mut self) {
        self.keyframes = Vec::new();
    }

    fn has_too_many_keyframes(&self) -> bool {
        let count = self.keyframes.len();
        count > MOST_KEYFRAMES || (count > LEAST_KEYFRAMES && self.bytes() > MOST_BYTES)
    }

    /// Its index. The last keyframe is never the one.
    fn least_useful_keyframe(&self) -> usize {
        let mut least_index = 0;
        let mut least_usefulness = f64::INFINITY;
        for index in 0..self.keyframes.len() - 1 {
            let usefulness = self.usefulness(index);
            if usefulness < least_usefulness {
                least_index = index;
                least_usefulness = usefulness;
            }
        }
        least_index
    }

    /// The gap that the loss of a keyframe would leave, over its distance from the present.
    fn usefulness(&self, index: usize) -> f64 {
        let before = if index == 0 { &self.start } else { &self.keyframes[index - 1] };
        let after = &self.keyframes[index + 1];
        let gap = distance(before.generation(), after.generation());
        gap / (1.0 + distance(self.keyframes[index].generation(), self.generation()))
    }
}

/// Always finite, so that a ratio of two is a number.
fn distance(first: &BigUint, second: &BigUint) -> f64 {
    let difference = first.max(second) - first.min(second);
    difference.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recent_generations_are_kept_closely_and_old_ones_thinly() {
        let mut timeline = Timeline::new(Pattern::load("blinker").unwrap());
        for generation in 1..=3000 {
            let blinker = format!("#CXRLE Gen={generation}\nx = 3, y = 1\n3o!");
            timeline.show(Snapshot::new(blinker.parse().unwrap()));
        }
        assert_eq!(timeline.keyframes.len(), MOST_KEYFRAMES);
        for back in [1u32, 10, 100, 1000, 2900] {
            let wanted = 3000 - back;
            let known = timeline.at_or_before(&wanted.into()).generation().to_u32().unwrap();
            assert!(wanted - known <= back / 8, "{known} for {back} back");
        }
    }
}
