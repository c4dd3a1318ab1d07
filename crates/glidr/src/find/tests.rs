use std::collections::BTreeSet;
use std::time::Duration;

use super::*;
use crate::{Loader, Options, Pattern};

fn load(input: &str, rule: &str) -> Pattern {
    Loader::new().rule(rule).load(input).unwrap().pattern
}

fn life() -> Rule {
    Rule::default()
}

fn one_thread() -> Options {
    Options::new().threads(1)
}

/// Every set of the cells of a rectangle.
pub(super) fn all_patterns(
    [left, top]: Place,
    [width, height]: Place,
) -> impl Iterator<Item = BTreeSet<Place>> {
    let place = move |bit: usize| [left + bit as i64 % width, top + bit as i64 / width];
    (0..1u64 << (width * height)).map(move |bits| glidr_kernel::bits::ones(bits).map(place).collect())
}

fn pattern_of(cells: &BTreeSet<Place>, rule: &Rule) -> Pattern {
    let [left, top] = rule.topology().corner();
    Pattern::from_cells(cells.iter().map(|[x, y]| (left + x, top + y)), rule).unwrap()
}

#[test]
fn on_small_grids_just_the_patterns_that_brute_force_reaches_have_parents() {
    for rule in ["B3/S23:T4,3", "B36/S23:P3,4", "B2n3/S23-q:K4*,3", "B2e3/S12:S3"] {
        let rule: Rule = rule.parse().unwrap();
        let size = rule.topology().size().unwrap();
        let reached: BTreeSet<_> =
            all_patterns([0, 0], size).map(|cells| plain_step(&rule, &cells)).collect();
        let some_reached = reached.iter().step_by(reached.len() / 8).cloned();
        for target in all_patterns([0, 0], size).step_by(211).chain(some_reached) {
            let pattern = pattern_of(&target, &rule);
            let finding = Finder::predecessor(&pattern, 1).find().unwrap();
            assert_eq!(finding.outcome == Outcome::Found, reached.contains(&target), "{rule}\n{pattern}");
            assert_eq!(finding.orphan, (!reached.contains(&target)).then_some(true));
            assert!(finding.patterns.iter().all(|parent| parent.advance(1).unwrap() == pattern));
        }
    }
}

#[test]
fn a_margin_is_kept_and_more_room_is_suggested() {
    let reached: BTreeSet<_> =
        all_patterns([0, 0], [3, 3]).map(|cells| plain_step(&life(), &cells)).collect();
    let spans_the_square = |cells: &BTreeSet<Place>| cells.contains(&[0, 0]) && cells.contains(&[2, 2]);
    for target in all_patterns([0, 0], [3, 3]).filter(spans_the_square).step_by(3) {
        let finding = Finder::predecessor(&pattern_of(&target, &life()), 1).margin(0).find().unwrap();
        assert_eq!(finding.outcome == Outcome::Found, reached.contains(&target));
        assert_eq!(finding.orphan, (!reached.contains(&target)).then_some(false));
    }
}

/// With no births and survival only alone, no two live cells are ever side by side.
#[test]
fn an_orphan_is_proved() {
    let finding = Finder::predecessor(&load("2o!", "B/S0"), 1).find().unwrap();
    assert_eq!((finding.outcome, finding.orphan), (Outcome::None, Some(true)));
    assert_eq!(Finder::still_life(&load("3o$3o$3o!", "Life")).find().unwrap().orphan, Some(true));
}

#[test]
fn ancestors_are_tidy_different_and_in_place() {
    let target = (load("beehive", "Life") | load("glider", "Life").shift(500, 9).unwrap())
        .shift(1u128 << 70, -3)
        .unwrap();
    let finding = Finder::predecessor(&target, 2).count(3).options(Options::new().threads(2)).find().unwrap();
    assert_eq!(finding.patterns.iter().collect::<std::collections::HashSet<_>>().len(), 3);
    for ancestor in finding.patterns {
        assert_eq!(ancestor.advance(2).unwrap(), target);
        assert!(ancestor.population() <= 3u32 * target.population(), "{}", ancestor.population());
    }
}

#[test]
fn a_fragment_is_completed_with_few_cells() {
    for (fragment, fewest) in [("2o$o!", 4u32), ("3o!", 7)] {
        let fragment = load(fragment, "Life");
        let still_life = &Finder::still_life(&fragment).options(one_thread()).find().unwrap().patterns[0];
        assert_eq!(still_life & &fragment, fragment);
        assert_eq!(still_life.population(), fewest.into());
    }
}

#[test]
fn another_solvers_answer_is_checked() {
    let finder = Finder::predecessor(&load("o!", "B/S0"), 1).margin(0);
    assert!(finder.to_dimacs().unwrap().ends_with("p cnf 1 1\n1 0\n"));
    assert_eq!(
        finder.read_solution("c hello\ns SATISFIABLE\nv 1 0\n").unwrap().patterns,
        [load("o!", "B/S0")]
    );
    assert_eq!(finder.read_solution("UNSAT\n").unwrap().outcome, Outcome::None);
    assert!(finder.read_solution("SAT\n-1 0\n").is_err());
    assert_eq!(finder.read_solution("SAT\none\n").unwrap_err().line(), Some(2));
}

#[test]
fn with_no_room_given_it_finds_the_famous_small_ones() {
    let name =
        |finder: Finder| finder.options(one_thread()).find().unwrap().patterns[0].identify().unwrap().name;
    assert_eq!(name(Finder::oscillator(&life(), 2)), Some("blinker"));
    assert_eq!(name(Finder::spaceship(&life(), "c/4d".parse().unwrap())), Some("glider"));
    assert_eq!(name(Finder::spaceship(&life(), Motion::new(4, -2, 0))), Some("lightweight spaceship"));
}

#[test]
fn several_ships_differ_in_more_than_phase_and_orientation() {
    let finder = Finder::spaceship(&life(), "2c/4".parse().unwrap()).width(7).count(3);
    let code = |ship: &Pattern| ship.identify().unwrap().apgcode;
    assert_eq!(finder.find().unwrap().patterns.iter().map(code).collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn a_search_that_is_stopped_again_and_again_does_all_its_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("search.json");
    for (width, outcome) in [(14, Outcome::None), (15, Outcome::Found)] {
        let finder = Finder::spaceship(&life(), "c/4".parse().unwrap()).mirrored().width(width);
        let finder = finder.checkpoint(&path, Duration::MAX).options(Options::new().threads(3));
        let mut stops = 0;
        let last = loop {
            let mut looks = 0..if stops == 0 { 2 } else { 6 };
            let finding = finder.find_while(|_| looks.next().is_some()).unwrap();
            if finding.outcome != Outcome::Unknown {
                break finding;
            }
            assert_eq!(finding.suspend().unwrap().as_ref(), Some(&path));
            assert!(finding.partial.is_some());
            stops += 1;
        };
        assert!(stops > 0);
        assert_eq!(last.outcome, outcome);
        assert_eq!(finder.find_while(|_| false).unwrap().outcome, outcome);
        assert!(finder.width(13).find().unwrap_err().to_string().contains("another search"));
        std::fs::remove_file(&path).unwrap();
    }
}

#[test]
fn speeds_are_read_as_people_write_them() {
    for (text, motion) in [
        ("c", Motion::new(1, 0, 1)),
        ("2c/4", Motion::new(4, 0, 2)),
        ("C/4 Diagonal", Motion::new(4, 1, 1)),
        ("(2, -1)c/6", Motion::new(6, 2, 1)),
    ] {
        assert_eq!(text.parse::<Motion>().unwrap(), motion);
        assert_eq!(motion.to_string().parse::<Motion>().unwrap(), motion);
    }
    assert!(["", "c/", "c4", "2/5", "c/4x", "(1,1)c/4d"].iter().all(|text| text.parse::<Motion>().is_err()));
}

#[test]
fn other_rules_and_impossible_rooms_are_refused() {
    for rule in ["B03/S23", "/2/3", "B2/S34H", "W30", "R2,C2,S6-9,B7-8"] {
        let refusal = Finder::oscillator(&rule.parse().unwrap(), 2).find().unwrap_err();
        assert!(refusal.to_string().contains("only in isotropic rules"), "{rule}");
    }
    assert!(Finder::oscillator(&life(), 0).find().is_err());
    assert!(
        Finder::oscillator(&life(), 99)
            .size(999, 999)
            .options(Options::new().memory(1 << 20))
            .find()
            .is_err()
    );
    assert!(Finder::spaceship(&life(), Motion::new(4, 1, 1)).mirrored().find().is_err());
    assert!(
        Finder::predecessor(&load("random:99x99", "Life"), 1)
            .options(Options::new().memory(1 << 20))
            .find()
            .is_err()
    );
}

#[test]
fn a_room_that_cannot_be_exhausted_never_gives_none() {
    let in_a_strip = Finder::oscillator(&"B/S".parse().unwrap(), 2).width(2).find().unwrap();
    assert_eq!((in_a_strip.outcome, in_a_strip.is_stopped), (Outcome::Unknown, false));
    let in_a_box = Finder::oscillator(&"B/S".parse().unwrap(), 2).size(2, 200).find().unwrap();
    assert_eq!(in_a_box.outcome, Outcome::None);
}

#[test]
fn a_problem_is_not_built_past_the_memory_or_the_time() {
    let finder = Finder::predecessor(&load("random:200x200", "Life"), 64);
    let error = finder.clone().options(one_thread().memory(50 << 20)).find().unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::OutOfMemory);
    let mut looks = 0;
    let stopped = finder.options(one_thread().memory(usize::MAX / 2)).find_while(|progress| {
        looks += 1;
        assert_ne!(progress.activity, "solving");
        looks < 3
    });
    assert!(stopped.unwrap().is_stopped);
}

/// Whether the finder has an answer just when brute force has one.
fn agrees_with_brute_force(
    finder: Finder,
    all: &[BTreeSet<Place>],
    is_wanted: impl Fn(&BTreeSet<Place>) -> bool,
) {
    let finding = finder.clone().options(one_thread()).find().unwrap();
    assert_eq!(finding.outcome == Outcome::Found, all.iter().any(&is_wanted), "{finder:?}");
    assert_ne!(finding.outcome, Outcome::Unknown);
    for pattern in finding.patterns {
        let cells = pattern.live_cells().unwrap().iter().map(|cell| [cell.x, cell.y]).collect();
        assert!(all.contains(&cells) && is_wanted(&cells), "{finder:?}");
    }
}

#[test]
fn constraints_on_parents_and_still_lifes_agree_with_brute_force() {
    let picture: Template = "????\n????\n????".parse().unwrap();
    let with_known_cells: Template = "?O??\n???.\n.???".parse().unwrap();
    let has_known_cells = |cells: &BTreeSet<Place>| {
        cells.contains(&[1, 0]) && !cells.contains(&[3, 1]) && !cells.contains(&[0, 2])
    };
    let turned = |&[x, y]: &Place| [3 - x, 2 - y];
    let mirrored = |&[x, y]: &Place| [3 - x, y];
    for rule in ["B3/S23", "B36/S125", "B2e3/S12-a", "B3678/S34678", "B34/S0234"] {
        let rule: Rule = rule.parse().unwrap();
        let steps: Vec<_> =
            all_patterns([0, 0], [4, 3]).map(|cells| (plain_step(&rule, &cells), cells)).collect();
        let those = |keep: &dyn Fn(&BTreeSet<Place>, &BTreeSet<Place>) -> bool| -> Vec<_> {
            steps.iter().filter(|(next, cells)| keep(next, cells)).map(|(_, cells)| cells.clone()).collect()
        };
        let middle = BTreeSet::from([[1, 1], [2, 1]]);
        let still_lifes = those(&|next, cells| next == cells && cells.is_superset(&middle));
        let mut questions = vec![(Finder::still_life(&pattern_of(&middle, &rule)), still_lifes)];
        for (target, _) in [0x060, 0x6f6, 0x366, 0x9f0, 0x75a].map(|index| &steps[index]) {
            questions
                .push((Finder::predecessor(&pattern_of(target, &rule), 1), those(&|next, _| next == target)));
        }
        for (finder, all) in questions {
            agrees_with_brute_force(finder.clone().like(&with_known_cells), &all, has_known_cells);
            let finder = finder.like(&picture);
            for most in 2..9 {
                agrees_with_brute_force(finder.clone().max_population(most), &all, |cells| {
                    cells.len() <= most as usize
                });
            }
            let half_turn: crate::Symmetry = "C2_2".parse().unwrap();
            agrees_with_brute_force(finder.clone().symmetry(half_turn), &all, |cells| {
                cells.iter().all(|cell| cells.contains(&turned(cell)))
            });
            agrees_with_brute_force(finder.mirrored(), &all, |cells| {
                cells.iter().all(|cell| cells.contains(&mirrored(cell)))
            });
        }
    }
}

#[test]
fn a_dense_board_on_a_torus_gets_a_parent() {
    let target = load("random:25x25", "B3/S23:T25,25").advance(5).unwrap();
    let parent = &Finder::predecessor(&target, 1).options(one_thread()).find().unwrap().patterns[0];
    assert_eq!(parent.advance(1).unwrap(), target);
}
