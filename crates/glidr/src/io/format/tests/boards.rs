//! Grids and lists, as students keep them.

use super::*;

const ROWS: [&str; 5] = ["00000", "00100", "00010", "01110", "00000"];

pub(super) fn drawn(rows: &[impl AsRef<str>], [dead, alive, between]: [&str; 3]) -> String {
    let cells =
        |row: &str| row.chars().map(|cell| if cell == '1' { alive } else { dead }).collect::<Vec<_>>();
    rows.iter().map(|row| cells(row.as_ref()).join(between) + "\n").collect()
}

/// The dead cell, the live cell, and what lies between cells.
pub(super) const STYLES: [[&str; 3]; 17] = [
    ["0", "1", ""],
    ["0", "1", " "],
    ["0", "1", ","],
    ["0", "1", ", "],
    ["0", "1", ";"],
    ["0", "1", "\t"],
    ["0", "255", " "],
    ["0.0", "1.0", ","],
    ["0.000000000000000000e+00", "1.000000000000000000e+00", " "],
    ["False", "True", ","],
    ["", "X", ","],
    ["\"\"", "\"x\"", ";"],
    [".", "*", ","],
    ["-", "1", ""],
    [".", "0", ""],
    ["-", "+", " "],
    ["-", "#", ""],
];

#[test]
fn a_grid_is_read_in_any_style_under_any_head() {
    for style in STYLES {
        for head in [
            "",
            "5 5\n",
            "5\n5\n",
            "5\n",
            "My glider\n\n",
            "Glider 2\n5,5\n",
            "5 5 20\n",
            "# A remark\n5x5\n",
        ] {
            let text = format!("{head}{}\nThe end.\n", drawn(&ROWS, style));
            let Loaded { pattern, warnings, board, .. } = load(&text);
            assert_eq!((body_of(&pattern).as_str(), corner(&pattern)), (GLIDER, (1, 1)), "{text}");
            assert_eq!(board.unwrap().height, 5u32.into(), "{text}");
            assert!(warnings.is_empty(), "{text}");
        }
    }
}

#[test]
fn other_grids_and_lists_give_the_glider() {
    for text in [
        "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "board = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1\n",
        "0,1,0,\n0,0,1,\n1,1,1,\n",
        "010\n\n001\n\n111\n",
        "3 3 10\n0 1 0\n0 0 1\n1 1 1\n",
        "\tX\t\n\t\tX\nX\tX\tX\n",
        ":glider: The smallest spaceship.\n\t.O.\n\t..O\n\tOOO\n",
        "Glider\n======\n.O.\n..O\nOOO\n",
        ",O,\n,,O\nOOO\n",
        "1 0\n2 1\n0 2\n1 2\n2 2\n",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
        "row,col\n0,1\n1,2\n2,0\n2,1\n2,2\n",
        "5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "20\n20\n39\n5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "10 x 10\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)",
        "[[0. 1.\n  0.]\n [0. 0.\n  1.]\n [1. 1.\n  1.]]",
        "[[False  True False]\n [False False  True]\n [ True  True  True]]",
        "[['.' '*' '.']\n ['.' '.' '*']\n ['*' '*' '*']]",
        "glider = [\n    [0, 1, 0],  # row 1\n    [0, 0, 1],\n    [1, 1, 1],\n]",
        "rows = [\n  '.O.',\n  '..O',\n  'OOO',\n]",
        "['.#.', '..#', '###']",
        "int board[3][3] = {\n  {0, 1, 0},\n  {0, 0, 1},\n  {1, 1, 1}\n};",
        "A = [0 1 0; 0 0 1; 1 1 1];",
        "[0 1 0\n 0 0 1\n 1 1 1]",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 0 1 0\n\"2\" 0 0 1\n\"3\" 1 1 1\n",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n",
        "1,2,3\n0,1,0\n0,0,1\n1,1,1\n",
        "A,B,C\n0,1,0\n0,0,1\n1,1,1\n",
        "sep=;\nGlider;;\n;;\n0;1;0\n0;0;1\n1;1;1\n;;\n",
        "0 1 0 # first\n0 0 1\n1 1 1\n",
        "#####\n# Glider\n#####\n010\n001\n111\n-----\n",
        "3 rows\n3 columns\n.O.\n..O\nOOO\n",
        ".O.\n\n..O\n\nOOO\n\n",
        "!Name: Glider\n\n.O\n\n..O\n\nOOO\n",
        "rule = B3/S23\n.O.\n..O\nOOO\n",
        ".$.\n..$\n$$$\n",
        ",x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2\n",
        "x,y,alive\n0,0,0\n1,0,1\n2,1,1\n0,2,1\n1,2,1\n2,2,1\n",
        "1.0e+00 0.0e+00\n2.0 1.0\n0 2\n1 2\n2 2\n",
        "cells = {\n  (1, 0), (2, 1),\n  (0, 2), (1, 2), (2, 2),\n}",
        "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)\n",
        "Glider\n#R B3/S23\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
    ] {
        let Loaded { pattern, warnings, .. } = load(text);
        assert_eq!((body_of(&pattern).as_str(), corner(&pattern)), (GLIDER, (0, 0)), "{text}");
        assert!(warnings.is_empty(), "{text}");
    }
}

#[test]
fn a_grid_may_hold_states() {
    let text = b"0123\n3333\n0000\n";
    assert_eq!(body_of(&Loader::new().rule("WireWorld").read(text).unwrap().pattern), ".ABC$4C!");
    assert_refused(text, Some(1), "state 2");
}

#[test]
fn a_file_with_two_meanings_is_refused_with_a_choice_for_each() {
    for (text, meanings) in [
        ("4,2\n5,2\n6,2\n", &["3o!", "2o!"][..]),
        ("12,12\n4,7\n5,7\n6,7\n", &["3o5$8bo!", "3o!"]),
        ("4 7\n5 7\n6 7\n-1 -1\n", &["o8$5b3o!", "3o!"]),
        ("20\n4 7\n5 7\n6 7\n", &["3o!"]),
        ("6\n6\n10\n5\n0 0\n0 1\n1 0\n1 1\n3 3\n", &["2o$2o2$3bo!", "2o$2o2$3bo2$10bo!"]),
        ("0 0\n0 1\n1 1\n", &["o$2o!", "bo$2o!"]),
        ("[[1,1],[1,0]]", &["o$o!", "2o$o!"]),
        ("oxo\nxxo\n", &["obo$2bo!", "bo$2o!"]),
        (" 0\n000\n", &["bo$3o!"]),
        (".O\n\n..O\n\nOOO\n", &[GLIDER, "bo2$2bo2$3o!"]),
        ("  *\n    *\n* * *\n", &[GLIDER, "2bo$4bo$obobo!"]),
    ] {
        assert_eq!(choices_for(text), meanings, "{text}");
    }
}

#[test]
fn conventions_settle_what_they_can() {
    for (text, cells) in [
        ("0000\n0001\n0110\n0110\n", "2bo$2o$2o!"),
        ("00\n01\n10\n11\n", "bo$o$2o!"),
        ("10 3\n4 7\n5 7\n6 7\n", "3o!"),
        ("0\n1\n1 1\n", "o!"),
        ("0\n0\n", "!"),
        ("1 1\n1 1\n0 0\n", "2o$2o!"),
        ("OO\nOO\n\n\nOO\nOO\n", "2o$2o3$2o$2o!"),
    ] {
        assert_eq!(body_of(&load(text).pattern), cells, "{text}");
    }
}

#[test]
fn a_board_that_has_a_size_says_so() {
    for (text, size) in [
        ("010\n001\n", Some([3, 2])),
        ("2 5\n.O\n..O\n", Some([5, 2])),
        ("20 x 10\n4 7\n", Some([20, 10])),
        ("| |*|\n", Some([2, 1])),
        (".O\n..O\n", None),
        ("4 7\n5 7\n", None),
    ] {
        assert_eq!(load(text).size, size, "{text}");
    }
}

#[test]
fn what_no_reading_explains_whole_is_refused_for_its_true_cause() {
    assert_refused("2 1\n2 2\n2 3\n-1 -1\n1\n", Some(5), "not an x and a y");
    assert_refused("4\n5\n1 0\n2 1\n0 2\n1 2\n", Some(2), "5 cells are promised, but only 4");
    assert_refused("4\n3\n2 1\n2 2\n2 3\n-1 -1\n", Some(6), "more cells than the 3");
    assert_refused("4 3\n0 1 0\n0 0 1\n1 1 1\n", Some(1), "3 wide and 3 high");
    assert_refused("10\n.O.\n..O\nOOO\n", Some(1), "nor the size");
    assert_refused("id,delta,stop_0,stop_1,stop_2,stop_3\n0,3,0,1,1,1\n1,1,1,1,1,1\n", Some(1), "each row");
    assert_refused("[[0, 1, 0],\n [0, 0, 1],\n [1, 1", Some(1), "cut short");
    assert_refused("[[0 1 ... 0]\n [0 0 ... 1]]", Some(2), "`...`");
    assert_refused("[[[0 1]\n  [1 0]]\n\n [[1 1]\n  [1 0]]]", Some(1), "several boards");
    assert_refused(".AA.\n.AA.\n.ABC\n", Some(3), "not a row");
    assert_refused("...\nOOO\n...\n\n.O.\n.O.\n.O.\n", Some(5), "another pattern");
}

#[test]
fn a_damaged_grid_or_list_is_refused_with_its_line() {
    assert_refused("0100\n0010\n111\n0000\n", Some(3), "3 cells, but the first has 4");
    assert_refused("111\n0100\n0010\n0000\n", Some(1), "neither a row");
    assert_refused("0 1 0\n0 0 l\n1 1 1\n", Some(2), "`l`");
    assert_refused("-+--\n--+-\n+++?\n", Some(3), "`?`");
    assert_refused("1 0\n2 1\n0 2 7\n1 2\n", Some(3), "x and a y");
    assert_refused("1 0\n2 1\nO 2\n1 2\n", Some(3), "x and a y");
    assert_refused("5\n10 0\n20 1\n", Some(1), "2 cells follow");
}

#[test]
fn a_row_with_a_bad_value_is_no_title_and_no_comment() {
    for text in [
        "#DIV/0!,1,0\n0,0,1\n1,1,1\n",
        "about 0,1,0\n0,0,1\n1,1,1\n",
        "x,y\ninf,10\n12,11\n10,12\n",
        "x,y\n12,11\n#N/A,10\n10,12\n",
        "[[null,1,0],[0,0,1],[1,1,1]]",
    ] {
        let error = Loader::new().read(text.as_bytes()).expect_err(text);
        assert!(error.to_string().contains("stands where a number should"), "{error}");
    }
    assert_eq!(load("x,y\n12,11\n# 11,10\n10,12\n").pattern.population(), 2u32.into());
}

#[test]
fn a_double_spaced_grid_of_ones_is_not_taken_for_a_list() {
    for text in
        ["1,1\n\n1,1\n\n", "1, 1\r\n\r\n1, 1\r\n\r\n", "1\t1\n\n1\t1\n\n", "1,1\n\n1,1\n\n1,1\n\n1,1\n\n"]
    {
        assert!(Loader::new().read(text.as_bytes()).is_err(), "{text}");
    }
}
