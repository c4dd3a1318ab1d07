//! A census of random soups.
//!
//! Soups are run in *rounds* of consecutive numbers. A round is counted whole or not at all, so a census never
//! has a soup half done:
//!
//! 1. The threads [share](share) the soups, and each [worker](worker) tallies what its own settle into.
//! 2. The tallies are added up.
//! 3. The few soups that could be among the longest-lived, or in a class by their lifespans, are run again, for their exact lifespans.

mod classes;
mod file;
mod growing;
mod share;
mod slots;
mod supplied;
mod tally;
mod worker;

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::time::Duration;

pub use tally::Census;

use crate::base::budget::{Budget, Budgeted, Halt};
use crate::base::error::{Error, Result};
use crate::base::platform::{Allowance, Stopwatch, Workers};
use crate::engine::{Options, Setup};
use crate::identify::classifier::check_lattice;
use crate::io::load::soup::{self, Symmetry};
use crate::pattern::{Pattern, Rows};
use crate::rule::Rule;
use share::share;
use supplied::Supplied;
use tally::{LONGEST_KEPT, LastSupplied, Lifespan, SUPPLIED};
use worker::{LifespanBounds, NumberedSoup, Worker};

/// Runs Catagolue's soups, and counts what they settle into. Soup i has the seed `prefix` followed by i.
///
/// The result depends only on which soups are run, so a search can be split and merged:
///
/// ```
/// use glidr::{Options, Rule, Search};
///
/// let mut search = Search::new("k_demo", &Rule::default(), "C1".parse()?, &Options::new())?;
/// let mut census = search.run(0..60)?;
/// census.merge(&search.run(60..100)?)?;
/// assert_eq!(census, search.run(0..100)?);
/// assert_eq!(census.soups(), 100);
/// # Ok::<(), glidr::Error>(())
/// ```
pub struct Search {
    empty: Census,
    soups: Soups,
    rule: Rule,
    memory: Allowance,
    threads: Workers,
    workers: Vec<Worker>,
    pace: RoundSize,
}

impl Search {
    /// The rule must have two states or cells that fade, and no bounded grid. The options give the threads and
    /// the memory.
    pub fn new(prefix: &str, rule: &Rule, symmetry: Symmetry, options: &Options) -> Result<Self> {
        let soups = Soups::Hashed { prefix: prefix.into(), symmetry, rule: rule.clone() };
        Self::of(soups, Census::new(prefix, rule, &symmetry.to_string()), rule, options)
    }

    /// A search of soups that are [supplied](Self::supply). Its census gives a soup's RLE in place of a seed.
    pub fn of_supplied(rule: &Rule, options: &Options) -> Result<Self> {
        Self::of(Soups::Supplied(Supplied::default()), Census::new("", rule, SUPPLIED), rule, options)
    }

    /// A prefix for seeds that nobody is likely to have searched.
    pub fn fresh_prefix() -> String {
        const RANDOM_LETTERS: usize = 12;
        format!(
            "k_{}",
            String::from_iter(std::iter::repeat_with(fastrand::alphanumeric).take(RANDOM_LETTERS))
        )
    }

    /// Gives the next soups to a search [of such](Self::of_supplied), in place of those before, and returns their
    /// numbers. They must be in the search's rule.
    pub fn supply(&mut self, soups: &[Pattern]) -> Result<Range<u64>> {
        let Soups::Supplied(supplied) = &mut self.soups else {
            return Err(Error::invalid("this search makes its own soups"));
        };
        supplied.replace(soups, &self.rule)?;
        Ok(supplied.numbers())
    }

    /// Fails if the soups that were just supplied are not those that `census` has counted under the same numbers.
    pub fn check_same_soups(&self, census: &Census) -> Result<()> {
        let Soups::Supplied(supplied) = &self.soups else { return Ok(()) };
        let numbers = supplied.numbers();
        let last_counted = census.setting.last_supplied.filter(|last| numbers.contains(&last.soup));
        let mut is_same = last_counted.is_none_or(|last| supplied.digest_up_to(last.soup) == last.digest);
        // These tell sooner, and are all that an older file has.
        for (soup, rle) in census.kept_cells().iter().filter(|(soup, _)| numbers.contains(soup)) {
            is_same &= supplied.rle_of(*soup, &self.rule)? == *rle;
        }
        if !is_same {
            return Err(Error::invalid("the census is of other soups than these"));
        }
        Ok(())
    }

    /// The rule of its soups.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    fn of(soups: Soups, empty: Census, rule: &Rule, options: &Options) -> Result<Self> {
        if !rule.has_apgcodes() || !rule.topology().is_unbounded() {
            return Err(Error::unsupported(format!(
                "a search needs a rule with two states or a Generations rule, on the unbounded plane, which {rule} is not"
            )));
        }
        check_lattice(rule)?;
        let threads = Workers::new(options.threads);
        let setup = Setup::new(rule, &options.clone().threads(1))?;
        Ok(Self {
            empty,
            soups,
            rule: rule.clone(),
            memory: options.allowance(),
            workers: (0..threads.count()).map(|_| Worker::new(&setup)).collect::<Result<_>>()?,
            pace: RoundSize::new(threads.count() as u64),
            threads,
        })
    }

    /// A census of this search with no soups yet, to [extend](Self::extend) or to merge others into.
    pub fn empty_census(&self) -> Census {
        self.empty.clone()
    }

    /// The census of a range of soups.
    pub fn run(&mut self, soups: Range<u64>) -> Result<Census> {
        let mut census = self.empty_census();
        while !self.extend(&mut census, soups.clone(), Duration::MAX)? {}
        Ok(census)
    }

    /// Works for about `time` on those of the soups that `census` lacks, merges them in, and says whether it
    /// now has them all. A loop around it can report, save or stop whenever it likes.
    pub fn extend(&mut self, census: &mut Census, soups: Range<u64>, time: Duration) -> Result<bool> {
        self.add_round(census, soups.clone(), time, &mut self.budget())?;
        Ok(census.first_missing(soups).is_none())
    }

    /// With no end but that of the search's memory.
    pub(crate) fn budget<'a>(&self) -> Budget<'a> {
        Budget::new(self.memory)
    }

    fn add_round(
        &mut self,
        census: &mut Census,
        soups: Range<u64>,
        time: Duration,
        budget: &mut Budget,
    ) -> Result<()> {
        match self.next_round(census, soups, time, budget)? {
            Some(found) => census.merge(&found),
            None => Ok(()),
        }
    }

    /// The census of the first soups that `so_far` lacks, as many
    /// as should take `time`. It is `None` if there are no such soups, or if the budget is spent first, which
    /// even the slowest soup soon notices.
    pub(crate) fn next_round(
        &mut self,
        so_far: &Census,
        soups: Range<u64>,
        time: Duration,
        budget: &mut Budget,
    ) -> Result<Option<Census>> {
        let Some(missing) = so_far.first_missing(soups) else { return Ok(None) };
        let count = self.pace.soups_for(time).min(missing.end - missing.start);
        let numbers = missing.start..missing.start + count;
        self.soups.check_has(&numbers)?;
        let stopwatch = Stopwatch::start();
        budget.set_progress(so_far.soups());
        match self.run_round(numbers, so_far.lifespans(), budget) {
            Ok(found) => {
                self.pace.note(count, stopwatch.seconds());
                Ok(Some(found))
            }
            Err(Halt::Spent) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    /// Lifespans that cannot displace one of the `records` are left out.
    fn run_round(
        &mut self,
        soups: Range<u64>,
        records: &[Lifespan],
        budget: &mut Budget,
    ) -> Budgeted<Census> {
        let records = || records.iter().map(|record| record.generations);
        let notable = shortest_kept(records());
        let seeds = &self.soups;
        let soup_count = soups.end - soups.start;
        let tallies =
            share(&self.threads, &mut self.workers, soup_count, budget, |worker, tasks, budget| {
                let numbers = tasks.map(|task| soups.start + task);
                worker.count(
                    numbers.map(|number| NumberedSoup { number, rows: seeds.soup(number) }),
                    notable,
                    budget,
                )
            })?;

        let mut found = self.empty_census();
        let last = soups.end - 1;
        found.set_soups(soups);
        let mut candidates = Vec::new();
        for tally in tallies {
            for (apgcode, finds) in &tally.objects {
                found.add_finds(apgcode, finds);
            }
            found.add_unsettled(&tally.unsettled);
            for (class, soup) in tally.classes {
                found.add_to_class(class, soup);
            }
            candidates.extend(tally.lifespans);
        }

        let to_beat = shortest_kept(candidates.iter().map(|bounds| bounds.active_at).chain(records()));
        candidates.retain(|bounds| {
            bounds.settled_by >= to_beat || classes::of_lifespan(bounds.settled_by, bounds.dies).is_some()
        });
        for (lifespan, dies) in self.exact_lifespans(candidates, budget)? {
            found.add_lifespans(&[lifespan]);
            if let Some(class) = classes::of_lifespan(lifespan.generations, dies) {
                found.add_to_class(class, lifespan.soup);
            }
        }
        if let Soups::Supplied(supplied) = &self.soups {
            found.keep_cells(|soup| supplied.rle_of(soup, &self.rule))?;
            found.setting.last_supplied =
                Some(LastSupplied { soup: last, digest: supplied.digest_up_to(last) });
        }
        Ok(found)
    }

    /// Each with whether the soup dies.
    fn exact_lifespans(
        &mut self,
        mut soups: Vec<LifespanBounds>,
        budget: &mut Budget,
    ) -> Budgeted<Vec<(Lifespan, bool)>> {
        // The longest go first, so that the threads finish together.
        soups.sort_unstable_by_key(|bounds| Reverse(bounds.active_at));
        let seeds = &self.soups;
        let lists =
            share(&self.threads, &mut self.workers, soups.len() as u64, budget, |worker, tasks, budget| {
                let mut lifespans = Vec::new();
                for task in tasks {
                    let LifespanBounds { soup, active_at, dies, .. } = soups[task as usize];
                    let generations = worker.lifespan(&seeds.soup(soup), active_at, budget)?;
                    lifespans.push((Lifespan { soup, generations }, dies));
                }
                Ok(lifespans)
            })?;
        Ok(lists.concat())
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Search({}, {})", self.empty.seed(), self.empty.symmetry())
    }
}

/// The least of these lifespans that a census would keep, or 0 while it has room.
fn shortest_kept(lifespans: impl Iterator<Item = u64>) -> u64 {
    let mut lifespans = Vec::from_iter(lifespans);
    lifespans.sort_unstable_by_key(|&lifespan| Reverse(lifespan));
    lifespans.get(LONGEST_KEPT - 1).copied().unwrap_or(0)
}

/// Where the soups come from.
enum Soups {
    Hashed { prefix: String, symmetry: Symmetry, rule: Rule },
    Supplied(Supplied),
}

impl Soups {
    fn check_has(&self, numbers: &Range<u64>) -> Result<()> {
        match self {
            Self::Supplied(supplied)
                if numbers.start < supplied.numbers().start || numbers.end > supplied.numbers().end =>
            {
                Err(Error::invalid("the search has not been supplied with those soups"))
            }
            _ => Ok(()),
        }
    }

    fn soup(&self, number: u64) -> Rows {
        match self {
            Self::Hashed { prefix, symmetry, rule } => {
                soup::rows(&format!("{prefix}{number}"), *symmetry, rule)
            }
            Self::Supplied(supplied) => supplied.soup(number).clone(),
        }
    }
}

/// How many soups to put in a round.
struct RoundSize {
    /// In the last round.
    soups_per_second: f64,
    fewest: u64,
    /// A few quick soups prove little, so rounds grow by degrees.
    most: u64,
}

impl RoundSize {
    const FIRST_ROUND: u64 = 16;
    const GROWTH: u64 = 8;
    /// This bounds the memory that the tallies need.
    const LARGEST_ROUND: u64 = 1 << 16;

    fn new(threads: u64) -> Self {
        Self { soups_per_second: f64::MAX, fewest: threads, most: threads.max(Self::FIRST_ROUND) }
    }

    fn soups_for(&self, time: Duration) -> u64 {
        ((self.soups_per_second * time.as_secs_f64()) as u64).clamp(self.fewest, self.most)
    }

    fn note(&mut self, soups: u64, seconds: f64) {
        self.soups_per_second = soups as f64 / seconds.max(1e-9);
        self.most = (Self::GROWTH * soups).clamp(self.most, Self::LARGEST_ROUND);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_that_is_cancelled_leaves_no_trace() {
        let new_search =
            || Search::new("k", &Rule::default(), Symmetry::default(), &Options::new().threads(1));
        let expected = new_search().unwrap().run(0..3).unwrap();
        let mut search = new_search().unwrap();
        let mut rounds_cancelled = 0;
        // Each round gets further, so that they are cancelled in every phase.
        for patience in (0..).step_by(13) {
            let mut checks = 0;
            let mut observer = |_: &_| {
                checks += 1;
                checks <= patience
            };
            let mut budget = search.budget().with_observer(&mut observer);
            if let Some(found) =
                search.next_round(&search.empty_census(), 0..3, Duration::MAX, &mut budget).unwrap()
            {
                assert_eq!(found, expected);
                break;
            }
            rounds_cancelled += 1;
        }
        assert!(rounds_cancelled > 2);
    }

    /// Most of these soups explode, so the round would take hours.
    #[test]
    fn a_spent_budget_stops_every_thread() {
        let rule = "B34/S34".parse().unwrap();
        let mut search =
            Search::new("k", &rule, "D8_1".parse().unwrap(), &Options::new().threads(2)).unwrap();
        search.pace.most = RoundSize::LARGEST_ROUND;
        let mut budget = search.budget().with_time(Duration::ZERO);
        let round = search.next_round(&search.empty_census(), 0..u64::MAX, Duration::MAX, &mut budget);
        assert_eq!(round.unwrap(), None);
    }
}
