//! A session, driven as the page drives it.

use std::sync::Arc;

use glidr::{Loader, Options, Pattern};

use super::session::Session;

fn session(input: &str) -> Arc<Session> {
    let Ok(session) = Session::start(input.parse().unwrap(), None, Loader::new(), Options::new(), false)
    else {
        panic!()
    };
    session
}

fn send(session: &Session, command: &str) -> Result<Vec<String>, String> {
    session.apply(serde_json::from_str(command).unwrap()).map_err(|failure| failure.to_string())
}

/// The pattern once the commands, one on each line, have been carried out.
#[track_caller]
fn after(session: &Session, commands: &str) -> Pattern {
    for command in commands.lines() {
        send(session, command).unwrap();
        while session.state().target.is_some() {
            std::thread::yield_now();
        }
    }
    session.state().document.timeline.present.pattern.clone()
}

fn at(cells: &str, x: i32, y: i32) -> Pattern {
    cells.parse::<Pattern>().unwrap().shift(x, y).unwrap()
}

#[test]
fn every_way_through_time_gives_the_true_generation() {
    let (acorn, session) = (Pattern::load("acorn").unwrap(), session("acorn"));
    for (command, generation) in [
        (r#"{"step":1}"#, 1u64),
        (r#"{"go_to":"1e9"}"#, 1_000_000_000),
        (r#"{"step":-1}"#, 999_999_999),
        (r#"{"go_to":"700"}"#, 700),
        (r#""reset""#, 0),
        (r#"{"step":-1}"#, 0),
    ] {
        let shown = after(&session, command);
        assert!(
            *shown.generation() == generation.into() && shown == acorn.advance(generation).unwrap(),
            "{command}"
        );
    }
}

#[test]
fn an_endless_step_does_not_hold_up_commands() {
    let session = session("#R B34/S34\nx = 9, y = 2, rule = B34/S34\n9o$obob3obo!");
    send(&session, r#"{"go_to":"1e30"}"#).unwrap();
    assert!(after(&session, "{\"open\":\"glider\"}\n{\"step\":4}") == at("glider", 1, 1));
}

#[test]
fn a_stroke_is_undone_and_redone_as_one() {
    let session = session("block");
    let strokes = r#"{"edit":{"draw":{"x":"-1","y":"0","cells":[[0,0]],"state":1,"continues":false}}}
        {"edit":{"draw":{"x":"0","y":"0","cells":[[1,1],[0,0]],"state":0,"continues":true}}}"#;
    assert!(after(&session, strokes) == at("obo$bo!", -1, 0) && session.unsaved().is_some());
    assert!(after(&session, r#""undo""#) == at("block", 0, 0) && session.unsaved().is_none());
    assert!(after(&session, r#""redo""#) == at("obo$bo!", -1, 0));
}

#[test]
fn a_selection_moves_over_cells_without_harm_and_turns_about_its_middle() {
    let session = session("2o3b2o$o4b2o!");
    let across = r#"{"select":[["0","0"],["3","1"]]}
        {"edit":{"move":{"dx":"5","dy":"0"}}}
        {"edit":{"move":{"dx":"-5","dy":"0"}}}"#;
    assert!(after(&session, across) == at("2o3b2o$o4b2o!", 0, 0));
    assert!(after(&session, r#"{"edit":"rotate"}"#) == at("2o$bo2b2o$4b2o!", 1, -1));
    assert!(after(&session, r#"{"edit":"flip_top_bottom"}"#) == at("4b2o$bo2b2o$2o!", 1, 0));
    assert!(after(&session, r#"{"edit":"delete"}"#) == at("block", 5, 0));
}

#[test]
fn what_does_not_fit_a_grid_is_reported() {
    let session = session("x = 0, y = 0, rule = B3/S23:T4,4\n!");
    let notes = send(&session, r#"{"edit":{"paste":{"text":"6o!","x":"0","y":"0"}}}"#).unwrap();
    assert_eq!(notes, ["Cells off the grid are left out: 2."]);
    assert!(send(&session, r#"{"edit":{"rule":"B39/S23"}}"#).unwrap_err().contains("B39/S23"));
}

#[test]
fn text_is_never_taken_for_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("secret.rle");
    std::fs::write(&path, "3o!").unwrap();
    assert!(send(&session("block"), &serde_json::json!({ "open": path }).to_string()).is_err());
}
