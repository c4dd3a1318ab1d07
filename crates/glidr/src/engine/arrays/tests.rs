use proptest::prelude::*;

use super::*;
use crate::engine::tests::{soup_of, strategies};
use crate::pattern::tests::seeded;

fn soups(rule: &Rule, cells: usize, seed: u64) -> Vec<u8> {
    let mut dice = fastrand::Rng::with_seed(seed);
    let mut state = || if dice.u8(..8) == 0 { dice.usize(..rule.states()) as u8 } else { dice.u8(..2) };
    (0..cells).map(|_| state()).collect()
}

/// The next generation by the rule's definition, one cell at a time.
fn plain_step(boards: &Boards, states: &[u8], generation: u64) -> Vec<u8> {
    let Boards { rule, edges, .. } = boards;
    let [width, height] = [boards.width as i64, boards.height as i64];
    let parity = rule.parity(&generation.into());
    let before = u8::from(rule.background(parity));
    let after = u8::from(rule.background(parity.after(1)));
    let mut next = Vec::new();
    for board in states.chunks(boards.area()) {
        let state_at = |x: i64, y: i64| {
            let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
            let index = y.rem_euclid(height) * width + x.rem_euclid(width);
            if is_inside || *edges == Edges::Wrap { board[index as usize] } else { 0 }
        };
        for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
            next.push(rule.next_state(parity, |dx, dy| state_at(x + dx, y + dy) ^ before) ^ after);
        }
    }
    next
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn lanes_follow_the_rules_definition(
        rule in prop_oneof![strategies::totalistic(), strategies::three_by_three_or_table(), strategies::ranged()],
        (width, height, count) in (1..40usize, 1..9usize, 1..20usize),
        edges in prop_oneof![Just(Edges::Wrap), Just(Edges::Dead)],
        seed in any::<u64>(),
    ) {
        let rule = soup_of(&rule, [1, 1], 0).rule().clone();
        prop_assume!(!rule.needs_rectangles() && rule.check_true_states().is_ok());
        let boards = Boards::new(&rule, width, height).unwrap().edges(edges);
        let mut states = soups(&rule, count * width * height, seed);
        let last = boards.evolve(&states, 3).unwrap();
        let trajectory = boards.trajectory(&states, 3).unwrap();
        prop_assert_eq!(trajectory.len(), 4 * states.len());
        prop_assert!(trajectory.ends_with(&last));
        for (generation, found) in (0..).zip(trajectory.chunks(last.len())) {
            prop_assert_eq!(found, &states);
            states = plain_step(&boards, &states, generation);
        }
    }
}

#[test]
fn engines_and_threads_agree_with_the_lanes() {
    for rule in ["B3/S23", "B0123478/S34678", "B017/S1", "345/2/4", "R2,C2,S6-9,B7-8"] {
        for edges in [Edges::Wrap, Edges::Dead] {
            let rule: Rule = rule.parse().unwrap();
            let boards = Boards::new(&rule, 65, 70).unwrap().edges(edges).threads(3);
            let states = soups(&rule, 50 * boards.area(), 1);
            let two = 2 * boards.area();
            assert!(boards.suits_engines(2, 257) && !boards.suits_engines(50, 257));
            let in_lanes = boards.evolve(&states, 257).unwrap();
            assert!(boards.evolve(&states[..two], 257).unwrap() == in_lanes[..two], "{rule}");
            assert!(boards.threads(1).evolve(&states, 257).unwrap() == in_lanes, "{rule}");
        }
    }
}

#[test]
fn triangles_run_as_on_their_grid() {
    let rule: Rule = "R1,C2,S3-5,B4,NL".parse().unwrap();
    let states = soups(&rule, 12 * 8, 2);
    let pattern = Pattern::from_states(&states, 12, &rule.on_grid("T12,8").unwrap()).unwrap();
    let expected = pattern.advance(3).unwrap().states(&(-6).into(), &(-4).into(), 12, 8).unwrap();
    assert_eq!(Boards::new(&rule, 12, 8).unwrap().evolve(&states, 3).unwrap(), expected);
}

#[test]
fn bad_boards_are_refused_and_a_flag_stops_the_work() {
    let boards = Boards::new(&Rule::default(), 2, 2).unwrap();
    assert_eq!(boards.evolve(&[0, 1, 2, 0], 1).unwrap_err().to_string(), "B3/S23 has no state 2");
    assert!(boards.trajectory(&[0, 1, 2, 0], 0).is_err());
    assert!(boards.evolve(&[0; 5], 1).is_err());
    assert!(boards.trajectory(&[0; 4], usize::MAX).is_err());
    assert!(Boards::new(&"B3/S23:T2,2".parse().unwrap(), 2, 2).is_err());
    assert!(!boards.evolve_into(&[1; 4], 1000, &mut [0; 4], &AtomicBool::new(true)).unwrap());
}
