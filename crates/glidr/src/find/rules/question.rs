//! Which rule is sought, and whether a rule is one.

use std::collections::BTreeSet;

use glidr_kernel::logic::bit_at_offset;

use crate::base::error::{Error, Result};
use crate::find::{Motion, Place, plain_step};
use crate::identify::cells::CellList;
use crate::identify::listing::Listing;
use crate::pattern::Pattern;
use crate::rule::{Rule, SQUARE, Transition, transformed};

const LONGEST_PERIOD: usize = 500;
const LONGEST_SIDE: u32 = 64;

/// For each transition, whether the rule has it.
pub(super) type Decisions = [Option<bool>; Transition::COUNT];

pub(super) struct RuleQuestion {
    /// At the origin.
    pub cells: CellList,
    pub motion: Motion,
    /// The motion's in each direction that the pattern could take.
    pub displacements: Vec<Place>,
    pub given: Decisions,
}

impl RuleQuestion {
    pub fn new(pattern: &Pattern, motion: Motion, range: Option<&[Rule; 2]>) -> Result<Self> {
        let Some(bounds) = pattern.bounds() else { return Err(Error::invalid("the pattern has no cells")) };
        if bounds.width.max(bounds.height) > LONGEST_SIDE.into()
            || !(1..=LONGEST_PERIOD).contains(&motion.period)
        {
            return Err(Error::too_large(format!(
                "a rule is found for a pattern within {LONGEST_SIDE}x{LONGEST_SIDE}, and a period from 1 to {LONGEST_PERIOD}"
            )));
        }
        if !pattern.rule().topology().is_unbounded() {
            return Err(Error::unsupported(
                "a rule is sought on the plane, so the pattern must have no grid",
            ));
        }
        let cells = Listing::of(pattern)?.cells.at_origin();
        if cells.iter().any(|cell| cell.state > 1) || pattern.is_inverted() {
            return Err(Error::unsupported("a rule is found only for live cells on a dead background"));
        }

        // A pattern keeps its symmetries, so it can move only along their axes.
        let symmetries: Vec<_> =
            SQUARE.into_iter().filter(|&transform| cells.transformed(transform) == cells).collect();
        let directions = BTreeSet::from(
            SQUARE.map(|transform| transformed(transform, [motion.dx as i64, motion.dy as i64])),
        );
        let is_possible = |&way: &Place| {
            motion.dx.max(motion.dy) <= motion.period
                && symmetries.iter().all(|&symmetry| transformed(symmetry, way) == way)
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
    pub fn holds_in(&self, rule: &Rule) -> bool {
        let mut cells = BTreeSet::from_iter(self.cells.places());
        let first_return = (1..=self.motion.period).find_map(|time| {
            cells = plain_step(rule, &cells);
            Some((time, CellList::from_places(cells.iter().copied()).shift_from(&self.cells)?))
        });
        first_return
            .is_some_and(|(time, shift)| time == self.motion.period && self.displacements.contains(&shift))
    }
}
