//! Edits, undo and redo.

use glidr_viewer::{Error, Host};
use serde_json::json;

use crate::{TestHost, at};

#[test]
fn a_stroke_is_undone_and_redone_as_one() {
    let host = TestHost::new("block");
    let draw = json!({ "x": "-1", "y": "0", "cells": [[0, 0]], "state": 1, "continues": false });
    let erase = json!({ "x": "0", "y": "0", "cells": [[1, 1], [0, 0]], "state": 0, "continues": true });
    let edited = at("obo$bo!", -1, 0);

    host.after(json!({ "edit": { "draw": draw } }));
    assert!(host.after(json!({ "edit": { "draw": erase } })) == edited);
    assert!(host.session().unsaved_pattern().is_some());

    assert!(host.after(json!("undo")) == at("block", 0, 0));
    assert!(host.session().unsaved_pattern().is_none());

    assert!(host.after(json!("redo")) == edited);
}

#[test]
fn a_selection_moves_over_cells_without_harm_and_turns_about_its_middle() {
    let host = TestHost::new("2o3b2o$o4b2o!");
    let move_right = |dx: &str| json!({ "edit": { "move": { "dx": dx, "dy": "0" } } });

    host.after(json!({ "select": [["0", "0"], ["3", "1"]] }));
    host.after(move_right("5"));
    assert!(host.after(move_right("-5")) == at("2o3b2o$o4b2o!", 0, 0));

    assert!(host.after(json!({ "edit": "rotate" })) == at("2o$bo2b2o$4b2o!", 1, -1));
    assert!(host.after(json!({ "edit": "flip_top_bottom" })) == at("4b2o$bo2b2o$2o!", 1, 0));
    assert!(host.after(json!({ "edit": "delete" })) == at("block", 5, 0));
}

#[test]
fn what_does_not_fit_a_grid_is_reported() {
    let host = TestHost::new("x = 0, y = 0, rule = B3/S23:T4,4\n!");
    let notes = host.send(json!({ "edit": { "paste": { "text": "6o!", "x": "0", "y": "0" } } })).unwrap();
    assert_eq!(notes, ["Cells off the grid are left out: 2."]);
}

#[test]
fn a_bad_rule_is_named() {
    let error = TestHost::new("block").send(json!({ "edit": { "rule": "B39/S23" } })).unwrap_err();
    assert!(error.to_string().contains("B39/S23"), "{error}");
}

#[test]
fn text_is_never_taken_for_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("secret.rle");
    std::fs::write(&path, "3o!").unwrap();
    assert!(TestHost::new("block").send(json!({ "open": path })).is_err());
}

#[test]
fn states_are_lost_only_by_consent() {
    let host = TestHost::new("x = 3, y = 1, rule = WireWorld\nABC!");
    assert!(matches!(host.send(json!({ "edit": { "rule": "Life" } })), Err(Error::WouldLose(_))));
    assert!(host.after(json!({ "edit": { "rule_anyway": "Life" } })) == at("3o!", 0, 0));
}

#[test]
fn a_pasted_history_brings_only_its_live_cells() {
    let host = TestHost::new("!");
    let text = "x = 3, y = 1, rule = LifeHistory\nABC!";
    assert_eq!(
        host.after(json!({ "edit": { "paste": { "text": text, "x": "0", "y": "0" } } })).population(),
        2u32.into()
    );
}

#[test]
fn a_click_off_the_grid_is_no_edit() {
    let host = TestHost::new("x = 0, y = 0, rule = B3/S23:T4,4\n!");
    host.after(json!({ "edit": { "draw": { "x": "9", "y": "9", "cells": [[0, 0]], "state": 1, "continues": false } } }));
    assert!(!host.session().is_unsaved());
}

#[test]
fn the_selection_gives_way_to_a_predecessor() {
    let host = TestHost::new("beehive");
    host.after(json!("select_all"));
    assert!(host.after(json!({ "edit": "predecessor" })).advance(1).unwrap() == at("beehive", 0, 0));
}

#[test]
fn a_link_keeps_to_its_limits() {
    let host = TestHost::new("block");
    let open = |pattern: &str| host.send(json!({ "open_link": { "pattern": pattern, "rule": null } }));
    assert!(matches!(open("random:50000x50000"), Err(Error::LinkTooLarge)));
    assert!(matches!(open(&"o".repeat(2 << 20)), Err(Error::LinkTooLarge)));
}

#[test]
fn a_change_of_rule_is_an_edit_unless_the_board_is_empty() {
    for (input, rule, is_unsaved) in
        [("block", "HighLife", true), ("block", "Life", false), ("!", "HighLife", false)]
    {
        let host = TestHost::new(input);
        host.after(json!({ "edit": { "rule": rule } }));
        assert_eq!(host.session().is_unsaved(), is_unsaved);
    }
}

#[test]
fn on_hexagons_and_triangles_a_selection_stays_the_same_pattern() {
    let move_by = |dx: &str, dy: &str| json!({ "move": { "dx": dx, "dy": dy } });
    for rule in ["B2/S34H", "R1,C2,S3-5,B4,NL"] {
        for far in [0, 1u128 << 90] {
            let soup = glidr::Loader::new().rule(rule).load("random:9x8").unwrap().pattern;
            let host = TestHost::new(&soup.shift(far, 0).unwrap().to_rle().unwrap());
            let fate = |pattern: glidr::Pattern| {
                (0..6u32).map(|time| pattern.advance(time).unwrap().population()).collect::<Vec<_>>()
            };
            host.after(json!("select_all"));
            for edit in [
                json!("rotate"),
                json!("flip_left_right"),
                move_by("1", "0"),
                json!("rotate"),
                json!("flip_top_bottom"),
                move_by("0", "-3"),
            ] {
                assert_eq!(fate(host.after(json!({ "edit": edit }))), fate(soup.clone()), "{rule} {edit}");
            }
            let before = host.after(json!({ "edit": "rotate" }));
            assert!((0..6).map(|_| host.after(json!({ "edit": "rotate" }))).last() == Some(before), "{rule}");
        }
    }
}

#[test]
fn a_predecessor_is_for_the_rule_and_the_grid() {
    for rule in ["B36/S125", "B3/S23:T6,6", "B3678/S34678:P6,6"] {
        let host = TestHost::new(&format!("x = 0, y = 0, rule = {rule}\n!"));
        host.after(json!({ "select": [["-3", "-3"], ["0", "0"]] }));
        let filled = host.after(json!({ "edit": "fill" }));
        match host.send(json!({ "edit": "predecessor" })) {
            Ok(_) => assert!(host.shown().advance(1).unwrap() == filled, "{rule}"),
            Err(error) => assert!(matches!(error, Error::Orphan) && rule.ends_with("P6,6"), "{rule}"),
        }
    }
}

#[test]
fn a_plus_in_a_link_is_a_space_unless_it_belongs() {
    let host = TestHost::new("!");
    let open = |pattern: &str, rule: &str| {
        host.after(json!({ "open_link": { "pattern": pattern, "rule": rule } })).rule().to_string()
    };
    assert_eq!(open("x+=+3,+y+=+1\n3o!", "Day+&+Night"), "B3678/S34678");
    assert_eq!(open("soup:D2_+1:a", "B3/S23:T60+1,60"), "B3/S23:T60+1,60");
}
