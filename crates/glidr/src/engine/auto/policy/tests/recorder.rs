//! Records what each engine spends on real patterns, for the policy's tests to replay.
//!
//! ```sh
//! RECORD_CURVES=/usr/share/golly cargo test --release --lib -p glidr recorder
//! ```
//!
//! That names one or more folders with `Patterns` and `Rules` in them, and rewrites `curves.jsonl`.
//! The [halves](super::recorded) go by line, so keep the old line of a pattern that drops out.

use std::path::{Path, PathBuf};
use std::time::Duration;

use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::base::platform::{Deadline, Stopwatch};
use crate::engine::auto::{facts_of, roughly};
use crate::engine::interface::State;
use crate::engine::{EngineKind, Options, Setup};
use crate::{Loader, Pattern};

const CURVES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/auto/policy/tests/curves.jsonl");
/// A curve has a point at each of these powers of two that the engine reaches in its time.
const POWERS: std::ops::RangeInclusive<u32> = 4..=28;
const TIME_FOR_EACH_ENGINE: Duration = Duration::from_millis(250);

/// To three digits, which keeps the file small.
fn rounded(number: f64) -> u64 {
    let unit = 10u64.pow((number.max(1.0).log10() as u32).saturating_sub(2));
    (number / unit as f64).round() as u64 * unit
}

fn curve(setup: &Setup, state: &State, kind: EngineKind) -> Option<Value> {
    let deadline = Deadline::after(TIME_FOR_EACH_ENGINE);
    let mut engine = setup.start(kind, state).ok()?;
    let mut seconds = 0.0;
    let mut points = Vec::new();
    for power in POWERS {
        let target = &state.generation + (BigUint::from(1u32) << power);
        let stopwatch = Stopwatch::start();
        engine.advance(&target, deadline).ok()?;
        seconds += stopwatch.seconds();
        if *engine.generation() < target {
            break;
        }
        let mut point = vec![1e6 * engine.effort(), 1e6 * seconds];
        if kind != EngineKind::HashLife {
            point.extend([engine.memory() as f64 / 1e3, roughly(&engine.population())]);
        }
        points.push(point.into_iter().map(rounded).collect::<Vec<_>>());
        // The policy has nothing left to decide.
        if engine.is_asleep() {
            return None;
        }
    }
    Some(json!({ "engine": kind.to_string(), "points": points, "microseconds": rounded(1e6 * seconds) }))
}

/// `None` if HashLife cannot run it, or it soon falls asleep.
fn recording(name: &str, pattern: &Pattern) -> Option<Value> {
    let setup = Setup::new(pattern.rule(), &Options::new().threads(1)).ok()?;
    let state = State::of(pattern);
    let facts = facts_of(&setup, &state);
    if !facts.has_hashlife() {
        return None;
    }
    let kinds = [EngineKind::Tiles, EngineKind::Changes, EngineKind::HashLife];
    let able = kinds.into_iter().filter(|kind| kind.takes(pattern.rule()));
    let curves: Vec<_> = able.map(|kind| curve(&setup, &state, kind)).collect::<Option<_>>()?;
    Some(json!({
        "name": name,
        "spread": rounded(facts.spread),
        "squares_to_expand": rounded(facts.squares_to_expand),
        "kernel_cost": rounded(facts.kernel_cost),
        "curves": curves,
    }))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn record_collections(folders: impl Iterator<Item = PathBuf>) {
    let mut lines = String::new();
    for folder in folders {
        let loader = Loader::new().rules_dir(folder.join("Rules"));
        for path in files_in(&folder.join("Patterns")) {
            let name = path.file_name().unwrap().to_string_lossy();
            let recording = loader.load(&path).ok().and_then(|loaded| recording(&name, &loaded.pattern));
            lines.extend(recording.map(|recording| format!("{recording}\n")));
        }
    }
    // Collections have few soups, and users many.
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "345/2/4"] {
        for soup in ["random:64x64", "random:256x256", "random:1024x1024"] {
            let pattern = Loader::new().rule(rule).seed(1).load(soup).unwrap().pattern;
            lines.extend(
                recording(&format!("{soup} {rule}"), &pattern).map(|recording| format!("{recording}\n")),
            );
        }
    }
    std::fs::write(CURVES, lines).unwrap();
}

#[test]
fn a_still_life_is_not_worth_recording() {
    assert!(recording("block", &Loader::new().load("block").unwrap().pattern).is_none());
    if let Some(folders) = std::env::var_os("RECORD_CURVES") {
        record_collections(std::env::split_paths(&folders));
    }
}
