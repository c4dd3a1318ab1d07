//! Files as they come, files that are broken, and writers against their readers.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::pattern::{Cells, Rows};

fn load(text: impl AsRef<[u8]>) -> Loaded {
    Loader::new()
        .read(text.as_ref())
        .unwrap_or_else(|error| panic!("{error}: {}", text.as_ref().escape_ascii()))
}

fn written(format: Format, pattern: &Pattern) -> String {
    let mut text = Vec::new();
    format.write(pattern, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The cells alone, as RLE.
fn shape(pattern: &Pattern) -> String {
    written(Format::Rle, pattern).lines().skip_while(|line| !line.starts_with("x =")).skip(1).collect()
}

fn corner(pattern: &Pattern) -> (i64, i64) {
    pattern.bounds().map(|bounds| (bounds.x.try_into().unwrap(), bounds.y.try_into().unwrap())).unwrap()
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, line: Option<usize>, cause: &str) {
    let error = Loader::new().read(text.as_ref()).expect_err("it was accepted");
    assert!(error.line() == line && error.to_string().contains(cause), "{error}");
}

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn rle_as_people_have_it() {
    for text in [
        "x = 3, y = 3, rule = B3/S23\rbo$2bo$3o!\r",
        "\u{feff}\n  #C one\n\n  x=3,y=3,rule=b3 / s23,\n  bo$ 2bo $\n#C two!\n3\no!",
        "X = 3, Y = 3, RULE = B3/S23\nBO$2BO$3O!",
        "#P 10 10\nx = 3, y = 3\nbx$2by$ooo! 3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "[[ THEME 6 ]]\nx = 0, y = 0\n.A$2.A$03A!\nProse, 1969.",
        "bo$2bo$3 o\u{a0}!",
    ] {
        let loaded = load(text);
        assert_eq!((shape(&loaded.pattern).as_str(), loaded.warnings.len()), (GLIDER, 0), "{text}");
    }
}

#[test]
fn rle_keeps_position_generation_rule_and_notes() {
    let text = "#CXRLE Pos=-5000000000000000000000,7 Gen=99999999999999999999999\n#N Name\n#O Zoë\n#C\n#C  note\n\
                x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";
    assert_eq!(written(Format::Rle, &load(text).pattern), text);
}

#[test]
fn rle_is_placed_on_a_bounded_grid_as_in_golly() {
    for (header, expected) in
        [("x = 3, y = 3", (-1, -1)), ("x = 0, y = 0", (-5, -4)), ("x = 11, y = 3", (-5, -4))]
    {
        assert_eq!(corner(&load(format!("{header}, rule = B3/S23:T10,9\n{GLIDER}")).pattern), expected);
    }
}

#[test]
fn doubtful_files_load_with_a_warning() {
    for (text, warning) in [
        ("x = 3, y = 3\nbo$2bo$3o", "closing"),
        ("x = 6, y = 1, rule = B3/S23:T4,4\n6o!", "left out: 2"),
        ("#C late\n#CXRLE Gen=5\n3o!", "line 2"),
        ("0 2 1 1 1 1", "more than once"),
    ] {
        assert!(load(text).warnings.concat().contains(warning), "{text}");
    }
}

#[test]
fn damaged_rle_is_refused_with_its_line() {
    assert_refused(" \n", None, "empty");
    assert_refused("#C only this", None, "no pattern");
    assert_refused("#C\nx = 3, y = 3\nbo$\n2?o!", Some(4), "`?`");
    assert_refused("x = 3, y = 3, rule = Nonsense\no!", Some(1), "Nonsense");
    assert_refused("x = three\no!", Some(1), "header");
    assert_refused("x = 3, y = 3\nb0o!", Some(2), "count 0");
    assert_refused("x = 3, y = 3\nAB!", Some(2), "state 2");
    assert_refused("x = 3, y = 3\n999999999999999999999999b!", Some(2), "2^61");
    assert_refused("x = 3, y = 3\n1000000000000o!", Some(2), "limit");
    assert_refused("#CXRLE Pos=1\no!", Some(1), "coordinate");
}

#[test]
fn coordinates_as_people_type_them() {
    for text in [
        "10\n3\n-1 7\n0 7\n1 7\n",
        "10 3 -1 7 0 7 1 7",
        "10,3\r\n(-1, 7), (0, 7);\t[+1,7]",
        "# My blinker\n10 generations\n3 cells, as in figure 2\n\n−1 7 (x, y) of cell 1\n0\n7 // 2\n1.0 7 #3\nThe end",
        "10 generations to run 3 cells follow -1 7 (x, y) coords 0 7 1 7",
    ] {
        let loaded = load(text);
        assert_eq!((shape(&loaded.pattern).as_str(), corner(&loaded.pattern)), ("3o!", (-1, 7)), "{text}");
        assert_eq!(loaded.generations, Some(10u32.into()));
    }
}

#[test]
fn damaged_coordinates_are_refused_with_their_line() {
    assert_refused("10\n", Some(1), "number of cells");
    assert_refused("10\n6\n30 19\n20 20\n", Some(2), "6 cells are promised, but only 2");
    assert_refused("10\n1\n30 19\n20 20\n", Some(4), "more cells than the 1");
    assert_refused("10\n2\n30 19\n20 twenty\n", Some(4), "`twenty`");
    assert_refused("10\n2\n30 19\n20\n", Some(4), "no y");
    assert_refused("10\n1\n1.5 2\n", Some(3), "`1.5`");
    assert_refused("-10\n0\n", Some(1), "`-10`");
    assert_refused("10\n1\n0 9223372036854775807\n", Some(3), "2^61");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_writer_round_trips(
        cells in prop::collection::vec((-90..90i64, -4..4i64), 0..900),
        origin in [-(1i64 << 40)..1 << 40, -99..99i64],
    ) {
        let rows = Rows::from_cells(1, cells.into_iter().map(|(x, y)| (x, y * y * y, 1)).collect());
        let pattern = Pattern::new(Cells::Rows(origin.map(Into::into), rows), Rule::default(), 0u32.into(), Notes::default());
        let rle = written(Format::Rle, &pattern);
        prop_assert!(rle.lines().all(|line| line.len() <= 70));
        for (_, format) in EXTENSIONS {
            let back = load(written(format, &pattern));
            prop_assert_eq!(&written(Format::Rle, &back.pattern), &rle);
            prop_assert_eq!((back.pattern.population(), back.warnings.len()), (pattern.population(), 0));
        }
    }

    #[test]
    fn no_text_causes_a_panic(text in "(x = 3, y = 3|#CXRLE Pos=|rule=|:T|[0-9]{1,4}|[bo$!.ABpO#*, \n\r=-]|\\PC){0,30}") {
        if let Ok(loaded) = Loader::new().read(text.as_bytes()) {
            prop_assert_eq!(loaded.pattern.bounds().is_none(), loaded.pattern.population().bits() == 0);
        }
    }
}
