//! Stepping, jumping and playing.

use std::time::Duration;

use glidr::Pattern;
use glidr_viewer::{Error, Host, NextStep, Start};
use serde_json::json;

use crate::{TestHost, at};

#[test]
fn every_way_through_time_gives_the_true_generation() {
    let acorn = Pattern::load("acorn").unwrap();
    let host = TestHost::new("acorn");
    for (command, generation) in [
        (json!({ "step": 1 }), 1u64),
        (json!({ "go_to": "1e9" }), 1_000_000_000),
        (json!({ "step": -1 }), 999_999_999),
        (json!({ "go_to": "700" }), 700),
        (json!("reset"), 0),
        (json!({ "step": -1 }), 0),
    ] {
        let shown = host.after(command.clone());
        assert_eq!(*shown.generation(), generation.into(), "{command}");
        assert!(shown == acorn.advance(generation).unwrap(), "{command}");
    }
}

#[test]
fn steps_add_up_before_the_runner_has_taken_them() {
    let host = TestHost::new("glider");
    for _ in 0..3 {
        host.send(json!({ "step": 1 })).unwrap();
    }
    assert!(host.after(json!({ "step": 1 })) == at("glider", 1, 1));
}

#[test]
fn an_endless_journey_is_dropped_for_another_pattern() {
    let host = TestHost::new("x = 9, y = 2, rule = B2/S\n9o$obob3obo!");
    host.send(json!({ "go_to": "1e30" })).unwrap();
    assert_eq!(host.step(), NextStep::Now);
    assert!(host.session().playback().is_moving());

    host.after(json!({ "open": "glider" }));
    assert!(host.after(json!({ "step": 4 })) == at("glider", 1, 1));
}

#[test]
fn there_is_no_generation_before_an_edit() {
    let host = TestHost::new("glider");
    host.after(json!({ "step": 8 }));
    host.after(json!({ "edit": { "paste": { "text": "block", "x": "-9", "y": "0" } } }));
    assert!(matches!(host.send(json!({ "go_to": "7" })), Err(Error::BeforeStart(_))));
    assert_eq!(*host.after(json!("reset")).generation(), 8u32.into());
}

#[test]
fn play_follows_the_hosts_clock() {
    let host = TestHost::new("glider");
    let two_a_second = json!({ "speed": 1 });
    host.after(two_a_second);
    assert_eq!(*host.after(json!("play")).generation(), 1u32.into());

    host.now.set(Duration::from_millis(400));
    assert_eq!(host.run_until_idle(), NextStep::After(Duration::from_millis(100)));
    assert_eq!(*host.shown().generation(), 1u32.into());

    host.now.set(Duration::from_millis(500));
    assert_eq!(host.run_until_idle(), NextStep::After(Duration::from_millis(500)));
    assert_eq!(*host.shown().generation(), 2u32.into());

    host.send(json!("pause")).unwrap();
    assert_eq!(host.step(), NextStep::AfterCommand);
}

#[test]
fn only_the_first_greeting_starts_the_pattern() {
    let host = TestHost::starting("glider", Start::Playing);
    assert_eq!(host.step(), NextStep::AfterCommand);
    host.after(json!("greet"));
    assert!(host.session().playback().is_playing());

    host.after(json!("pause"));
    host.after(json!("greet"));
    assert!(!host.session().playback().is_playing());
}

#[test]
fn another_rule_begins_at_the_start_and_the_gallery_keeps_its_own() {
    let host = TestHost::new("gosper-gun");
    host.after(json!({ "step": 105 }));
    assert_eq!(*host.after(json!({ "edit": { "rule": "HighLife:T99,99" } })).generation(), 0u32.into());
    assert_eq!(host.after(json!({ "pick": "acorn" })).rule().to_string(), "B3/S23");
    assert_eq!(host.after(json!({ "pick": "WireWorld clock" })).rule().to_string(), "WireWorld");
}

#[test]
fn a_script_sets_the_pace_and_pauses_stops_and_loops() {
    let host = TestHost::new("#C [[ GPS 10 STEP 4 T 6 PAUSE 0.3 STOP 10 LOOP 15 ]]\nbo$2bo$3o!");
    let mut generations = Vec::new();
    host.send(json!("play")).unwrap();
    for tenth in 0..12 {
        host.now.set(Duration::from_millis(100 * tenth));
        if host.run_until_idle() == NextStep::AfterCommand {
            host.send(json!("play")).unwrap();
            generations.push("stop".to_string());
        }
        generations.push(host.shown().generation().to_string());
    }
    assert_eq!(generations.join(" "), "4 6 6 6 6 stop 10 15 0 4 6 6 6");
}
