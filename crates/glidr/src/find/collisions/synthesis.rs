//! Finding the fewest gliders that make an object: every collision of two, then of three, and so on.
//!
//! Most syntheses bring their gliders in at nearly the same time. So for each number of gliders the window of time
//! starts short, and doubles.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::{PeriodicObject, Piece, inverse};
use super::{Collider, Collision, MOST_GLIDERS};
use crate::base::error::{Error, Result};
use crate::engine::Options;
use crate::find::product::MOST_GENERATIONS;
use crate::find::{Finding, Means, plain_step, transitions, wrong_answer};
use crate::identify::cells::CellList;
use crate::identify::listing::Listing;
use crate::identify::{Identifier, Kind};
use crate::pattern::{Cells, Notes, Pattern};
use crate::rule::{SQUARE, Transform};

/// An answer is checked from so far back.
const CHECKED_GENERATIONS: u64 = 1024;

/// What a collision must leave.
struct Goal<'a> {
    pattern: &'a Pattern,
    object: PeriodicObject,
    /// Each phase in each orientation, at the origin, with the number of the phase and what turns it back.
    shapes: FxHashMap<CellList, (usize, Transform)>,
    populations: FxHashSet<u64>,
}

impl<'a> Goal<'a> {
    fn new(pattern: &'a Pattern) -> Result<Self> {
        let object = PeriodicObject::of(pattern, "what gliders are to make")?;
        let mut shapes = FxHashMap::default();
        for (number, phase) in object.orbit.phases.iter().enumerate() {
            for transform in SQUARE {
                shapes.entry(phase.transformed(transform)).or_insert((number, inverse(transform)));
            }
        }
        let populations = shapes.keys().map(|cells| cells.len() as u64).collect();
        Ok(Self { pattern, object, shapes, populations })
    }

    /// The collision, turned and moved so that it leaves the object in its place, if it leaves just that.
    fn synthesis_from(&self, Collision { pattern, identity }: &Collision) -> Result<Option<Pattern>> {
        if identity.kind != Kind::Settles
            || !identity.final_population.is_some_and(|cells| self.populations.contains(&cells))
        {
            return Ok(None);
        }
        let left = cells_of(&identity.outcome)?;
        let Some(&(phase, turn_back)) = self.shapes.get(&left.clone().at_origin()) else { return Ok(None) };
        let wanted = &self.object.orbit.phases[phase];
        let shift = wanted.shift_from(&left.image(turn_back)).ok_or_else(wrong_answer)?;
        let gliders = cells_of(pattern)?.image(turn_back).moved(shift);

        let rule = self.pattern.rule();
        let start = BTreeSet::from_iter(gliders.places());
        let end = (0..identity.lifespan.unwrap_or(0)).fold(start, |cells, _| plain_step(rule, &cells));
        let cells = Cells::Rows(self.object.origin.clone(), gliders.to_rows(1));
        let synthesis = Pattern::new(cells, rule.clone(), 0u32.into(), Notes::default());
        if end != wanted.places().collect() || synthesis.rewind(CHECKED_GENERATIONS).is_err() {
            return Err(wrong_answer());
        }
        Ok(Some(synthesis))
    }
}

/// Counted from (0, 0), which a collision is near.
fn cells_of(pattern: &Pattern) -> Result<CellList> {
    let Listing { origin, cells, .. } = Listing::of(pattern)?;
    Ok(cells.moved(origin.map(|at| at.try_into().expect("it is near"))))
}

pub(in crate::find) fn find(
    pattern: &Pattern,
    most_gliders: Option<u32>,
    window: u32,
    count: usize,
    options: &Options,
    means: &mut Means,
) -> Result<Finding> {
    let most_gliders = most_gliders.unwrap_or(MOST_GLIDERS);
    if most_gliders == 0 {
        return Err(Error::invalid("a synthesis has at least one glider"));
    }
    let rule = pattern.rule();
    transitions::map_of(rule)?;
    Collider::new(rule, most_gliders.max(2)).window(window).check_limits()?;
    let gliders = Piece::gliders(rule)?;
    let goal = Goal::new(pattern)?;
    let mut syntheses = Vec::new();
    if goal.shapes.contains_key(&gliders[0].orbit.phases[0]) {
        syntheses.push(pattern.clone());
    }

    let mut identifier = Identifier::new()
        .generations(MOST_GENERATIONS)
        .time(std::time::Duration::MAX)
        .options(options.clone());
    let [dx, dy] = goal.object.orbit.displacement;
    if dx == 0 || dy == 0 {
        identifier = identifier.dropping_at_escape();
    }
    'search: for gliders in 2..=most_gliders {
        let collider = Collider::new(rule, gliders);
        let mut first = 0;
        // Two gliders meet at time 0.
        while first <= if gliders == 2 { 0 } else { window } {
            let last = (2 * first).min(window);
            means.progress.activity = format!("{gliders} gliders within {last} generations");
            let goes_on = syntheses.len() < count
                && collider
                    .identify_each(first..=last, &identifier, means, &mut |collision, means| {
                        syntheses.extend(goal.synthesis_from(&collision)?);
                        means.progress.found = syntheses.len();
                        Ok(syntheses.len() < count)
                    })
                    .unwrap_or_else(|failure| {
                        means.failure = Some(failure);
                        false
                    });
            if !goes_on {
                break 'search;
            }
            first = last + 1;
        }
    }
    means.finding(syntheses, count, !means.is_stopped)
}
