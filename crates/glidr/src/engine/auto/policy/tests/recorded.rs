//! The policy on the curves of real patterns, which the [recorder](super::recorder) has measured.
//!
//! The policy's constants are chosen on every second pattern. The others show how it does on what it has never met.
//! `cargo test --lib -p glidr recorded -- --nocapture` prints both.

use serde::Deserialize;

use super::simulator::{Cost, World, play, promised_seconds};
use crate::engine::auto::policy::Facts;
use crate::engine::kind::{CostFollows, EngineKind};

const CURVES: &str = include_str!("curves.jsonl");
const FIRST_GENERATION: f64 = 16.0;

/// The numbers of a point. Costs count from the start, in microseconds.
const EFFORT: usize = 0;
const TIME: usize = 1;
const KILOBYTES: usize = 2;
const POPULATION: usize = 3;

#[derive(Deserialize)]
pub struct Recording {
    pub name: String,
    spread: f64,
    squares_to_expand: f64,
    kernel_cost: f64,
    curves: Vec<Curve>,
}

#[derive(Deserialize)]
struct Curve {
    engine: String,
    /// One for each doubling of the generation.
    points: Vec<Vec<f64>>,
    /// All that it had, with what it spent on a point that it did not reach.
    microseconds: f64,
}

impl Curve {
    /// Past the last point, each doubling is taken to cost as many times more as the last one did.
    fn total_at_point(&self, column: usize, index: usize) -> f64 {
        let total = |index: usize| self.points[index][column].max(1.0);
        let Some(last) = self.points.len().checked_sub(1) else {
            return self.microseconds * 2f64.powi(index as i32 + 1);
        };
        if index <= last {
            return total(index);
        }
        let growth = (total(last) / total(last.saturating_sub(1))).clamp(2.0, 8.0);
        let unfinished = total(last) * self.microseconds / self.points[last][TIME].max(1.0);
        (total(last) * growth).max(unfinished) * growth.powi((index - last - 1) as i32)
    }

    /// In seconds.
    fn total(&self, column: usize, generation: f64) -> f64 {
        let place = (generation / FIRST_GENERATION).max(1.0).log2();
        let [before, after] = [0, 1].map(|next| self.total_at_point(column, place as usize + next));
        let early_share = (generation / FIRST_GENERATION).min(1.0);
        1e-6 * early_share * before * (after / before).powf(place.fract())
    }

    fn value(&self, column: usize, generation: f64) -> f64 {
        let index = (generation / FIRST_GENERATION).max(1.0).log2().round() as usize;
        self.points.get(index).or(self.points.last()).map_or(1.0, |point| point[column])
    }
}

impl Recording {
    fn curve(&self, engine: EngineKind) -> &Curve {
        self.curves.iter().find(|curve| curve.engine == engine.to_string()).unwrap()
    }

    /// The jobs for which the fastest engine is known, as their generations and its seconds.
    pub fn jobs(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..).map_while(|index| {
            let times = self.curves.iter().filter_map(|curve| Some(curve.points.get(index)?[TIME]));
            let fastest = times.reduce(f64::min)?;
            let is_known =
                self.curves.iter().all(|curve| curve.points.len() > index || curve.microseconds > fastest);
            is_known.then(|| (FIRST_GENERATION * 2f64.powi(index as i32), 1e-6 * fastest))
        })
    }
}

impl World for Recording {
    fn facts(&self) -> Facts {
        let known = [
            (EngineKind::Tiles, CostFollows::Activity),
            (EngineKind::Changes, CostFollows::ChangedCells),
            (EngineKind::HashLife, CostFollows::Novelty),
        ];
        let has_curve =
            |(kind, _): &(EngineKind, _)| self.curves.iter().any(|curve| curve.engine == kind.to_string());
        Facts {
            engines: known.into_iter().filter(has_curve).collect(),
            area: f64::INFINITY,
            spread: self.spread,
            squares_to_expand: self.squares_to_expand,
            kernel_cost: self.kernel_cost,
            threads: 1.0,
        }
    }

    /// HashLife that starts late must learn again. It is taken to spend what it did from the start, scaled to the
    /// pattern's present size, but no less than if it had run all along, and no more than all that took.
    fn cost(&self, engine: EngineKind, since: f64, from: f64, to: f64) -> Cost {
        let curve = self.curve(engine);
        let total = |column, end: f64| {
            let all_along = curve.total(column, end) - curve.total(column, since);
            if engine != EngineKind::HashLife || end <= since {
                return all_along;
            }
            let tiles = |generation| self.curve(EngineKind::Tiles).total(EFFORT, generation);
            let growth = (tiles(end) - tiles(since)) / tiles(end - since);
            (growth * curve.total(column, end - since)).min(curve.total(column, end)).max(all_along)
        };
        let [effort, seconds] =
            [EFFORT, TIME].map(|column| (total(column, to) - total(column, from)).max(1e-9));
        Cost { effort, seconds }
    }

    fn spread(&self, generation: f64) -> f64 {
        let tiles = self.curve(EngineKind::Tiles);
        if tiles.points.is_empty() { self.spread } else { tiles.value(KILOBYTES, generation) / 0.6 }
    }

    fn population(&self, generation: f64) -> f64 {
        let counted = self.curves.iter().filter(|curve| curve.engine != EngineKind::HashLife.to_string());
        counted.max_by_key(|curve| curve.points.len()).unwrap().value(POPULATION, generation)
    }
}

pub fn recordings() -> Vec<Recording> {
    CURVES.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn few_jobs_break_the_promise_on_either_half_of_the_patterns() {
    // These are a little above what the policy does now, so that it cannot slip unnoticed.
    const MOST_BROKEN_SHARE: f64 = 0.02;
    const WORST_EXCESS: f64 = 4.0;
    let recordings = recordings();
    for (half, name) in ["fitted", "unseen"].into_iter().enumerate() {
        let mut jobs = 0;
        let mut broken = Vec::new();
        for recording in recordings.iter().skip(half).step_by(2) {
            for (generations, fastest) in recording.jobs() {
                jobs += 1;
                let excess = play(recording, generations).seconds / promised_seconds(fastest);
                if excess > 1.0 {
                    broken.push((excess, &recording.name, generations));
                }
            }
        }
        let worst = broken.iter().map(|&(excess, ..)| excess).fold(0.0, f64::max);
        println!("{name}: {} of {jobs} jobs are over the bound, the worst {worst:.2} times", broken.len());
        assert!(jobs > 1000 && worst < WORST_EXCESS, "{broken:?}");
        assert!((broken.len() as f64) < MOST_BROKEN_SHARE * f64::from(jobs), "{broken:?}");
    }
}

#[test]
fn a_dear_table_is_not_taken_from_hashlife_on_a_guess() {
    let gas = recordings().into_iter().find(|recording| recording.name == "TMGas_largeWithHole.rle").unwrap();
    assert_eq!(play(&gas, 64.0).holders, [EngineKind::HashLife]);
}

#[test]
fn a_worm_goes_to_the_changes_engine_before_hashlife_takes_long_steps() {
    let worm = recordings().into_iter().find(|recording| recording.name == "worm-1042015.rle").unwrap();
    let (generations, fastest) = worm.jobs().last().unwrap();
    assert!(play(&worm, generations / 8.0).seconds < promised_seconds(fastest / 8.0));
}
