//! What all engines have in common, and how they agree with each other on runs too long for the board.

mod against_board;
pub(crate) mod strategies;

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::interface::{Engine, State};
use super::*;
use crate::base::platform::{Allowance, Deadline};
use crate::pattern::frame::Viewport;
use crate::pattern::{Cells, Notes, Rows};
use crate::rule::Rule;
use crate::{ErrorKind, Loader, Pattern};

/// A soup in all the rule's states. `rule` may be followed by the text of its file.
pub(crate) fn soup_of(rule: &str, size: [i64; 2], seed: u64) -> Pattern {
    let (name, file) = rule.split_once('\n').unwrap_or((rule, ""));
    let empty: Pattern = format!("x = 0, y = 0, rule = {name}\n!\n{file}").parse().unwrap();
    let rule = empty.rule().clone();
    let layer = |index: u64, density| {
        let loader = Loader::new().seed(seed ^ index).density(density);
        let soup = loader.load(format!("random:{}x{}", size[0], size[1])).unwrap().pattern;
        let (_, rows) = soup.cells().rows().unwrap();
        rows.cells().collect::<Vec<_>>()
    };
    let mut cells = layer(0, [0.15, 0.35, 0.5][seed as usize % 3]);
    for (x, y, _) in layer(1, 0.12) {
        let state = 1 + (x * 31 + y * 17) % (rule.states() as i64 - 1);
        cells.push((x, y, state as u8));
    }
    let cells = Cells::Rows(crate::pattern::placed(&rule, size), Rows::from_cells(rule.planes(), cells));
    Pattern::new(cells.on_grid(rule.topology()).unwrap(), rule, BigUint::ZERO, Notes::default())
}

fn load(input: &str, rule: &str) -> Pattern {
    Loader::new().rule(rule).load(input).unwrap().pattern
}

fn on_the_processor(rule: &Rule) -> impl Iterator<Item = EngineKind> {
    EngineKind::able(rule).filter(|&kind| kind != EngineKind::Gpu)
}

fn setup_for(pattern: &Pattern, threads: usize) -> Setup {
    Setup::new(pattern.rule(), &Options::new().threads(threads).memory(1 << 30)).unwrap()
}

fn start(pattern: &Pattern, kind: EngineKind, threads: usize) -> Box<dyn Engine> {
    setup_for(pattern, threads).start(kind, &State::of(pattern)).unwrap()
}

fn advance(engine: &mut dyn Engine, generations: impl Into<BigUint>) {
    let target = engine.generation() + generations.into();
    engine.advance(&target, Deadline::NEVER).unwrap();
    assert_eq!(engine.generation(), &target);
}

/// What an engine has made of a pattern.
fn reached(engine: &mut dyn Engine, original: &Pattern) -> Pattern {
    let State { cells, generation } = engine.snapshot().unwrap();
    Pattern::new(cells, original.rule().clone(), generation, Notes::default())
}

fn outcome(pattern: &Pattern, kind: EngineKind, threads: usize, generations: u64) -> Pattern {
    let mut engine = start(pattern, kind, threads);
    advance(engine.as_mut(), generations);
    reached(engine.as_mut(), pattern)
}

#[test]
fn threads_change_nothing() {
    for (rule, generations) in [
        ("B3/S23:T1500,1501", 70),
        ("B3/S23:P1500,1501", 70),
        ("B3/S23:K6000*,6001", 70),
        ("R10,C2,S122-211,B123-170:T1500,1501", 3),
    ] {
        let pattern = load("random:1500x1501", rule);
        let alone = outcome(&pattern, EngineKind::Grid, 1, generations);
        for kind in [EngineKind::Grid, EngineKind::Tiles] {
            assert!(outcome(&pattern, kind, 5, generations) == alone, "{kind} on {rule}");
        }
    }
}

#[test]
fn tiles_leave_no_trail_behind_a_glider() {
    let mut tiles = start(&load("glider", "Life"), EngineKind::Tiles, 1);
    advance(tiles.as_mut(), 400_000u32);
    assert_eq!(tiles.bounds().unwrap().x, 100_000.into());
    assert!(tiles.memory() < 200_000, "{}", tiles.memory());
}

/// Steps are long in the middle of the grid and single near its edges, so they change back and forth.
#[test]
fn a_glider_crosses_every_kind_of_seam() {
    for grid in ["T500+7,430", "K500*+1,430", "K431,500*", "C500,430", "S470"] {
        let glider = load("glider", &format!("B3/S23:{grid}"));
        let expected = outcome(&glider, EngineKind::Sparse, 1, 9001);
        assert!(outcome(&glider, EngineKind::Tiles, 1, 9001) == expected, "{grid}");
    }
}

#[test]
fn a_small_pattern_pays_nothing_for_the_grid_round_it() {
    for rule in [
        "B3/S23:K1000000*,1000000",
        "B3/S2-i34q:S1000000",
        "B3/S23:T1000000+1,1000000",
        "R8,C2,S60-120,B70-80:T1000001,1000001",
        "R10,C2,S122-211,B123-170:T1000000,1000000",
    ] {
        let soup = load("random:40x40", rule);
        let mut auto = start(&soup, EngineKind::Auto, 1);
        advance(auto.as_mut(), 100u32);
        assert!(auto.memory() < 1 << 20, "{rule} takes {} bytes", auto.memory());
        let on_the_plane = soup.with_rule(&soup.rule().on_the_plane()).unwrap().advance(100).unwrap();
        assert_eq!(auto.population(), on_the_plane.population(), "{rule}");
    }
}

/// A range of 130 has totals past 2^16, which the board would take too long over.
#[test]
fn wide_tiles_agree_with_the_grid_on_the_longest_sums() {
    for rule in ["R130,C3,S33000-60000,B20000-34000,66000-68000", "R100,C2,S5000-9900,B3000-7000,NN"] {
        let soup = Loader::new().rule(rule).density(0.98).load("random:400x300").unwrap().pattern;
        let expected = outcome(&soup, EngineKind::Grid, 1, 2);
        assert!(expected.bounds().is_some());
        assert!(outcome(&soup, EngineKind::Tiles, 1, 2) == expected, "{rule}");
    }
}

#[test]
fn an_engine_that_cannot_run_a_job_says_which_can() {
    let glider = load("glider", "Life");
    let error = setup_for(&glider, 1).start(EngineKind::Grid, &State::of(&glider)).err().unwrap();
    assert!(error.to_string().contains("these can: auto, sparse, tiles"), "{error}");
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let seeds = load("random:9x9", "B2/S");
    let setup = setup_for(&seeds, 1).with_memory(Allowance::new(400_000));
    for kind in on_the_processor(seeds.rule()) {
        let mut engine = setup.start(kind, &State::of(&seeds)).unwrap();
        let error = engine.advance(&100_000u32.into(), Deadline::NEVER).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        let expected = seeds.advance(engine.generation().clone()).unwrap();
        assert_eq!(engine.population(), expected.population(), "{kind}");
        assert_eq!(engine.bounds(), expected.bounds(), "{kind}");
    }
}

#[test]
fn long_runs_agree_with_tiles_on_any_threads_and_under_a_tight_cap() {
    for (rule, generations) in [
        ("B3/S23", 20_001),
        ("B3/S2-i34q", 3001),
        ("B013468/S02", 1001),
        ("R2,C3,S5-8,B7-9", 301),
        ("WireWorld", 301),
    ] {
        let pattern = soup_of(rule, [150, 150], 2);
        let expected = outcome(&pattern, EngineKind::Tiles, 1, generations);
        for (kind, threads, memory) in [
            (EngineKind::HashLife, 4, 1 << 30),
            (EngineKind::HashLife, 2, 1 << 20),
            (EngineKind::Auto, 1, 1 << 30),
        ] {
            let setup = setup_for(&pattern, threads).with_memory(Allowance::new(memory));
            let mut engine = setup.start(kind, &State::of(&pattern)).unwrap();
            advance(engine.as_mut(), generations);
            assert!(reached(engine.as_mut(), &pattern) == expected, "{rule} on {kind}, {threads} threads");
        }
    }
}

#[test]
fn being_stopped_again_and_again_changes_nothing() {
    let target = BigUint::from(1501u32);
    for rule in ["B3/S23", "B03/S23:K64*,64", "B013468/S02"] {
        let pattern = soup_of(rule, [64, 64], 2);
        let expected = pattern.advance(target.clone()).unwrap();
        for kind in on_the_processor(pattern.rule()) {
            let mut engine = start(&pattern, kind, 2);
            while *engine.generation() < target {
                engine.advance(&target, Deadline::after(Duration::ZERO)).unwrap();
            }
            assert!(reached(engine.as_mut(), &pattern) == expected, "{rule} on {kind}");
        }
    }
}

#[test]
fn an_engine_that_is_loaded_again_is_as_good_as_new() {
    for rule in ["B3/S23", "B03/S23:K64*,64", "R9,C3,S90-200,B100-150"] {
        let first = soup_of(rule, [64, 64], 1);
        let second = soup_of(rule, [40, 40], 2).advance(3).unwrap();
        for kind in on_the_processor(first.rule()) {
            let mut engine = start(&first, kind, 1);
            advance(engine.as_mut(), 10u32);
            engine.load(&State::of(&second)).unwrap();
            advance(engine.as_mut(), 10u32);
            assert!(reached(engine.as_mut(), &first) == second.advance(10).unwrap(), "{rule} on {kind}");
        }
    }
}

#[test]
fn the_changes_engine_wakes_every_cell_that_can_tell() {
    // Each side looks for another state, and the last is seen by none.
    const LOPSIDED: &str = "@RULE Lopsided\n@TABLE\nn_states:6\nneighborhood:vonNeumann\nsymmetries:none\n\
        var a={0,1,2,3,4,5}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\n\
        5,a,b,c,d,1\ne,1,b,c,d,2\ne,a,2,c,d,3\ne,a,b,3,d,4\ne,a,b,c,4,5\n1,a,b,c,d,0";
    let pattern: Pattern =
        format!("x = 5, y = 2, rule = Lopsided\nABCDE$E.B.A!\n{LOPSIDED}").parse().unwrap();
    for generations in [1, 2, 7, 100] {
        let expected = outcome(&pattern, EngineKind::Tiles, 1, generations);
        assert!(expected != pattern && outcome(&pattern, EngineKind::Changes, 1, generations) == expected);
    }
}

#[test]
fn the_changes_engine_leaves_no_trail_behind_a_moving_cell() {
    const FLYING_EAST: &str =
        "@RULE East\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n1,0,0,0,0,0";
    let cell: Pattern = format!("x = 1, y = 1, rule = East\no!\n{FLYING_EAST}").parse().unwrap();
    let mut engine = start(&cell, EngineKind::Changes, 1);
    advance(engine.as_mut(), 300_000u32);
    assert_eq!(engine.bounds(), cell.shift(300_000, 0).unwrap().bounds());
    assert!(engine.memory() < 2 << 20, "{}", engine.memory());
}
