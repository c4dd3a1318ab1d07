//! Files as they come, files that are broken, and writers against their readers.

use proptest::prelude::*;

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
        assert_eq!(
            (shape(&pattern).as_str(), corner(&pattern), warnings.len()),
            (GLIDER, place, 0),
            "{text}"
        );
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
    assert!(load("[M2]\n*$\n**$\n4 0 0 0 1").warnings[0].contains("cut short"));
}

#[test]
fn a_vast_macrocell_is_counted_but_not_spelled_out() {
    let levels: String = (1..198).map(|k| format!("{} {k} {k} {k} {k}\n", k + 3)).collect();
    let full = load(format!("[M2]\n{}\n{levels}", "********$".repeat(8))).pattern;
    assert_eq!(full.population(), num_bigint::BigUint::from(1u32) << 400);
    assert_eq!(full.states(&(-1).into(), &(num_bigint::BigInt::from(1) << 199), 2, 2).unwrap(), [1, 1, 0, 0]);
    assert_eq!(Format::Rle.write(&full, Vec::new()).unwrap_err().kind(), crate::ErrorKind::TooLarge);
}

fn gzipped(text: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(text).unwrap();
    packer.finish().unwrap()
}

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn gzip_is_unpacked_within_its_limit() {
    let joined = [gzipped(b"bo$2b"), gzipped(b"o$3o!")].concat();
    assert_eq!(shape(&load(&joined).pattern), GLIDER);
    assert_refused(&joined[..joined.len() - 9], None, "cut short");
    assert_refused(gzipped(&[b' '; 1 << 20]).repeat(200), None, "limit");
}

const DRIFT: &str =
    "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0202\n2000\n";

#[test]
fn a_rule_that_comes_with_a_pattern_stays_with_it() {
    let text = "x = 1, y = 1, rule = Drift\nB!\n";
    let archive = zipped(&[
        ("__MACOSX/._a.rle", "?"),
        ("read me.txt", "Hello"),
        ("a.rle", text),
        ("rules/Drift.rule", DRIFT),
    ]);
    for pattern in [load(archive).pattern, load(format!("{text}{DRIFT}")).pattern] {
        for format in [Format::Rle, Format::Macrocell] {
            let again = load(written(format, &pattern)).pattern;
            assert_eq!((corner(&again.advance(5).unwrap()), again.comments().len()), ((5, 0), 0));
        }
    }
    assert_refused(format!("{text}{DRIFT}0,3,0,1"), Some(10), "`3`");
    assert_refused(zipped(&[("a.rle", GLIDER), ("b.mc", "[M2]")]), None, "2 patterns");
    assert_refused(zipped(&[("a.lua", "")]), None, "no pattern");
}

proptest! {
    #![proptest_config(crate::pattern::tests::seeded(256))]

    #[test]
    fn every_writer_round_trips(
        cells in prop::collection::vec((-90..90i64, -4..4i64, 0..255usize), 0..900),
        origin in [-(1i64 << 40)..1 << 40, -99..99i64],
        rule in "(B3/S23|B3/S23|B36/S23|23/3/2|345/2/4|2/13/256)",
        generation in prop_oneof![Just(0), any::<u64>()],
    ) {
        let rule: Rule = rule.parse().unwrap();
        let cells = cells.into_iter().map(|(x, y, state)| (x, y * y * y, 1 + (state % (rule.states() - 1)) as u8));
        let cells = Cells::Rows(origin.map(Into::into), Rows::from_cells(rule.planes(), cells.collect()));
        let notes = Notes { name: Some("A name".into()), author: Some("Zoë".into()), comments: vec!["x = 3, y = 3 o!".into(), String::new(), " 2".into()] };
        let pattern = Pattern::new(cells, rule, generation.into(), notes);
        let rle = written(Format::Rle, &pattern);
        prop_assert!(rle.lines().all(|line| line.len() <= 70));
        for (_, format) in EXTENSIONS {
            let mut text = Vec::new();
            let losses = format.write(&pattern, &mut text).unwrap().concat();
            let Loaded { pattern: back, warnings, .. } = load(text);
            prop_assert_eq!((back.population(), warnings.len()), (pattern.population(), 0));
            // Whatever changed, the writer warned of it.
            prop_assert!(losses.contains("position") || back.bounds() == pattern.bounds());
            prop_assert!(losses.contains("rule") || back.rule() == pattern.rule());
            prop_assert!(losses.contains("generation") || back.generation() == pattern.generation());
            prop_assert!(losses.contains("comments") || back.notes() == pattern.notes(), "{:?}", format);
            prop_assert!(pattern.rule().states() > 2 || shape(&back) == shape(&pattern));
            prop_assert!(!matches!(format, Format::Rle | Format::Macrocell) || written(Format::Rle, &back) == rle);
        }
    }

#[test]
    fn no_text_causes_a_panic(text in "(x = 3, y = 3|#CXRLE Pos=|rule=|:T|[0-9]{1,4}|[bo$!.ABpO#*, \n\r=-]|\\PC){0,30}") {
        if let Ok(loaded) = Loader::new().read(text.as_bytes()) {
            prop_assert_eq!(loaded.pattern.bounds().is_none(), loaded.pattern.population().bits() == 0);
        }
    }
}
