//! `glidr sparse`, and what a beginner types.

use std::fs;
use std::path::Path;

use crate::{glidr, glidr_in};

fn sparse(options: &str, file: &str) -> crate::Outcome {
    glidr_in(Path::new("."), &format!("sparse - {options}"), file)
}

#[test]
fn sparse_draws_each_generation_from_the_origin_or_from_further_up_and_left() {
    assert_eq!(
        sparse("", "1\n3\n1 0\n2 0\n3 0\n").succeeds(),
        "Generation 0: population 3, 3x1 at (1, 0)  [B3/S23, sparse]\n. * * *\n\n\
         Generation 1: population 3, 1x3 at (2, -1)  [B3/S23, sparse]\n. . * .\n. . * .\n. . * .\nThe top left corner is (0, -1).\n\n"
    );
}

#[test]
fn sparse_gives_a_summary_of_a_board_that_is_too_large_and_json_as_run_does() {
    let far = "2\n6\n0 0\n1 0\n2 0\n5000 0\n5001 0\n5002 0\n";
    assert_eq!(sparse("", far).stops(0, "5003x1, which is too large").lines().count(), 3);
    let by_run = glidr_in(Path::new("."), "run - --every 1 --engine sparse --json", far).succeeds();
    assert_eq!(sparse("--json", far).succeeds(), by_run);
}

#[test]
fn sparse_follows_a_small_pattern_that_is_far_from_the_origin() {
    let shown = sparse("", "0\n3\n5000 7\n5001 7\n5002 7\n").succeeds();
    assert!(shown.ends_with("]\n* * *\nThe top left corner is (5000, 7).\n\n"), "{shown}");
}

#[test]
fn sparse_takes_numbers_for_its_own_format_and_still_opens_a_board() {
    for slip in ["10 6\n30 19\n20 20\n21 20\n22 20\n30 20\n", "10 6 30 19 20 20 21 20 22 20 30 20"] {
        sparse("", slip).fails(1, "6 cells are promised, but only 5 follow");
    }
    assert_eq!(sparse("--json", "1\n0\n").succeeds().lines().count(), 2);
    for glider in
        ["0 1 0\n0 0 1\n1 1 1\n", "010\n001\n111\n", "0 steps\n5 cells\n1 0 (x, y) 2 1 0 2 1 2 2 2\n"]
    {
        assert!(sparse("-g 0", glider).succeeds().contains("population 5, 3x3"), "{glider}");
    }
}

#[test]
fn what_a_user_of_golly_types_gets_its_counterpart() {
    for guess in ["run glider -m 100", "run glider --generation 100", "-m 100 glider"] {
        glidr(guess).fails(2, "glidr run has --to N");
    }
    glidr("run glider --every 10").stops(0, "-g 1000");
    glidr("run glider -r :P8,8").fails(1, "B3/S23:P64,64");
    glidr("run glider -o glider.gif").fails(1, "glidr render");
    glidr_in(Path::new("."), "run -", "-- Wicks\nlocal g = golly()\ng.new()\n").fails(1, "runs no scripts");
}

#[test]
fn a_guess_runs_what_was_meant() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cells.txt"), "bo$2bo$3o!").unwrap();
    let meant = glidr("run glider -g 10").succeeds();
    for guess in
        ["glider 10", "cells.txt -g 10", "run glider 10", "run glider --steps 10", "show glider -n 10"]
    {
        assert_eq!(glidr_in(folder.path(), guess, "").succeeds(), meant, "{guess}");
    }
    assert_eq!(glidr("list").succeeds(), glidr("names").succeeds());
}

#[test]
fn a_guess_that_cannot_run_gets_examples() {
    glidr("run").fails(2, "glidr run glider -g 4");
    glidr("nonsense.txt").fails(2, "glidr names");
}

#[test]
#[ignore = "needs tmux"]
fn on_a_terminal_the_summary_stays_in_sight() {
    let screen_after = |arguments: &str| {
        let folder = tempfile::tempdir().unwrap();
        let tmux = |words: &[&str]| {
            let mut command = std::process::Command::new("tmux");
            String::from_utf8(
                command.arg("-S").arg(folder.path().join("socket")).args(words).output().unwrap().stdout,
            )
            .unwrap()
        };
        let script = format!("'{}' {arguments}; tmux wait-for -S done; read _", env!("CARGO_BIN_EXE_glidr"));
        tmux(&["new-session", "-d", "-x", "80", "-y", "12", &script]);
        tmux(&["wait-for", "done"]);
        let screen = tmux(&["capture-pane", "-p"]);
        tmux(&["kill-server"]);
        screen
    };
    let in_place = screen_after("sparse glider 8 --delay 0");
    assert!(
        in_place.starts_with(". . . . .\n. . . . .\n. . . * .\n. . . . *\n. . * * *\nGeneration 8:"),
        "{in_place}"
    );
    assert!(screen_after("run glider --region 0,0,9,30").contains("population 5"));
}
