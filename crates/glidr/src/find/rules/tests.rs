//! Against brute force.

use std::collections::BTreeSet;

use super::*;
use crate::find::{Finder, Outcome};

#[test]
fn a_rule_is_found_in_a_range_just_if_one_of_its_rules_will_do() {
    let [least, most] = ["B2a/S", "B2aek3aij/S01e2a"].map(|name| name.parse::<Rule>().unwrap());
    let mut outcomes = Vec::new();
    for cells in ["2o!", "o$bo!", "obo!", "2o$o!", "2o2$o!", "bo$obo!"] {
        let pattern: Pattern = cells.parse().unwrap();
        for (period, dx, dy) in [(2, 0, 0), (3, 0, 0), (4, 0, 0), (2, 0, 2), (3, 1, 1)] {
            let motion = Motion::new(period, dx, dy);
            let question = RuleQuestion::new(&pattern, motion, None).unwrap();
            let exists = Rule::between(&least, &most).unwrap().any(|rule| question.holds_in(&rule));
            let outcome = Finder::rule(&pattern, motion).between(&least, &most).find().unwrap().outcome;
            assert_eq!(outcome, if exists { Outcome::Found } else { Outcome::None }, "{cells} {motion}");
            outcomes.push(outcome);
        }
    }
    assert!(outcomes.contains(&Outcome::Found) && outcomes.contains(&Outcome::None));
}

#[test]
fn several_answers_have_different_ranges_of_rules() {
    let found = Finder::rule(&"b2o$o$obo!".parse().unwrap(), Motion::new(3, 1, 1)).count(3).find().unwrap();
    let ranges =
        BTreeSet::from_iter(found.patterns.iter().map(|ship| ship.identify().unwrap().rule_range.unwrap()));
    assert_eq!(ranges.len(), 3);
}

#[test]
fn a_knightship_of_six_cells_gets_its_rule() {
    let ship =
        &Finder::rule(&"b2o$o$2bo$obo!".parse().unwrap(), Motion::new(4, 2, 1)).find().unwrap().patterns[0];
    assert_eq!(ship.identify().unwrap().speed().unwrap(), "(2,1)c/4");
}
