//! A pattern in motion.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::interface::{Engine, Setup, State};
use super::{EngineKind, Options};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::platform::Deadline;
use crate::base::warning::Warning;
use crate::pattern::frame::{Frame, Viewport};
use crate::pattern::{Bounds, Notes, Pattern};
use crate::rule::Rule;

/// A run that its caller steps, inspects and stops. After any call, failed or not, it holds a whole
/// generation and can go on.
///
/// ```
/// use glidr::{Options, Pattern, Simulation};
///
/// let mut acorn = Simulation::new(Pattern::load("acorn")?, &Options::new())?;
/// while acorn.population() < 1000u32.into() {
///     acorn.advance(1)?;
/// }
/// assert!(acorn.generation() < &5206u32.into());
/// # Ok::<(), glidr::Error>(())
/// ```
pub struct Simulation {
    engine: Box<dyn Engine>,
    rule: Rule,
    options: Options,
    notes: Arc<Notes>,
}

impl Simulation {
    /// Fails if the options name an engine that cannot run the pattern; the error says which can.
    pub fn new(pattern: Pattern, options: &Options) -> Result<Self> {
        Ok(Self {
            engine: Setup::new(pattern.rule(), options)?.start(options.engine, &State::of(&pattern))?,
            rule: pattern.rule().clone(),
            options: options.clone(),
            notes: pattern.notes().clone(),
        })
    }

    /// Starts again from another pattern, with the same options.
    pub(crate) fn restart(&mut self, pattern: Pattern) -> Result<()> {
        *self = Self::new(pattern, &self.options)?;
        Ok(())
    }

    /// Advances by exactly so many generations. The count is any integer type or a [`BigUint`].
    pub fn advance(&mut self, generations: impl TryInto<BigUint>) -> Result<()> {
        self.advance_unless(generations, &AtomicBool::new(false)).map(drop)
    }

    /// Advances like [`advance`](Self::advance), but stops within about 50 ms of `cancelled` being set
    /// by any thread. Says whether it went all the way.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicBool, Ordering};
    /// use glidr::{Loader, Options, Simulation};
    ///
    /// let boiling = Loader::new().rule("B34/S34:T200,200").load("random:200x200")?.pattern;
    /// let (mut simulation, cancelled) = (Simulation::new(boiling, &Options::new())?, AtomicBool::new(false));
    /// let finished = std::thread::scope(|scope| {
    ///     scope.spawn(|| cancelled.store(true, Ordering::Relaxed));
    ///     simulation.advance_unless(u64::MAX, &cancelled)
    /// })?;
    /// assert!(!finished && simulation.bounds().is_some());
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn advance_unless(
        &mut self,
        generations: impl TryInto<BigUint>,
        cancelled: &AtomicBool,
    ) -> Result<bool> {
        let generations = generations
            .try_into()
            .map_err(|_| Error::invalid("a pattern cannot advance by a negative count"))?;
        let target = self.generation() + generations;
        self.advance_within(&target, &mut Budget::new(self.options.allowance()).with_cancel_flag(cancelled))
    }

    /// Says whether it reached `target` before the budget was spent.
    pub(crate) fn advance_within(&mut self, target: &BigUint, budget: &mut Budget) -> Result<bool> {
        while self.generation() < target && budget.goes_on(self.generation()) {
            self.engine.advance(target, budget.slice())?;
        }
        Ok(self.generation() == target)
    }

    /// Works towards generation `target` for about `time`, and says whether it is there. Calling it
    /// again loses nothing, so a loop around it can draw, report, or stop whenever it likes.
    ///
    /// ```
    /// use std::time::Duration;
    /// use glidr::{Options, Pattern, Simulation};
    ///
    /// let mut gun = Simulation::new(Pattern::load("gosper-gun")?, &Options::new())?;
    /// while !gun.advance_towards(&3000u32.into(), Duration::from_millis(50))? {
    ///     eprintln!("generation {}", gun.generation());
    /// }
    /// assert_eq!(gun.population(), 536u32.into());
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn advance_towards(&mut self, target: &BigUint, time: Duration) -> Result<bool> {
        let generation = self.generation();
        if target < generation {
            return Err(Error::invalid(format!(
                "the pattern is at generation {generation}, which is past {target}"
            )));
        }
        self.engine.advance(target, Deadline::after(time))?;
        Ok(self.generation() == target)
    }

    /// Says that the run is meant to go on to this generation, though it may be advanced a little at a time.
    /// The automatic engine then chooses for the whole job. It changes no result, and may be said again.
    ///
    /// ```
    /// use glidr::{Options, Pattern, Simulation};
    ///
    /// let mut gun = Simulation::new(Pattern::load("gosper-gun")?, &Options::new())?;
    /// gun.expect_to_reach(&3_000_000u32.into());
    /// for _ in 0..1000 {
    ///     gun.advance(3000)?;
    /// }
    /// assert_eq!(gun.population(), 500_036u32.into());
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn expect_to_reach(&mut self, generation: &BigUint) {
        self.engine.expect(generation);
    }

    /// The rule and the grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        self.engine.generation()
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> BigUint {
        self.engine.population()
    }

    /// See [`Pattern::is_inverted`].
    pub fn is_inverted(&self) -> bool {
        self.rule.background(self.rule.parity(self.generation()))
    }

    /// `None` if nothing is alive.
    pub fn bounds(&self) -> Option<Bounds> {
        self.engine.bounds()
    }

    /// The present generation as a value. It fails only if a GPU does; the simulation has then gone back
    /// to the last generation that was read from it, which a second call gives.
    pub fn pattern(&mut self) -> Result<Pattern> {
        let State { cells, generation } = self.engine.snapshot()?;
        Ok(Pattern::new(cells, self.rule.clone(), generation, self.notes.clone()))
    }

    /// Like [`Pattern::frame`], but an engine that can draws itself without copying its cells.
    ///
    /// ```
    /// use glidr::{Options, Pattern, Simulation};
    ///
    /// let mut blinker = Simulation::new(Pattern::load("3o!")?, &Options::new())?;
    /// blinker.advance(1)?;
    /// assert_eq!(blinker.frame(&0.into(), &0.into(), 0, 3, 1)?.samples, [0, 1, 0]);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn frame(
        &mut self,
        x: &BigInt,
        y: &BigInt,
        scale: u32,
        width: usize,
        height: usize,
    ) -> Result<Frame> {
        let viewport = Viewport::new(x, y, scale, width, height)?;
        let samples = self.engine.samples(&viewport)?;
        Ok(viewport.into_frame(samples))
    }

    /// What the user should know about how it runs: that the GPU is a software one, say.
    pub fn warnings(&self) -> Vec<Warning> {
        self.engine.warnings()
    }

    /// The engine at work, which is never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// About how many bytes the engine is using.
    pub fn memory(&self) -> usize {
        self.engine.memory()
    }
}

impl Pattern {
    /// The pattern so many generations later. The count is any integer type or a [`BigUint`].
    pub fn advance(&self, generations: impl TryInto<BigUint>) -> Result<Self> {
        let mut simulation = Simulation::new(self.clone(), &Options::new())?;
        simulation.advance(generations)?;
        simulation.pattern()
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Simulation({} at generation {} on {})", self.rule, self.generation(), self.engine())
    }
}
