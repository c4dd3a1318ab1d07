//! Running one soup until it has settled.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::census::{Finds, SAMPLES};
use super::culture::Culture;
use crate::analysis::ash::{Ash, Classifier};
use crate::analysis::rhythm::Moment;
use crate::analysis::shape::Shape;
use crate::engine::Setup;
use crate::error::Result;
use crate::pattern::Rows;

/// Generations between counts of the population. The common periods divide it.
const INTERVAL: u64 = 24;
/// A soup that passes either limit has not settled. Both are part of what a census means.
const MOST_GENERATIONS: u64 = 120_000;
const MOST_CELLS: u64 = 100_000;

/// What one thread has found since it was last asked.
#[derive(Default)]
pub(super) struct Tally {
    pub objects: FxHashMap<Arc<str>, Finds>,
    pub unsettled: Vec<u64>,
    /// Soups that may be among the longest-lived, with a generation by which each had settled.
    pub slow: Vec<(u64, u64)>,
}

pub(super) struct Worker {
    culture: Culture,
    classifier: Classifier,
    /// Of the present soup, at each interval.
    populations: Vec<u64>,
    glider: Arc<str>,
    pub tally: Tally,
}

impl Worker {
    pub fn new(setup: &Setup) -> Result<Self> {
        let culture = Culture::new(setup)?;
        Ok(Self {
            classifier: Classifier::new(&culture.stepper)?,
            culture,
            populations: Vec::new(),
            glider: "xq4_153".into(),
            tally: Tally::default(),
        })
    }

    /// Soups must come in rising order. Those that settle before `notable` are not listed as slow.
    pub fn count(&mut self, number: u64, soup: &Rows, notable: u64) -> Result<()> {
        self.culture.sow(soup)?;
        let Some((ash, time)) = self.settle()? else {
            self.tally.unsettled.push(number);
            return Ok(());
        };
        for code in ash.objects().chain(std::iter::repeat_n(&self.glider, self.culture.escaped as usize)) {
            let finds = match self.tally.objects.get_mut(code) {
                Some(finds) => finds,
                None => self.tally.objects.entry(code.clone()).or_default(),
            };
            finds.count += 1;
            if finds.soups.len() < SAMPLES && finds.soups.last() != Some(&number) {
                finds.soups.push(number);
            }
        }
        self.tally.slow.extend((time >= notable).then_some((number, time)));
        Ok(())
    }

    /// The exact lifespan of a soup that settles.
    pub fn lifespan(&mut self, soup: &Rows) -> Result<u64> {
        self.culture.sow(soup)?;
        let Some((ash, time)) = self.settle()? else { return Ok(0) };
        // It had not settled while its population was wrong. Only from there on must every glider be kept.
        let settled = |index: usize| {
            ash.population_at((index as u64 * INTERVAL) as i64 - time as i64) + 5 * self.culture.escaped
        };
        let skipped = (0..self.populations.len())
            .rfind(|&index| self.populations[index] != settled(index))
            .unwrap_or(0);
        self.culture.sow(soup)?;
        (0..skipped).try_for_each(|_| self.culture.advance(INTERVAL))?;
        let start = Moment { time: 0, rows: self.culture.rows(), odd: false };
        self.culture.load(&start.rows)?;
        let Some((ash, time)) = self.settle()? else { return Ok(0) };
        let end = start.settling(&ash, time, &self.populations, INTERVAL, &mut self.culture.stepper)?;
        Ok(skipped as u64 * INTERVAL + end.time)
    }

    /// What the culture settles into, and the generation that this is of.
    fn settle(&mut self) -> Result<Option<(Ash, u64)>> {
        self.populations.clear();
        self.populations.push(self.culture.population());
        let (mut failures, mut next_try) = (0u32, 0);
        for time in (INTERVAL..=MOST_GENERATIONS).step_by(INTERVAL as usize) {
            self.culture.advance(INTERVAL)?;
            self.populations.push(self.culture.population());
            if self.populations[self.populations.len() - 1] > MOST_CELLS {
                break;
            }
            let Some(lag) =
                self.culture.is_asleep().then_some(1).or_else(|| self.lag()).filter(|_| time >= next_try)
            else {
                continue;
            };
            // The usual failure is a glider on its way to something. The rare one is a long period.
            let longest = (lag * INTERVAL) << (failures / 2).min(6);
            if let Some(ash) = self.classifier.settled(&Shape::from_rows(&self.culture.rows()), longest)? {
                return Ok(Some((ash, time)));
            }
            failures += 1;
            next_try = time + (INTERVAL << failures.min(12)).min(time / 4);
        }
        Ok(None)
    }

    /// After how many intervals the population repeats, if it has done so for long enough to be worth a look.
    fn lag(&self) -> Option<u64> {
        let (counts, now) = (&self.populations, self.populations.len() - 1);
        let repeats = |&lag: &usize| {
            now >= 2 * lag + 2 && (0..lag + 2).all(|back| counts[now - back] == counts[now - back - lag])
        };
        // Long lags are rare, so they are sought only now and then.
        (1..=if now.is_multiple_of(16) { now / 4 } else { 1 }).find(repeats).map(|lag| lag as u64)
    }
}
