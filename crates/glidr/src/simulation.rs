//! A pattern in motion.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;

use crate::engine::{Deadline, Engine, EngineKind, Options, Setup};
use crate::error::{Error, Result};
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
    generation: BigUint,
    notes: Arc<Notes>,
}

impl Simulation {
    /// Fails if the options name an engine that cannot run the pattern; the error says which can.
    pub fn new(pattern: Pattern, options: &Options) -> Result<Self> {
        Ok(Self {
            engine: Setup::new(&pattern, options)?.start(options.engine, pattern.cells())?,
            rule: pattern.rule().clone(),
            generation: pattern.generation().clone(),
            notes: pattern.notes().clone(),
        })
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
        let target = &self.generation + generations;
        while self.generation != target && !cancelled.load(Ordering::Relaxed) {
            self.advance_towards(&target, Duration::from_millis(50))?;
        }
        Ok(self.generation == target)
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
        if *target < self.generation {
            return Err(Error::invalid(format!(
                "the pattern is at generation {}, which is past {target}",
                self.generation
            )));
        }
        let mut remaining = target - &self.generation;
        let outcome = self.engine.advance(&mut remaining, &Deadline::after(time));
        self.generation = target - remaining;
        outcome.map(|()| self.generation == *target)
    }

    /// The rule and the grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> BigUint {
        self.engine.population()
    }

    /// See [`Pattern::is_inverted`].
    pub fn is_inverted(&self) -> bool {
        self.rule.background(self.generation.bit(0))
    }

    /// `None` if nothing is alive.
    pub fn bounds(&self) -> Option<Bounds> {
        self.engine.bounds()
    }

    /// The present generation as a value. It fails only if a GPU does; the simulation has then gone back
    /// to the last generation that was read from it, which a second call gives.
    pub fn pattern(&mut self) -> Result<Pattern> {
        let cells = self.engine.snapshot();
        if self.engine.generations_lost() > 0 {
            let next = &self.generation + 1u32;
            let outcome = self.advance_towards(&next, Duration::ZERO);
            return Err(outcome
                .err()
                .unwrap_or_else(|| Error::device("the GPU failed while it was being read")));
        }
        Ok(Pattern::new(cells, self.rule.clone(), self.generation.clone(), self.notes.clone()))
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

impl std::fmt::Debug for Simulation {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Simulation({} at generation {} on {})", self.rule, self.generation, self.engine())
    }
}
