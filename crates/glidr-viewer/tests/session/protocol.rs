//! The packets that the page receives.

use glidr_viewer::protocol::{Request, Route};
use glidr_viewer::{Error, Host};
use serde_json::{Value, json};

use crate::TestHost;

struct Packet {
    json: Value,
    bytes: Vec<u8>,
}

fn ask(host: &TestHost, route: Route, body: Value) -> Packet {
    let request = Request::parse(route, body.to_string().as_bytes()).unwrap();
    let packet = request.answer(host).unwrap();
    let (length, rest) = packet.split_first_chunk().unwrap();
    let (json, bytes) = rest.split_at(u32::from_le_bytes(*length) as usize);
    Packet { json: serde_json::from_slice(json).unwrap(), bytes: bytes.to_vec() }
}

#[test]
fn a_command_is_answered_with_the_whole_status() {
    let answer = ask(&TestHost::new("glider"), Route::Command, json!({ "step": 2 }));
    let status = json!({
        "instance": 7,
        "edition": 0,
        "revision": 0,
        "generation": "0",
        "start": "0",
        "furthest": "0",
        "target": "2",
        "population": "5",
        "inverted": false,
        "bounds": ["0", "0", "3", "3"],
        "selection": null,
        "playing": false,
        "speed": 6,
        "speedLabel": "60 gen/s",
        "pace": { "rate": 60, "step": 1 },
        "view": null,
        "message": null,
        "recent": [],
        "engine": null,
        "trouble": null,
        "safety": "saved",
        "canUndo": false,
        "canRedo": false,
    });
    assert_eq!(answer.json, json!({ "notes": [], "status": status }));
}

#[test]
fn a_frame_is_cut_to_the_cells_and_not_sent_twice() {
    let host = TestHost::new("2o!");
    let mut viewport = json!({ "x": "-50", "y": "-50", "scale": 0, "width": 100, "height": 100 });

    let first = ask(&host, Route::Frame, viewport.clone());
    assert_eq!(
        first.json["frame"],
        json!({ "x": "0", "y": "0", "scale": 0, "width": 4, "height": 3, "states": true, "packed": true })
    );
    assert_eq!(first.bytes, [0b11, 0]);

    viewport["known"] = first.json["status"]["revision"].clone();
    let second = ask(&host, Route::Frame, viewport);
    assert_eq!(second.json.get("frame"), None);
    assert!(second.bytes.is_empty());
}

#[test]
fn the_selection_is_saved_and_identified_by_itself() {
    let host = TestHost::new("2o3b3o$2o!");
    host.after(json!({ "select": [["0", "0"], ["1", "1"]] }));

    let saved = ask(&host, Route::Save, json!({ "extension": "rle", "part": "selection" }));
    assert!(String::from_utf8(saved.bytes).unwrap().contains("\n2o$2o!"));

    let identity = ask(&host, Route::Identify, Value::Null).json;
    assert_eq!(identity["selection"], true);
    assert_eq!(identity["name"], "block");
}

#[test]
fn a_file_gives_its_name_to_the_title_or_to_the_error() {
    let host = TestHost::new("block");
    let open = |contents| Request::Open { name: "mine.rle".into(), contents }.answer(&host);

    open(b"x = 3, y = 1\n3o!").unwrap();
    assert_eq!(ask(&host, Route::About, Value::Null).json["title"], "mine.rle");

    let error = open(b"x = 3, y = 1\n3o%!").unwrap_err();
    assert!(error.to_string().starts_with("mine.rle: "), "{error}");
}

#[test]
fn every_route_refuses_a_body_that_does_not_suit_it() {
    for route in Route::ALL {
        assert!(matches!(Request::parse(route, b"[1]"), Err(Error::MalformedRequest(_))), "{route:?}");
    }
}

#[test]
fn only_a_whole_copy_of_the_edits_counts_as_saved() {
    let host = TestHost::new("x = 3, y = 1, rule = B36/S23\n3o!");
    host.after(json!({ "edit": { "paste": { "text": "r-pentomino", "x": "9", "y": "9" } } }));
    host.after(json!({ "step": 200 }));
    let holds = |extension, part| {
        ask(&host, Route::Save, json!({ "extension": extension, "part": part })).json["holds"].clone()
    };
    assert_eq!(holds("rle", "present"), Value::Null);
    assert_eq!(holds("rle", "selection"), Value::Null);
    assert_eq!(holds("txt", "start"), holds("rle", "start"));

    let edition = holds("rle", "start");
    host.after(json!({ "saved": { "edition": 99, "is_confirmed": true } }));
    assert!(host.session().is_unsaved());
    host.after(json!({ "saved": { "edition": edition, "is_confirmed": false } }));
    assert!(host.session().is_unsaved());
    host.after(json!({ "saved": { "edition": edition, "is_confirmed": true } }));
    assert!(host.session().unsaved_pattern().is_none());
}

#[test]
fn a_copy_has_only_the_floating_cells_and_no_notes() {
    let host = TestHost::new("#N Whole\n#C Remark\nx = 3, y = 3\n3o$3o$3o!");
    host.after(json!({ "edit": { "paste": { "text": "obo!", "x": "1", "y": "1" } } }));
    let copied = ask(&host, Route::Save, json!({ "extension": "rle", "part": "selection" })).bytes;
    let copied = String::from_utf8(copied).unwrap();
    assert!(
        copied.ends_with("\nobo!\n") && !copied.contains("Whole") && !copied.contains("Remark"),
        "{copied}"
    );
}

#[test]
fn a_followed_ship_is_in_its_frame_and_states_are_told_apart_from_afar() {
    let host = TestHost::new("glider");
    host.after(json!({ "go_to": "1e6" }));
    let viewport = json!({ "x": "0", "y": "0", "scale": 0, "width": 9, "height": 9, "follows": true });
    assert_eq!(ask(&host, Route::Frame, viewport).bytes.iter().map(|byte| byte.count_ones()).sum::<u32>(), 5);

    host.after(json!({ "open": "x = 4, y = 1, rule = WireWorld\nCA2C!" }));
    let viewport = json!({ "x": "0", "y": "0", "scale": 1, "width": 9, "height": 9 });
    assert_eq!(ask(&host, Route::Frame, viewport).bytes[..2], [1, 3]);
}

#[test]
fn every_entry_of_the_gallery_opens() {
    let host = TestHost::new("block");
    for entry in ask(&host, Route::Gallery, Value::Null).json.as_array().unwrap() {
        assert!(host.after(json!({ "pick": entry["name"] })).bounds().is_some());
    }
}
