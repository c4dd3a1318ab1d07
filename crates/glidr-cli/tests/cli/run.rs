use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::{command, finish, glidr, glidr_in};

#[test]
fn json_is_one_object_with_exact_numbers() {
    assert_eq!(
        glidr("run r-pentomino -g 1,103 --engine tiles --json").succeeds(),
        "{\"rule\":\"B3/S23\",\"generation\":1103,\"population\":116,\
         \"bounds\":{\"x\":-240,\"y\":-258,\"width\":501,\"height\":525},\"engine\":\"tiles\"}\n"
    );
    let empty = glidr("run diehard -g 10^30 --json").succeeds();
    assert!(empty.contains(&format!("\"generation\":1{},\"population\":0,\"bounds\":null", "0".repeat(30))));
}

#[test]
fn every_draws_the_start_each_multiple_and_the_end() {
    let screen = glidr("run blinker -g 5 --every 3").succeeds();
    let reported: Vec<_> =
        screen.lines().filter_map(|line| line.strip_prefix("Generation ")?.split(':').next()).collect();
    assert_eq!(reported, ["0", "3", "5"]);
    assert!(screen.ends_with(". * .\n. * .\n. * .\n\n"), "{screen}");
}

#[test]
fn a_saved_pattern_resumes_from_its_generation() {
    let folder = tempfile::tempdir().unwrap();
    glidr_in(folder.path(), "run - -o half.rle", "100 5 1 0 2 1 0 2 1 2 2 2").succeeds();
    assert!(glidr_in(folder.path(), "run half.rle --to 400", "").succeeds().contains("3x3 at (100, 100)"));
    glidr_in(folder.path(), "run half.rle --to 99", "").fails(1, "at generation 100");
}

#[test]
fn the_examples_run() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    assert!(
        glidr_in(&examples, "run two-blinkers.txt --every 1", "")
            .succeeds()
            .contains("Generation 4: population 6")
    );
    assert!(glidr_in(&examples, "run glider.txt --engine sparse", "").succeeds().contains("3x3 at (2, 2)"));
}

#[test]
fn errors_name_the_file_the_line_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.rle"), "x = 1, y = 1\no?!").unwrap();
    glidr_in(folder.path(), "run bad.rle", "").fails(1, "bad.rle, line 2: `?`");
    glidr("run absent.rle").fails(1, "absent.rle: cannot read it: there is no such file");
    glidr("run glider -g 1.5").fails(2, "1.5");
    glidr("run glider --every 0").fails(2, "at least 1");
    glidr("run glider --engine grid").fails(1, "these can");
}

#[test]
fn the_output_is_checked_before_the_run() {
    glidr("run random:99x99 --rule B2/S -g 1e15 -o no/folder/out.rle").fails(1, "no/folder");
    glidr("run random:99x99 --rule B2/S -g 1e15 -o out.doc").fails(1, "names no format");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = command(folder.path(), "run glider -g 1e12 --every 1").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let outcome = finish(child);
    assert_eq!(outcome.status, Some(0));
    assert_eq!(outcome.errors, "");
}

#[test]
#[cfg(feature = "gpu")]
fn the_gpu_engine_says_why_it_cannot_run() {
    glidr("run glider -g 1 --engine gpu").fails(1, "these can: auto, sparse, tiles, hashlife");
    let mut run = command(Path::new("."), "run glider -g 1 --engine gpu --rule B3/S23:T9");
    finish(run.env("WGPU_ADAPTER_NAME", "no such adapter").spawn().unwrap()).fails(1, "no GPU was found");
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a GPU or lavapipe"]
fn a_run_on_the_gpu_stops_and_resumes_like_any_other() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| glidr_in(folder.path(), &format!("run {arguments} --json"), "");
    let soup = "random:300x200 --rule B34/S34:T300,200";
    run(&format!("{soup} -g 1e15 --engine gpu --timeout 3s --checkpoint a.rle")).fails(124, "To resume");
    let saved = run("a.rle --engine grid").succeeds();
    let generation = crate::generation_of(folder.path(), "a.rle");
    assert!(generation > 0);
    assert_eq!(run(&format!("{soup} -g {generation} --engine grid")).succeeds(), saved);
    run("random:9000x9000 --rule B3/S23:T9000 -g 1 --engine gpu --memory 8M").fails(1, "may use 8 MiB");
}

#[test]
fn a_coordinate_file_is_drawn_from_its_corner_in_a_frame_that_holds_still() {
    let blinker = "1\n3\n1 2\n2 2\n3 2\n";
    let screen = glidr_in(Path::new("."), "run - --every 1", blinker).succeeds();
    let boards: Vec<_> = screen.split("]\n").skip(1).filter_map(|part| part.split("\n\n").next()).collect();
    assert_eq!(boards, [". . . .\n. . . .\n. * * *\n. . . .", ". . . .\n. . * .\n. . * .\n. . * ."]);

    let on_a_grid = glidr_in(Path::new("."), "run - --rule B3/S23:P6,6 --region 2,0,2,2", blinker).succeeds();
    assert!(on_a_grid.contains("at (2, 1)") && on_a_grid.ends_with("]\n. .\n* .\n\n"), "{on_a_grid}");
}

#[test]
fn a_board_that_does_not_fit_is_explained_once() {
    assert_eq!(glidr("run random:300x300 -g 2 --every 1").errors.matches("--region").count(), 1);
}

#[test]
fn a_refusal_names_the_options_that_choose_and_a_summary_the_rule_for_edges() {
    let run = |text| glidr_in(std::path::Path::new("."), "run -", text);
    run("4,2\n5,2\n6,2\n").fails(1, "give --input-format pairs or --input-format coordinates");
    run("ab\nba\nbb\n").fails(1, "give --alive a or --alive b");
    assert!(run("010\n010\n").succeeds().contains("--rule B3/S23:P3,2"));
}
