//! The operations on patterns against maps of single cells, as rows and as trees.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use num_bigint::BigInt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

type CellMap = BTreeMap<Point, u8>;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// Near a small multiple of 1, or now and then of a vast power of two.
fn far() -> impl Strategy<Value = BigInt> {
    let power = prop_oneof![3 => Just(0), 1 => 0..130usize];
    (-2..3i64, power, -70..70i64).prop_map(|(times, power, near)| (BigInt::from(times) << power) + near)
}

fn in_five_states(cells: Cells) -> Pattern {
    Pattern::new(cells, "/2/5".parse().unwrap(), BigUint::ZERO, Notes::default())
}

/// Cells in five states, near the origin or very far from it.
pub(crate) fn scattered() -> impl Strategy<Value = Pattern> {
    let cells = prop::collection::vec((-40..40i64, -40..40i64, 1..5u8), 0..300);
    (cells, [far(), far()])
        .prop_map(|(cells, origin)| in_five_states(Cells::Rows(origin, Rows::from_cells(3, cells))))
}

/// Rows of several spans, with gaps within them and between them.
fn wide() -> impl Strategy<Value = Pattern> {
    let cells = prop::collection::vec((-900..900i64, -4..4i64, 1..5u8), 0..80);
    (cells, [far(), far()])
        .prop_map(|(cells, origin)| in_five_states(Cells::Rows(origin, Rows::from_cells(3, cells))))
}

pub(crate) fn as_tree(pattern: &Pattern) -> Pattern {
    let cells = Cells::Tree(pattern.cells.tree().into_owned());
    Pattern::new(cells, pattern.rule.clone(), pattern.generation.clone(), pattern.notes.clone())
}

pub(crate) fn cells_of(pattern: &Pattern) -> CellMap {
    let ([left, top], rows) = pattern.cells.rows().unwrap();
    rows.cells().map(|(x, y, state)| ([&left + x, &top + y], state)).collect()
}

fn cells_where(pattern: &Pattern, is_kept: impl Fn(&Point) -> bool) -> CellMap {
    cells_of(pattern).into_iter().filter(|(place, _)| is_kept(place)).collect()
}

fn cells_moved(pattern: &Pattern, new_place: impl Fn(BigInt, BigInt) -> Point) -> CellMap {
    cells_of(pattern).into_iter().map(|([x, y], state)| (new_place(x, y), state)).collect()
}

fn joined(mut cells: CellMap, more: CellMap) -> CellMap {
    cells.extend(more);
    cells
}

/// The result of every kind of edit.
fn edits(own: &Pattern, other: &Pattern, keep: &Bounds) -> Vec<Pattern> {
    let results = [
        own.union(other),
        own.intersection(other),
        own.difference(other),
        own.symmetric_difference(other),
        own.crop(keep),
        own.flip_left_right(),
        own.flip_top_bottom(),
        own.rotate(1),
        own.rotate(2),
        own.with_rule(&"/2/3".parse().unwrap()),
        own.with_rule(&"B3/S23:T300,0".parse().unwrap()),
    ];
    results.into_iter().map(Result::unwrap).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn set_operations(own in scattered(), other in scattered(), is_tree: bool) {
        let (Some(here), Some(there)) = (own.bounds(), other.bounds()) else { return Ok(()) };
        let other = other.shift(here.x - there.x + 3, here.y - there.y - 9).unwrap();
        let own = if is_tree { as_tree(&own) } else { own };
        let own_cells = cells_of(&own);
        let other_cells = cells_of(&other);
        let shared = cells_where(&own, |place| other_cells.contains_key(place));
        let only_own = cells_where(&own, |place| !other_cells.contains_key(place));
        let only_other = cells_where(&other, |place| !own_cells.contains_key(place));

        prop_assert_eq!(cells_of(&own.union(&other).unwrap()), joined(only_own.clone(), other_cells));
        prop_assert_eq!(cells_of(&own.intersection(&other).unwrap()), shared);
        prop_assert_eq!(&cells_of(&own.difference(&other).unwrap()), &only_own);
        prop_assert_eq!(cells_of(&own.symmetric_difference(&other).unwrap()), joined(only_own, only_other));
    }

    #[test]
    fn moves(rows in scattered(), [dx, dy] in [far(), far()]) {
        let Some(bounds) = rows.bounds() else { return Ok(()) };
        let [left, top] = [&bounds.x, &bounds.y];
        let [right, bottom]: Point = bounds.extent().map(|range| range.end - 1);
        let shifted = cells_moved(&rows, |x, y| [x + &dx, y + &dy]);
        let left_right = cells_moved(&rows, |x, y| [left + &right - x, y]);
        let top_bottom = cells_moved(&rows, |x, y| [x, top + &bottom - y]);
        let turned = cells_moved(&rows, |x, y| [left + &bottom - y, top + x - left]);
        for pattern in [as_tree(&rows), rows] {
            prop_assert_eq!(&cells_of(&pattern.shift(dx.clone(), dy.clone()).unwrap()), &shifted);
            prop_assert_eq!(&cells_of(&pattern.flip_left_right().unwrap()), &left_right);
            prop_assert_eq!(&cells_of(&pattern.flip_top_bottom().unwrap()), &top_bottom);
            prop_assert_eq!(&cells_of(&pattern.rotate(1).unwrap()), &turned);
            prop_assert!(pattern.rotate(2).unwrap().rotate(-1).unwrap() == pattern.rotate(5).unwrap());
        }
    }

    #[test]
    fn crops(rows in scattered(), [dx, dy] in [-20..70, -20..70], [width, height] in [0..90u32, 0..90u32]) {
        let Some(bounds) = rows.bounds() else { return Ok(()) };
        let keep = Bounds::new(bounds.x + dx, bounds.y + dy, width, height);
        let [columns, lines] = keep.extent();
        let kept = cells_where(&rows, |[x, y]| columns.contains(x) && lines.contains(y));
        for pattern in [as_tree(&rows), rows] {
            prop_assert_eq!(&cells_of(&pattern.crop(&keep).unwrap()), &kept);
        }
    }

    #[test]
    fn equal_cells_are_equal_however_they_are_stored(pattern in scattered()) {
        let hasher = RandomState::new();
        let tree = as_tree(&pattern);
        let (corner, rows) = tree.cells.rows().unwrap();
        let from_corner = in_five_states(Cells::Rows(corner, rows.into_owned()));
        for same in [&tree, &from_corner] {
            prop_assert!(pattern == *same);
            prop_assert_eq!(hasher.hash_one(&pattern), hasher.hash_one(same));
        }
    }

    #[test]
    fn states_that_a_rule_lacks_become_one(pattern in scattered()) {
        let fewer = pattern.with_rule(&"/2/3".parse().unwrap()).unwrap();
        let mut expected = cells_of(&pattern);
        for state in expected.values_mut().filter(|state| **state > 2) {
            *state = 1;
        }
        let is_unchanged = expected == cells_of(&pattern);
        prop_assert_eq!(fewer.with_rule(pattern.rule()).unwrap() == pattern, is_unchanged);
        prop_assert_eq!(cells_of(&fewer), expected);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rows_are_edited_as_trees_are(own in wide(), other in wide(), [x, y] in [far(), far()], side in far()) {
        let keep = Bounds::new(x, y, side.magnitude().clone(), side.magnitude().clone());
        let as_trees = edits(&as_tree(&own), &as_tree(&other), &keep);
        for (from_rows, from_trees) in edits(&own, &other, &keep).into_iter().zip(as_trees) {
            prop_assert!(as_tree(&from_rows) == from_trees);
            prop_assert_eq!(from_rows.bounds(), from_trees.bounds());
        }
    }
}

#[test]
fn edited_rows_leave_nothing_to_expand() {
    let soup = Pattern::load("random:200x200").unwrap();
    let stroke = Pattern::load("3o!").unwrap().shift(-5, 70).unwrap();
    for edited in edits(&soup, &stroke, &Bounds::new(10, 10, 50u32, 50u32)) {
        assert_eq!(edited.cells.squares_to_expand(), 0.0);
    }
    assert!(as_tree(&soup).cells.squares_to_expand() >= 49.0);
}

#[test]
fn a_vast_pattern_is_edited_in_a_moment() {
    let stream = Pattern::load("gosper-gun").unwrap().advance(1u128 << 100).unwrap();
    let turned = stream.rotate(1).unwrap().shift(-(1i128 << 101) - 7, 3).unwrap();
    let both = stream.union(&turned).unwrap();
    assert_eq!(both.population(), stream.population() * 2u32);
    assert!(both.crop(&stream.bounds().unwrap()).unwrap() == stream);
}

#[test]
fn no_cell_leaves_a_bounded_grid_unnoticed() {
    let torus = "B3/S23:T4,0".parse().unwrap();
    let row = Pattern::from_states(&[1, 1, 0, 1], 4, &torus).unwrap();
    assert!(row.shift(0, 99).is_ok());
    assert!(row.shift(1, 0).is_err());
    assert!(Pattern::from_states(&[1; 5], 5, &torus).is_err());
    assert_eq!(Pattern::load("5o!").unwrap().with_rule(&torus).unwrap().population(), 2u32.into());
}

#[test]
fn states_must_belong_to_the_rule_and_fill_their_rows() {
    assert!(Pattern::from_states(&[2], 1, &Rule::default()).is_err());
    assert!(Pattern::from_states(&[1; 3], 2, &Rule::default()).is_err());
}
