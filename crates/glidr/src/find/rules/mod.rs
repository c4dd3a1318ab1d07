//! Finding an isotropic rule in which a given pattern is a spaceship or an oscillator.
//!
//! The pattern is run with all transitions undecided, and the search [branches](attempt) at each when it is first
//! met. One such search would spend for ever under its first few choices. So there are many short ones, in random
//! orders, and with different limits on the population. Their lengths follow Luby's sequence, so that in the end one is
//! long enough to try every rule.

mod attempt;

use std::collections::BTreeSet;
use std::sync::Mutex;

use glidr_kernel::logic::bit_at_offset;

use super::{Finding, Means, Motion, Place, plain_step, wrong_answer};
use crate::base::error::{Error, Result};
use crate::base::platform::{GoesOn, run_watched};
use crate::identify::cells::CellList;
use crate::identify::listing::Listing;
use crate::pattern::Pattern;
use crate::rule::{Rule, SQUARE, Transition};
use attempt::{Caller, RuleWalk, WalkEnd};

const LONGEST_PERIOD: usize = 500;
const LONGEST_SIDE: u32 = 64;
const STEPS_IN_SHORTEST_ATTEMPT: u64 = 4096;
/// How many more cells than at the start an attempt allows. The last is no limit.
const EXTRA_CELLS: [usize; 10] = [0, 1, 2, 3, 4, 6, 9, 14, 24, usize::MAX];

/// For each transition, whether the rule has it.
type Decisions = [Option<bool>; Transition::COUNT];

struct RuleQuestion {
    /// At the origin.
    cells: CellList,
    motion: Motion,
    /// The motion's in each direction that the pattern could take.
    displacements: Vec<Place>,
    given: Decisions,
}

impl RuleQuestion {
    fn new(pattern: &Pattern, motion: Motion, range: Option<&[Rule; 2]>) -> Result<Self> {
        let Some(bounds) = pattern.bounds() else { return Err(Error::invalid("the pattern has no cells")) };
        if bounds.width.max(bounds.height) > LONGEST_SIDE.into()
            || !(1..=LONGEST_PERIOD).contains(&motion.period)
        {
            return Err(Error::too_large(format!(
                "a rule is found for a pattern within {LONGEST_SIDE}x{LONGEST_SIDE}, and a period from 1 to {LONGEST_PERIOD}"
            )));
        }
        let cells = Listing::of(pattern)?.cells.at_origin();
        if cells.iter().any(|cell| cell.state > 1) || pattern.is_inverted() {
            return Err(Error::unsupported("a rule is found only for live cells on a dead background"));
        }

        // A pattern keeps its symmetries, so it can move only along their axes.
        let symmetries: Vec<_> =
            SQUARE.into_iter().filter(|&transform| cells.transformed(transform) == cells).collect();
        let image = |[new_x, new_y]: [Place; 2], [x, y]: Place| {
            [new_x[0] * x + new_x[1] * y, new_y[0] * x + new_y[1] * y]
        };
        let directions =
            BTreeSet::from(SQUARE.map(|transform| image(transform, [motion.dx as i64, motion.dy as i64])));
        let is_possible = |&way: &Place| {
            motion.dx.max(motion.dy) <= motion.period
                && symmetries.iter().all(|&symmetry| image(symmetry, way) == way)
        };
        let displacements = directions.into_iter().filter(is_possible).collect();

        let mut given = [None; Transition::COUNT];
        if let Some([least, most]) = range {
            let [needed, allowed] = Rule::range_of_transitions(least, most)?;
            if least.has_b0() {
                return Err(Error::unsupported(format!(
                    "rules with B0 are not searched, and {least} has it"
                )));
            }
            for transition in
                Transition::all().filter(|each| needed.contains(each) || !allowed.contains(each))
            {
                given[transition.index()] = Some(needed.contains(&transition));
            }
        }
        // With B1c every pattern grows for ever.
        let b1c = Transition::of_case(1 << bit_at_offset(1, 1).expect("it is a neighbour"));
        given[b1c.index()].get_or_insert(false);
        Ok(Self { cells, motion, displacements, given })
    }

    /// Runs the pattern plainly.
    fn holds_in(&self, rule: &Rule) -> bool {
        let mut cells = BTreeSet::from_iter(self.cells.places());
        let first_return = (1..=self.motion.period).find_map(|time| {
            cells = plain_step(rule, &cells);
            Some((time, CellList::from_places(cells.iter().copied()).shift_from(&self.cells)?))
        });
        first_return
            .is_some_and(|(time, shift)| time == self.motion.period && self.displacements.contains(&shift))
    }
}

/// What the threads share.
#[derive(Default)]
struct Ledger {
    attempts: u64,
    steps: u64,
    /// So many of the limits on the population are known to have no more answers.
    exhausted_limits: usize,
    is_exhausted: bool,
    answers: Vec<Decisions>,
}

pub(super) fn find(
    pattern: &Pattern,
    motion: Motion,
    range: Option<&[Rule; 2]>,
    count: usize,
    means: &mut Means,
) -> Result<Finding> {
    let question = RuleQuestion::new(pattern, motion, range)?;
    if question.displacements.is_empty() {
        return Ok(Finding::new(Vec::new(), true));
    }
    let threads = means.workers.count();
    means.memory.check("the search for a rule", threads * 3 * RuleWalk::side_for(&question).pow(2))?;
    means.progress.activity = "trying rules".into();
    let ledger = Mutex::new(Ledger::default());
    let mut goes_on = || {
        let ledger = ledger.lock().expect("nothing panics with it");
        (means.progress.steps, means.progress.found) = (ledger.steps, ledger.answers.len());
        drop(ledger);
        means.goes_on()
    };
    run_watched(threads, &mut goes_on, |goes_on| make_attempts(&question, count, &ledger, goes_on));

    let ledger = ledger.into_inner().expect("nothing panics with it");
    let mut patterns = Vec::new();
    for decisions in ledger.answers.iter().take(count) {
        let rule =
            Rule::from_transitions(Transition::all().filter(|each| decisions[each.index()] == Some(true)));
        if !question.holds_in(&rule) {
            return Err(wrong_answer());
        }
        patterns.push(pattern.with_rule(&rule)?);
    }
    let is_stopped = means.is_stopped && patterns.len() < count && !ledger.is_exhausted;
    Ok(Finding { is_stopped, ..Finding::new(patterns, ledger.is_exhausted) })
}

fn make_attempts(question: &RuleQuestion, count: usize, ledger: &Mutex<Ledger>, goes_on: GoesOn) {
    let ledger = || ledger.lock().expect("nothing panics with it");
    let is_needed =
        |ledger: &Ledger| ledger.answers.len() < count && ledger.exhausted_limits < EXTRA_CELLS.len();
    let is_new = |decisions: &Decisions| !ledger().answers.contains(decisions);
    let mut goes_on = || {
        let is_needed = is_needed(&ledger());
        is_needed && goes_on()
    };
    let mut walk = RuleWalk::new(question);
    while goes_on() {
        let (number, exhausted_limits) = {
            let mut ledger = ledger();
            ledger.attempts += 1;
            (ledger.attempts - 1, ledger.exhausted_limits)
        };
        let limit = number as usize % EXTRA_CELLS.len();
        if limit < exhausted_limits {
            continue;
        }
        let most_cells = question.cells.len().saturating_add(EXTRA_CELLS[limit]);
        let steps = STEPS_IN_SHORTEST_ATTEMPT * luby(number / EXTRA_CELLS.len() as u64 + 1);
        let (end, steps) =
            walk.search(number, most_cells, steps, &mut Caller { goes_on: &mut goes_on, is_new: &is_new });

        let mut ledger = ledger();
        ledger.steps += steps;
        match end {
            WalkEnd::Found if !ledger.answers.contains(&walk.decisions) => {
                ledger.answers.push(walk.decisions)
            }
            WalkEnd::Exhausted { is_cut: true } => {
                ledger.exhausted_limits = ledger.exhausted_limits.max(limit + 1)
            }
            WalkEnd::Exhausted { is_cut: false } => {
                (ledger.exhausted_limits, ledger.is_exhausted) = (EXTRA_CELLS.len(), true)
            }
            _ => {}
        }
    }
}

/// 1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8 and so on, counted from 1.
pub(super) fn luby(index: u64) -> u64 {
    let power = 1 << index.ilog2();
    if index == 2 * power - 1 { power } else { luby(index - power + 1) }
}

#[cfg(test)]
mod tests {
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
        let found =
            Finder::rule(&"b2o$o$obo!".parse().unwrap(), Motion::new(3, 1, 1)).count(3).find().unwrap();
        let ranges = BTreeSet::from_iter(
            found.patterns.iter().map(|ship| ship.identify().unwrap().rule_range.unwrap()),
        );
        assert_eq!(ranges.len(), 3);
    }
}
