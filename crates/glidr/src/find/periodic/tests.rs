//! Each method alone, against brute force and against the others.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::backtrack::Turn;
use super::*;
use crate::base::platform::{Deadline, Workers};
use crate::find::tests::all_patterns;
use crate::find::{Motion, plain_step};
use crate::pattern::tests::seeded;
use crate::rule::Rule;

const PLENTY: usize = 1 << 30;

/// The first pattern in one room. With no memory for tables, a strip is searched as a wide one.
fn search(rule: &Rule, motion: Motion, room: Room, bytes: usize, threads: usize) -> Option<Answer> {
    let limits = Limits {
        width: Some(room.width as u32),
        height: room.height.map(|side| side as u32),
        is_mirrored: room.is_mirrored,
        is_even: None,
    };
    let question = Question::new(rule, motion, limits).unwrap();
    let mut search = room.search(&question, usize::MAX, Allowance::new(bytes)).unwrap();
    let turn = Turn { nodes: 1000, deadline: Deadline::NEVER, bytes: PLENTY, longest_rows: usize::MAX };
    let workers = Workers::new(Some(threads));
    while !search.is_exhausted() {
        let harvests = search.take_turn(turn, &workers).unwrap();
        if let Some(cells) = harvests.iter().flat_map(|harvest| &harvest.goals).next() {
            return Some(question.answer(cells).unwrap().expect("it fits its room"));
        }
    }
    None
}

fn room(width: usize, height: Option<usize>, is_mirrored: bool) -> Room {
    Room { width, height, is_mirrored, is_transposed: false }
}

/// The period and displacement of each pattern that stays in the box for its period, and whether it is symmetric.
fn brute_force(rule: &Rule, size: Place) -> BTreeSet<([usize; 3], bool)> {
    const LONGEST_PERIOD: usize = 6;
    let is_inside = |place: &Place| (0..2).all(|axis| (0..size[axis]).contains(&place[axis]));
    let mut motions = BTreeSet::new();
    for start in all_patterns([0, 0], size).skip(1) {
        let mut cells = start.clone();
        for period in 1..=LONGEST_PERIOD {
            cells = plain_step(rule, &cells);
            let (Some(first), Some(now)) = (start.first(), cells.first()) else { break };
            let [dx, dy] = [now[0] - first[0], now[1] - first[1]];
            if start.iter().map(|[x, y]| [x + dx, y + dy]).eq(cells.iter().copied()) {
                let is_symmetric = start.iter().all(|&[x, y]| start.contains(&[size[0] - 1 - x, y]));
                let motion = [period, dx.unsigned_abs() as usize, dy.unsigned_abs() as usize];
                motions.extend([(motion, false), (motion, is_symmetric)]);
                break;
            }
            if !cells.iter().all(is_inside) {
                break;
            }
        }
    }
    motions
}

/// Rules with many small ships and oscillators.
pub(super) fn lively_rule() -> impl Strategy<Value = Rule> {
    "B(2-?[cek]{1,2}[in]?|2a?[ei])?3(-[cjnqry]{1,2})?(4[aiqt])?5?6?/S0?(1[ce]?)?(2(-[aik])?)?(3(-[aijq])?)?(4[aerw]?)?5?"
        .prop_filter_map("letters repeat", |rule| rule.parse().ok())
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_box_has_just_what_brute_force_finds(rule in lively_rule(), is_wide: bool) {
        let [width, height] = if is_wide { [4, 3] } else { [3, 4] };
        let motions = brute_force(&rule, [width as i64, height as i64]);
        for period in 1..=6 {
            for [dx, dy] in [[0, 0], [0, 1], [1, 0], [1, 1], [0, 2], [2, 0], [2, 1], [0, 3]] {
                for is_mirrored in [false, dx == 0] {
                    let found = search(&rule, Motion { period, dx, dy }, room(width, Some(height), is_mirrored), PLENTY, 1);
                    prop_assert_eq!(found.is_some(), motions.contains(&([period, dx, dy], is_mirrored)), "({},{})c/{}", dx, dy, period);
                }
            }
        }
    }

    #[test]
    fn rows_and_cells_agree(rule in lively_rule(), is_mirrored: bool, width in 3..6usize) {
        let width = if is_mirrored { width + 3 } else { width };
        for [period, dy] in [[1, 1], [2, 1], [2, 2], [3, 1], [3, 2], [4, 1], [4, 2], [5, 2]] {
            let motion = Motion { period, dx: 0, dy };
            let by_tables = search(&rule, motion, room(width, None, is_mirrored), PLENTY, 2);
            let by_columns = search(&rule, motion, room(width, None, is_mirrored), 0, 1);
            prop_assert_eq!(by_tables.is_some(), by_columns.is_some(), "{}", motion);
            let in_box = search(&rule, motion, room(width, Some(8), is_mirrored), PLENTY, 2);
            prop_assert!(in_box.is_none() || by_tables.is_some(), "{}", motion);
            let is_short = |ship: Answer| ship.pattern.bounds().unwrap().height + 2 * period <= 8u32.into();
            prop_assert!(in_box.is_some() || !by_tables.is_some_and(is_short), "{}", motion);
        }
    }
}

#[test]
fn every_size_of_table_agrees_with_the_columns() {
    for (motion, is_mirrored, widths) in [("c/2", false, 6..11), ("c/2", true, 13..22), ("c/3", true, 10..14)]
    {
        let motion: Motion = motion.parse().unwrap();
        let has_ship = |bytes| {
            widths.clone().map(move |width| {
                search(&Rule::default(), motion, room(width, None, is_mirrored), bytes, 1).is_some()
            })
        };
        assert!(has_ship(PLENTY).eq(has_ship(0)), "{motion}");
    }
}
