//! The automatic engine: it times the engine at work, gives its rival a trial now and then, and keeps
//! whichever is faster.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Deadline, Engine, EngineKind, Setup, takes};
use crate::error::Result;
use crate::pattern::{Bounds, Cells};

/// Trials take about this share of the time.
const TRIAL_SHARE: f64 = 0.04;

pub(super) struct Auto {
    setup: Setup,
    engine: Box<dyn Engine>,
    started: bool,
    /// Seconds that the last trial took, or that the first may take.
    trial_cost: f64,
    since_trial: f64,
}

impl Auto {
    pub fn new(setup: &Setup, cells: &Arc<Cells>) -> Self {
        let area = setup.rule.topology().size().map(|[width, height]| width as f64 * height as f64);
        let dense = area.is_some_and(|area| area <= 64.0 * cells.bytes() as f64 + 65536.0);
        let order =
            if dense { [EngineKind::Grid, EngineKind::Tiles] } else { [EngineKind::Tiles, EngineKind::Grid] };
        let kind = order.into_iter().find(|&kind| takes(kind, &setup.rule)).unwrap_or(EngineKind::Sparse);
        let engine = Box::new(Waiting { kind, cells: cells.clone() });
        Self {
            setup: setup.clone(),
            engine,
            started: false,
            trial_cost: 2e-4 + area.unwrap_or(0.0) * 1e-9,
            since_trial: 0.0,
        }
    }

    fn rival(&self) -> Option<EngineKind> {
        let rival = if self.engine.kind() == EngineKind::Grid { EngineKind::Tiles } else { EngineKind::Grid };
        takes(rival, &self.setup.rule).then_some(rival)
    }

    fn try_rival(&mut self, kind: EngineKind, rate_to_beat: f64, remaining: &mut BigUint) -> Result<()> {
        let setup =
            Setup { memory: self.setup.memory.saturating_sub(self.engine.memory()), ..self.setup.clone() };
        let mut rival = setup.start(kind, &self.engine.snapshot())?;
        let (mut left, mut rate) = (remaining.clone(), 0.0);
        // The first rounds warm it up.
        for _ in 0..3 {
            let goal = left.clone().min(32u32.into());
            let (mut round, start) = (goal.clone(), Instant::now());
            rival.advance(&mut round, &Deadline::after(Duration::MAX))?;
            rate = 32.0 / start.elapsed().as_secs_f64();
            left -= goal;
        }
        if rate > 1.1 * rate_to_beat {
            (self.engine, *remaining) = (rival, left);
        }
        Ok(())
    }
}

impl Engine for Auto {
    fn advance(&mut self, remaining: &mut BigUint, deadline: &Deadline) -> Result<()> {
        if !self.started && !remaining.is_zero() {
            self.engine = self.setup.start(self.engine.kind(), &self.engine.snapshot())?;
            self.started = true;
        }
        let Some(_) = self.rival() else { return self.engine.advance(remaining, deadline) };
        while !remaining.is_zero() {
            let (before, start) = (remaining.clone(), Instant::now());
            self.engine.advance(remaining, &deadline.within(Duration::from_millis(2)))?;
            let seconds = start.elapsed().as_secs_f64();
            let rate = (before - &*remaining).to_f64().unwrap_or(f64::MAX) / seconds;
            self.since_trial += seconds;
            let seconds_left = remaining.to_f64().unwrap_or(f64::MAX) / rate;
            if let Some(rival) = self
                .rival()
                .filter(|_| self.trial_cost < TRIAL_SHARE * self.since_trial.min(4.0 * seconds_left))
            {
                let start = Instant::now();
                // A rival that does not fit in memory has simply lost.
                let _ = self.try_rival(rival, rate, remaining);
                (self.trial_cost, self.since_trial) = (start.elapsed().as_secs_f64(), 0.0);
            }
            if deadline.has_passed() {
                break;
            }
        }
        Ok(())
    }

    fn population(&self) -> BigUint {
        self.engine.population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.engine.bounds()
    }

    fn snapshot(&self) -> Arc<Cells> {
        self.engine.snapshot()
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }

    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }
}

/// Stands in for the first engine until there is something to do, so that looking costs nothing.
struct Waiting {
    kind: EngineKind,
    cells: Arc<Cells>,
}

impl Engine for Waiting {
    fn advance(&mut self, _: &mut BigUint, _: &Deadline) -> Result<()> {
        Ok(())
    }

    fn population(&self) -> BigUint {
        self.cells.population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.cells.bounds()
    }

    fn snapshot(&self) -> Arc<Cells> {
        self.cells.clone()
    }

    fn memory(&self) -> usize {
        self.cells.bytes()
    }

    fn kind(&self) -> EngineKind {
        self.kind
    }
}
