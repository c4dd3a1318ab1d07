use glidr::Pattern;

use crate::{glidr, glidr_in, names_in};

#[test]
fn a_ship_is_drawn_named_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let said = glidr_in(folder.path(), "find spaceship --speed c/4d -o ship.rle", "").succeeds();
    assert!(said.contains("(glider)") && said.contains('*'), "{said}");
    assert_eq!(Pattern::load(folder.path().join("ship.rle")).unwrap().population(), 5u32.into());
}

#[test]
fn several_are_numbered() {
    let folder = tempfile::tempdir().unwrap();
    let said = glidr_in(folder.path(), "find predecessor block --count 2 --json -o p.rle.gz", "").succeeds();
    assert_eq!(said.lines().count(), 2);
    let mut names = names_in(folder.path());
    names.sort();
    assert_eq!(names, ["p-1.rle.gz", "p-2.rle.gz"]);
}

#[test]
fn a_lack_says_whether_more_room_could_help() {
    assert!(glidr("find predecessor 2o! --rule B/S0").succeeds().contains("Garden of Eden"));
    assert!(glidr("find predecessor o! --margin 0").succeeds().contains("larger --margin"));
    glidr("find oscillator --period 2 --rule /2/3").fails(1, "more than two states");
    glidr("find spaceship --period 2").fails(2, "--displacement");
}

#[test]
fn a_stopped_row_search_is_saved_and_can_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let search =
        |more: &str| glidr_in(folder.path(), &format!("find spaceship --speed c/19 --width 9 {more}"), "");
    search("--timeout 0.2").stops(124, "--checkpoint=glidr-find.json");
    search("--timeout 0.2 --checkpoint glidr-find.json").stops(124, "--width=9");
    assert_eq!(names_in(folder.path()), ["glidr-find.json"]);
}

#[test]
fn a_partial_result_is_saved_for_the_next_search() {
    let folder = tempfile::tempdir().unwrap();
    glidr_in(folder.path(), "find spaceship --speed c/3 --width 7 --partial front.txt", "").succeeds();
    glidr_in(folder.path(), "find spaceship --speed c/3 --like front.txt", "").succeeds();
    glidr_in(folder.path(), "find spaceship --speed c/3 --partial -", "").fails(2, "name of a file");
    std::fs::write(folder.path().join("front.txt"), ".O.\n?X?\n").unwrap();
    glidr_in(folder.path(), "find still-life --like front.txt", "").fails(1, "front.txt, line 2");
}

#[test]
fn catalysts_are_named_or_refused() {
    assert!(glidr("find catalysts glider --with eater").succeeds().contains("leaves eater 1\n"));
    glidr("find catalysts glider --with block blinker").fails(1, "catalyst 2 is not a still life");
    glidr("find catalysts glider --contact 9..1").fails(2, "like 1..30");
}
