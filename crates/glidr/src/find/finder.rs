//! What is sought, and within what limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::periodic::{self, Limits};
use super::sat::{self, Relation};
use super::{Finding, Means, Motion, Progress};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::platform::Workers;
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::rule::Rule;

#[derive(Clone, Debug)]
enum Sought {
    Related(Pattern, Relation),
    Periodic(Rule, Motion),
}

/// Looks for a pattern. Unless it is given a room, it tries ever larger ones. The [module](super) has examples.
#[derive(Clone, Debug)]
pub struct Finder {
    sought: Sought,
    margin: Option<u32>,
    limits: Limits,
    count: usize,
    time: Duration,
    options: Options,
    checkpoint: Option<(PathBuf, Duration)>,
}

impl Finder {
    /// For a small pattern that becomes exactly `target`, in its place, after from 1 to 64 generations.
    pub fn predecessor(target: &Pattern, generations: u32) -> Self {
        Self::of(Sought::Related(target.clone(), Relation::Ancestor { generations }))
    }

    /// For a small still life that has all the cells of `fragment`.
    pub fn still_life(fragment: &Pattern) -> Self {
        Self::of(Sought::Related(fragment.clone(), Relation::StillLife))
    }

    /// For a pattern that moves so, and has no shorter period.
    pub fn spaceship(rule: &Rule, motion: Motion) -> Self {
        Self::of(Sought::Periodic(rule.clone(), motion))
    }

    /// For a pattern that has exactly this period, as a whole.
    pub fn oscillator(rule: &Rule, period: u32) -> Self {
        Self::of(Sought::Periodic(rule.clone(), Motion::new(period, 0, 0)))
    }

    fn of(sought: Sought) -> Self {
        Self {
            sought,
            margin: None,
            limits: Limits::default(),
            count: 1,
            time: Duration::MAX,
            options: Options::new(),
            checkpoint: None,
        }
    }

    /// A predecessor or a still life lies within so many cells of the bounds of what was given.
    #[must_use]
    pub fn margin(self, cells: u32) -> Self {
        Self { margin: Some(cells), ..self }
    }

    /// A spaceship or an oscillator lies in an upright strip of this width, and of any length.
    #[must_use]
    pub fn width(self, width: u32) -> Self {
        Self { limits: Limits { width: Some(width), height: None, ..self.limits }, ..self }
    }

    /// All the generations of one period lie in a box of this size.
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { limits: Limits { width: Some(width), height: Some(height), ..self.limits }, ..self }
    }

    /// A spaceship or an oscillator is the same from left to right. In a room of odd width the axis is a column, and
    /// in an even one it lies between two.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self { limits: Limits { is_mirrored: true, ..self.limits }, ..self }
    }

    /// Looks for so many different patterns. It may end with fewer, even if there are more.
    #[must_use]
    pub fn count(self, count: usize) -> Self {
        Self { count: count.max(1), ..self }
    }

    /// Gives up after about this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Takes the threads and the memory from these options. With one thread the answer is always the same.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// A search for a spaceship or an oscillator goes on from this file if it exists, and writes it every
    /// `interval` and at the end. A strip is taken up where it was left, and an unfinished box from its start.
    #[must_use]
    pub fn checkpoint(self, path: impl AsRef<Path>, interval: Duration) -> Self {
        Self { checkpoint: Some((path.as_ref().into(), interval)), ..self }
    }

    /// Looks until it has found enough, or the room or the time is used up.
    pub fn find(&self) -> Result<Finding> {
        self.find_while(|_| true)
    }

    /// The same, but it calls `go_on` several times a second, and gives up if that says no.
    pub fn find_while(&self, mut go_on: impl FnMut(&Progress) -> bool) -> Result<Finding> {
        self.find_observed(&mut go_on)
    }

    fn find_observed(&self, observer: &mut dyn FnMut(&Progress) -> bool) -> Result<Finding> {
        let means = &mut self.means(observer);
        match &self.sought {
            Sought::Related(..) => sat::find(&self.question()?, self.margin, self.count, means),
            Sought::Periodic(..) if self.margin.is_some() => {
                Err(Error::invalid("a spaceship or an oscillator has a width or a size, and no margin"))
            }
            Sought::Periodic(rule, motion) => {
                let question = periodic::Question::new(rule, *motion, self.limits)?;
                periodic::find(&question, self.count, self.checkpoint.as_ref(), means)
            }
        }
    }

    /// The problem of a predecessor or a still life as DIMACS, for any other SAT solver. The margin is one
    /// more than the generations, unless it is given.
    pub fn to_dimacs(&self) -> Result<String> {
        sat::to_dimacs(&self.question()?, self.margin, self.options.allowance())
    }

    /// Reads what another solver has printed for [`to_dimacs`](Self::to_dimacs), and shrinks its answer.
    pub fn read_solution(&self, output: &str) -> Result<Finding> {
        sat::read_solution(&self.question()?, self.margin, output, &mut self.means(&mut |_| true))
    }

    fn question(&self) -> Result<sat::SatQuestion> {
        let Sought::Related(pattern, relation) = &self.sought else {
            return Err(Error::unsupported("only predecessors and still lifes are found by a SAT solver"));
        };
        if self.limits != Limits::default() || self.checkpoint.is_some() {
            return Err(Error::invalid(
                "a predecessor or a still life has a margin, and no width, size, symmetry or checkpoint",
            ));
        }
        sat::SatQuestion::new(pattern, *relation)
    }

    fn means<'a>(&self, observer: &'a mut dyn FnMut(&Progress) -> bool) -> Means<'a> {
        let memory = self.options.allowance();
        Means {
            workers: Workers::new(self.options.threads),
            memory,
            budget: Budget::new(memory).with_time(self.time),
            observer,
            progress: Progress::default(),
            is_stopped: false,
        }
    }
}
