//! The automatic engine. It measures as it runs, and moves the pattern when another engine is faster:
//! between tiles and HashLife on the [plane], and among grid, tiles and a GPU on a [bounded] grid.

mod bounded;
mod cycle;
mod forecast;
mod plane;

use std::sync::Arc;
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Deadline, Engine, EngineKind, Setup};
use crate::error::Result;
use crate::pattern::{Bounds, Cells};

pub(super) fn start(setup: &Setup, cells: &Arc<Cells>) -> Box<dyn Engine> {
    let waiting = |kind| Waiting { kind, cells: cells.clone(), odd: setup.odd };
    if EngineKind::HashLife.takes(&setup.rule) {
        Box::new(Auto(plane::Plane::new(setup, waiting(plane::first_engine(cells)))))
    } else {
        Box::new(Auto(bounded::Bounded::new(setup, waiting(bounded::first_engine(setup, cells)))))
    }
}

trait Policy: Send {
    /// The engine that holds the pattern.
    fn engine(&self) -> &dyn Engine;

    /// A moment's work, and perhaps a change of engine.
    fn work(&mut self, remaining: &mut BigUint, deadline: &Deadline) -> Result<()>;
}

struct Auto<P>(P);

impl<P: Policy> Engine for Auto<P> {
    fn advance(&mut self, remaining: &mut BigUint, deadline: &Deadline) -> Result<()> {
        while !remaining.is_zero() {
            self.0.work(remaining, deadline)?;
            if deadline.has_passed() {
                break;
            }
        }
        Ok(())
    }

    fn population(&self) -> BigUint {
        self.0.engine().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.0.engine().bounds()
    }

    fn snapshot(&self) -> Arc<Cells> {
        self.0.engine().snapshot()
    }

    fn generations_lost(&self) -> u64 {
        self.0.engine().generations_lost()
    }

    fn memory(&self) -> usize {
        self.0.engine().memory()
    }

    fn kind(&self) -> EngineKind {
        self.0.engine().kind()
    }

    fn is_odd(&self) -> bool {
        self.0.engine().is_odd()
    }
}

/// Generations done and the time that they took.
#[derive(Clone, Copy, Default)]
struct Work {
    generations: f64,
    seconds: f64,
}

impl Work {
    /// Advances by at most `most` generations.
    fn measure(
        engine: &mut dyn Engine,
        most: Option<u64>,
        remaining: &mut BigUint,
        deadline: &Deadline,
    ) -> Result<Self> {
        let goal = most.map_or_else(
            || remaining.clone(),
            |most| remaining.to_u64().map_or(most, |all| all.min(most)).into(),
        );
        let (mut left, start) = (goal.clone(), Instant::now());
        let outcome = engine.advance(&mut left, deadline);
        // A failed engine may have gone back.
        *remaining += &left;
        *remaining -= &goal;
        outcome
            .map(|()| Self { generations: roughly(&(goal - left)), seconds: start.elapsed().as_secs_f64() })
    }

    fn add(&mut self, more: Self) {
        self.generations += more.generations;
        self.seconds += more.seconds;
    }

    /// Seconds for each generation.
    fn cost(self) -> f64 {
        self.seconds / self.generations.max(1.0)
    }
}

/// Capped, so that products and sums of counts stay finite.
fn roughly(count: &BigUint) -> f64 {
    count.to_f64().map_or(1e100, |count| count.min(1e100))
}

/// Stands in for the first engine until there is something to do, so that looking costs nothing.
struct Waiting {
    kind: EngineKind,
    cells: Arc<Cells>,
    odd: bool,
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

    fn is_odd(&self) -> bool {
        self.odd
    }
}
