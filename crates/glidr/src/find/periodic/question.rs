//! Which spaceship or oscillator is sought, and whether a pattern is one.

use std::collections::BTreeSet;

use glidr_kernel::logic::Map;
use serde::{Deserialize, Serialize};

use super::rows::{Columns, MOST_COLUMNS};
use crate::base::error::{Error, Result};
use crate::find::transitions::map_of;
use crate::find::{Motion, Place, plain_step, wrong_answer};
use crate::pattern::Pattern;
use crate::rule::{Rule, SQUARE, Transform, transformed};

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
    shape: Vec<Place>,
}

impl Answer {
    pub fn new(pattern: Pattern, phases: &[Vec<Place>]) -> Self {
        let images = phases.iter().flat_map(|phase| SQUARE.map(|transform| image(phase, transform)));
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

    pub(super) fn pattern_of(&self, cells: &[Place]) -> Result<Pattern> {
        Pattern::from_cells(at_origin(cells.iter().copied()).into_iter().map(|[x, y]| (x, y)), &self.rule)
    }

    /// Runs the cells for two periods, and fails unless they have the motion in some direction.
    pub(super) fn phases(&self, cells: &[Place]) -> Result<Vec<Vec<Place>>> {
        let Motion { period, dx, dy } = self.motion;
        let mut phase = BTreeSet::from_iter(at_origin(cells.iter().copied()));
        let mut phases: Vec<Vec<Place>> = Vec::new();
        for _ in 0..2 * period {
            if phase.is_empty() {
                return Err(wrong_answer());
            }
            phases.push(phase.iter().copied().collect());
            phase = plain_step(&self.rule, &phase);
        }
        let is_copy = |&time: &usize| at_origin(phases[time].iter().copied()) == phases[0];
        let moved = [0, 1].map(|axis| phases[period][0][axis].abs_diff(phases[0][0][axis]) as usize);
        if (1..=period).find(is_copy) != Some(period) || ![[dx, dy], [dy, dx]].contains(&moved) {
            return Err(wrong_answer());
        }
        Ok(phases)
    }

    /// Gives the smallest phase from which the cells keep to the limits, if there is one.
    pub(super) fn answer(&self, cells: &[Place]) -> Result<Option<Answer>> {
        let period = self.motion.period;
        let phases = self.phases(cells)?;
        let fitting = (0..period).filter(|&first| self.fits(&phases[first..first + period]));
        let Some(first) = fitting.min_by_key(|&first| phases[first].len()) else { return Ok(None) };
        Ok(Some(Answer::new(self.pattern_of(&phases[first])?, &phases[..period])))
    }

    fn fits(&self, phases: &[Vec<Place>]) -> bool {
        let envelope = at_origin(phases.iter().flatten().copied());
        let is_within = |at: i64, side: Option<u32>| side.is_none_or(|side| at < side.into());
        envelope.iter().all(|&[x, y]| is_within(x, self.limits.width) && is_within(y, self.limits.height))
    }
}

fn image(cells: &[Place], transform: Transform) -> Vec<Place> {
    at_origin(cells.iter().map(|&place| transformed(transform, place)))
}

/// Sorted, and each once.
fn at_origin(cells: impl Iterator<Item = Place> + Clone) -> Vec<Place> {
    let [left, top] = [0, 1].map(|axis| cells.clone().map(|place| place[axis]).min().unwrap_or(0));
    let mut moved: Vec<Place> = cells.map(|[x, y]| [x - left, y - top]).collect();
    moved.sort_unstable();
    moved.dedup();
    moved
}
