//! Whatever a release stored opens whole in every later one.
//!
//! Release 0.1.1 wrote census-2.json and find.json in stored/, and 0.1.0 the rest. They are never changed; a
//! release with a new format adds its own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use glidr::find::Finder;
use glidr::{BigUint, Census, Loader, Options, Pattern, Rule, Search};

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

#[track_caller]
fn open(name: &str) -> Pattern {
    let loaded = Loader::new().load(path_of(name)).unwrap();
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    loaded.pattern
}

#[test]
fn the_full_formats_keep_cells_place_rule_generation_and_notes() {
    let expected: Pattern = "#CXRLE Pos=-40,7\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!".parse().unwrap();
    for name in ["glider.rle", "glider.mc", "glider.rle.gz", "glider.mc.gz"] {
        let glider = open(name);
        assert_eq!(glider, expected, "{name}");
        assert_eq!(glider.generation(), &9u32.into(), "{name}");
        assert_eq!(glider.name(), Some("Kept"), "{name}");
        assert_eq!(glider.author(), Some("The glidr authors"), "{name}");
        assert_eq!(glider.comments(), ["A line of comment."], "{name}");
    }
}

#[test]
fn the_plain_formats_keep_the_cells() {
    let expected: Pattern = "b2o$2o$bo!".parse().unwrap();
    for name in ["plain.cells", "plain.lif", "plain.txt"] {
        assert_eq!(open(name), expected, "{name}");
    }
}

/// Under it a flame, state 1, eats its way east along the fuel, state 2.
#[test]
fn a_carried_rule_runs_without_its_file() {
    for name in ["carried-rule.rle", "carried-rule.mc"] {
        let fuse = open(name).advance(1).unwrap();
        assert_eq!(fuse.rule().to_string(), "Ember", "{name}");
        assert_eq!(fuse.generation(), &3u32.into(), "{name}");
        assert_eq!(fuse.states(&0.into(), &0.into(), 7, 1).unwrap(), [0, 0, 0, 1, 2, 2, 0], "{name}");
    }
}

#[test]
fn checkpoints_hold_what_an_unbroken_run_reaches() {
    let far = BigUint::from(1u32) << 70;
    for (name, start, rule, generation) in [
        ("far-checkpoint.mc", "r-pentomino", "B3/S23", far),
        ("torus-checkpoint.rle", "random:12x10", "345/2/4:T12,10", 5u32.into()),
        ("inverted-checkpoint.rle", "block", "B03/S23", 3u32.into()),
    ] {
        let start = Loader::new().rule(rule).seed(3).load(start).unwrap().pattern;
        let checkpoint = open(name);
        assert_eq!(checkpoint.generation(), &generation, "{name}");
        assert_eq!(checkpoint, start.advance(generation).unwrap(), "{name}");
    }
}

#[test]
fn a_census_holds_what_the_same_search_finds() {
    let symmetry = "C2_1".parse().unwrap();
    let mut search = Search::new("k_stored", &Rule::default(), symmetry, &Options::new()).unwrap();
    let stored = Census::load(path_of("census.json")).unwrap();
    assert_eq!(stored, search.run(2..6).unwrap());
    assert_eq!([stored.seed(), stored.rule(), stored.symmetry()], ["k_stored", "B3/S23", "C2_1"]);
    assert_eq!(stored.counts()[0], ("xp2_7", 30));
}

#[test]
fn a_census_of_version_2_holds_what_the_same_search_finds() {
    let stored = Census::load(path_of("census-2.json")).unwrap();
    let rule = stored.parse_rule(&Loader::new()).unwrap();
    let mut search = Search::new("k_stored", &rule, "C1".parse().unwrap(), &Options::new()).unwrap();
    assert_eq!(stored.counts(), search.run(0..40).unwrap().counts());
    assert_eq!(stored.rule(), "B36/S23");
    assert_eq!(stored.goal(), Some(0..40));
}

#[test]
fn an_unfinished_search_for_a_ship_goes_on_to_find_it() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("find.json");
    std::fs::copy(path_of("find.json"), &checkpoint).unwrap();

    let finder = Finder::spaceship(&Rule::default(), "2c/5".parse().unwrap());
    let finding = finder.width(15).mirrored().checkpoint(checkpoint, Duration::MAX).find();
    let ship = finding.unwrap().patterns[0].identify().unwrap();
    assert_eq!(ship.speed().as_deref(), Some("2c/5 orthogonal"));
}
