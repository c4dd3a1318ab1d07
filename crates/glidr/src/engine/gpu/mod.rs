//! The GPU engine: every cell of a bounded plane or torus under a B/S rule, through wgpu.
//!
//! A GPU has gates to spare and too little bandwidth to feed them. So one *pass* over memory takes the
//! grid eight generations on, and the seven in between exist only in registers.
//!
//! A thread owns a column one *block* wide, which is 32 to 128 cells. It streams down that column two
//! rows at a time, through a pipeline with a *stage* for each generation. A row's next cells depend on
//! the row below, so each stage gives out the rows that lie one higher than those that it takes:
//!
//! ```text
//!   memory --> stage 0 --> stage 1 --> ... --> stage 7 --> memory
//!   rows        y-1, y      y-2, y-1            y-8, y-7
//!   y, y+1      at t+1      at t+2              at t+8
//! ```
//!
//! At every stage a thread also needs one cell from the block on either side. It gets them from the
//! other threads of its *team*, which is a subgroup where the adapter has those, and otherwise a whole
//! workgroup. Teams never talk to each other. Each computes a margin that it does not write:
//!
//! ```text
//!          <-------- a strip -------->
//!      . . . . . . . . . . . . . . . . . .     8 rows, to fill the pipeline
//!      . . +----+----+----+-    -+----+ . .  ^
//!      . . | 1  | 2  | 3  | ...  | 30 | . .  | a band
//!      . . +----+----+----+-    -+----+ . .  v
//!      . . . . . . . . . . . . . . . . . .     8 rows, to drain it
//!       ^                                ^
//!       threads 0 and 31 only serve their neighbours
//! ```
//!
//! | Module | Its job |
//! |---|---|
//! | [device], [capabilities] | Finding an adapter, what it can do, and hearing of its failures |
//! | [layout] | Where each cell lies in the device's memory |
//! | [shader], [circuit], [seams], [pipelines] | Writing and compiling shaders for one grid and one rule |
//! | [grid], [transfer] | The buffers: stepping them, and moving cells in and out |
//! | [self_check] | Comparing the shaders with the processor before they are trusted |
//! | [tuning] | Finding the best length of band while the job runs |
//!
//! A device can be lost at any moment. The engine then goes back to the last state that it read.

mod capabilities;
mod circuit;
mod device;
mod grid;
mod layout;
mod names;
mod pipelines;
mod seams;
mod self_check;
mod shader;
#[cfg(test)]
pub(super) mod tests;
mod transfer;
mod tuning;

use std::time::Duration;

use num_bigint::BigUint;

use super::EngineKind;
use super::interface::{Engine, Setup, Spec, State, advance_in_slices};
use super::kind::CostFollows;
use crate::base::error::{Error, Result};
use crate::base::platform::{Deadline, Stopwatch};
use crate::base::warning::{Warning, WarningKind};
use crate::pattern::{Bounds, Cells, Point};
use crate::rule::Rule;
use circuit::RulePair;
use device::{Adapters, Device};
use grid::{DeviceGrid, Passes};
use layout::{DEPTH, SlabLayout};
use pipelines::Pipelines;
use transfer::DeviceSummary;
use tuning::Tuner;

/// How often the state is read back, in case the device is lost.
const READ_BACK_INTERVAL: Duration = Duration::from_secs(60);
/// The interval is at least this many times as long as the reading.
const WORK_PER_READ_BACK: u32 = 100;

pub(super) const SPEC: Spec =
    Spec { kind: EngineKind::Gpu, name: "gpu", cost_follows: Some(CostFollows::AreaOnDevice), takes, start };

fn takes(rule: &Rule) -> bool {
    rule.topology().size().is_some() && rule.topology().is_plain() && RulePair::of(rule).is_some()
}

/// A software adapter is taken only if there is no other, and only if the setup accepts one.
fn start(setup: &Setup, state: &State) -> Result<Box<dyn Engine>> {
    let device =
        Device::open(if setup.accepts_software_gpu { Adapters::Any } else { Adapters::HardwareOnly })?;
    let layout = SlabLayout::new(setup.rule.topology(), device.capabilities)?;
    Ok(Box::new(Gpu::checked(setup, state, &device, &layout)?))
}

struct Gpu {
    rule: Rule,
    grid: DeviceGrid,
    tuner: Tuner,
    generation: BigUint,
    /// Of the generation on the device. It is taken with every advance, so that asking cannot fail.
    summary: DeviceSummary,
    /// The last state that the host had.
    last_read: State,
    next_read_back: Deadline,
    failure: Option<Error>,
    warnings: Vec<Warning>,
}

impl Gpu {
    /// Starts with shaders that have been seen to give the right cells.
    fn checked(setup: &Setup, state: &State, device: &Device, layout: &SlabLayout) -> Result<Self> {
        setup.memory.check("the gpu engine", layout.host_bytes())?;
        let pipelines = self_check::trusted_pipelines(setup, &state.generation, device, layout)?;
        let mut gpu = Self::new(&setup.rule, state, pipelines)?;

        let name = &device.name;
        if device.is_software {
            gpu.warnings.push(WarningKind::SoftwareAdapter(name.clone()).into());
        }
        if gpu.grid.layout.capabilities.exchange != layout.capabilities.exchange {
            gpu.warnings.push(WarningKind::FaultySubgroups(name.clone()).into());
        }
        Ok(gpu)
    }

    fn new(rule: &Rule, state: &State, pipelines: Pipelines) -> Result<Self> {
        let layout = pipelines.layout.clone();
        let tuner = Tuner::new(&layout);
        let grid = DeviceGrid::new(pipelines, layout)?;
        grid.load(&state.cells, rule.topology())?;
        Ok(Self {
            rule: rule.clone(),
            summary: grid.summary()?,
            grid,
            tuner,
            generation: state.generation.clone(),
            last_read: state.clone(),
            next_read_back: Deadline::after(READ_BACK_INTERVAL),
            failure: None,
            warnings: Vec::new(),
        })
    }

    fn corner(&self) -> Point {
        self.rule.topology().corner().map(Into::into)
    }

    /// One short batch of passes, of at most so many generations.
    fn step(&mut self, most_generations: u64) -> Result<()> {
        let parity = self.rule.parity(&self.generation);
        let most_passes = most_generations / DEPTH as u64;
        if most_passes == 0 {
            let band_rows = self.tuner.best_band_rows();
            self.grid.step(Passes { count: most_generations, depth: 1, band_rows, parity })?;
            self.generation += most_generations;
            return Ok(());
        }
        let batch = self.tuner.next_batch(most_passes);
        let passes = Passes { count: batch.passes, depth: DEPTH, band_rows: batch.band_rows, parity };
        let time = self.grid.step(passes)?;
        self.tuner.record(batch, time);
        self.generation += batch.passes * DEPTH as u64;
        Ok(())
    }

    fn read_back(&mut self) -> Result<()> {
        let stopwatch = Stopwatch::start();
        let rows = self.grid.download()?;
        self.last_read = State::new(Cells::Rows(self.corner(), rows), &self.generation);
        let interval = READ_BACK_INTERVAL.max(stopwatch.elapsed() * WORK_PER_READ_BACK);
        self.next_read_back = Deadline::after(interval);
        Ok(())
    }

    /// Does some work on the device. If that fails, the engine goes back to the last state read, for good.
    fn on_device(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.failure.is_none() {
            self.failure = work(self).err();
        }
        let Some(error) = &self.failure else {
            return Ok(());
        };
        self.generation.clone_from(&self.last_read.generation);
        Err(error.clone())
    }
}

impl Engine for Gpu {
    fn load(&mut self, state: &State) -> Result<()> {
        self.generation.clone_from(&state.generation);
        self.last_read = state.clone();
        self.next_read_back = Deadline::after(READ_BACK_INTERVAL);
        // The device itself remembers a failure of its own.
        self.failure = None;
        self.on_device(|gpu| {
            gpu.grid.load(&state.cells, gpu.rule.topology())?;
            gpu.summary = gpu.grid.summary()?;
            Ok(())
        })
    }

    fn advance(&mut self, target: &BigUint, deadline: Deadline) -> Result<()> {
        if self.generation == *target {
            return Ok(());
        }
        self.on_device(|gpu| {
            if gpu.next_read_back.has_passed() {
                gpu.read_back()?;
            }
            advance_in_slices(gpu, target, deadline, Self::step)?;
            gpu.summary = gpu.grid.summary()?;
            Ok(())
        })
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn population(&self) -> BigUint {
        if self.failure.is_some() {
            return self.last_read.cells.population();
        }
        self.summary.population.into()
    }

    fn bounds(&self) -> Option<Bounds> {
        if self.failure.is_some() {
            return self.last_read.cells.bounds();
        }
        Some(Bounds::from_extent(&self.corner(), self.summary.extent.clone()?))
    }

    fn snapshot(&mut self) -> Result<State> {
        if self.generation != self.last_read.generation {
            self.on_device(Self::read_back)?;
        }
        Ok(self.last_read.clone())
    }

    fn memory(&self) -> usize {
        self.grid.layout.host_bytes()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn warnings(&self) -> Vec<Warning> {
        self.warnings.clone()
    }
}
