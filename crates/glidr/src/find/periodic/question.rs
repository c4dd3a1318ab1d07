//! Which spaceship or oscillator is sought, and whether a pattern is one.

use std::collections::BTreeSet;

use glidr_kernel::logic::Map;
use serde::{Deserialize, Serialize};

use super::rows::{Columns, MOST_COLUMNS};
use crate::base::error::{Error, Result};
use crate::find::transitions::map_of;
use crate::find::{Motion, Place, plain_step, wrong_answer};
use crate::identify::cells::CellList;
use crate::pattern::Pattern;
use crate::rule::{Rule, SQUARE};

const LONGEST_PERIOD: usize = 200;
pub(super) const LONGEST_SIDE: u32 = 1024;

/// A height comes only with a width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::find) struct Limits {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub is_mirrored: bool,
    /// Whether the mirror lies between two columns, if that is asked and no width says it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_even: Option<bool>,
}

pub(in crate::find) struct Question {
    pub(super) rule: Rule,
    pub(super) map: Map,
    pub(super) motion: Motion,
    pub(super) limits: Limits,
}

/// A pattern that does what was asked.
pub(super) struct Answer {
    pub pattern: Pattern,
    /// The same for all its phases and orientations.
    shape: CellList,
}

impl Answer {
    pub fn new(pattern: Pattern, phases: &[CellList]) -> Self {
        let images = phases.iter().flat_map(|phase| SQUARE.map(|transform| phase.transformed(transform)));
        Self { pattern, shape: images.min().unwrap_or_default() }
    }
}

impl PartialEq for Answer {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

impl Question {
    pub fn new(rule: &Rule, motion: Motion, limits: Limits) -> Result<Self> {
        let map = map_of(rule)?;
        let sides = [limits.width, limits.height];
        let refusal = if !rule.topology().is_unbounded() {
            format!(
                "spaceships and oscillators are sought on the plane, so give the rule as {}",
                rule.on_the_plane()
            )
        } else if !(1..=LONGEST_PERIOD).contains(&motion.period) {
            format!("the period must be from 1 to {LONGEST_PERIOD}")
        } else if sides.into_iter().flatten().any(|side| !(1..=LONGEST_SIDE).contains(&side)) {
            format!("the sides of the room must be from 1 to {LONGEST_SIDE}")
        } else if limits.is_mirrored && motion.dx > 0 {
            "a ship that is the same from left to right cannot move sideways; let it move along y".into()
        } else if let [Some(width), None] = sides
            && motion.dx == 0
            && motion.dy > 0
            && Columns::new(width as usize, limits.is_mirrored).count > MOST_COLUMNS
        {
            format!("a strip is at most {MOST_COLUMNS} wide, or twice that with a mirror")
        } else {
            return Ok(Self { rule: rule.clone(), map, motion, limits });
        };
        Err(Error::invalid(refusal))
    }

    pub(super) fn pattern_of(&self, cells: &CellList) -> Result<Pattern> {
        Pattern::from_cells(cells.clone().at_origin().places().map(|[x, y]| (x, y)), &self.rule)
    }

    /// Runs the cells for two periods, and fails unless they have the motion in some direction.
    pub(super) fn phases(&self, cells: &[Place]) -> Result<Vec<CellList>> {
        let Motion { period, dx, dy } = self.motion;
        let mut phase = BTreeSet::from_iter(cells.iter().copied());
        let mut phases = Vec::new();
        for _ in 0..2 * period {
            if phase.is_empty() {
                return Err(wrong_answer());
            }
            phases.push(CellList::from_places(phase.iter().copied()));
            phase = plain_step(&self.rule, &phase);
        }
        let first_return = (1..=period).find_map(|time| Some((time, phases[time].shift_from(&phases[0])?)));
        let has_motion = first_return.is_some_and(|(time, shift)| {
            let distances = shift.map(|cells| cells.unsigned_abs() as usize);
            time == period && [[dx, dy], [dy, dx]].contains(&distances)
        });
        if has_motion { Ok(phases) } else { Err(wrong_answer()) }
    }

    /// Gives the smallest phase from which the cells keep to the limits, if there is one.
    pub(super) fn answer(&self, cells: &[Place]) -> Result<Option<Answer>> {
        let period = self.motion.period;
        let phases = self.phases(cells)?;
        let fitting = (0..period).filter(|&first| self.fits(&phases[first..first + period]));
        let Some(first) = fitting.min_by_key(|&first| phases[first].len()) else { return Ok(None) };
        Ok(Some(Answer::new(self.pattern_of(&phases[first])?, &phases[..period])))
    }

    fn fits(&self, phases: &[CellList]) -> bool {
        let [width, height] = CellList::joined(phases).corners().size();
        let is_within = |length: i64, side: Option<u32>| side.is_none_or(|side| length <= side.into());
        is_within(width, self.limits.width) && is_within(height, self.limits.height)
    }
}
