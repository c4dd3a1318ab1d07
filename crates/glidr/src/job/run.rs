//! A long run of one pattern.
//!
//! ```text
//! go on from the checkpoint, or create it
//! if it is to run until stable: look ahead for the generation at which it is
//! until the simulation is at the target:
//!     report, if it is at one of the report's generations
//!     work for a moment, towards the next of those
//!     stop, if the observer says so
//!     write the checkpoint, if it is due
//! write the checkpoint and the output
//! ```

use std::path::{Path, PathBuf};
use std::time::Duration;

use num_bigint::BigUint;
use num_integer::Integer;

use super::checkpoint::{Checkpoint, Held, Job};
use super::look_ahead::{LookAhead, is_endless};
use super::saving::{rescue, save};
use super::{Control, Ending, Event, EventObserver, warn};
use crate::base::budget::SLICE;
use crate::base::error::Result;
use crate::base::platform::Stopwatch;
use crate::base::warning::WarningKind;
use crate::engine::Options;
use crate::engine::simulation::Simulation;
use crate::io::save::Output;
use crate::pattern::Pattern;

/// A result that took less than this is cheaper to make again than to find in a stray file.
const WORTH_RESCUE: Duration = Duration::from_secs(1);

/// Takes a [`Simulation`] a long way. The [module](super) has an example.
#[derive(Debug)]
pub struct Run {
    limit: Option<BigUint>,
    until_stable: Option<Options>,
    report_every: Option<BigUint>,
    checkpoint: Option<Checkpoint>,
    output: Option<Output>,
    age: Stopwatch,
    /// Of a run until stable: where it began, and the first generation at which it is, once that is known.
    start: Option<Pattern>,
    stable_at: Option<BigUint>,
}

/// What comes of looking ahead.
enum Outlook {
    AdvanceTo(BigUint),
    End(Ending),
}

impl Default for Run {
    fn default() -> Self {
        Self {
            limit: None,
            until_stable: None,
            report_every: None,
            checkpoint: None,
            output: None,
            age: Stopwatch::start(),
            start: None,
            stable_at: None,
        }
    }
}

impl Run {
    /// A run that goes nowhere, reports nothing and saves nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends at this generation.
    #[must_use]
    pub fn to(self, generation: BigUint) -> Self {
        Self { limit: Some(generation), ..self }
    }

    /// Ends where the pattern has died, settled or become periodic; [`to`](Self::to) is then a limit.
    /// The options are for looking ahead, and for the simulation, which starts again from what was found.
    #[must_use]
    pub fn until_stable(self, options: Options) -> Self {
        Self { until_stable: Some(options), ..self }
    }

    /// Gives an [`Event::Report`] at the start and then every so many generations (at least one), but not
    /// at the end.
    #[must_use]
    pub fn report_every(self, generations: BigUint) -> Self {
        Self { report_every: Some(generations.max(1u32.into())), ..self }
    }

    /// Goes on from this checkpoint if it is from the same start, and refuses a file that is not. Writes it
    /// at the start if it is new, whenever it is due, and at the end, but never with an earlier generation than it had.
    #[must_use]
    pub fn checkpoint(self, checkpoint: Checkpoint) -> Self {
        Self { checkpoint: Some(checkpoint), ..self }
    }

    /// Saves the final pattern as [`save`] does. If that fails after real work, the pattern is
    /// [rescued](rescue).
    #[must_use]
    pub fn output(self, output: Output) -> Self {
        Self { output: Some(output), ..self }
    }

    /// Where the checkpoint is now: a pattern that outgrows RLE moves to a macrocell file.
    pub fn checkpoint_path(&self) -> Option<&Path> {
        self.checkpoint.as_ref().map(Checkpoint::path)
    }

    /// Runs the simulation, and saves its result if it gets all the way. After any other ending,
    /// [`suspend`](Self::suspend) saves the state reached.
    ///
    /// An error means that the run could not begin, or that its result is not where it was meant to go.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        mut observer: impl FnMut(Event<'_>) -> Control,
    ) -> Result<Ending> {
        self.advance_observed(simulation, &mut observer)
    }

    /// Saves the state reached, in the checkpoint or, failing that, as [`rescue`] does. Returns the file.
    pub fn suspend(
        &mut self,
        simulation: &mut Simulation,
        mut observer: impl FnMut(Event<'_>) -> Control,
    ) -> Result<PathBuf> {
        let pattern = last_state(simulation, &mut observer)?;
        if let Some(path) = self.try_checkpoint(&pattern, &mut observer) {
            return Ok(path);
        }
        // Only the same job can tell whether it has gone past the first stable generation.
        let saved = match &self.start {
            Some(start) => rescue(&Job::starting_at(start)?.label(&pattern, false))?,
            None => rescue(&pattern)?,
        };
        warn(&saved.warnings, &mut observer);
        Ok(saved.path)
    }

    fn advance_observed(&mut self, simulation: &mut Simulation, observer: EventObserver) -> Result<Ending> {
        let first = simulation.generation().clone();
        let limit = self.limit.clone().unwrap_or_else(|| first.clone());
        if limit < first {
            // The simulation words the refusal.
            simulation.advance_towards(&limit, Duration::ZERO)?;
        }
        // The result may have any state of its rule, and either background.
        if let Some(output) = self.output.as_ref().filter(|_| limit > first || self.until_stable.is_some()) {
            output.check_rule(simulation.rule())?;
        }
        let held = self.open_checkpoint(simulation, observer)?;
        let is_on_the_way = |generation: &BigUint| match (&self.limit, &self.until_stable) {
            (None, Some(_)) => *generation >= first,
            _ => (&first..=&limit).contains(&generation),
        };
        let held = held.filter(|held| is_on_the_way(held.pattern.generation()));
        let course = match self.until_stable.clone() {
            Some(options) => self.look_ahead(simulation, held, &options, observer)?,
            None => {
                if let Some(held) = held.filter(|held| *held.pattern.generation() > first) {
                    simulation.restart(held.pattern)?;
                }
                Outlook::AdvanceTo(limit)
            }
        };
        let ending = match course {
            Outlook::End(ending) => ending,
            Outlook::AdvanceTo(target) => match self.advance_to(&first, &target, simulation, observer) {
                Ok(ending) => ending,
                Err(error) if *simulation.generation() == first => return Err(error),
                Err(error) => Ending::Failed(error),
            },
        };
        let has_files = self.output.is_some() || self.checkpoint.is_some();
        if matches!(ending, Ending::Done) && has_files {
            match simulation.pattern() {
                Ok(pattern) => self.save_result(&pattern, observer)?,
                Err(error) => return Ok(Ending::Failed(error)),
            }
        }
        Ok(ending)
    }

    /// Only a file that exists can be locked, so a new checkpoint is written before any work is done.
    fn open_checkpoint(
        &mut self,
        simulation: &mut Simulation,
        observer: EventObserver,
    ) -> Result<Option<Held>> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(None) };
        let present = simulation.pattern()?;
        let held = checkpoint.open(&present)?;
        if held.is_none() {
            warn(&checkpoint.save(&present, false)?.warnings, observer);
        }
        Ok(held)
    }

    /// Finds where the pattern is stable. The simulation jumps there, unless reports are wanted on the way.
    fn look_ahead(
        &mut self,
        simulation: &mut Simulation,
        held: Option<Held>,
        options: &Options,
        observer: EventObserver,
    ) -> Result<Outlook> {
        let start = self.start.insert(simulation.pattern()?);
        if let Some(Held { pattern, is_first_stable: true }) = held {
            self.stable_at = Some(pattern.generation().clone());
            *simulation = Simulation::new(pattern, options)?;
            return Ok(Outlook::End(Ending::Done));
        }
        let resumed =
            held.map(|held| held.pattern).filter(|pattern| pattern.generation() > start.generation());
        let limit = self.limit.as_ref();
        let mut search =
            LookAhead { limit, options, checkpoint: self.checkpoint.as_mut(), is_stopped: false };
        let identity = search.fate(start, resumed.as_ref(), observer)?;
        let is_stopped = search.is_stopped;

        let end = identity.outcome.generation().clone();
        let is_endless = is_endless(&identity) && !is_stopped;
        let target = match limit {
            None if is_endless => return Ok(Outlook::End(Ending::NeverStable(identity.into()))),
            Some(limit) if is_endless || *limit < end => {
                observer(Event::Warning(&WarningKind::NotSettled(limit.clone()).into()));
                limit.clone()
            }
            _ => end.clone(),
        };
        let jumps = (self.report_every.is_none() || is_stopped) && end <= target;
        if let Some(pattern) =
            if jumps { Some(identity.outcome) } else { resumed.filter(|held| *held.generation() <= target) }
        {
            *simulation = Simulation::new(pattern, options)?;
        }
        self.stable_at = (!is_stopped && !is_endless).then_some(end);
        Ok(if is_stopped { Outlook::End(Ending::Stopped) } else { Outlook::AdvanceTo(target) })
    }

    /// An error is the engine's.
    fn advance_to(
        &mut self,
        first: &BigUint,
        target: &BigUint,
        simulation: &mut Simulation,
        observer: EventObserver,
    ) -> Result<Ending> {
        simulation.expect_to_reach(target);
        let mut report_every = self.report_every.clone();
        // After a checkpoint, the reports are where they would have been.
        let done = simulation.generation() - first;
        let mut next_report =
            first + report_every.as_ref().map_or(done.clone(), |every| done.next_multiple_of(every));
        while simulation.generation() < target {
            if let Some(interval) = &report_every
                && *simulation.generation() == next_report
            {
                next_report += interval;
                match observer(Event::Report(simulation)) {
                    Control::Continue => {}
                    Control::SkipReports => report_every = None,
                    Control::Stop => return Ok(Ending::Stopped),
                }
            }
            let pause = if report_every.is_some() { target.min(&next_report) } else { target };
            simulation.advance_towards(pause, SLICE)?;
            if simulation.generation() == target {
                break;
            }
            match observer(Event::Advanced { simulation, target }) {
                Control::Continue => {}
                Control::SkipReports => report_every = None,
                Control::Stop => return Ok(Ending::Stopped),
            }
            if self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_due(simulation.generation())) {
                self.try_checkpoint(&simulation.pattern()?, observer);
            }
        }
        Ok(Ending::Done)
    }

    /// Returns the checkpoint's file, if there is one and it now holds the pattern.
    fn try_checkpoint(&mut self, pattern: &Pattern, observer: EventObserver) -> Option<PathBuf> {
        match self.checkpoint.as_mut()?.save(pattern, self.stable_at.as_ref() == Some(pattern.generation())) {
            Ok(saved) => {
                warn(&saved.warnings, observer);
                Some(saved.path)
            }
            Err(error) => {
                observer(Event::Setback(&error));
                None
            }
        }
    }

    /// The result is meant for the output or, if there is none, for the checkpoint.
    fn save_result(&mut self, pattern: &Pattern, observer: EventObserver) -> Result<()> {
        let (outcome, is_worth_rescue) = match (self.output.clone(), &mut self.checkpoint) {
            (Some(output), _) => {
                let is_kept = self.try_checkpoint(pattern, observer).is_some();
                (save(&output, pattern), !is_kept && self.age.elapsed() > WORTH_RESCUE)
            }
            (None, Some(checkpoint)) => {
                (checkpoint.save(pattern, self.stable_at.as_ref() == Some(pattern.generation())), true)
            }
            (None, None) => return Ok(()),
        };
        if outcome.is_err()
            && is_worth_rescue
            && let Ok(rescued) = rescue(pattern)
        {
            observer(Event::Rescued(&rescued.path));
        }
        warn(&outcome?.warnings, observer);
        Ok(())
    }
}

/// The present generation or, if a GPU fails to give that, the last one that it gave.
fn last_state(simulation: &mut Simulation, observer: EventObserver) -> Result<Pattern> {
    simulation.pattern().or_else(|error| {
        let generation = simulation.generation().clone();
        observer(Event::Warning(&WarningKind::WentBack { error, generation }.into()));
        simulation.pattern()
    })
}
