//! Finding an isotropic rule in which a given pattern is a spaceship or an oscillator.
//!
//! Two methods take turns. One [runs the pattern](attempt) with all transitions undecided, and branches at each when it
//! is first met. That suits long periods. The other is a [formula] in which the transitions are variables too. It can
//! reason backwards from the end, which suits short periods and high speeds.

mod attempt;
mod formula;
mod question;
#[cfg(test)]
mod tests;

use super::portfolio::{self, Entrant};
use super::{Finding, Means, Motion, wrong_answer};
use crate::base::error::Result;
use crate::pattern::Pattern;
use crate::rule::{Rule, Transition};
use attempt::RuleWalk;
use formula::RuleFormula;
use question::RuleQuestion;

/// How many more cells than at the start a walk allows. There is also one with no limit.
const EXTRA_CELLS: [usize; 7] = [0, 1, 2, 4, 7, 12, 24];
/// How far from its straight way a formula lets the pattern stray.
const MARGINS: [i64; 4] = [1, 2, 3, 5];
const MOST_BYTES_OF_FORMULA: usize = 256 << 20;

pub(super) fn find(
    pattern: &Pattern,
    motion: Motion,
    range: Option<&[Rule; 2]>,
    count: usize,
    means: &mut Means,
) -> Result<Finding> {
    let question = &RuleQuestion::new(pattern, motion, range)?;
    if question.displacements.is_empty() {
        return Ok(Finding::new(Vec::new(), true));
    }
    let mut entrants = Vec::new();
    // Each walk has a seed of its own, so more threads try more orders.
    for copy in 0..means.workers.count().div_ceil(EXTRA_CELLS.len()) {
        for (index, extra) in EXTRA_CELLS.map(Some).into_iter().chain([None]).enumerate() {
            let walk = RuleWalk::new(question, extra, (copy * (EXTRA_CELLS.len() + 1) + index) as u64);
            entrants.push(Entrant::new(walk, 0, extra.is_none().then_some(0)));
        }
    }
    for (rank, margin) in (0..).zip(MARGINS) {
        let formulas = question.displacements.iter().map(|&way| RuleFormula::new(question, way, margin));
        entrants.extend(
            formulas
                .filter(|formula| formula.estimate() < MOST_BYTES_OF_FORMULA)
                .map(|formula| Entrant::new(formula, rank, None)),
        );
    }
    means.progress.activity = "trying rules".into();
    let (answers, is_exhausted) = portfolio::run(entrants, count, means);

    let mut patterns = Vec::new();
    for decisions in answers {
        let rule =
            Rule::from_transitions(Transition::all().filter(|each| decisions[each.index()] == Some(true)));
        if !question.holds_in(&rule) {
            return Err(wrong_answer());
        }
        patterns.push(pattern.with_rule(&rule)?);
    }
    means.finding(patterns, count, is_exhausted)
}
