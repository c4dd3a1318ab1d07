use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;

use super::*;
use crate::ErrorKind;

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
        "bo$2bo$3o",
        "bo$2bo$3 o\u{a0}!",
    ] {
        let loaded = load(text);
        assert_eq!(body_of(&loaded.pattern), GLIDER, "{text}");
        assert!(loaded.warnings.is_empty(), "{text}");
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
fn what_changes_no_result_or_is_defined_by_golly_gives_a_warning() {
    for (text, warning) in [
        ("x = 6, y = 1, rule = B3/S23:T4,4\n6o!", "left out: 2"),
        ("#C late\n#CXRLE Gen=5\n3o!", "line 2"),
        ("0 2 1 1 1 1", "more than once"),
        ("3o!\nx = 3, y = 1\n3o!", "line 2: another pattern"),
        ("3o!\nand a glider:\nbo$2bo$3o!", "line 3: another pattern"),
        ("bo$2bo$3o!\n3o!", "line 2: another pattern"),
    ] {
        assert!(text_of(&load(text).warnings).contains(warning), "{text}");
    }
    assert!(load("3o!\n$50\nBravo!\nwow!\n1970").warnings.is_empty());
}

#[test]
fn damaged_rle_is_refused_with_its_line() {
    assert_refused(" \n", None, "empty");
    assert_refused("x = 3, y = 3\nbo$2bo$3o", Some(2), "cut short");
    assert_refused("#N Glider\nx = 3, y = 3\n", Some(2), "cut short");
    assert_refused("bo$2bo$\n3o", Some(2), "cut short");
    assert_refused("bo$2bo$3", Some(1), "cut short");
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
        "10\r\n3\r\n(-1, 7), (0, 7);\t[+1,7]",
        "# My blinker\n10 generations\n3 cells, as in figure 2\n\n−1 7 (x, y) of cell 1\n0\n7 // 2\n1.0 7 #3\nThe end",
        "10 generations to run 3 cells follow -1 7 (x, y) coords 0 7 1 7",
    ] {
        let loaded = load(text);
        assert_eq!(body_of(&loaded.pattern), "3o!", "{text}");
        assert_eq!(corner(&loaded.pattern), (-1, 7), "{text}");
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

#[test]
fn every_other_format_gives_the_glider() {
    for (text, place) in [
        ("Code: Select all\n\nx = 3, y = 3\nbo$2bo$3o!\n```", (0, 0)),
        ("# ----\n# ...\nx = 3, y = 3\nbo$2bo$3o!", (0, 0)),
        ("!Name: Glider\n!\n.O\n..O\nOOO\n", (0, 0)),
        ("!\n\n3.*\n4.*\n2.3*", (2, 1)),
        ("\n  . * .\n  . . *\n  * * *\n", (0, 0)),
        (" #\n  #\n###", (0, 0)),
        ("Board at time 4:\n| | |*| |\n| | | |*|\n| |*|*|*|\n\n", (1, 0)),
        ("#Life 1.05\n#D Note\n#N\n#P -1 -1\n.*\n\n..*\n#P -1 1\n***", (-1, -1)),
        ("#P 4 5\n.*\n..*\n***", (4, 5)),
        ("#Life 1.06\n0 -1\n +1 0\n-1\t1\n0 1\n1 1", (-1, -1)),
        ("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 10x9\n#WRAP 1\n#L .A$2.\n#L A$3A", (-1, -1)),
        ("[M2] (any)\n.*$..*$***$", (-4, -3)),
        ("[M2]\n.*$..*$***$\n4 0 0 0 1\n5 0 0 0 2\n6 3 0 0 0", (-8, -7)),
        ("[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4", (-2, -1)),
    ] {
        let Loaded { pattern, warnings, .. } = load(text);
        assert_eq!(body_of(&pattern), GLIDER, "{text}");
        assert_eq!(corner(&pattern), place, "{text}");
        assert!(warnings.is_empty(), "{text}");
    }
}

#[test]
fn what_is_no_pattern_or_is_damaged_is_refused() {
    assert_refused("<!DOCTYPE html>\nx = 1, y = 1\no!", Some(1), "web page");
    assert_refused(b"\x89PNG\r\n\x1a\n\0\0", None, "not a pattern");
    assert_refused("#C\nDear reader,\nno cells here.", Some(2), "any known format");
    assert_refused("!\n.O\n.?", Some(3), "'?'");
    assert_refused("|*|\n|7|", Some(2), "between bars");
    assert_refused("#Life 1.06\n1 2\n3", Some(3), "x and a y");
    assert_refused("#MCell\n#GAME Margolus\n#RULE 1,2\n#L A", Some(2), "Margolus");
    assert_refused("#MCell\n#L 99999999999A", Some(2), "limit");
    assert_refused("[M2]\n*$\n6 0 0 0 1", Some(3), "of level 3");
    assert_refused("[M2]\n*$\n4 0 0 0 2", Some(3), "before it is defined");
    assert_refused("[M2]\n*********$", Some(2), "8x8");
    assert_refused("[M2]\n1 0 0 0 2", Some(2), "state 2");
    assert_refused("[M2]\n*$\n4 0 0", Some(3), "not a node");
    assert_refused("[M2]\n*$\n**$\n4 0 0 0 1\n", Some(4), "cut short");
}

#[test]
fn a_vast_macrocell_is_counted_but_not_spelled_out() {
    let levels: String =
        (1..198).map(|child| format!("{} {child} {child} {child} {child}\n", child + 3)).collect();
    let full = load(format!("[M2]\n{}\n{levels}", "********$".repeat(8))).pattern;
    assert_eq!(full.population(), BigUint::from(1u32) << 400);
    assert_eq!(full.states(&(-1).into(), &(BigInt::from(1) << 199), 2, 2).unwrap(), [1, 1, 0, 0]);
    assert_eq!(Format::Rle.write(&full, Vec::new()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_line_that_several_formats_could_have_goes_with_the_rest_of_the_file() {
    // Each of these is also a line of RLE.
    assert_eq!(body_of(&load("ooo\no").pattern), "3o$o!");
    assert_eq!(corner(&load("0\n1\n4 5").pattern), (4, 5));
    // These lines would be comments, if anything else followed.
    assert_eq!(body_of(&load("##\n#.").pattern), "2o$o!");
    assert_eq!(body_of(&load("##\n#.\n3o!").pattern), "3o!");
}

#[test]
fn the_encoding_makes_no_difference_to_the_cells() {
    let text = format!("#O Zoë\nx = 3, y = 3\n{GLIDER}");
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let little_endian: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    let latin_1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    for (bytes, author) in [(little_endian, "Zoë"), (big_endian, "Zoë"), (latin_1, "Zo\u{fffd}")] {
        let pattern = load(bytes).pattern;
        assert_eq!(body_of(&pattern), GLIDER);
        assert_eq!(pattern.author(), Some(author));
    }
    assert_refused(b"x = 3, y = 1\no\xeb!", Some(2), "not UTF-8");
}

/// Pieces of every format, and characters of any length, after the mark of any format.
const JUMBLE: &str = "(|\\[M2\\]\n|#MCell\n#L |#Life 1.05\n|!|\\|)\
    (x = 3, y = 3|#CXRLE Pos=|rule=|:T|#[PRDN@]|[0-9]{1,4}|[bo$!.ABpO#*|, \n\r=-]|\\PC){0,30}";

proptest! {
    #![proptest_config(crate::pattern::tests::seeded(2000))]

    #[test]
    fn no_text_causes_a_panic(text in JUMBLE) {
        if let Ok(Loaded { pattern, .. }) = Loader::new().read(text.as_bytes()) {
            prop_assert_eq!(pattern.bounds().is_none(), pattern.population() == BigUint::ZERO);
        }
    }
}
