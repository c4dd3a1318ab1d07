//! JSON, and NumPy's own files.

use super::*;

#[test]
fn json_in_its_usual_shapes_gives_the_glider() {
    for text in [
        "[\n [\n  0,\n  1,\n  0\n ],\n [0, 0, 1],\n [1, 1, 1]\n]",
        "[[false, true, false], [false, false, true], [true, true, true]]",
        r#"[[" ", "X", " "], [" ", " ", "X"], ["X", "X", "X"]]"#,
        r#"[".\u2588.", "..\u2588", "\u2588\u2588\u2588"]"#,
        r#"{"name": "Glider", "size": [9, 9], "board": {"cells": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]}}"#,
        r#"[{"row": 0, "col": 1}, {"row": 1, "col": 2}, {"row": 2, "col": 0}, {"row": 2, "col": 1}, {"row": 2, "col": 2}]"#,
    ] {
        assert_eq!(body_of(&load(text).pattern), GLIDER, "{text}");
    }
}

#[test]
fn json_is_never_a_coordinate_file_and_may_name_its_rule() {
    let loaded = load(r#"{"rule": "B36/S23", "generations": 7, "cells": [[5, 2], [5, 3], [5, 4]]}"#);
    assert_eq!(body_of(&loaded.pattern), "o$o$o!");
    assert_eq!(loaded.pattern.rule().to_string(), "B36/S23");
    assert_eq!(loaded.generations, Some(7u32.into()));
}

#[test]
fn json_that_is_not_one_board_is_refused() {
    assert_refused("[0, 1, 0]", Some(1), "flat");
    assert_refused("[\n[[0, 1]],\n[[1, 0]]]", Some(2), "several boards");
    assert_refused("[[0, 1, 0],\n [0, 1]]", Some(2), "2 cells, but the first has 3");
    assert_refused(r#"{"birth": [3, 6], "cells": [[1, 2]]}"#, None, "`birth` and `cells`");
}

fn npy(kind: &str, is_by_columns: bool, shape: &str, values: &[u8]) -> Vec<u8> {
    let order = if is_by_columns { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), values].concat()
}

#[test]
fn an_array_of_any_kind_and_order_gives_the_glider() {
    let cells = [0u8, 1, 0, 0, 0, 1, 1, 1, 1];
    let doubles: Vec<u8> = cells.iter().flat_map(|&cell| f64::from(cell).to_be_bytes()).collect();
    let pairs: Vec<u8> = [1i64, 0, 2, 1, 0, 2, 1, 2, 2, 2].into_iter().flat_map(i64::to_le_bytes).collect();
    for file in [
        npy("|b1", false, "3, 3", &cells),
        npy("|u1", true, "3, 3", &[0, 0, 1, 1, 0, 1, 0, 1, 1]),
        npy(">f8", false, "3, 3", &doubles),
        npy("<i8", false, "5, 2", &pairs),
    ] {
        assert_eq!(body_of(&load(file).pattern), GLIDER);
    }
    assert_refused(npy("|u1", false, "3, 3", &cells[..8]), None, "cut short");
    assert_refused(npy("|u1", false, "99999999, 99999999", &cells), None, "cut short");
    assert_refused(npy("|u1", false, "1, 3, 3", &cells), None, "[1, 3, 3]");
    assert_refused(npy("<U1", false, "1, 1", &cells), None, "neither numbers nor booleans");
}
