//! Noticing that a grid has come back to an earlier state, so that whole cycles can be skipped.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::cycle::{Brent, Patience};
use crate::base::error::Result;
use crate::base::platform::Stopwatch;
use crate::engine::interface::Engine;
use crate::pattern::{Cells, Form};

/// The common periods divide it, so that the very next look finds them.
const LEAST_INTERVAL: u64 = 240;
/// Generations before the first look. A look costs a device far more of them.
const FIRST_INTERVAL: u64 = 16 * LEAST_INTERVAL;
const FIRST_INTERVAL_ON_DEVICE: u64 = 128 * FIRST_INTERVAL;
/// Looking takes at most about this share of the time.
const SHARE: f64 = 0.02;
const LONGEST_INTERVAL: f64 = 1e11;

struct Remembered {
    population: BigUint,
    cells: Arc<Cells>,
}

/// Looks at the pattern at regular intervals, which change only when another state is remembered.
pub(super) struct CycleWatch {
    interval: u64,
    generations_since_look: u64,
    seconds_since_look: f64,
    looks: u64,
    brent: Brent<Remembered>,
    /// A multiple of the period, once it is known.
    period: Option<u128>,
}

impl CycleWatch {
    pub fn new(is_on_device: bool) -> Self {
        Self {
            interval: if is_on_device { FIRST_INTERVAL_ON_DEVICE } else { FIRST_INTERVAL },
            generations_since_look: 0,
            seconds_since_look: 0.0,
            looks: 0,
            brent: Brent::new(Patience::DOUBLING),
            period: None,
        }
    }

    pub fn period(&self) -> Option<u128> {
        self.period
    }

    /// The engine must stop after so many generations.
    pub fn until_look(&self) -> u64 {
        self.interval - self.generations_since_look
    }

    /// Takes note of a stretch of work, and looks at the pattern if that is due.
    pub fn ran(&mut self, generations: u64, seconds: f64, engine: &mut dyn Engine) -> Result<()> {
        self.generations_since_look += generations;
        self.seconds_since_look += seconds;
        if self.until_look() > 0 {
            return Ok(());
        }
        let seconds_per_generation = std::mem::take(&mut self.seconds_since_look) / self.interval as f64;
        self.generations_since_look = 0;
        self.looks += 1;

        let stopwatch = Stopwatch::start();
        let population = engine.population();
        if let Some(earlier) = self.brent.earlier(self.looks)
            && earlier.state.population == population
            && are_equal_rows(&earlier.state.cells, &engine.snapshot()?.cells)
        {
            self.period = Some(u128::from(earlier.age) * u128::from(self.interval));
            return Ok(());
        }
        if self.brent.is_due(self.looks) {
            let affordable = (stopwatch.seconds() / SHARE / seconds_per_generation).min(LONGEST_INTERVAL);
            self.interval = LEAST_INTERVAL * (affordable as u64 / LEAST_INTERVAL).next_power_of_two();
            self.brent
                .remember(self.looks, || Ok(Remembered { population, cells: engine.snapshot()?.cells }))?;
        }
        Ok(())
    }
}

fn are_equal_rows(first: &Cells, second: &Cells) -> bool {
    match (first.form(), second.form()) {
        (Form::Rows(origin, rows), Form::Rows(other_origin, other_rows)) => {
            origin == other_origin && rows == other_rows
        }
        _ => false,
    }
}
