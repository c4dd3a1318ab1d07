//! Running soups until they have settled.
//!
//! ```text
//! until there are no soups left:
//!     put a fresh soup in each free slot, and take them all 24 generations on
//!     for each soup that is asleep, or whose population has begun to repeat:
//!         if the classifier proves that it has settled, count its objects and free its slot
//!         if not, wait longer before the next try
//!     for each soup that has spread beyond its slot, now and then:
//!         if it is shown to grow, count that and its other objects, and free its slot
//! ```

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::classes;
use super::growing::{Grown, GrowthWatch};
use super::slots::{GLIDER_CELLS, Slots};
use super::tally::Finds;
use crate::base::budget::{Budget, Budgeted};
use crate::base::error::Result;
use crate::engine::{SLOTS, Setup};
use crate::identify::ash::Ash;
use crate::identify::classifier::Classifier;
use crate::identify::settling::{INTERVAL, SettlingWatch};
use crate::identify::sleeping::KnownClusters;
use crate::identify::snapshot::Snapshot;
use crate::pattern::Rows;

/// A soup is followed no further than either limit. Both are part of the census's method.
const MOST_GENERATIONS: u64 = 120_000;
const MOST_CELLS: u64 = 100_000;

/// A soup that is still active at this age, though it has not spread, may be a gun whose gliders are being
/// taken out. It starts again and keeps them.
const AGE_OF_HIDDEN_GUN: u64 = 683 * INTERVAL;

pub(super) struct NumberedSoup {
    pub number: u64,
    pub rows: Rows,
}

/// What one thread has found in a round.
#[derive(Default)]
pub(super) struct RoundTally {
    pub objects: FxHashMap<Arc<str>, Finds>,
    pub unsettled: Vec<u64>,
    /// Soups that are known to be in a class without their exact lifespans.
    pub classes: Vec<(String, u64)>,
    /// Of the soups that may be among the longest-lived.
    pub lifespans: Vec<LifespanBounds>,
}

impl RoundTally {
    fn add<'a>(&mut self, soup: u64, apgcodes: impl Iterator<Item = &'a Arc<str>>) {
        for apgcode in apgcodes {
            match self.objects.get_mut(apgcode) {
                Some(finds) => finds.add_one(soup),
                None => self.objects.entry(apgcode.clone()).or_default().add_one(soup),
            }
        }
    }
}

/// A soup had not settled at one generation, unless that is 0, and had by another.
#[derive(Clone, Copy)]
pub(super) struct LifespanBounds {
    pub soup: u64,
    pub active_at: u64,
    pub settled_by: u64,
    pub dies: bool,
}

enum SoupStatus {
    Active,
    PastLimits,
    Settled(Ash),
    Grown(Grown),
}

pub(super) struct Worker {
    slots: Slots,
    progress: [SettlingWatch; SLOTS],
    growth: [GrowthWatch; SLOTS],
    classifier: Classifier,
    known: KnownClusters,
    glider: Arc<str>,
}

impl Worker {
    pub fn new(setup: &Setup) -> Result<Self> {
        let mut slots = Slots::new(setup)?;
        Ok(Self {
            classifier: Classifier::new(slots.stepper(0))?,
            slots,
            progress: std::array::from_fn(|_| SettlingWatch::new()),
            growth: Default::default(),
            known: KnownClusters::default(),
            glider: "xq4_153".into(),
        })
    }

    /// Soups that settle before `notable_lifespan` get no bounds on theirs, unless they may be in a class.
    pub fn count(
        &mut self,
        mut soups: impl Iterator<Item = NumberedSoup>,
        notable_lifespan: u64,
        budget: &mut Budget,
    ) -> Budgeted<RoundTally> {
        let mut tally = RoundTally::default();
        let mut running = [const { None }; SLOTS];
        let running = &mut running[..self.slots.count()];
        loop {
            for (slot, in_slot) in running.iter_mut().enumerate() {
                if in_slot.is_none() {
                    *in_slot = soups.next();
                    self.refill(slot, in_slot.as_ref())?;
                }
            }
            if running.iter().all(Option::is_none) {
                return Ok(tally);
            }
            self.slots.advance(INTERVAL, budget)?;
            for (slot, in_slot) in running.iter_mut().enumerate() {
                let Some(NumberedSoup { number: soup, ref rows }) = *in_slot else { continue };
                match self.examine_for_growth_too(slot, budget)? {
                    SoupStatus::Active => {
                        self.restart_if_gun_may_hide(slot, rows)?;
                        continue;
                    }
                    SoupStatus::PastLimits => tally.unsettled.push(soup),
                    SoupStatus::Grown(grown) => {
                        let codes: Vec<Arc<str>> = grown.codes.into_iter().map(Into::into).collect();
                        tally.add(soup, self.objects(slot, &grown.bystanders).chain(&codes));
                    }
                    SoupStatus::Settled(ash) => {
                        tally.add(soup, self.objects(slot, &ash));
                        let history = &self.progress[slot].history;
                        tally
                            .classes
                            .extend(classes::of_population(history.population()).map(|class| (class, soup)));
                        let may_have_class =
                            classes::of_lifespan(history.time(), history.population() == 0).is_some();
                        if history.time() >= notable_lifespan || may_have_class {
                            tally.lifespans.push(self.lifespan_bounds(slot, soup, &ash, budget)?);
                        }
                    }
                }
                *in_slot = None;
            }
        }
    }

    /// The exact lifespan of a soup that settles, but not before `active_at`. The slots must be free.
    pub fn lifespan(&mut self, soup: &Rows, active_at: u64, budget: &mut Budget) -> Budgeted<u64> {
        const SLOT: usize = 0;
        self.slots.load_soup(SLOT, soup)?;
        for _ in 0..active_at / INTERVAL {
            self.slots.advance(INTERVAL, budget)?;
        }

        // Only from here on must every glider be kept.
        let parity = self.slots.stepper(SLOT).rule().first_parity();
        let start = Snapshot { time: 0, rows: self.slots.rows(SLOT)?, parity };
        self.slots.load_on_plane(SLOT, &start.rows)?;
        self.start_watching(SLOT);
        let ash = loop {
            self.slots.advance(INTERVAL, budget)?;
            match self.examine(SLOT, budget)? {
                SoupStatus::Active => {}
                SoupStatus::PastLimits | SoupStatus::Grown(_) => return Ok(0),
                SoupStatus::Settled(ash) => break ash,
            }
        };
        let end =
            start.first_settled(&ash, &self.progress[SLOT].history, self.slots.stepper(SLOT), budget)?;
        Ok(active_at + end.time)
    }

    /// Puts the soup in the slot, or clears it if there is none.
    fn refill(&mut self, slot: usize, soup: Option<&NumberedSoup>) -> Result<()> {
        let Some(soup) = soup else {
            self.slots.clear(slot);
            return Ok(());
        };
        self.slots.load_soup(slot, &soup.rows)?;
        self.start_watching(slot);
        Ok(())
    }

    fn start_watching(&mut self, slot: usize) {
        self.progress[slot].restart(self.slots.population(slot));
        self.growth[slot] = GrowthWatch::default();
    }

    fn restart_if_gun_may_hide(&mut self, slot: usize, soup: &Rows) -> Result<()> {
        if self.progress[slot].history.time() == AGE_OF_HIDDEN_GUN && !self.slots.has_spread(slot) {
            self.slots.load_on_plane(slot, soup)?;
            self.start_watching(slot);
        }
        Ok(())
    }

    /// The apgcodes of the ash, and of the gliders that have been taken out.
    fn objects<'a>(&'a self, slot: usize, ash: &'a Ash) -> impl Iterator<Item = &'a Arc<str>> {
        ash.objects().chain(std::iter::repeat_n(&self.glider, self.slots.escaped_gliders(slot) as usize))
    }

    fn examine_for_growth_too(&mut self, slot: usize, budget: &mut Budget) -> Budgeted<SoupStatus> {
        let status = self.examine(slot, budget)?;
        let history = &self.progress[slot].history;
        let growth = &mut self.growth[slot];
        if history.population() > MOST_CELLS {
            return Ok(SoupStatus::Grown(Grown::explosion(history)));
        }
        if !matches!(status, SoupStatus::Active) || !self.slots.has_spread(slot) || !growth.is_due(history) {
            return Ok(status);
        }
        let parity = self.classifier.rule().first_parity();
        let now = Snapshot { time: history.time(), rows: self.slots.rows(slot)?, parity };
        let grown = growth.look(&now, history, self.slots.home(slot), &mut self.classifier, budget)?;
        Ok(grown.map_or(SoupStatus::Active, SoupStatus::Grown))
    }

    /// Looks at a soup after one more interval, to see whether it has settled.
    fn examine(&mut self, slot: usize, budget: &mut Budget) -> Budgeted<SoupStatus> {
        let population = self.slots.population(slot);
        let progress = &mut self.progress[slot];
        progress.history.push(population);
        if population > MOST_CELLS {
            return Ok(SoupStatus::PastLimits);
        }
        let time = progress.history.time();
        if let Some(batch) = self.slots.batch_with_sleeping(slot) {
            return Ok(SoupStatus::Settled(self.known.ash(batch, slot, &mut self.classifier, budget)?));
        }
        if let Some(longest_period) = progress.due_try(self.slots.is_asleep(slot)) {
            match self.classifier.settled(&self.slots.cells(slot)?, longest_period, budget)? {
                Some(ash) => return Ok(SoupStatus::Settled(ash)),
                None => progress.note_failed_try(),
            }
        }
        Ok(if time < MOST_GENERATIONS { SoupStatus::Active } else { SoupStatus::PastLimits })
    }

    fn lifespan_bounds(
        &self,
        slot: usize,
        soup: u64,
        ash: &Ash,
        budget: &mut Budget,
    ) -> Budgeted<LifespanBounds> {
        let history = &self.progress[slot].history;
        let escaped_cells = GLIDER_CELLS * self.slots.escaped_gliders(slot);
        let active_at = history.last_unlike(ash, escaped_cells, budget)?;
        Ok(LifespanBounds { soup, active_at, settled_by: history.time(), dies: history.population() == 0 })
    }
}
