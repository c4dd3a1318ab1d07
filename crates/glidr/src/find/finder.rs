//! What is sought, and within what limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::constraints::{Constraints, WantedSymmetry};
use super::periodic::{self, Limits};
use super::sat::{self, Relation};
use super::{Catalysis, Finding, Means, Motion, Progress, Template, catalysts, collisions, rules};
use crate::base::error::{Error, Result};
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::rule::Rule;

#[derive(Clone, Debug)]
enum Sought {
    Related(Pattern, Relation),
    Periodic(Rule, Motion),
    Synthesis(Pattern),
    Catalysts(Pattern, Catalysis),
    Rule(Pattern, Motion),
}

/// Looks for a pattern. Unless it is given a room, it tries ever larger ones. The [module](super) has examples.
#[derive(Clone, Debug)]
pub struct Finder {
    sought: Sought,
    margin: Option<u32>,
    limits: Limits,
    constraints: Constraints,
    gliders: Option<u32>,
    window: Option<u32>,
    rules: Option<[Rule; 2]>,
    count: usize,
    time: Duration,
    options: Options,
    checkpoint: Option<(PathBuf, Duration)>,
}

impl Finder {
    /// The [window](Self::window) of a synthesis, in generations.
    pub const DEFAULT_WINDOW: u32 = 128;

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

    /// For the fewest gliders that come from afar and leave `object` in its place, and nothing else. It is a still life,
    /// an oscillator or a spaceship, or several that repeat as a whole.
    pub fn synthesis(object: &Pattern) -> Self {
        Self::of(Sought::Synthesis(object.clone()))
    }

    /// For an isotropic rule without B0 in which `pattern` moves so, in any direction, and has no shorter period. An
    /// answer is the pattern in the least such rule, and its [identity](crate::Identity::rule_range) has the whole range.
    pub fn rule(pattern: &Pattern, motion: Motion) -> Self {
        Self::of(Sought::Rule(pattern.clone(), motion))
    }

    /// For `reaction` in its place, with still lifes that change it and come back. Each answer makes the reaction into
    /// something else, and a [count](Self::count) of `usize::MAX` gives them all.
    pub fn catalysts(reaction: &Pattern, settings: Catalysis) -> Self {
        Self::of(Sought::Catalysts(reaction.clone(), settings))
    }

    fn of(sought: Sought) -> Self {
        Self {
            sought,
            margin: None,
            limits: Limits::default(),
            constraints: Constraints::default(),
            gliders: None,
            window: None,
            rules: None,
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

    /// The answer has this symmetry.
    #[must_use]
    pub fn symmetry(self, symmetry: impl Into<WantedSymmetry>) -> Self {
        Self { constraints: Constraints { symmetry: symmetry.into(), ..self.constraints }, ..self }
    }

    /// The answer is the same from [left to right](WantedSymmetry::Mirror).
    #[must_use]
    pub fn mirrored(self) -> Self {
        self.symmetry(WantedSymmetry::Mirror)
    }

    /// The answer has at most so many cells in its smallest phase.
    #[must_use]
    pub fn max_population(self, cells: u32) -> Self {
        Self { constraints: Constraints { most_cells: Some(cells as usize), ..self.constraints }, ..self }
    }

    /// The answer agrees with this picture, which is its room too. A spaceship may then move in any direction.
    #[must_use]
    pub fn like(self, picture: &Template) -> Self {
        Self { constraints: Constraints { like: Some(picture.clone()), ..self.constraints }, ..self }
    }

    /// A synthesis has at most so many gliders, of up to 8.
    #[must_use]
    pub fn gliders(self, most: u32) -> Self {
        Self { gliders: Some(most), ..self }
    }

    /// Each glider of a synthesis meets the reaction within so many generations of its start.
    #[must_use]
    pub fn window(self, generations: u32) -> Self {
        Self { window: Some(generations), ..self }
    }

    /// The rule that is sought lies [between](Rule::between) these.
    #[must_use]
    pub fn between(self, least: &Rule, most: &Rule) -> Self {
        Self { rules: Some([least.clone(), most.clone()]), ..self }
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
        let means = &mut Means::new(&self.options, self.time, observer);
        self.check_settings()?;
        match &self.sought {
            Sought::Related(..) => sat::find(&self.question()?, self.margin, self.count, means),
            Sought::Synthesis(object) => {
                let window = self.window.unwrap_or(Self::DEFAULT_WINDOW);
                collisions::find_synthesis(object, self.gliders, window, self.count, &self.options, means)
            }
            Sought::Rule(pattern, motion) => {
                rules::find(pattern, *motion, self.rules.as_ref(), self.count, means)
            }
            Sought::Catalysts(reaction, settings) => catalysts::find(reaction, settings, self.count, means),
            Sought::Periodic(rule, motion) => self.find_periodic(rule, *motion, means),
        }
    }

    fn find_periodic(&self, rule: &Rule, motion: Motion, means: &mut Means) -> Result<Finding> {
        if let Some(limits) = self.constraints.as_limits(self.limits, motion) {
            let question = periodic::Question::new(rule, motion, limits)?;
            return periodic::find(&question, self.count, self.checkpoint.as_ref(), means);
        }
        if self.checkpoint.is_some() {
            return Err(Error::unsupported(
                "a search with a picture, a limit on the population, or any symmetry but an upright mirror has no checkpoint",
            ));
        }
        let question = periodic::Question::new(rule, motion, self.limits)?;
        periodic::constrained::find(&question, &self.constraints, self.count, means)
    }

    /// Refuses a setting that would have no effect.
    fn check_settings(&self) -> Result<()> {
        let (sought, takes): (_, &[_]) = match self.sought {
            Sought::Related(..) => (
                "a predecessor or a still life",
                &["margin", "symmetry", "limit on the population", "picture"],
            ),
            Sought::Periodic(..) => (
                "a spaceship or an oscillator",
                &["width or size", "symmetry", "limit on the population", "picture", "checkpoint"],
            ),
            Sought::Synthesis(_) => ("a synthesis", &["number of gliders", "window"]),
            Sought::Catalysts(..) => ("catalysts", &[]),
            Sought::Rule(..) => ("a rule", &["range of rules"]),
        };
        let settings = [
            ("margin", self.margin.is_some()),
            ("width or size", self.limits.width.is_some()),
            ("symmetry", self.constraints.symmetry != WantedSymmetry::Any),
            ("limit on the population", self.constraints.most_cells.is_some()),
            ("picture", self.constraints.like.is_some()),
            ("checkpoint", self.checkpoint.is_some()),
            ("number of gliders", self.gliders.is_some()),
            ("window", self.window.is_some()),
            ("range of rules", self.rules.is_some()),
        ];
        if self.constraints.like.is_some() && (self.margin.is_some() || self.limits.width.is_some()) {
            return Err(Error::invalid(
                "a picture is the room of the search, so it takes no margin, width or size",
            ));
        }
        match settings.into_iter().find(|(setting, is_given)| *is_given && !takes.contains(setting)) {
            Some((setting, _)) => Err(Error::invalid(format!("a search for {sought} takes no {setting}"))),
            None => Ok(()),
        }
    }

    /// The problem of a predecessor or a still life as DIMACS, for any other SAT solver. The margin is one
    /// more than the generations, unless it is given.
    pub fn to_dimacs(&self) -> Result<String> {
        sat::to_dimacs(&self.question()?, self.margin, self.options.allowance())
    }

    /// Reads what another solver has printed for [`to_dimacs`](Self::to_dimacs), and shrinks its answer.
    pub fn read_solution(&self, output: &str) -> Result<Finding> {
        sat::read_solution(
            &self.question()?,
            self.margin,
            output,
            &mut Means::new(&self.options, self.time, &mut |_| true),
        )
    }

    fn question(&self) -> Result<sat::SatQuestion> {
        let Sought::Related(pattern, relation) = &self.sought else {
            return Err(Error::unsupported("only predecessors and still lifes are found by a SAT solver"));
        };
        self.check_settings()?;
        sat::SatQuestion::new(pattern, *relation, &self.constraints)
    }
}
