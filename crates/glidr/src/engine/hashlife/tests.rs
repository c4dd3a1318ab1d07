//! What only HashLife does. The tests of all engines compare its cells with the plain board.

use num_bigint::BigInt;

use super::*;
use crate::{Loader, Options, Pattern};

fn start(pattern: &Pattern, memory: usize) -> HashLife {
    let setup = Setup::new(pattern.rule(), &Options::new().threads(1).memory(memory)).unwrap();
    HashLife::new(&setup, &State::of(pattern)).unwrap()
}

fn advance(engine: &mut HashLife, generations: impl Into<BigUint>) {
    let target = engine.generation() + generations.into();
    engine.advance(&target, Deadline::NEVER).unwrap();
}

fn soup(rule: &str, side: usize) -> Pattern {
    Loader::new().rule(rule).seed(1).load(format!("random:{side}x{side}")).unwrap().pattern
}

/// Compares what the engine says of itself with what its cells say as plain rows.
fn assert_looks_agree(engine: &mut HashLife) {
    let snapshot = engine.snapshot().unwrap();
    let (origin, rows) = snapshot.cells.rows().unwrap();
    let cells = crate::pattern::Cells::Rows(origin, rows.into_owned());
    assert_eq!(engine.population(), cells.population());
    assert_eq!(engine.bounds(), cells.bounds());
    for scale in [0, 1, 3, 5, 6, 40] {
        let corner = BigInt::from(-9) << scale;
        let viewport = Viewport::new(&corner, &corner, scale, 50, 40).unwrap();
        let samples = engine.samples(&viewport).unwrap();
        let expected = viewport.samples(&cells);
        assert_eq!(samples.len(), expected.len());
        assert!(samples.iter().zip(expected).all(|(sample, expected)| sample.abs_diff(expected) <= 1));
    }
}

#[test]
fn it_counts_and_draws_itself_with_leaves_of_every_size_and_across_collections() {
    for rule in ["B3/S23", "B3/S2-i34q", "R2,C3,S5-8,B7-9"] {
        let mut engine = start(&soup(rule, 100), 1 << 20);
        for _ in 0..20 {
            advance(&mut engine, 37u32);
            assert_looks_agree(&mut engine);
            assert!(engine.memory() <= 1 << 20);
        }
    }
}

#[test]
fn what_a_look_measures_is_kept_and_counted_as_memory() {
    let engine = start(&soup("B3/S23", 500), 1 << 30);
    let unmeasured = engine.memory();
    let population = engine.population();
    let measured = engine.memory();
    assert!(measured > unmeasured);
    assert_eq!(engine.population(), population);
    assert_eq!(engine.memory(), measured);
}

#[test]
fn a_very_high_tree_is_looked_at_on_a_small_stack() {
    let distance = BigInt::from(1) << 5000u32;
    let block = Pattern::load("block").unwrap();
    let pair = block.union(&block.shift(distance.clone(), 0).unwrap()).unwrap();
    let look = move || {
        let mut engine = start(&pair, 1 << 30);
        assert_eq!(engine.population(), 8u32.into());
        assert_eq!(BigInt::from(engine.bounds().unwrap().width), distance + 2);
        let corner = BigInt::from(-1) << 4999u32;
        let samples = engine.samples(&Viewport::new(&corner, &corner, 4999, 5, 5).unwrap()).unwrap();
        assert!(samples.contains(&255));
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(look).unwrap().join().unwrap();
}

#[test]
fn memory_is_reserved_as_it_is_needed() {
    let mut engine = start(&soup("B3/S23", 1000), 1 << 30);
    let at_first = engine.universe.reserved_bytes();
    assert!(at_first <= 4 << 20);
    advance(&mut engine, 600u32);
    assert!((at_first + 1..1 << 28).contains(&engine.universe.reserved_bytes()));
    assert_looks_agree(&mut engine);
}

#[test]
fn steps_end_on_round_generations_of_a_job_that_another_engine_began() {
    let gun = Pattern::load("gosper-gun").unwrap().advance(40).unwrap();
    let setup = Setup::new(gun.rule(), &Options::new().threads(1)).unwrap();
    let setup = Setup { start_of_job: Some(BigUint::ZERO), ..setup };
    let mut engine = HashLife::new(&setup, &State::of(&gun)).unwrap();
    advance(&mut engine, (1u32 << 20) - 40);
    assert!(engine.plan.generations().trailing_zeros() >= Some(6));
}

#[test]
fn effort_counts_only_what_is_new() {
    let acorn = Pattern::load("acorn").unwrap();
    let mut engine = start(&acorn, 1 << 30);
    assert_eq!(engine.effort(), 0.0);
    advance(&mut engine, 100u32);
    let first = engine.effort();
    assert!(first > 0.0);

    engine.load(&State::of(&acorn)).unwrap();
    advance(&mut engine, 100u32);
    assert_eq!(engine.effort(), first);
}
