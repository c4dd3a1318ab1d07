//! Carries out a policy's decisions on engines that are only cost curves.

use crate::engine::auto::policy::interface::{
    LONGEST_ROUND_OF_CHANGES, TRIAL_GENERATIONS, TRIAL_ROUNDS, cost_to_move,
};
use crate::engine::auto::policy::{self, Decision, Facts, Measurement, Observation, Trial};
use crate::engine::kind::EngineKind;

/// The generations in HashLife's first step, and how many times as long each later one may be.
const FIRST_STEP: f64 = 64.0;
const STEP_GROWTH: f64 = 4.0;
/// The seconds in which the changes engine takes up one cell.
const LOADING_A_CELL: f64 = 1.2e-7;

/// What `auto` may take, beside the fastest engine.
pub fn promised_seconds(fastest: f64) -> f64 {
    1.3 * fastest + 0.02
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub effort: f64,
    pub seconds: f64,
}

/// A pattern on some machine.
pub trait World {
    fn facts(&self) -> Facts;

    /// Of the generations `from` to `to`, on an engine that was given the pattern at generation `since`.
    fn cost(&self, engine: EngineKind, since: f64, from: f64, to: f64) -> Cost;

    fn spread(&self, generation: f64) -> f64;

    fn population(&self, generation: f64) -> f64;

    /// How many times as long the clock says that a stretch of work took.
    fn noise(&self, _stretch: usize) -> f64 {
        1.0
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub seconds: f64,
    pub holders: Vec<EngineKind>,
}

struct Job<'a> {
    world: &'a dyn World,
    outcome: Outcome,
    generations: f64,
    done: f64,
    moved_at: f64,
    /// HashLife's next step, and the effort that it has spent on that.
    step: f64,
    spent_on_step: f64,
    stretches: usize,
}

pub fn play(world: &dyn World, generations: f64) -> Outcome {
    let mut policy = policy::new(&world.facts());
    let mut job = Job {
        world,
        outcome: Outcome::default(),
        generations,
        done: 0.0,
        moved_at: 0.0,
        step: FIRST_STEP,
        spent_on_step: 0.0,
        stretches: 0,
    };
    while job.done < generations {
        policy.observe(match policy.decide(generations - job.done) {
            Decision::MoveTo(engine) => job.move_to(engine),
            Decision::Survey => Observation::Surveyed { spread: world.spread(job.done) },
            Decision::Try(engine) => job.try_rival(engine),
            Decision::Run { generations, seconds } => job.run(generations, seconds),
        });
    }
    job.outcome
}

impl Job<'_> {
    fn cost_to_load(&self, engine: EngineKind) -> f64 {
        let cells = if engine == EngineKind::Changes { self.world.population(self.done) } else { 0.0 };
        cost_to_move(self.world.spread(self.done)) + cells * LOADING_A_CELL
    }

    fn move_to(&mut self, engine: EngineKind) -> Observation {
        if !self.outcome.holders.is_empty() {
            self.outcome.seconds += self.cost_to_load(engine);
        }
        self.outcome.holders.push(engine);
        self.moved_at = self.done;
        self.step = FIRST_STEP;
        self.spent_on_step = 0.0;
        Observation::Moved(engine)
    }

    fn try_rival(&mut self, engine: EngineKind) -> Observation {
        let cost = self.world.cost(engine, self.done, self.done, self.done + TRIAL_GENERATIONS);
        let round = cost.seconds / f64::from(TRIAL_ROUNDS);
        let one_generation = cost.seconds / TRIAL_GENERATIONS;
        let round = if engine == EngineKind::Changes {
            round.min(LONGEST_ROUND_OF_CHANGES.max(one_generation))
        } else {
            round
        };
        let seconds = round * f64::from(TRIAL_ROUNDS) + self.cost_to_load(engine);
        self.outcome.seconds += seconds;
        Observation::Tried(Trial {
            engine,
            seconds_per_generation: cost.seconds / TRIAL_GENERATIONS,
            effort_per_generation: cost.effort / TRIAL_GENERATIONS,
            seconds,
        })
    }

    /// HashLife finishes only whole steps. The others can stop anywhere.
    fn run(&mut self, wanted: f64, most_seconds: f64) -> Observation {
        let holder = *self.outcome.holders.last().unwrap();
        let cost_of =
            |generations| self.world.cost(holder, self.moved_at, self.done, self.done + generations);
        let mut generations = wanted.min(self.generations - self.done);
        let mut cost;
        if holder == EngineKind::HashLife {
            generations = generations.min(self.step);
            cost = cost_of(generations);
            let seconds_per_effort = cost.seconds / cost.effort;
            let needed = (cost.effort - self.spent_on_step).max(0.0);
            cost.effort = needed.min(most_seconds / seconds_per_effort);
            cost.seconds = cost.effort * seconds_per_effort;
            self.spent_on_step += cost.effort;
            if cost.effort < needed {
                generations = 0.0;
            } else {
                self.step *= STEP_GROWTH;
                self.spent_on_step = 0.0;
            }
        } else {
            generations = generations.min((most_seconds / cost_of(1.0).seconds).ceil());
            cost = cost_of(generations);
        }
        self.done += generations;
        self.outcome.seconds += cost.seconds;
        self.stretches += 1;
        Observation::Ran(Measurement {
            passing_streams: None,
            future: self.generations - self.done,
            generations,
            seconds: cost.seconds * self.world.noise(self.stretches),
            effort: cost.effort,
            population: (generations == wanted).then(|| self.world.population(self.done)),
            memory: 600.0 * self.world.spread(self.done),
            is_asleep: false,
        })
    }
}
