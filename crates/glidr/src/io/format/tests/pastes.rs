//! Pastes and old spellings.

use super::*;

const FILE: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";

#[test]
fn pastes_and_old_spellings_give_the_glider() {
    for (text, place) in [
        (format!("```{FILE}```"), (0, 0)),
        (format!("# Title\n1. Try this:\n```rle\n{FILE}\n```\nNice, no?"), (0, 0)),
        (format!("Look: [code]{FILE}[/code] 3o!"), (0, 0)),
        ("```\n.O\n..O\nOOO\n```".into(), (0, 0)),
        ("`bo$2bo$3o!`".into(), (0, 0)),
        ("Someone wrote:\n> > x = 3, y = 3\n> > bo$2bo\n> > $3o!\nThanks!".into(), (0, 0)),
        (format!("#N Glider\n{FILE}").replace(' ', "\u{a0}"), (0, 0)),
        (format!("2 things to know.\n{FILE}"), (0, 0)),
        ("x=3, y=3, color=(0,128,255), rule=B3/S23, fps=10\nbz$2bo$3o!".into(), (0, 0)),
        ("# From a census\nxq4_456\n".into(), (0, 0)),
        ("! \"glider\" (cells 5)\n2k3h@!\n.O\n..O\n3O\n".into(), (-3, -2)),
        ("#R\n 0 -1\n 1  0\n-1  1\n 0  1\n 1  1\n".into(), (-1, -1)),
        ("[M1]\n.*$..*$***$\n4 0 0 0 1\n".into(), (0, 1)),
        ("P1\n# A remark\n3 3\n0 1 0\n0 0 1\n1 1 1\n".into(), (0, 0)),
        ("P3 is no period of this\n.O.\n..O\nOOO".into(), (0, 0)),
    ] {
        let Loaded { pattern, warnings, .. } = load(&text);
        assert_eq!((body_of(&pattern).as_str(), corner(&pattern)), (GLIDER, place), "{text}");
        assert!(warnings.is_empty(), "{text}");
    }
    assert_refused("Hello\n```\nx = 3, y = 3\nb?o!\n```", Some(4), "`?`");
}

#[test]
fn a_rule_on_a_comment_line_counts_if_the_header_has_none() {
    for (text, rule) in [
        ("#R 23/36\n3o!", "B36/S23"),
        ("#R 23/36\nx = 3, y = 1, rule = B2/S\n3o!", "B2/S"),
        ("#R -1 0\n3o!", "B3/S23"),
    ] {
        assert_eq!(load(text).pattern.rule().to_string(), rule);
    }
}

#[test]
fn several_patterns_are_refused_unless_they_are_rle_which_ends_at_the_first() {
    let Loaded { pattern, warnings, .. } = load(format!("{FILE}\n{FILE}"));
    assert_eq!(body_of(&pattern), GLIDER);
    assert!(text_of(&warnings).contains("another pattern"));
    assert_eq!(body_of(&load(format!("```\n{FILE}\n```\nThen:\n```\nglidr run it\n```")).pattern), GLIDER);
    for one in [
        "!Name: Glider\n.O\n..O\nOOO\n".into(),
        "| |*|\n|*|*|\n\n".into(),
        format!("```\n{FILE}\n```\n"),
        "#Life 1.05\n.*\n..*\n***\n".into(),
        "[M2]\n.*$..*$***$\n".into(),
        "010\n001\n111\n\n".into(),
        "Step\n-+-\n--+\n+++\n".into(),
        "xq4_456\n".into(),
    ] {
        let error = Loader::new().read(one.repeat(2).as_bytes()).unwrap_err();
        assert!(error.to_string().contains("another pattern"), "{one}: {error}");
    }
}

#[test]
fn a_script_that_adds_cells_is_refused_but_not_a_label_that_names_it() {
    let pasting = format!("{FILE}\n#C [[ RLE b 2o$2o!\n#C PASTE b 4 0 ]]");
    assert_refused(&pasting, Some(4), "PASTE");
    assert_eq!(choices_for(&pasting), [GLIDER]);
    let saved = written(Format::Rle, &Loader::new().format("rle").read(pasting.as_bytes()).unwrap().pattern);
    for text in [saved, format!("{FILE}\n#C [[ LABEL 0 0 4 \"now PASTE it\" ]] PASTE")] {
        assert_eq!(body_of(&load(text).pattern), GLIDER);
    }
}

#[test]
fn another_game_of_mcell_is_named() {
    assert_refused("#MCell 4.00\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L AB", Some(2), "Cyclic CA");
    assert_refused("#MCell 4.00\n#GAME User DLL\n#RULE Rug\n#L AB", Some(2), "User DLL");
}

#[test]
fn marks_are_dropped_under_a_rule_that_lacks_them() {
    for (own, cells, rule, expected) in
        [("LifeHistory", "ABCDEF", "Life", "obobo"), ("LifeSuper", "GHIJMN", "LifeHistory", "CDABA")]
    {
        let text = format!("x = 6, y = 1, rule = {own}\n{cells}!");
        let changed = Loader::new().rule(rule).read(text.as_bytes()).unwrap().pattern;
        assert_eq!(body_of(&changed), format!("{expected}!"));
        let as_tree = crate::pattern::tests::as_tree(&load(text).pattern);
        assert!(as_tree.with_rule(changed.rule()).unwrap() == changed);
    }
}

#[test]
fn what_golly_cannot_read_is_written_with_a_warning() {
    for (text, format, warning) in [
        ("#CXRLE Pos=3000000000,0\no!", Format::Rle, ".mc"),
        ("x = 1, y = 1, rule = Bosco\no!", Format::Macrocell, ".rle"),
        ("x = 1, y = 1, rule = B03/S23\no!", Format::Macrocell, ".rle"),
        ("x = 1, y = 1, rule = B2o/S2m34H\no!", Format::Rle, "hexagonal"),
    ] {
        assert!(text_of(&format.write(&load(text).pattern, Vec::new()).unwrap()).contains(warning), "{text}");
    }
    assert!(
        Format::Rle
            .write(&load("x = 1, y = 1, rule = B2/S34HSuper\no!").pattern, Vec::new())
            .unwrap()
            .is_empty()
    );
}
