//! Following a pattern a generation at a time until it is known what becomes of it.
//!
//! ```text
//! for each generation:
//!     note the population; if it is 0, the pattern has died
//!     if the cells are a copy of the start or of the remembered snapshot, it recurs as a whole
//!     if they have once more become a few copies of the start, it is a replicator
//!     each time the age has grown by a quarter, remember this snapshot, and look at the population's rhythm:
//!         if it is level, try to show that the pattern is ash
//!         if it is rising, try to show how the pattern grows
//!         if there is none, follow whatever is active far out, alone, to see whether that is a replicator
//! ```

use super::ash::{Ash, Recurrence};
use super::cells::{CellList, ListedCell};
use super::classifier::Classifier;
use super::growth::copies::Sightings;
use super::growth::{Growing, codes, frontier, jump, linear};
use super::identity::Growth;
use super::populations::{PopulationHistory, Rhythm};
use super::snapshot::Snapshot;
use crate::base::budget::{Budget, Budgeted};
use crate::base::cycle::{Brent, Patience};
use crate::base::error::Result;
use crate::engine::Stepper;
use crate::rule::Join;

/// Larger patterns are not listed cell by cell, so they get no census, heat or symmetry.
pub(super) const MOST_LISTED_CELLS: u64 = 1 << 22;
/// About how many lists of a pattern's cells there are at once, while they are classified.
const LISTS_AT_ONCE: usize = 4;

/// A replicator is no larger than this, and is sought only in a pattern of up to so many cells.
const MOST_REPLICATOR_CELLS: u64 = 10_000;
const MOST_SURVEYED_CELLS: u64 = 100_000;
/// An outpost is followed for no longer.
pub(crate) const MOST_OUTPOST_GENERATIONS: u64 = 4096;

const BETWEEN_LOOKS: Patience = Patience { least: 32, divisor: 4 };

/// The subject of a message about memory.
const MEMORY_USER: &str = "identifying the pattern";

/// What has been shown of a pattern, at the last generation that was looked at.
pub(crate) enum Fate {
    Unknown,
    Died,
    Recurs(Recurrence),
    Settled(Ash),
    Grows(Box<Growing>),
}

/// What is being followed.
#[derive(Clone, Copy, PartialEq)]
enum Followed {
    /// It has the budget's progress and memory to itself, and its growth must survive a far jump.
    Whole,
    Outpost,
}

pub(crate) struct Follower {
    pub start: Snapshot,
    /// Of every generation so far.
    pub history: PopulationHistory,
    /// However [`follow`](Self::follow) ends, it leaves this at the end of the history.
    pub stepper: Stepper,
    subject: Followed,
}

impl Follower {
    /// Of the pattern that the stepper holds.
    pub fn new(mut stepper: Stepper) -> Result<Self> {
        let start = Snapshot::of(&mut stepper, 0)?;
        Ok(Self {
            start,
            history: PopulationHistory::new(1, stepper.population()),
            stepper,
            subject: Followed::Whole,
        })
    }

    /// How a [frontier's](frontier) outpost grows alone, if that shows within so many generations.
    pub fn growth_of_outpost(
        outpost: &CellList,
        most_generations: u64,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Option<Box<Growing>>> {
        let mut stepper = classifier.spare_stepper()?;
        Snapshot::of_cells(outpost, classifier.rule()).load_into(&mut stepper)?;
        let mut follower = Self { subject: Followed::Outpost, ..Self::new(stepper)? };
        match follower.follow(most_generations, classifier, budget)? {
            Fate::Grows(growing) => Ok(Some(growing)),
            _ => Ok(None),
        }
    }

    pub fn follow(
        &mut self,
        most_generations: u64,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Fate> {
        let mut recent = Brent::new(BETWEEN_LOOKS);
        let mut recent_bytes = self.start.rows.bytes();
        recent.remember(0, || Result::<_>::Ok(self.start.clone()))?;
        let may_replicate = self.is_on_the_plane() && self.history.population() <= MOST_REPLICATOR_CELLS;
        let mut sightings =
            Sightings::new(if may_replicate { self.start.cells() } else { CellList::default() });

        for time in 1..=most_generations {
            if self.history.population() == 0 {
                break;
            }
            if self.subject == Followed::Whole {
                budget.set_progress(time - 1);
                budget.check()?;
                budget.hold(MEMORY_USER, self.memory() + classifier.memory() + recent_bytes)?;
            } else {
                budget.spend(self.history.population() as usize)?;
            }
            self.history.reserve()?;
            self.stepper.step()?;
            self.history.push(self.stepper.population());

            if let Some(recurrence) = self.recurrence(&recent)? {
                return Ok(Fate::Recurs(recurrence));
            }
            if self.stepper.parity() == self.start.parity
                && sightings.is_possible(time, self.history.population())
                && sightings.look(time, CellList::from_rows(&self.stepper.rows()?))
            {
                return Ok(Fate::Grows(Growing::new(Growth::Replicator, codes::REPLICATOR).into()));
            }
            let is_due = recent.is_due(time) || time == most_generations;
            if is_due && !self.stepper.parity().is_odd() && self.history.population() > 0 {
                let now = recent.remember(time, || Snapshot::of(&mut self.stepper, time))?;
                recent_bytes = now.rows.bytes();
                if let Some(fate) = self.look(now, classifier, budget)? {
                    return Ok(fate);
                }
            }
        }
        Ok(if self.history.population() == 0 { Fate::Died } else { Fate::Unknown })
    }

    fn is_on_the_plane(&self) -> bool {
        self.stepper.rule().topology().is_unbounded()
    }

    /// Bytes in use.
    fn memory(&self) -> usize {
        self.history.memory() + self.start.rows.bytes() + self.stepper.memory()
    }

    /// How the pattern has come back, if it is now a copy of the start or of the remembered snapshot.
    fn recurrence(&mut self, recent: &Brent<Snapshot>) -> Result<Option<Recurrence>> {
        let time = self.history.time();
        let candidates = [Some(&self.start), recent.earlier()];
        let has_same_population =
            |earlier: &Snapshot| self.history.population_at(earlier.time) == self.history.population();
        if !candidates.into_iter().flatten().any(has_same_population) {
            return Ok(None);
        }
        let now = Snapshot::of(&mut self.stepper, time)?;
        for earlier in candidates.into_iter().flatten() {
            if let Some(shift) = now.shift_since(earlier)
                && self.can_move_by(shift)
            {
                return Ok(Some(Recurrence { period: time - earlier.time, shift }));
            }
        }
        Ok(None)
    }

    /// A shift counts only along an axis where the grid is the same everywhere.
    fn can_move_by(&self, shift: [i64; 2]) -> bool {
        let topology = self.stepper.rule().topology();
        let is_torus = topology.joins.iter().all(|join| matches!(join, Join::Straight { .. }));
        (0..2).all(|axis| shift[axis] == 0 || topology.sides[axis].is_none() || is_torus)
    }

    /// Tries to show that the pattern grows or has settled.
    fn look(
        &mut self,
        now: &Snapshot,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Option<Fate>> {
        let population = self.history.population();
        if !self.is_on_the_plane() || population > MOST_LISTED_CELLS {
            return Ok(None);
        }
        let least_beat = if self.stepper.rule().strobes() { 2 } else { 1 };
        let Some(rhythm) = self.history.rhythm(least_beat, budget)? else {
            return Ok(self.replicator_far_out(now, classifier, budget)?.map(Fate::Grows));
        };
        check_room_to_list(population, budget)?;

        let growing = if rhythm.acceleration > 0 {
            Some(Growing::new(Growth::Quadratic, codes::QUADRATIC))
        } else if rhythm.rise > 0 {
            linear::study(now, rhythm.beat, classifier, budget)?
        } else {
            let ash = classifier.settled(&now.cells(), longest_period(rhythm, now.time), budget)?;
            return Ok(ash.map(Fate::Settled));
        };
        let Some(growing) = growing else { return Ok(None) };
        let is_confirmed = self.subject == Followed::Outpost
            || jump::keeps_its_rhythm(now, rhythm, &mut classifier.spare_stepper()?, budget)?;
        Ok(is_confirmed.then(|| Fate::Grows(growing.into())))
    }

    /// Amid its own ash a replicator makes chaos for ever, but its outermost copies are clean.
    fn replicator_far_out(
        &mut self,
        now: &Snapshot,
        classifier: &mut Classifier,
        budget: &mut Budget,
    ) -> Budgeted<Option<Box<Growing>>> {
        if self.subject == Followed::Outpost || self.history.population() > MOST_SURVEYED_CELLS {
            return Ok(None);
        }
        let home = self.start.cells().corners();
        for outpost in frontier::survey(&now.cells(), home, now.time, classifier, budget)?.outposts {
            let generations = now.time.min(MOST_OUTPOST_GENERATIONS);
            let growing = Self::growth_of_outpost(&outpost, generations, classifier, budget)?;
            if growing.as_ref().is_some_and(|growing| growing.growth == Growth::Replicator) {
                return Ok(growing);
            }
        }
        Ok(None)
    }
}

/// The longest period that a cluster is tried for. It can be far longer than the population shows, and the
/// longer the wait has been, the likelier that is.
fn longest_period(rhythm: Rhythm, time: u64) -> u64 {
    const LONGEST_UNSEEN: u64 = 1024;
    let unseen = (time / 4).min(LONGEST_UNSEEN);
    (4 * rhythm.beat).max(unseen).min(time / 2)
}

/// Fails unless there is memory to work on so many cells as a list.
pub(super) fn check_room_to_list(population: u64, budget: &Budget) -> Result<()> {
    budget.memory().check(MEMORY_USER, population as usize * size_of::<ListedCell>() * LISTS_AT_ONCE)
}
