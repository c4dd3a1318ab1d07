//! Saying what a pattern is. A small one that settles takes the [quick way](super::settler). Any other is
//! [followed](super::follow) until it is known what becomes of it, and then the [facts](describe) are worked out. If the
//! budget runs out, the answer is unknown.

mod batch;
mod describe;
mod phases;
mod subject;
#[cfg(test)]
mod tests;
mod workshop;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::classifier::check_lattice;
use super::follow::Follower;
use super::identity::{Identity, Kind, Limit};
use super::settler::Persistence;
use super::snapshot::Snapshot;
use crate::base::budget::{Budget, Halt, Spent};
use crate::base::error::{ErrorKind, Result};
use crate::engine::Options;
use crate::io::load::names;
use crate::pattern::Pattern;
pub(super) use describe::clusters_on_grid;
use subject::Subject;
use workshop::Workshops;

/// A population is kept for each generation, which sets this limit.
const MOST_GENERATIONS: u64 = 1 << 27;
const DEFAULT_TIME: Duration = Duration::from_secs(20);

/// Says what a pattern is, within a budget of generations, time and memory. It never guesses: past the budget
/// the answer is [`Kind::Unknown`]. It and its clones remember the objects that they have met, so keep one for many patterns.
///
/// ```
/// use glidr::{Identifier, Kind, Pattern};
///
/// let acorn = Identifier::new().generations(10_000).identify(&Pattern::load("acorn")?)?;
/// assert_eq!((acorn.kind, acorn.lifespan), (Kind::Settles, Some(5206)));
/// assert_eq!(acorn.census.unwrap()["xq4_153"], 13);
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Identifier {
    generations: u64,
    time: Duration,
    options: Options,
    drops_at_escape: bool,
    workshops: Workshops,
}

impl Default for Identifier {
    fn default() -> Self {
        Self {
            generations: MOST_GENERATIONS,
            time: DEFAULT_TIME,
            options: Options::new(),
            drops_at_escape: false,
            workshops: Workshops::default(),
        }
    }
}

impl Identifier {
    /// The budget is 20 seconds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks at most this many generations ahead, and never more than 2^27.
    #[must_use]
    pub fn generations(self, generations: u64) -> Self {
        Self { generations: generations.min(MOST_GENERATIONS), ..self }
    }

    /// Looks for about this long at most.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Takes the threads and the memory from these options.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, workshops: Workshops::default(), ..self }
    }

    /// A pattern from which a glider escapes may then be left unknown, which saves most of the time.
    pub(crate) fn dropping_at_escape(self) -> Self {
        Self { drops_at_escape: true, ..self }
    }

    /// Identifies the pattern.
    pub fn identify(&self, pattern: &Pattern) -> Result<Identity> {
        self.identify_within(pattern, self.budget())
    }

    /// The same, but often calls `go_on` with the generations looked at, and gives up if it says no.
    pub fn identify_while(&self, pattern: &Pattern, mut go_on: impl FnMut(u64) -> bool) -> Result<Identity> {
        let mut observer = |generations: &BigUint| go_on(generations.to_u64().unwrap_or(u64::MAX));
        self.identify_within(pattern, self.budget().with_observer(&mut observer))
    }

    fn budget<'a>(&self) -> Budget<'a> {
        Budget::new(self.options.allowance()).with_time(self.time)
    }

    fn identify_within(&self, pattern: &Pattern, mut budget: Budget) -> Result<Identity> {
        let quick = self.quickly(std::slice::from_ref(pattern), &mut budget).remove(0);
        quick.map_or_else(|| self.slowly(pattern, budget), Ok)
    }

    /// For patterns of one rule. Whatever fails here fails again on the slow way, which reports it.
    fn quickly(&self, patterns: &[Pattern], budget: &mut Budget) -> Vec<Option<Identity>> {
        let mut identities = vec![None; patterns.len()];
        let rule = patterns[0].rule();
        let persistence =
            Persistence { generations: self.generations, drops_at_escape: self.drops_at_escape };
        if check_lattice(rule).is_ok() {
            _ = self.workshops.lend(rule, &self.options, |workshop| {
                workshop.identify_quickly(patterns, &mut identities, persistence, budget)
            });
        }
        identities
    }

    fn slowly(&self, pattern: &Pattern, mut budget: Budget) -> Result<Identity> {
        check_lattice(pattern.rule())?;
        let identity = match pattern.without_marks() {
            Ok(Some(live_cells)) => self.identify_marked(pattern, &live_cells, &mut budget),
            Ok(None) => self.identify_plain(pattern, &mut budget),
            Err(error) => Err(error),
        };
        identity.or_else(|error| give_up(Identity::unknown(pattern), error.into(), &budget))
    }

    /// A History or Super pattern is what its live cells are, but its outcome has its marks.
    fn identify_marked(
        &self,
        marked: &Pattern,
        live_cells: &Pattern,
        budget: &mut Budget,
    ) -> Result<Identity> {
        let identity = self.identify_plain(live_cells, budget)?;
        let mut subject = Subject::new(marked, &self.options)?;
        let Follower { start, stepper, .. } = &mut subject.follower;
        match start.after(identity.lifespan.unwrap_or(0), stepper, budget) {
            Ok(end) => Ok(Identity { outcome: subject.pattern_at(end), ..identity }),
            Err(halt) => give_up(Identity::unknown(marked), halt, budget),
        }
    }

    fn identify_plain(&self, pattern: &Pattern, budget: &mut Budget) -> Result<Identity> {
        let mut subject = Subject::new(pattern, &self.options)?;
        let fate = subject.follower.follow(self.generations, &mut subject.classifier, budget);

        let mut so_far = Identity::unknown(pattern);
        so_far.generations = subject.follower.history.time();
        match Snapshot::of(&mut subject.follower.stepper, so_far.generations) {
            Ok(end) => so_far.outcome = subject.pattern_at(end),
            Err(error) => return give_up(so_far, error.into(), budget),
        }

        let described = fate.and_then(|fate| describe::identity(so_far.clone(), fate, &mut subject, budget));
        let mut identity = described.or_else(|halt| give_up(so_far, halt, budget))?;
        let rule = pattern.rule();
        identity.name = match &identity.apgcode {
            Some(apgcode) if identity.kind != Kind::Grows => {
                names::of_rule(rule).find(|famous| famous.apgcode == apgcode).map(|famous| famous.name)
            }
            _ => self
                .workshops
                .lend(rule, &self.options, |workshop| workshop.name_of(&subject.follower.start.rows))?,
        };
        Ok(identity)
    }
}

/// Meeting a limit is an answer. Other failures are errors.
fn give_up(mut unknown: Identity, halt: Halt, budget: &Budget) -> Result<Identity> {
    unknown.limit = Some(match halt {
        Halt::Spent if budget.spent() == Some(Spent::OutOfTime) => Limit::Time,
        Halt::Spent => Limit::Stopped,
        Halt::Failed(error) if error.kind() == ErrorKind::TooLarge => Limit::Size,
        Halt::Failed(error) if error.kind() == ErrorKind::OutOfMemory => {
            unknown.out_of_memory = Some(error);
            Limit::Memory
        }
        Halt::Failed(error) => return Err(error),
    });
    Ok(unknown)
}
