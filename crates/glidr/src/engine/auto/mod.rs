//! The automatic engine. It measures as it runs, and moves the pattern when another engine is faster.
//!
//! The choosing is all in a [policy], which is pure. This module only does as it is told:
//!
//! ```text
//! until the target is reached:
//!     decision = policy.decide(the generations that the whole job still has)
//!     run, survey, try a rival or move, as the decision says
//!     policy.observe(what happened)
//! ```

mod policy;
mod repetition;

use std::cell::Cell;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use super::EngineKind;
use super::idle::Idle;
use super::interface::{Engine, Setup, Spec, State};
use super::kind::CostFollows;
use crate::base::error::{Error, Result};
use crate::base::platform::{Deadline, Stopwatch};
use crate::base::warning::Warning;
use crate::pattern::Bounds;
use crate::pattern::frame::Viewport;
use policy::{
    Decision, Facts, LONGEST_ROUND_OF_CHANGES, Measurement, Observation, Policy, ROUND_OF_CHANGES,
    TRIAL_ROUND, TRIAL_ROUNDS, Trial,
};
use repetition::CycleWatch;

pub(super) const SPEC: Spec = Spec {
    kind: EngineKind::Auto,
    name: "auto",
    cost_follows: None,
    takes: |_| true,
    start: |setup, state| Ok(Box::new(Auto::new(setup, state))),
};

/// A trial round that takes longer has shown enough.
const LONGEST_TRIAL_ROUND: Duration = Duration::from_millis(200);
/// An engine that has learnt something is kept for later, if it takes less than this share of the memory.
const SPARE_SHARE: usize = 8;
/// Nominal seconds for a look at one byte of an engine that has to count all its cells.
const LOOK_PER_BYTE: f64 = 3e-11;
/// In nominal seconds. A look for streams costs about a hundredth of this.
const EFFORT_BETWEEN_LOOKS: f64 = 0.03;
/// Keeps products and sums of counts finite.
const LARGEST_COUNT: f64 = 1e100;

fn roughly(count: &BigUint) -> f64 {
    count.to_f64().map_or(LARGEST_COUNT, |count| count.min(LARGEST_COUNT))
}

fn facts_of(setup: &Setup, state: &State) -> Facts {
    let engines = EngineKind::able(&setup.rule).filter_map(|kind| Some((kind, kind.cost_follows()?)));
    let size = setup.rule.topology().size();
    Facts {
        engines: engines.collect(),
        area: size.map_or(f64::INFINITY, |[width, height]| width as f64 * height as f64),
        spread: state.cells.spread(),
        squares_to_expand: state.cells.squares_to_expand(),
        kernel_cost: setup.kernel.cost() as f64,
        threads: setup.workers.count() as f64,
    }
}

struct Auto {
    setup: Setup,
    policy: Box<dyn Policy>,
    engine: Box<dyn Engine>,
    /// Whether that is a real engine, and not one that is [`Idle`].
    has_started: bool,
    /// A rival fresh from its trial, or an engine with what it has learnt.
    spare: Option<Box<dyn Engine>>,
    /// The engines that could not start or go on.
    failures: Vec<(EngineKind, Error)>,
    /// HashLife skips cycles by itself.
    cycle: Option<CycleWatch>,
    first_generation: BigUint,
    /// Where the caller has said that the job ends.
    horizon: BigUint,
    /// Whether the caller has reached a target before, and so is likely to come back for more.
    is_stepwise: bool,
    /// The caller's looks at the pattern since the last stretch of work.
    looks: Cell<u32>,
    /// The engine's effort when it was last asked about streams.
    effort_at_look: f64,
}

impl Auto {
    fn new(setup: &Setup, state: &State) -> Self {
        let facts = facts_of(setup, state);
        let policy = policy::new(&facts);
        Self {
            setup: Setup {
                accepts_software_gpu: false,
                start_of_job: Some(state.generation.clone()),
                ..setup.clone()
            },
            engine: Box::new(Idle { kind: policy.first(0.0), state: state.clone() }),
            policy,
            has_started: false,
            spare: None,
            failures: Vec::new(),
            cycle: if facts.has_hashlife() { None } else { Some(CycleWatch::new(&setup.rule, false)) },
            first_generation: state.generation.clone(),
            horizon: BigUint::ZERO,
            is_stepwise: false,
            looks: Cell::new(0),
            effort_at_look: 0.0,
        }
    }

    /// The generations that the whole job still has. If nobody has said, a caller who goes step by step is
    /// expected to go on for as long again.
    fn future(&self, target: &BigUint) -> f64 {
        let generation = self.generation();
        let known = roughly(&(target.max(&self.horizon) - generation));
        if self.is_stepwise && self.horizon < *target {
            return known.max(roughly(generation) - roughly(&self.first_generation));
        }
        known
    }

    /// Carries out one decision. Says whether it was a stretch of work.
    fn follow_policy(&mut self, target: &BigUint, deadline: Deadline) -> Result<bool> {
        let decision = self.policy.decide(self.future(target));
        let holder = self.engine.kind();
        let (engine_at_risk, outcome) = match decision {
            Decision::Run { generations, seconds } => {
                (holder, self.run(target, generations, seconds, deadline))
            }
            Decision::Survey => (holder, self.survey()),
            Decision::Try(rival) => (rival, Ok(self.try_rival(rival))),
            Decision::MoveTo(engine) if self.has_failed(engine) => return Err(self.failure_to_report()),
            Decision::MoveTo(engine) => (engine, self.move_to(engine)),
        };
        let event = outcome.unwrap_or_else(|error| {
            self.failures.push((engine_at_risk, error));
            Observation::Failed(engine_at_risk)
        });
        self.policy.observe(event);
        Ok(matches!(event, Observation::Ran(_)))
    }

    fn has_failed(&self, engine: EngineKind) -> bool {
        self.failures.iter().any(|(failed, _)| *failed == engine)
    }

    /// When no engine is left: why the one that has the pattern cannot go on.
    fn failure_to_report(&self) -> Error {
        let own = self.failures.iter().rfind(|(failed, _)| *failed == self.engine.kind());
        own.unwrap_or(&self.failures[0]).1.clone()
    }

    fn run(
        &mut self,
        target: &BigUint,
        generations: f64,
        seconds: f64,
        deadline: Deadline,
    ) -> Result<Observation> {
        if !self.has_started {
            self.move_to(self.engine.kind())?;
        }
        if let Some(cycle) = self.cycle.as_ref().and_then(CycleWatch::cycle) {
            cycle.skip(self.engine.as_mut(), target)?;
        }
        let start = self.generation().clone();
        let policy_stop = BigUint::from_f64(generations).map(|generations| &start + generations);
        let watch = self.cycle.as_mut().filter(|cycle| cycle.cycle().is_none());
        let cycle_stop = watch.as_ref().map(|cycle| &start + cycle.until_look());
        let stop = policy_stop.iter().chain(&cycle_stop).fold(target, Ord::min);

        let effort_before = self.engine.effort();
        let stopwatch = Stopwatch::start();
        self.engine
            .advance(stop, deadline.within(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))?;
        let seconds = stopwatch.seconds();
        let generations = roughly(&(self.engine.generation() - start));
        if let Some(cycle) = watch {
            cycle.ran(generations as u64, seconds, self.engine.as_mut())?;
        }

        let looking = self.cost_of_looks();
        let is_direct = !remembers(self.engine.kind());
        let effort = self.engine.effort() - effort_before;
        let is_counted = is_direct && policy_stop.as_ref() == Some(self.generation());
        Ok(Observation::Ran(Measurement {
            generations,
            future: self.future(target),
            seconds: seconds + looking,
            effort: effort + looking,
            passing_streams: self.look_for_streams(),
            population: is_counted.then(|| roughly(&self.engine.population())),
            memory: self.engine.memory() as f64,
            is_asleep: self.engine.is_asleep(),
        }))
    }

    /// A look is taken only now and then.
    fn look_for_streams(&mut self) -> Option<f64> {
        if (self.engine.effort() - self.effort_at_look).abs() < EFFORT_BETWEEN_LOOKS {
            return None;
        }
        self.effort_at_look = self.engine.effort();
        Some(self.engine.share_of_passing_streams())
    }

    /// An engine that remembers counts only what is new, which its steps have paid for many times over.
    fn cost_of_looks(&self) -> f64 {
        let looks = f64::from(self.looks.take());
        match self.engine.kind().cost_follows() {
            Some(CostFollows::Novelty | CostFollows::NoveltyOfEachStream | CostFollows::AreaOnDevice) => 0.0,
            _ => looks * self.engine.memory() as f64 * LOOK_PER_BYTE,
        }
    }

    fn note_look(&self) {
        self.looks.set(self.looks.get().saturating_add(1));
    }

    fn survey(&mut self) -> Result<Observation> {
        Ok(Observation::Surveyed { spread: self.engine.snapshot()?.cells.spread() })
    }

    /// The present state or, if a device fails to give that, the last one that it gave.
    fn state(&mut self) -> Result<State> {
        let state = self.engine.snapshot();
        if state.is_err() {
            self.restart_cycle_watch();
        }
        state.or_else(|_| self.engine.snapshot())
    }

    fn restart_cycle_watch(&mut self) {
        if let Some(cycle) = &mut self.cycle {
            *cycle = CycleWatch::new(&self.setup.rule, is_on_device(self.engine.kind()));
        }
    }

    /// A rival that fails, for lack of the memory that the holder has say, has only lost this trial.
    fn try_rival(&mut self, engine: EngineKind) -> Observation {
        let stopwatch = Stopwatch::start();
        let unknown = f64::INFINITY;
        let mut trial =
            Trial { engine, seconds_per_generation: unknown, effort_per_generation: unknown, seconds: 0.0 };
        let rival = self.run_trial(&mut trial).ok();
        // Finding a device again would be slow. Any other engine starts afresh, with all the memory.
        if is_on_device(engine) {
            self.spare = rival;
        }
        Observation::Tried(Trial { seconds: stopwatch.seconds(), ..trial })
    }

    /// The rival's generations are not kept, so that a trial can look past the caller's target.
    fn run_trial(&mut self, trial: &mut Trial) -> Result<Box<dyn Engine>> {
        let state = self.state()?;
        let setup = self.setup.with_memory(self.setup.memory.less(self.engine.memory()));
        let mut rival = setup.start(trial.engine, &state)?;
        let (round, longest_round) = match trial.engine.cost_follows() {
            Some(CostFollows::ChangedCells) => {
                (ROUND_OF_CHANGES, Duration::from_secs_f64(LONGEST_ROUND_OF_CHANGES))
            }
            _ => (TRIAL_ROUND, LONGEST_TRIAL_ROUND),
        };
        for _ in 0..TRIAL_ROUNDS {
            let start = rival.generation().clone();
            let effort_before = rival.effort();
            let stopwatch = Stopwatch::start();
            rival.advance(&(&start + round), Deadline::after(longest_round))?;
            let generations = roughly(&(rival.generation() - start));
            trial.seconds_per_generation =
                trial.seconds_per_generation.min(stopwatch.seconds() / generations);
            trial.effort_per_generation = (rival.effort() - effort_before) / generations;
        }
        Ok(rival)
    }

    fn move_to(&mut self, kind: EngineKind) -> Result<Observation> {
        let state = self.state()?;
        let old_kind = self.engine.kind();
        let has_learnt = self.has_started && remembers(old_kind);
        let keeps_old = has_learnt && self.engine.memory() < self.setup.memory.bytes() / SPARE_SHARE;
        if has_learnt && !keeps_old {
            // It may fill the memory, so it goes first.
            self.engine = Box::new(Idle { kind: old_kind, state: state.clone() });
            self.has_started = false;
        }
        let kept_bytes = if keeps_old { self.engine.memory() } else { 0 };
        let new = match self.spare.take() {
            Some(mut spare) if spare.kind() == kind => spare.load(&state).map(|()| spare)?,
            _ => self.setup.with_memory(self.setup.memory.less(kept_bytes)).start(kind, &state)?,
        };
        let old = std::mem::replace(&mut self.engine, new);
        self.has_started = true;
        if keeps_old {
            self.spare = Some(old);
        }
        if is_on_device(kind) || is_on_device(old_kind) {
            self.restart_cycle_watch();
        }
        Ok(Observation::Moved(kind))
    }
}

fn remembers(kind: EngineKind) -> bool {
    kind.cost_follows().is_some_and(CostFollows::is_novelty)
}

fn is_on_device(kind: EngineKind) -> bool {
    kind.cost_follows() == Some(CostFollows::AreaOnDevice)
}

impl Engine for Auto {
    fn load(&mut self, state: &State) -> Result<()> {
        *self = Self::new(&self.setup, state);
        Ok(())
    }

    fn expect(&mut self, last_generation: &BigUint) {
        self.horizon.clone_from(last_generation);
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        while self.generation() < target {
            let has_worked = self.follow_policy(target, deadline)?;
            if has_worked && deadline.has_passed() {
                break;
            }
        }
        self.is_stepwise |= self.generation() == target && *target > self.first_generation;
        Ok(())
    }

    fn generation(&self) -> &BigUint {
        self.engine.generation()
    }

    fn population(&self) -> BigUint {
        self.note_look();
        self.engine.population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.note_look();
        self.engine.bounds()
    }

    fn snapshot(&mut self) -> Result<State> {
        self.note_look();
        self.engine.snapshot()
    }

    fn samples(&mut self, viewport: &Viewport) -> Result<Vec<u8>> {
        self.note_look();
        self.engine.samples(viewport)
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }

    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn warnings(&self) -> Vec<Warning> {
        self.engine.warnings()
    }
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use super::*;
    use crate::engine::gpu::tests::lost_after;
    use crate::{Loader, Options, Pattern};

    #[test]
    #[ignore = "needs a GPU or lavapipe"]
    fn the_processor_takes_over_from_a_lost_gpu() {
        let soup = Loader::new().rule("B03/S23:T90,70").parse("random:90x70").unwrap().pattern;
        let mut auto = Auto::new(&Setup::new(soup.rule(), &Options::new()).unwrap(), &State::of(&soup));
        auto.engine = Box::new(lost_after(&soup, 7));
        auto.has_started = true;
        auto.policy.observe(Observation::Moved(EngineKind::Gpu));
        auto.advance(&107u32.into(), Deadline::NEVER).unwrap();
        let State { cells, generation } = auto.snapshot().unwrap();
        assert!(
            Pattern::new(cells, soup.rule().clone(), generation, soup.notes().clone())
                == soup.advance(107).unwrap()
        );
    }
}
