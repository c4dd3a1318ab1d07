use std::time::Duration;

use super::*;

fn commented(comments: &str) -> Pattern {
    let lines: String = comments.lines().map(|line| format!("#C {line}\n")).collect();
    format!("{lines}3o!").parse().unwrap()
}

#[test]
fn commands_are_parted_from_prose() {
    let pattern = commented("See [[Glider]].\n[[ ZOOM 8\nLABEL 1 2 4 \"a ]] b\" ]]\nThe end [[ GRID ]]");
    assert_eq!(
        split_comments(&pattern),
        ("See [[Glider]].\nThe end".into(), "ZOOM 8 LABEL 1 2 4 \"a ]] b\" GRID".into())
    );
}

#[test]
fn the_camera_goes_from_waypoint_to_waypoint() {
    let (Script { tour, .. }, warnings) =
        Script::of(&commented("[[ Z -2 X 4 STARS ANGLE 10 PAUSE 2 Y 6 T 100 ZOOM 8 TRACK -1/4 0 ]]"));
    assert!(warnings.is_empty());
    let view = |first, generation, seconds| {
        let View { x, y, zoom, .. } = tour
            .view(tour.next_waypoint(first, generation), generation, Duration::from_secs(seconds))
            .unwrap();
        [x, y, zoom]
    };
    assert_eq!(
        [view(1, 0, 0), view(1, 0, 1), view(2, 0, 0)],
        [[4.0, 0.0, -1.0], [4.0, 3.0, -1.0], [4.0, 6.0, -1.0]]
    );
    assert_eq!([view(1, 50, 0), view(1, 400, 0)], [[-8.5, 6.0, 1.0], [-96.0, 6.0, 3.0]]);
}

#[test]
fn a_wrong_value_is_named_and_the_rest_goes_on() {
    for wrong in [
        "ZOOM 0",
        "GPS",
        "T 9 T 3",
        "X nan",
        "Y 1/0",
        "THEME Plaid",
        "COLOR ALIVE url(x)",
        "LABEL 1 2 3",
        "PAUSE -1",
    ] {
        let (script, warnings) = Script::of(&commented(&format!("[[ {wrong} AUTOSTART ]]")));
        assert!(script.looks.autostart && warnings.len() == 1, "{wrong}: {warnings:?}");
    }
}

#[test]
fn a_colour_goes_before_a_theme() {
    let (Script { looks, .. }, _) = Script::of(&commented(
        "[[ COLOR ALIVE 1 2 3 theme inverse COLOUR LABEL Red LABEL 0 -2 4 \"a\\nb\" ]]",
    ));
    assert_eq!([&looks.colours["ALIVE"], &looks.colours["BACKGROUND"]], ["rgb(1 2 3)", "white"]);
    assert_eq!((looks.labels[0].text.as_str(), looks.labels[0].colour.as_deref()), ("a\nb", Some("Red")));
}
