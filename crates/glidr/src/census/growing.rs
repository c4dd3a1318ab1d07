//! Seeing, at little cost, that a soup will never settle.
//!
//! ```text
//! each time its age has grown by a quarter:
//!     if its population rises in a rhythm, and its cells bear that out, count each head
//!     if it rises ever faster, and many cells are far out, it has exploded
//! each time its age has doubled:
//!     follow alone whatever is active far out, and count what grows
//!     if nothing does, and yet the soup is old and still spreading, class it by its population
//! ```

use crate::base::budget::{Budget, Budgeted};
use crate::identify::ash::{Ash, Placed};
use crate::identify::cells::{CellList, Corners};
use crate::identify::classifier::Classifier;
use crate::identify::follow::{Follower, MOST_OUTPOST_GENERATIONS};
use crate::identify::growth::{codes, frontier, linear};
use crate::identify::identity::Growth;
use crate::identify::populations::PopulationHistory;
use crate::identify::snapshot::Snapshot;

const FIRST_LOOK: u64 = 512;
const FIRST_SURVEY: u64 = 1024;
/// Until this age, a gun or a puffer is counted only once the rest of its soup has settled out of its way.
const PATIENCE: u64 = 8192;
/// From this age, whatever is still active far out counts as growth.
const LAST_DOUBT: u64 = 16_384;

/// A soup has exploded if it grows faster than any gun, and has so many cells far out: in all, and for each of its first.
const LEAST_EXPLOSIVE_EXPONENT: f64 = 2.2;
const LEAST_EXPLOSION: u64 = 2000;
const EXPLOSION_RATIO: u64 = 16;

/// What is counted of a soup that grows.
pub(super) struct Grown {
    pub codes: Vec<String>,
    pub bystanders: Ash,
}

impl Grown {
    /// Of a soup that has become too large to take apart.
    pub fn explosion(history: &PopulationHistory) -> Self {
        Self { codes: vec![codes::irregular(history.exponent()).into()], bystanders: Ash::default() }
    }
}

/// When to look next at one soup.
pub(super) struct GrowthWatch {
    next_look: u64,
    next_survey: u64,
}

impl Default for GrowthWatch {
    fn default() -> Self {
        Self { next_look: FIRST_LOOK, next_survey: FIRST_SURVEY }
    }
}

impl GrowthWatch {
    pub fn is_due(&self, history: &PopulationHistory) -> bool {
        history.time() >= self.next_look
    }

    /// The soup began within `home`.
    pub fn look(
        &mut self,
        now: &Snapshot,
        history: &PopulationHistory,
        home: Corners,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Option<Grown>> {
        self.next_look = now.time + now.time / 4;
        if let Some(grown) = in_rhythm(now, history, classifier, budget)? {
            return Ok(Some(grown));
        }
        if history.exponent() >= LEAST_EXPLOSIVE_EXPONENT {
            let far_cells = frontier::far_cells(&now.cells(), home, now.time) as u64;
            if far_cells >= LEAST_EXPLOSION.max(EXPLOSION_RATIO * history.population_at(0)) {
                return Ok(Some(Grown::explosion(history)));
            }
        }
        if now.time < self.next_survey {
            return Ok(None);
        }
        self.next_survey = 2 * now.time;
        far_out(&now.cells(), history, home, classifier, budget)
    }
}

fn in_rhythm(
    now: &Snapshot,
    history: &PopulationHistory,
    classifier: &mut Classifier,
    budget: &mut Budget,
) -> Budgeted<Option<Grown>> {
    let Some(rhythm) = history.rhythm(1, budget)?.filter(|rhythm| rhythm.rise > 0) else { return Ok(None) };
    if rhythm.acceleration > 0 {
        return Ok(None);
    }
    let Some(growing) = linear::study(now, rhythm.beat, classifier, budget)? else { return Ok(None) };
    let is_sure =
        now.time >= PATIENCE || growing.bystanders.is_calm(&growing.tracks, classifier.reach(), budget)?;
    Ok(is_sure.then_some(Grown { codes: growing.head_codes, bystanders: growing.bystanders }))
}

fn far_out(
    cells: &CellList,
    history: &PopulationHistory,
    home: Corners,
    classifier: &mut Classifier,
    budget: &mut Budget,
) -> Budgeted<Option<Grown>> {
    let time = history.time();
    let frontier = frontier::survey(cells, home, time, classifier, budget)?;
    let mut codes = Vec::new();
    for outpost in &frontier.outposts {
        let generations = time.min(MOST_OUTPOST_GENERATIONS);
        let Some(growing) = Follower::growth_of_outpost(outpost, generations, classifier, budget)? else {
            continue;
        };
        if growing.growth == Growth::Replicator {
            // Its other end would say the same.
            codes = growing.head_codes;
            break;
        }
        if time >= PATIENCE {
            codes.extend(growing.head_codes);
        }
    }
    if codes.is_empty() && frontier.is_active && time >= LAST_DOUBT {
        codes.push(codes::irregular(history.exponent()).into());
    }
    if codes.is_empty() {
        return Ok(None);
    }

    let parts = classifier.parts(cells, budget)?;
    let gap = 2 * classifier.reach();
    let is_apart = |object: &Placed| {
        object.cells_at(0).iter().all(|cell| parts.rest.indices_near(cell.x, cell.y, gap).next().is_none())
    };
    let bystanders = Ash { clusters: parts.objects.into_iter().filter(is_apart).collect() };
    Ok(Some(Grown { codes, bystanders }))
}
