//! On a bounded grid both engines are steady, so the idle one gets a short trial now and then, and the
//! faster keeps the pattern. Once the grid repeats itself, whole cycles are skipped.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::cycle::Cycle;
use super::{Policy, Waiting, Work, roughly};
use crate::engine::{Deadline, Engine, EngineKind, Setup};
use crate::error::Result;
use crate::pattern::Cells;

/// Trials take about this share of the time.
const TRIAL_SHARE: f64 = 0.03;
/// A trial is a round to warm up and a round that counts, each of this many generations.
const ROUND: u64 = 32;

pub(super) struct Bounded {
    setup: Setup,
    engine: Box<dyn Engine>,
    started: bool,
    cycle: Cycle,
    /// Seconds that the last trial took, or that the first may take.
    trial_seconds: f64,
    since_trial: f64,
}

/// The grid engine, unless the cells leave most of the grid empty.
pub(super) fn first_engine(setup: &Setup, cells: &Cells) -> EngineKind {
    let crowded = area(setup) <= 8192.0 * (cells.spread() + 8.0);
    if !EngineKind::Tiles.takes(&setup.rule) || (crowded && EngineKind::Grid.takes(&setup.rule)) {
        EngineKind::Grid
    } else {
        EngineKind::Tiles
    }
}

fn area(setup: &Setup) -> f64 {
    setup.rule.topology().size().map_or(f64::INFINITY, |[width, height]| width as f64 * height as f64)
}

impl Bounded {
    pub fn new(setup: &Setup, waiting: Waiting) -> Self {
        let trial_seconds = 1e-4 + area(setup) * (1e-9 + 2e-10 * setup.kernel.cost() as f64);
        Self {
            setup: setup.clone(),
            engine: Box::new(waiting),
            started: false,
            cycle: Cycle::new(),
            trial_seconds,
            since_trial: 0.0,
        }
    }

    fn rival(&self) -> Option<EngineKind> {
        let rival = if self.engine.kind() == EngineKind::Grid { EngineKind::Tiles } else { EngineKind::Grid };
        (rival.takes(&self.setup.rule) && self.setup.rule.topology().size().is_some()).then_some(rival)
    }

    fn start_rival(&self, kind: EngineKind) -> Result<Box<dyn Engine>> {
        let setup =
            self.setup.after(self.engine.as_ref(), self.setup.memory.saturating_sub(self.engine.memory()));
        setup.start(kind, &self.engine.snapshot())
    }

    fn try_rival(&mut self, kind: EngineKind, cost_to_beat: f64, remaining: &mut BigUint) -> Result<()> {
        let (mut rival, mut left) = (self.start_rival(kind)?, remaining.clone());
        let mut round = || Work::measure(rival.as_mut(), Some(ROUND), &mut left, &Deadline::never());
        let (mut work, timed) = (round()?, round()?);
        if 1.15 * timed.cost() < cost_to_beat {
            work.add(timed);
            self.cycle.note(work, rival.as_ref());
            (self.engine, *remaining) = (rival, left);
        }
        Ok(())
    }
}

impl Policy for Bounded {
    fn engine(&self) -> &dyn Engine {
        self.engine.as_ref()
    }

    fn work(&mut self, remaining: &mut BigUint, deadline: &Deadline) -> Result<()> {
        if !self.started {
            let cells = self.engine.snapshot();
            // A vast grid with twisted edges is beyond the others.
            let start_sparse = |error| self.setup.start(EngineKind::Sparse, &cells).map_err(|_| error);
            (self.engine, self.started) =
                (self.setup.start(self.engine.kind(), &cells).or_else(start_sparse)?, true);
        }
        if let Some(period) = self.cycle.period {
            *remaining %= period;
            return self.engine.advance(remaining, deadline);
        }
        let moment = deadline.within(Duration::from_millis(2));
        let work = Work::measure(self.engine.as_mut(), Some(self.cycle.until_look()), remaining, &moment)?;
        self.cycle.note(work, self.engine.as_ref());
        self.since_trial += work.seconds;
        let affordable = TRIAL_SHARE * self.since_trial.min(4.0 * roughly(remaining) * work.cost());
        if let Some(rival) =
            self.rival().filter(|_| self.trial_seconds < affordable && self.cycle.until_look() > 2 * ROUND)
        {
            let start = Instant::now();
            // A rival that does not fit in memory has simply lost.
            let _ = self.try_rival(rival, work.cost(), remaining);
            (self.trial_seconds, self.since_trial) = (start.elapsed().as_secs_f64(), 0.0);
        }
        Ok(())
    }
}
