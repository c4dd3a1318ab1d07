//! The GPU engine: a dense plane or torus under a B/S rule, through wgpu.
//!
//! A GPU has gates to spare and too little bandwidth to feed them. So a thread owns a column of up to
//! 128 cells and streams down it, two rows at a time, through a pipeline of eight generations that never
//! leaves its registers: memory is read and written once for all eight. A row's cells are interleaved
//! over the thread's words, so that only the outer two words need a shift and a neighbouring thread.
//!
//! The [shader](shader) is written for one [shape](shape) of grid. The number of bands that the rows are
//! cut into is [tuned](tuning) as it runs.
//!
//! A device can be lost at any moment. The engine then goes back to the last state that it read.

mod board;
mod circuit;
mod device;
mod shader;
mod shape;
#[cfg(test)]
pub(super) mod tests;
mod tuning;

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Deadline, Engine, EngineKind, Setup, advance_in_slices};
use crate::error::{Error, Result};
use crate::memory::check_allowance;
use crate::pattern::{Bounds, Cells, Point};
use crate::rule::Rule;
use board::{Board, Survey};
use device::Device;
use shape::{DEPTH, Shape};
use tuning::Tuning;

/// The state is read back this often, unless that would take more than a hundredth of the time.
const READ_BACK: Duration = Duration::from_secs(60);

pub(super) struct Gpu {
    board: Board,
    corner: Point,
    tuning: Tuning,
    strobes: bool,
    /// Of the generation on the device. It is taken with every advance, so that asking cannot fail.
    survey: Survey,
    /// The last state that the host had, and how many generations the device is past it.
    kept: RefCell<Arc<Cells>>,
    ahead: Cell<u64>,
    kept_odd: Cell<bool>,
    next_reading: Cell<Instant>,
    failure: RefCell<Option<Error>>,
}

pub(super) fn takes(rule: &Rule) -> bool {
    rule.topology().size().is_some() && rule.topology().is_plain() && circuit::counts(rule, false).is_some()
}

/// A software adapter is taken only if there is no other, and only if `hardware_only` is not set.
pub(super) fn start(setup: &Setup, cells: &Arc<Cells>, hardware_only: bool) -> Result<Box<dyn Engine>> {
    let device = Device::open(hardware_only)?;
    let shape = Shape::new(setup.rule.topology(), device.abilities)?;
    Ok(Box::new(Gpu::new(setup, cells, device, shape)?))
}

impl Gpu {
    fn new(setup: &Setup, cells: &Arc<Cells>, device: Device, shape: Shape) -> Result<Self> {
        check_allowance("gpu", shape.bytes(), setup.memory)?;
        let corner = setup.rule.topology().corner().map(Into::into);
        let (tuning, board) = (Tuning::new(&shape), Board::new(device, shape, &setup.rule)?);
        match &**cells {
            Cells::Soup(soup) => board.fill(soup, &corner),
            _ => board.upload(&cells.rows_from_corner(setup.rule.topology())?.1),
        }?;
        Ok(Self {
            survey: board.survey()?,
            board,
            corner,
            tuning,
            strobes: setup.rule.strobes(),
            kept: cells.clone().into(),
            ahead: 0.into(),
            kept_odd: setup.odd.into(),
            next_reading: (Instant::now() + READ_BACK).into(),
            failure: None.into(),
        })
    }

    fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    /// One submission, of at most so many generations.
    fn slice(&mut self, most: u64) -> Result<u64> {
        let depth = if most < DEPTH as u64 { 1 } else { DEPTH };
        let passes = self.tuning.passes().min(most / depth as u64);
        let took = self.board.step(depth, passes, self.tuning.band_rows(), self.is_odd())?;
        if depth == DEPTH {
            self.tuning.note(passes, took);
        }
        *self.ahead.get_mut() += passes * depth as u64;
        Ok(passes * depth as u64)
    }
}

impl Engine for Gpu {
    fn advance(&mut self, remaining: &mut BigUint, deadline: &Deadline) -> Result<()> {
        if !self.has_failed() && Instant::now() >= self.next_reading.get() {
            self.snapshot();
        }
        let error = match self.failure.take() {
            Some(error) => error,
            None if remaining.bits() == 0 => return Ok(()),
            None => match advance_in_slices(remaining, deadline, |most| self.slice(most))
                .and_then(|()| self.board.survey())
            {
                Ok(survey) => {
                    self.survey = survey;
                    return Ok(());
                }
                Err(error) => error,
            },
        };
        *remaining += self.ahead.take();
        Err(self.failure.get_mut().insert(error).clone())
    }

    fn population(&self) -> BigUint {
        if self.has_failed() && self.ahead.get() == 0 {
            self.kept.borrow().population()
        } else {
            self.survey.population.into()
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        if self.has_failed() && self.ahead.get() == 0 {
            return self.kept.borrow().bounds();
        }
        Some(Bounds::from_extent(&self.corner, self.survey.extent.clone()?))
    }

    fn snapshot(&self) -> Arc<Cells> {
        let start = Instant::now();
        if self.ahead.get() > 0 && !self.has_failed() {
            match self.board.download() {
                Ok(rows) => {
                    self.kept_odd.set(self.is_odd());
                    self.kept.replace(Cells::Rows(self.corner.clone(), rows).into());
                    self.ahead.set(0);
                    self.next_reading.set(Instant::now() + READ_BACK.max(start.elapsed() * 100));
                }
                Err(error) => *self.failure.borrow_mut() = Some(error),
            }
        }
        self.kept.borrow().clone()
    }

    fn generations_lost(&self) -> u64 {
        if self.has_failed() { self.ahead.get() } else { 0 }
    }

    fn memory(&self) -> usize {
        self.board.shape.bytes()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn is_odd(&self) -> bool {
        self.strobes && self.kept_odd.get() ^ (self.ahead.get() % 2 == 1)
    }
}
