//! Any board, written in any of the ways that people write one, comes back the same or is refused.

use proptest::prelude::*;

use super::boards::{STYLES, drawn};
use super::*;

/// Rows of `0` and `1`.
type Board = Vec<String>;

fn any_board() -> impl Strategy<Value = Board> {
    let rows = |width: usize| {
        prop::collection::vec(prop::string::string_regex(&format!("[01]{{{width}}}")).unwrap(), 1..8)
    };
    (1..9usize).prop_flat_map(rows).prop_filter("it has a live cell", |rows| rows.concat().contains('1'))
}

fn cells_of(board: &Board) -> Vec<[usize; 2]> {
    let rows = board.iter().enumerate();
    rows.flat_map(|(y, row)| row.match_indices('1').map(move |(x, _)| [x, y])).collect()
}

fn expected(board: &Board) -> String {
    let cells = cells_of(board).into_iter().map(|[x, y]| (x as i64, y as i64));
    body_of(&Pattern::from_cells(cells, &Default::default()).unwrap())
}

fn as_grids(board: &Board, style: [&str; 3]) -> Vec<String> {
    let [height, width] = [board.len(), board[0].len()];
    let rows = drawn(board, style);
    let numbers: Vec<Vec<u8>> =
        board.iter().map(|row| row.bytes().map(|cell| cell - b'0').collect()).collect();
    let heading: String = (0..width).map(|x| format!(",{x}")).collect();
    let csv = drawn(board, ["0", "1", ","]);
    let empty = ",".repeat(width - 1);
    let indexed: String = csv.lines().enumerate().map(|(y, row)| format!("{y},{row}\n")).collect();
    vec![
        format!("My board\n\n{rows}\nThe end.\n"),
        format!("{width}x{height}\n{rows}"),
        format!("```text\n{rows}```"),
        rows.replace('\n', "\r\n\r\n"),
        format!("{heading}\n{indexed}"),
        format!("Board{empty}\n{empty}\n{csv}{empty}\n"),
        serde_json::to_string_pretty(&numbers).unwrap(),
        serde_json::json!({"width": width, "height": height, "cells": board}).to_string(),
        format!("board = {numbers:?}"),
        format!("{numbers:#?}"),
        format!("{numbers:?}").replace("], ", "]\n ").replace(',', ""),
        rows,
    ]
}

fn as_lists(board: &Board, between: &str) -> Vec<String> {
    let [height, width] = [board.len(), board[0].len()];
    let cells = cells_of(board);
    let count = cells.len();
    let pairs: String = cells.iter().map(|[x, y]| format!("{x}{between}{y}\n")).collect();
    let turned: String = cells.iter().map(|[x, y]| format!("{y}{between}{x}\n")).collect();
    let objects: Vec<_> = cells.iter().map(|[x, y]| serde_json::json!({"x": x, "y": y})).collect();
    let mut lists = vec![
        format!("7\n{count}\n{pairs}"),
        format!("{count}\n{pairs}"),
        format!("{height}\n{width}\n7\n{count}\n{pairs}"),
        format!("{width} x {height}\n{pairs}"),
        format!("x{between}y\n{pairs}"),
        format!("row{between}col\n{turned}"),
        serde_json::to_string_pretty(&cells).unwrap(),
        serde_json::to_string_pretty(&objects).unwrap(),
        format!("alive = {:?}", Vec::from_iter(cells.iter().map(|&[x, y]| (x, y)))),
    ];
    // By convention, numbers parted by blanks whose count is right are a coordinate file.
    if between == "," || cells[0][1] != count - 1 {
        lists.push(pairs.clone());
    }
    if count > 1 && (between == "," || cells[0][1] != count) {
        lists.push(format!("{pairs}-1{between}-1\n"));
    }
    if count > 1 {
        lists.push(format!("{width}{between}{height}\n{pairs}"));
    }
    lists
}

proptest! {
    #![proptest_config(crate::pattern::tests::seeded(1500))]

    #[test]
    fn a_board_comes_back_the_same_or_is_refused(board in any_board(), style in 0..STYLES.len(), between in "[ ,\t]") {
        // Rows such as `00` and `0.0` are dead cells, unless a dot at an edge shows that 0 is alive.
        prop_assume!(STYLES[style][1] != "0" || board.iter().any(|row| row.starts_with('0') || row.ends_with('0')));
        // `255 0` is a coordinate file with no cells.
        prop_assume!(STYLES[style][1] != "255" || board.concat() != "10");
        for text in [as_grids(&board, STYLES[style]), as_lists(&board, &between)].concat() {
            if let Ok(loaded) = Loader::new().read(text.as_bytes()) {
                prop_assert_eq!(body_of(&loaded.pattern), expected(&board), "{}", text);
            }
        }
    }

    #[test]
    fn an_ordinary_grid_is_never_refused(board in prop::collection::vec("01[01]{5}", 3..9), style in 0..STYLES.len()) {
        for text in as_grids(&board, STYLES[style]) {
            // Where blanks are dead cells, a blank line may be a dead row.
            let may_be_refused = STYLES[style][0].trim_matches('"').is_empty() && text.contains("\r\n\r\n");
            if !may_be_refused {
                prop_assert_eq!(body_of(&load(&text).pattern), expected(&board), "{}", text);
            }
        }
    }
}
