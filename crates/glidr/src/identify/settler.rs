//! The quick way to the fate of small patterns that settle: the one that a census takes, with an exact lifespan.
//!
//! ```text
//! keep the batch engine's slots full, and every 24 generations, for each pattern:
//!     take out the gliders that have escaped, count the cells, and keep a copy of the slot
//!     if the classifier proves that it has settled:
//!         go back to the last copy whose count is not that of the ash
//!         step from there, a generation at a time, until the cells are those of the ash for good
//! ```
//!
//! A pattern that leaves its slot, or takes too long, is given up. It can still be [followed](super::follow).

use super::ash::{Ash, Placed};
use super::cells::{CellList, ListedCell};
use super::classifier::Classifier;
use super::settling::{INTERVAL, SettlingWatch};
use super::sleeping::KnownClusters;
use crate::base::budget::{Budget, Budgeted};
use crate::base::error::Result;
use crate::engine::{SLOTS, SavedSoup, Setup, SoupBatch, Stepper};
use crate::pattern::Rows;
use crate::rule::Rule;

/// Anything that is active for longer is most likely a gun, whose gliders are being taken out.
const MOST_GENERATIONS: u64 = 16_384;
const COPIES_KEPT: u64 = 64;
const GLIDER_PERIOD: u64 = 4;

/// How far to go with each pattern.
#[derive(Clone, Copy)]
pub(super) struct Persistence {
    pub generations: u64,
    /// Whether a pattern is of no interest once a glider has escaped from it.
    pub drops_at_escape: bool,
}

pub(super) enum Verdict {
    Settled(Settled),
    Dropped,
    GivenUp,
}

pub(super) struct Settled {
    /// Its time 0 is generation `found_at`.
    pub ash: Ash,
    pub found_at: u64,
    pub lifespan: u64,
}

struct EscapedGlider {
    time: u64,
    cells: [[i64; 2]; 5],
}

/// What is known of the pattern in a slot.
struct Occupant {
    /// `None` if the slot is free.
    number: Option<usize>,
    watch: SettlingWatch,
    /// In the order in which they were taken out.
    escaped: Vec<EscapedGlider>,
    /// A ring, with a copy for each count of the cells.
    copies: Vec<SavedSoup>,
}

impl Occupant {
    fn new() -> Self {
        let copies = (0..COPIES_KEPT).map(|_| SavedSoup::default()).collect();
        Self { number: None, watch: SettlingWatch::new(), escaped: Vec::new(), copies }
    }

    fn copy_at(&mut self, time: u64) -> &mut SavedSoup {
        &mut self.copies[(time / INTERVAL % COPIES_KEPT) as usize]
    }
}

pub(super) struct Settler {
    batch: SoupBatch,
    /// For running one pattern again, while the others wait.
    replay: SoupBatch,
    occupants: [Occupant; SLOTS],
    classifier: Classifier,
    known: KnownClusters,
}

impl Settler {
    pub fn takes(rule: &Rule) -> bool {
        rule.states() == 2 && rule.range() == 1 && !rule.has_b0() && rule.topology().is_unbounded()
    }

    pub fn new(setup: &Setup) -> Result<Self> {
        let new_batch = || SoupBatch::new(setup).expect("it takes the rule");
        Ok(Self {
            batch: new_batch(),
            replay: new_batch(),
            occupants: std::array::from_fn(|_| Occupant::new()),
            classifier: Classifier::new(&Stepper::new(setup)?)?,
            known: KnownClusters::default(),
        })
    }

    /// The bytes of what it has learnt.
    pub fn memory(&self) -> usize {
        self.classifier.memory()
    }

    /// Runs numbered patterns that lie within [`SoupBatch::SOUP_RADIUS`], and gives the verdicts in any order. A
    /// verdict does not depend on which patterns are run together.
    pub fn run(
        &mut self,
        patterns: &mut dyn Iterator<Item = (usize, Rows)>,
        persistence: Persistence,
        budget: &mut Budget,
        report: &mut dyn FnMut(usize, Verdict),
    ) -> Budgeted<()> {
        for slot in 0..SLOTS {
            self.vacate(slot);
        }
        loop {
            self.fill_free_slots(patterns);
            if self.occupants.iter().all(|occupant| occupant.number.is_none()) {
                return Ok(());
            }
            budget.check()?;
            let mut generations = INTERVAL;
            while let Some(overflow) = self.batch.advance(generations) {
                generations = overflow.generations_left;
                report(self.vacate(overflow.slot).expect("the slot was in use"), Verdict::GivenUp);
            }
            if self.classifier.rule().is_life() {
                self.batch.remove_escaped_gliders(|slot, cells| {
                    let Occupant { watch, escaped, .. } = &mut self.occupants[slot];
                    escaped.push(EscapedGlider { time: watch.history.time() + INTERVAL, cells });
                });
            }
            for slot in 0..SLOTS {
                if let Some(number) = self.occupants[slot].number
                    && let Some(verdict) = self.examine(slot, persistence, budget)?
                {
                    self.vacate(slot);
                    report(number, verdict);
                }
            }
        }
    }

    fn vacate(&mut self, slot: usize) -> Option<usize> {
        let number = self.occupants[slot].number.take()?;
        self.batch.clear(slot);
        Some(number)
    }

    fn fill_free_slots(&mut self, patterns: &mut dyn Iterator<Item = (usize, Rows)>) {
        let free = self.occupants.iter_mut().enumerate().filter(|(_, occupant)| occupant.number.is_none());
        for ((slot, occupant), (number, rows)) in free.zip(patterns) {
            self.batch.load(slot, &rows);
            self.batch.save(slot, occupant.copy_at(0));
            occupant.number = Some(number);
            occupant.watch.restart(rows.population());
            occupant.escaped.clear();
        }
    }

    /// Looks at a pattern after one more interval. `None` means that it goes on.
    fn examine(
        &mut self,
        slot: usize,
        persistence: Persistence,
        budget: &mut Budget,
    ) -> Budgeted<Option<Verdict>> {
        let occupant = &mut self.occupants[slot];
        let escaped_cells: usize = occupant.escaped.iter().map(|glider| glider.cells.len()).sum();
        occupant.watch.history.push(self.batch.population(slot) + escaped_cells as u64);
        let time = occupant.watch.history.time();
        if time > persistence.generations.min(MOST_GENERATIONS) {
            return Ok(Some(Verdict::GivenUp));
        }
        if persistence.drops_at_escape && escaped_cells > 0 {
            return Ok(Some(Verdict::Dropped));
        }
        if self.batch.is_asleep(slot) {
            let ash = self.known.ash(&mut self.batch, slot, &mut self.classifier, budget)?;
            return self.with_lifespan(slot, ash, budget).map(Some);
        }
        if let Some(longest_period) = occupant.watch.due_try(false) {
            match self.classifier.settled(&cells_in(&self.batch, slot), longest_period, budget)? {
                Some(ash) => return self.with_lifespan(slot, ash, budget).map(Some),
                None => occupant.watch.note_failed_try(),
            }
        }
        self.batch.save(slot, occupant.copy_at(time));
        Ok(None)
    }

    /// `ash` is what the slot holds now.
    fn with_lifespan(&mut self, slot: usize, mut ash: Ash, budget: &mut Budget) -> Budgeted<Verdict> {
        let occupant = &mut self.occupants[slot];
        let found_at = occupant.watch.history.time();
        for glider in occupant.escaped.iter().rev() {
            let alone = self.classifier.periodic_parts(
                vec![CellList::from_places(glider.cells)],
                GLIDER_PERIOD,
                budget,
            )?;
            let Placed { periodic, corner } =
                alone.and_then(|mut ash| ash.clusters.pop()).expect("it is a glider");
            let flown = periodic.orbit.at((found_at - glider.time) as i64).shift;
            ash.clusters.push(Placed { periodic, corner: [0, 1].map(|axis| corner[axis] + flown[axis]) });
        }

        let active_at = occupant.watch.history.last_unlike(&ash, 0, budget)?;
        if found_at - active_at > COPIES_KEPT * INTERVAL {
            return Ok(Verdict::GivenUp);
        }
        // The copy lacks the gliders that had escaped by then, which are the last of the clusters.
        let gone = occupant.escaped.iter().filter(|glider| glider.time <= active_at).count();
        let mut gone = ash.clusters.split_off(ash.clusters.len() - gone);
        self.replay.restore(0, occupant.copy_at(active_at));
        let Some(settled_at) = self.first_settled(&ash, active_at as i64 - found_at as i64) else {
            return Ok(Verdict::GivenUp);
        };
        ash.clusters.append(&mut gone);
        Ok(Verdict::Settled(Settled { ash, found_at, lifespan: found_at.saturating_add_signed(settled_at) }))
    }

    /// The time from which the replay, which is at time `start` of the ash, is that ash for good.
    fn first_settled(&mut self, ash: &Ash, start: i64) -> Option<i64> {
        // Until then a spaceship might still disturb something, if only for a moment.
        let calm_since = ash.calm_since(self.classifier.reach()).min(0.0);
        let mut settled_at = None;
        for time in start..=0 {
            if self.replay.population(0) != ash.population_at(time) {
                settled_at = None;
            } else if settled_at.is_none() && cells_in(&self.replay, 0) == ash.cells_at(time) {
                settled_at = Some(time);
            }
            if settled_at.is_some() && time as f64 >= calm_since {
                return settled_at;
            }
            if self.replay.step_singly().is_some() {
                break;
            }
        }
        None
    }
}

fn cells_in(batch: &SoupBatch, slot: usize) -> CellList {
    let mut cells = CellList::with_capacity(batch.population(slot) as usize);
    batch.for_each_cell(slot, |x, y| cells.push(ListedCell { y, x, state: 1 }));
    cells
}
