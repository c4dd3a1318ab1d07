//! The operations on patterns against maps of single cells.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

fn far() -> impl Strategy<Value = BigInt> {
    (-2..3i64, prop_oneof![3 => Just(0), 1 => 0..130usize], -70..70i64)
        .prop_map(|(times, power, near)| (BigInt::from(times) << power) + near)
}

/// Cells in five states, near the origin or very far from it.
pub(crate) fn scattered() -> impl Strategy<Value = Pattern> {
    (prop::collection::vec((-40..40i64, -40..40i64, 1..5u8), 0..300), [far(), far()]).prop_map(
        |(cells, origin)| {
            Pattern::new(
                Cells::Rows(origin, Rows::from_cells(3, cells)),
                "/2/5".parse().unwrap(),
                0u32.into(),
                Notes::default(),
            )
        },
    )
}

pub(crate) fn as_tree(pattern: &Pattern) -> Pattern {
    Pattern::new(
        Cells::Tree(pattern.cells.tree().into_owned()),
        pattern.rule.clone(),
        0u32.into(),
        Notes::default(),
    )
}

pub(crate) fn cells_of(pattern: &Pattern) -> BTreeMap<Point, u8> {
    let ([left, top], rows) = pattern.cells.rows().unwrap();
    rows.cells().map(|(x, y, state)| ([&left + x, &top + y], state)).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn set_operations(a in scattered(), b in scattered(), is_tree: bool) {
        let (Some(first), Some(second)) = (a.bounds(), b.bounds()) else { return Ok(()) };
        let b = b.shift(first.x - second.x + 3, first.y - second.y - 9).unwrap();
        let (a, own, other) = (if is_tree { as_tree(&a) } else { a.clone() }, cells_of(&a), cells_of(&b));
        let only = |of: &BTreeMap<Point, u8>, among: &BTreeMap<Point, u8>, shared: bool| {
            of.clone().into_iter().filter(|(at, _)| among.contains_key(at) == shared).collect::<Vec<_>>()
        };
        for (result, parts) in [
            (a.union(&b), [only(&own, &other, false), other.clone().into_iter().collect()]),
            (a.intersection(&b), [only(&own, &other, true), vec![]]),
            (a.difference(&b), [only(&own, &other, false), vec![]]),
            (a.symmetric_difference(&b), [only(&own, &other, false), only(&other, &own, false)]),
        ] {
            prop_assert_eq!(cells_of(&result.unwrap()), parts.concat().into_iter().collect());
        }
    }

    #[test]
    fn moves_and_crops(rows in scattered(), [dx, dy] in [far(), far()], [x, y, width, height] in [0..90u32, 0..90u32, 0..90u32, 0..90u32]) {
        let Some(bounds) = rows.bounds() else { return Ok(()) };
        let (left, top) = (&bounds.x, &bounds.y);
        let [right, bottom]: Point = [left + BigInt::from(bounds.width) - 1, top + BigInt::from(bounds.height) - 1];
        let mapped = |map: &dyn Fn(BigInt, BigInt) -> Point| cells_of(&rows).into_iter().map(|([x, y], state)| (map(x, y), state)).collect();
        for pattern in [rows.clone(), as_tree(&rows)] {
            prop_assert_eq!(cells_of(&pattern.shift(dx.clone(), dy.clone()).unwrap()), mapped(&|x, y| [x + &dx, y + &dy]));
            prop_assert_eq!(cells_of(&pattern.flip_left_right().unwrap()), mapped(&|x, y| [left + &right - x, y]));
            prop_assert_eq!(cells_of(&pattern.flip_top_bottom().unwrap()), mapped(&|x, y| [x, top + &bottom - y]));
            prop_assert_eq!(cells_of(&pattern.rotate(1).unwrap()), mapped(&|x, y| [left + &bottom - y, top + x - left]));
            prop_assert!(pattern.rotate(2).unwrap().rotate(-1).unwrap() == pattern.rotate(5).unwrap());
            let keep = Bounds::new(left + x - 20, top + y - 20, width, height);
            let mut kept = cells_of(&rows);
            kept.retain(|[x, y], _| (keep.x.clone()..&keep.x + width).contains(x) && (keep.y.clone()..&keep.y + height).contains(y));
            prop_assert_eq!(cells_of(&pattern.crop(&keep).unwrap()), kept);
        }
    }

    #[test]
    fn equal_cells_are_equal_however_they_are_stored(pattern in scattered()) {
        let (tree, hasher) = (as_tree(&pattern), std::hash::RandomState::new());
        prop_assert!(pattern == tree && hasher.hash_one(&pattern) == hasher.hash_one(&tree));
        let fewer = pattern.with_rule(&"/2/3".parse().unwrap()).unwrap();
        let expected: BTreeMap<_, _> = cells_of(&pattern).into_iter().map(|(at, state)| (at, if state == 2 { 2 } else { 1 })).collect();
        prop_assert_eq!(fewer.with_rule(pattern.rule()).unwrap() == pattern, expected == cells_of(&pattern));
        prop_assert_eq!(cells_of(&fewer), expected);
    }
}

#[test]
fn a_vast_pattern_is_edited_in_a_moment() {
    let stream = Pattern::load("gosper-gun").unwrap().advance(1u128 << 100).unwrap();
    let both = stream.union(&stream.rotate(1).unwrap().shift(-(1i128 << 101) - 7, 3).unwrap()).unwrap();
    assert_eq!(both.population(), stream.population() * 2u32);
    assert!(both.crop(&stream.bounds().unwrap()).unwrap() == stream);
}

#[test]
fn no_cell_leaves_a_bounded_grid_unnoticed() {
    let torus = "B3/S23:T4,0".parse().unwrap();
    let row = Pattern::from_states(&[1, 1, 0, 1], 4, &torus).unwrap();
    assert!(
        row.shift(0, 99).is_ok()
            && row.shift(1, 0).is_err()
            && Pattern::from_states(&[1; 5], 5, &torus).is_err()
    );
    assert_eq!(Pattern::load("5o!").unwrap().with_rule(&torus).unwrap().population(), 2u32.into());
    assert!(
        Pattern::from_states(&[2], 1, &torus).is_err() && Pattern::from_states(&[1; 3], 2, &torus).is_err()
    );
}
