//! The policies on made-up engines, whose costs are curves.

use EngineKind::{Gpu, Grid, HashLife, Tiles};

use super::simulator::{Cost, Outcome, World, play, promised_seconds};
use crate::engine::auto::policy::{Decision, Facts, Observation, new};
use crate::engine::kind::{CostFollows, EngineKind};

/// Seconds for the generations from the first to the second.
type Curve = fn(f64, f64) -> f64;

/// How much longer the clock says that stretch number n took.
type Noise = fn(usize) -> f64;

const QUIET: Noise = |_| 1.0;
/// Half of all stretches are held up, some of them for long.
const BUSY: Noise = |stretch| [1.0, 9.0, 1.1, 40.0, 3.0, 1.0, 1.0, 15.0][stretch % 8];

struct MadeUp {
    facts: Facts,
    curves: Vec<(EngineKind, Curve)>,
    generations: f64,
    noise: Noise,
}

impl World for MadeUp {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn cost(&self, engine: EngineKind, _since: f64, from: f64, to: f64) -> Cost {
        let (_, curve) = self.curves.iter().find(|(kind, _)| *kind == engine).unwrap();
        Cost { effort: curve(from, to), seconds: curve(from, to) }
    }

    fn spread(&self, _: f64) -> f64 {
        self.facts.spread.min(1e3)
    }

    fn population(&self, _: f64) -> f64 {
        1000.0
    }

    fn noise(&self, stretch: usize) -> f64 {
        (self.noise)(stretch)
    }
}

impl MadeUp {
    fn new(area: f64, spread: f64, generations: f64, curves: &[(EngineKind, Curve)]) -> Self {
        // A library without the `gpu` feature knows no cost for that engine.
        let cost_of = |engine: EngineKind| engine.cost_follows().unwrap_or(CostFollows::AreaOnDevice);
        let engines = curves.iter().map(|&(engine, _)| (engine, cost_of(engine))).collect();
        let facts = Facts { engines, area, spread, squares_to_expand: 0.0, kernel_cost: 1.0, threads: 1.0 };
        Self { facts, curves: curves.into(), generations, noise: QUIET }
    }

    fn plane(generations: f64, tiles: Curve, hashlife: Curve) -> Self {
        Self::new(f64::INFINITY, 50.0, generations, &[(Tiles, tiles), (HashLife, hashlife)])
    }

    fn run(&self) -> Outcome {
        play(self, self.generations)
    }

    /// Asserts the promise of `auto`, on a quiet machine and a busy one. Returns the last engine.
    fn keeps_up(mut self) -> EngineKind {
        let fixed = self.curves.iter().map(|(_, curve)| curve(0.0, self.generations));
        let bound = promised_seconds(fixed.fold(f64::INFINITY, f64::min));
        let quiet = self.run();
        self.noise = BUSY;
        let busy = self.run();
        assert!(quiet.seconds <= bound && busy.seconds <= bound, "{quiet:?} and {busy:?}, for {bound}");
        assert_eq!(quiet.holders.last(), busy.holders.last());
        *quiet.holders.last().unwrap()
    }
}

const MACHINE: Curve = |from, to| 1e-6 * (to - from);

#[test]
fn chaos_goes_back_to_tiles() {
    for generations in [1e3, 1e5, 1e7] {
        assert_eq!(MadeUp::plane(generations, MACHINE, |from, to| 8e-6 * (to - from)).keeps_up(), Tiles);
    }
}

#[test]
fn a_machine_that_is_soon_learnt_stays_on_hashlife() {
    let learning: Curve = |from, to| 0.01 * ((1.0 + to / 1e3).ln() - (1.0 + from / 1e3).ln());
    for generations in [1e6, 1e9, 1e12] {
        assert_eq!(MadeUp::plane(generations, MACHINE, learning).keeps_up(), HashLife);
    }
}

#[test]
fn a_modest_gain_is_not_given_up_in_the_middle_of_a_long_step() {
    assert_eq!(MadeUp::plane(1e7, MACHINE, |from, to| 0.5e-6 * (to - from)).keeps_up(), HashLife);
}

#[test]
fn a_breeder_is_foreseen_to_grow() {
    let quadratic: Curve = |from, to| 1e-7 * (to - from) + 1e-11 * (to.powi(3) - from.powi(3));
    let slow_start: Curve = |from, to| 0.003 * (to.sqrt() - from.sqrt());
    assert_eq!(MadeUp::plane(1e5, quadratic, slow_start).keeps_up(), HashLife);
}

#[test]
fn a_pattern_that_stops_growing_is_found_out() {
    let levelling: Curve = |from, to| {
        let total = |end: f64| if end < 100.0 { 1e-9 * end * end } else { 1e-5 + 2e-7 * (end - 100.0) };
        total(to) - total(from)
    };
    assert_eq!(MadeUp::plane(1e7, levelling, |from, to| 2e-6 * (to - from)).keeps_up(), Tiles);
}

#[test]
fn a_busy_machine_makes_the_same_moves() {
    let mut world = MadeUp::plane(1e6, MACHINE, |from, to| 3e-6 * (to - from));
    let quiet = world.run();
    world.noise = BUSY;
    assert_eq!(world.run().holders, quiet.holders);
}

#[test]
fn a_vast_tree_is_not_spelled_out_for_a_short_job() {
    let mut world = MadeUp::plane(256.0, |from, to| 2e-3 * (to - from), |from, to| 4e-3 * (to - from));
    world.facts.squares_to_expand = 5e5;
    world.facts.spread = 5e5;
    assert_eq!(world.run().holders, [HashLife]);
}

#[test]
fn a_dear_kernel_that_hashlife_shares_starts_on_tiles() {
    let mut world = MadeUp::plane(512.0, |from, to| 1e-3 * (to - from), |from, to| 2e-3 * (to - from));
    world.facts.kernel_cost = 150.0;
    assert_eq!(world.run().holders[0], Tiles);
}

#[test]
fn an_engine_that_fails_hands_over() {
    let mut policy = new(&MadeUp::plane(1.0, MACHINE, MACHINE).facts);
    policy.observe(Observation::Moved(Tiles));
    policy.observe(Observation::Failed(Tiles));
    assert_eq!(policy.decide(1.0), Decision::MoveTo(HashLife));
}

#[test]
fn a_torus_goes_to_tiles_once_it_is_ash() {
    let settling: Curve = |from, to| 4e-6 * (to - from) + 2.0 * ((-from / 5e3).exp() - (-to / 5e3).exp());
    let world = MadeUp::new(16e6, 16e3, 1e6, &[(Tiles, settling), (Grid, |from, to| 1.5e-4 * (to - from))]);
    assert_eq!(world.keeps_up(), Tiles);
}

#[test]
fn a_small_pattern_never_touches_a_vast_grid() {
    let world = MadeUp::new(1e12, 4.0, 1e6, &[(Tiles, MACHINE), (Grid, |from, to| 10.0 * (to - from))]);
    assert_eq!(world.keeps_up(), Tiles);
}

fn with_card(card: Curve, threads: f64) -> MadeUp {
    let processor: Curve = |from, to| 0.01 * (to - from);
    let mut world = MadeUp::new(4.3e9, 4.2e6, 1e5, &[(Grid, processor), (Gpu, card)]);
    world.facts.threads = threads;
    world
}

#[test]
fn a_fast_card_gets_a_large_job_however_many_cores_there_are() {
    let mut world = with_card(|from, to| 1e-4 * (to - from), 64.0);
    world.generations = 1024.0;
    assert_eq!(world.run().holders, [Gpu]);
}

#[test]
fn a_slow_card_loses_its_trial() {
    assert_eq!(with_card(|from, to| 0.17 * (to - from), 8.0).keeps_up(), Grid);
}
