//! Noticing that a pattern has come back to an earlier state, perhaps in another place, so that whole cycles can be skipped.
//!
//! The run is cut into rounds, each as long as all before it. A round remembers its first few generations, and then
//! looks at one in so many. Whatever the period is, one of those looks comes a period after one of the remembered
//! states. These are Shanks's baby steps and giant steps, and a round of n generations takes twice the root of n looks.
//!
//! Where that is too dear, a round remembers one state, and looks at intervals that the common periods divide.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::platform::Stopwatch;
use crate::engine::interface::{Engine, State};
use crate::pattern::{Cells, Point, Rows};
use crate::rule::{Lattice, Rule};

/// The common periods divide it.
const COMMON_MULTIPLE: u64 = 240;
/// Generations before the first look. A look costs a device far more of them.
const FIRST_LOOK: u64 = 16 * COMMON_MULTIPLE;
const FIRST_LOOK_ON_DEVICE: u64 = 128 * FIRST_LOOK;
/// Looking takes at most about this share of the time.
const SHARE: f64 = 0.03;
const MOST_REMEMBERED_BYTES: u64 = 16 << 20;
const LONGEST_INTERVAL: f64 = 1e11;

/// A state, with its cells counted from the corner of their bounds.
struct Sighting {
    age: u64,
    corner: Point,
    rows: Rows,
}

impl Sighting {
    fn of(cells: &Cells, age: u64) -> Result<Self> {
        let ([x, y], rows) = cells.rows()?;
        let [left, top] = rows.extent().unwrap_or_default().map(|range| range.start);
        Ok(Self { age, corner: [x + left, y + top], rows: rows.moved([-left, -top]) })
    }
}

/// The pattern comes back after so many generations, so far away.
pub(super) struct Cycle {
    period: u64,
    displacement: Point,
}

impl Cycle {
    /// Takes the engine past all the whole periods before the target.
    pub fn skip(&self, engine: &mut dyn Engine, target: &BigUint) -> Result<()> {
        let periods = (target - engine.generation()) / self.period;
        if periods == BigUint::ZERO {
            return Ok(());
        }
        let State { cells, generation } = engine.snapshot()?;
        let (origin, rows) = cells.rows()?;
        let origin =
            [0, 1].map(|axis| &origin[axis] + &self.displacement[axis] * BigInt::from(periods.clone()));
        engine
            .load(&State::new(Cells::Rows(origin, rows.into_owned()), &(generation + periods * self.period)))
    }
}

pub(super) struct CycleWatch {
    rule: Rule,
    /// Generations and seconds of work since the watch began.
    age: u64,
    seconds: f64,
    next_look: u64,
    /// The ages at which the present round's remembering ends, and the round itself.
    remembers_until: u64,
    round_end: u64,
    interval: u64,
    /// By population.
    remembered: FxHashMap<BigUint, Vec<Sighting>>,
    cycle: Option<Cycle>,
}

impl CycleWatch {
    pub fn new(rule: &Rule, is_on_device: bool) -> Self {
        Self {
            rule: rule.clone(),
            age: 0,
            seconds: 0.0,
            next_look: if is_on_device { FIRST_LOOK_ON_DEVICE } else { FIRST_LOOK },
            remembers_until: 0,
            round_end: 0,
            interval: 0,
            remembered: FxHashMap::default(),
            cycle: None,
        }
    }

    pub fn cycle(&self) -> Option<&Cycle> {
        self.cycle.as_ref()
    }

    /// The engine must stop after so many generations.
    pub fn until_look(&self) -> u64 {
        self.next_look - self.age
    }

    /// Takes note of a stretch of work, and looks at the pattern if that is due.
    pub fn ran(&mut self, generations: u64, seconds: f64, engine: &mut dyn Engine) -> Result<()> {
        self.age += generations;
        self.seconds += seconds;
        if self.until_look() > 0 {
            return Ok(());
        }
        let stopwatch = Stopwatch::start();
        let population = engine.population();
        let seconds_to_count = stopwatch.seconds();
        let starts_round = self.age >= self.round_end;
        let remembers = starts_round || self.age < self.remembers_until;
        if remembers || self.remembered.contains_key(&population) {
            let now = Sighting::of(&engine.snapshot()?.cells, self.age)?;
            let mut earlier = self.remembered.get(&population).into_iter().flatten();
            self.cycle = earlier.find_map(|earlier| self.cycle_between(earlier, &now));
            if starts_round {
                self.start_round(seconds_to_count, stopwatch.seconds(), now.rows.bytes());
            }
            if remembers {
                self.remembered.entry(population).or_default().push(now);
            }
        }
        self.next_look += if self.age + 1 < self.remembers_until { 1 } else { self.interval };
        Ok(())
    }

    fn start_round(&mut self, seconds_to_count: f64, seconds_to_remember: f64, bytes: usize) {
        let affordable_seconds = SHARE * self.seconds;
        let baby_steps = self.age.isqrt();
        if 2.0 * baby_steps as f64 * seconds_to_remember < affordable_seconds
            && baby_steps.saturating_mul(bytes as u64) < MOST_REMEMBERED_BYTES
        {
            self.remembers_until = self.age + baby_steps;
            self.interval = baby_steps;
        } else {
            let interval = (self.age as f64 * seconds_to_count / affordable_seconds).min(LONGEST_INTERVAL);
            self.interval = COMMON_MULTIPLE * (interval as u64 / COMMON_MULTIPLE).next_power_of_two();
        }
        self.round_end = self.age.saturating_mul(2);
        self.remembered.clear();
    }

    /// Equal cells have equal futures only where the rule and the grid are the same for both.
    fn cycle_between(&self, earlier: &Sighting, now: &Sighting) -> Option<Cycle> {
        let period = now.age - earlier.age;
        if earlier.rows != now.rows || (self.rule.strobes() && period.is_odd()) {
            return None;
        }
        let displacement = [0, 1].map(|axis| &now.corner[axis] - &earlier.corner[axis]);
        let turns_triangles =
            self.rule.lattice() == Lattice::Triangular && (&displacement[0] + &displacement[1]).is_odd();
        let may_move = self.rule.topology().is_unbounded() && !turns_triangles;
        (may_move || displacement == Point::default()).then_some(Cycle { period, displacement })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::platform::Deadline;
    use crate::engine::{EngineKind, Options, Setup};
    use crate::{Loader, Pattern};

    /// Runs on tiles until the watch, which is told that looks cost nothing, has found a cycle.
    fn watched(pattern: &Pattern) -> (Box<dyn Engine>, Cycle) {
        let setup = Setup::new(pattern.rule(), &Options::new()).unwrap();
        let mut engine = setup.start(EngineKind::Tiles, &State::of(pattern)).unwrap();
        let mut watch = CycleWatch::new(pattern.rule(), false);
        while watch.cycle.is_none() {
            let generations = watch.until_look();
            engine.advance(&(engine.generation() + generations), Deadline::NEVER).unwrap();
            watch.ran(generations, 1e6, engine.as_mut()).unwrap();
        }
        (engine, watch.cycle.unwrap())
    }

    #[test]
    fn a_ship_is_skipped_ahead_and_on_a_torus_only_by_whole_laps() {
        for (rule, period) in [("B3/S23", 4), ("B3/S23:T17,19", 4 * 17 * 19)] {
            let glider = Loader::new().rule(rule).load("glider").unwrap().pattern;
            let (mut engine, cycle) = watched(&glider);
            assert_eq!(cycle.period, period);
            cycle.skip(engine.as_mut(), &20_000u32.into()).unwrap();
            assert!(engine.generation() + period > 20_000u32.into());
            assert_eq!(engine.bounds(), glider.advance(engine.generation().clone()).unwrap().bounds());
        }
    }
}
