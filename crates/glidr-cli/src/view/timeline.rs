//! The generations since a pattern was opened or last edited. Life cannot run backwards, so some are
//! kept, and any other is computed again from the one before it.

use std::sync::Arc;

use glidr::{BigUint, Bounds, Pattern};
use num_traits::ToPrimitive;

const MOST_KEPT: usize = 128;
const MOST_BYTES: usize = 256 << 20;

/// A generation, with the facts that are too slow to find for every frame.
pub struct Shown {
    pub pattern: Pattern,
    pub population: BigUint,
    pub bounds: Option<Bounds>,
}

impl Shown {
    pub fn new(pattern: Pattern) -> Arc<Self> {
        Arc::new(Self { population: pattern.population(), bounds: pattern.bounds(), pattern })
    }
}

#[derive(Clone)]
pub struct Timeline {
    pub start: Pattern,
    pub present: Arc<Shown>,
    pub furthest: BigUint,
    /// In the order of their generations, and all after the start.
    kept: Vec<Pattern>,
}

impl Timeline {
    pub fn new(pattern: Pattern) -> Self {
        Self {
            furthest: pattern.generation().clone(),
            present: Shown::new(pattern.clone()),
            start: pattern,
            kept: Vec::new(),
        }
    }

    pub fn generation(&self) -> &BigUint {
        self.present.pattern.generation()
    }

    /// Without the generations that can be computed again.
    pub fn bare(&self) -> Self {
        Self { kept: Vec::new(), ..self.clone() }
    }

    pub fn bytes(&self) -> usize {
        self.kept.iter().chain([&self.start, &self.present.pattern]).map(Pattern::memory).sum()
    }

    /// The latest known generation that is not after this one.
    pub fn at_or_before(&self, generation: &BigUint) -> &Pattern {
        let known =
            self.kept.iter().chain([&self.present.pattern]).filter(|kept| kept.generation() <= generation);
        known.max_by_key(|kept| kept.generation()).unwrap_or(&self.start)
    }

    pub fn show(&mut self, shown: Arc<Shown>) {
        let generation = shown.pattern.generation();
        if let Err(place) = self.kept.binary_search_by_key(&generation, Pattern::generation)
            && generation > self.start.generation()
        {
            self.kept.insert(place, shown.pattern.clone());
        }
        self.furthest = generation.max(&self.furthest).clone();
        self.present = shown;
        while self.kept.len() > MOST_KEPT || (self.bytes() > MOST_BYTES && self.kept.len() > 2) {
            self.kept.remove(self.least_missed());
        }
    }

    /// The one whose loss leaves the smallest gap for its distance from the present.
    fn least_missed(&self) -> usize {
        let distance =
            |a: &BigUint, b: &BigUint| (a.max(b) - a.min(b)).to_f64().unwrap_or(f64::MAX).min(f64::MAX);
        let loss = |place: usize| {
            let before = place.checked_sub(1).map_or(&self.start, |before| &self.kept[before]);
            let gap = distance(before.generation(), self.kept[place + 1].generation());
            gap / (1.0 + distance(self.kept[place].generation(), self.generation()))
        };
        (0..self.kept.len() - 1)
            .map(|place| (loss(place), place))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |least| least.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recent_generations_are_kept_closely_and_old_ones_thinly() {
        let mut timeline = Timeline::new(Pattern::load("blinker").unwrap());
        for generation in 1..=3000 {
            timeline.show(Shown::new(format!("#CXRLE Gen={generation}\nx = 3, y = 1\n3o!").parse().unwrap()));
        }
        assert_eq!(timeline.kept.len(), MOST_KEPT);
        for back in [1u32, 10, 100, 1000, 2900] {
            let known = timeline.at_or_before(&(3000 - back).into()).generation().to_u32().unwrap();
            assert!(3000 - back - known <= back / 8, "{known} for {back} back");
        }
    }
}
