//! Finding patterns: predecessors, still lifes, spaceships, oscillators, glider syntheses, catalysts and rules.
//!
//! ```
//! use glidr::find::{Finder, Motion, Outcome};
//! use glidr::{Pattern, Rule};
//!
//! let ship = Finder::spaceship(&Rule::default(), "c/4 diagonal".parse::<Motion>()?).find()?;
//! assert_eq!(ship.patterns[0].identify()?.name, Some("glider"));
//!
//! let beehive = Pattern::load("beehive")?;
//! let grandparent = &Finder::predecessor(&beehive, 2).find()?.patterns[0];
//! assert_eq!(grandparent.advance(2)?, beehive);
//!
//! let in_a_small_box = Finder::oscillator(&Rule::default(), 3).size(5, 5).find()?;
//! assert_eq!(in_a_small_box.outcome, Outcome::None);
//! # Ok::<(), glidr::Error>(())
//! ```
//!
//! No one method suits every task, so the finder chooses:
//!
//! | Sought | Method |
//! |---|---|
//! | A predecessor or a still life | A SAT solver, and then shrinking |
//! | An orthogonal spaceship | A search row by row, in a strip of any length |
//! | Any other spaceship, or an oscillator | A search cell by cell, in a box |
//! | One of those with a symmetry, a limit on its population or known cells | The SAT solver |
//! | Catalysts | Still lifes are put wherever the reaction would first touch them, depth first |
//! | A synthesis | Every [collision](Collider) of two gliders, then of three, and so on |
//! | A rule | A search that branches at each transition that the pattern meets, and the SAT solver |
//!
//! The rule must be isotropic, with two states and no B0. Every answer is run again before it is given, by
//! code that the search does not share.

mod catalysts;
mod collisions;
mod constraints;
mod finder;
mod finding;
mod motion;
mod periodic;
mod portfolio;
mod product;
mod rules;
mod sat;
mod solver;
mod template;
#[cfg(test)]
mod tests;
mod transitions;

use std::collections::BTreeSet;
use std::time::Duration;

use glidr_kernel::Parity;

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::platform::{Allowance, Workers};
use crate::engine::Options;
use crate::engine::board::NEIGHBOURS;
use crate::pattern::Pattern;
use crate::rule::Rule;
pub use catalysts::Catalysis;
pub use collisions::{Collider, Collision};
pub use constraints::WantedSymmetry;
pub use finder::Finder;
pub use finding::{Finding, Outcome, Progress};
pub use motion::Motion;
pub use template::Template;

/// x and y.
type Place = [i64; 2];

/// What any method works with.
struct Means<'a> {
    workers: Workers,
    memory: Allowance,
    /// Only its time counts.
    budget: Budget<'a>,
    observer: &'a mut dyn FnMut(&Progress) -> bool,
    progress: Progress,
    is_stopped: bool,
    /// What has ended the search, whose answers so far still hold.
    failure: Option<Error>,
}

impl<'a> Means<'a> {
    fn new(options: &Options, time: Duration, observer: &'a mut dyn FnMut(&Progress) -> bool) -> Self {
        let memory = options.allowance();
        Self {
            workers: Workers::new(options.threads),
            memory,
            budget: Budget::new(memory).with_time(time),
            observer,
            progress: Progress::default(),
            is_stopped: false,
            failure: None,
        }
    }

    /// Reports the progress. After one no, every answer is no.
    fn goes_on(&mut self) -> bool {
        self.is_stopped = self.is_stopped || self.budget.check().is_err() || !(self.observer)(&self.progress);
        !self.is_stopped
    }

    /// `is_exhausted` says that all of the room has been searched. A failure is the result only if nothing was found.
    fn finding(&mut self, patterns: Vec<Pattern>, count: usize, is_exhausted: bool) -> Result<Finding> {
        let is_stopped = self.is_stopped && !is_exhausted && patterns.len() < count;
        match self.failure.take() {
            Some(failure) if patterns.is_empty() => Err(failure),
            failure => Ok(Finding { is_stopped, failure, ..Finding::new(patterns, is_exhausted) }),
        }
    }
}

/// The next generation, cell by cell from the rule's definition. Answers are checked by this, which has no code in
/// common with the searches.
fn plain_step(rule: &Rule, cells: &BTreeSet<Place>) -> BTreeSet<Place> {
    let locate = |x, y| rule.topology().locate(x, y).map(Place::from);
    let around = |&[x, y]: &Place| NEIGHBOURS.map(|(dx, dy)| locate(x + dx, y + dy));
    let mut next: BTreeSet<Place> = cells.iter().flat_map(around).flatten().collect();
    next.extend(cells);
    next.retain(|[x, y]| {
        let state_at = |dx, dy| u8::from(locate(x + dx, y + dy).is_some_and(|place| cells.contains(&place)));
        rule.next_state(Parity::Steady, state_at) == 1
    });
    next
}

/// 1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8 and so on, counted from 1. Restarts after such waits lose little,
/// however long the best wait would be.
fn luby(index: u64) -> u64 {
    let power = 1 << index.ilog2();
    if index == 2 * power - 1 { power } else { luby(index - power + 1) }
}

fn wrong_answer() -> Error {
    Error::invalid("the pattern that was found does not do what was asked")
}
