//! Engines: the algorithms that decide where to compute.

mod auto;
mod dish;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;
mod grid;
mod hashlife;
mod options;
mod sparse;
mod stepper;
#[cfg(test)]
mod tests;
mod tiles;
mod workers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

pub use options::{EngineKind, Options};

use crate::error::{Error, Result};
use crate::kernel::{self, Kernel, Stride};
use crate::memory;
use crate::pattern::{Bounds, Cells, Pattern};
use crate::rule::Rule;
pub(crate) use dish::{Dish, WELLS};
pub(crate) use stepper::Stepper;
pub(crate) use workers::Workers;

pub(crate) trait Engine: Send {
    /// Advances until `remaining`, which it counts down, is zero or the deadline has passed. Whatever it
    /// returns, it then holds a whole generation, and a later call goes on from there.
    fn advance(&mut self, remaining: &mut BigUint, deadline: &Deadline) -> Result<()>;

    fn population(&self) -> BigUint;

    fn bounds(&self) -> Option<Bounds>;

    fn snapshot(&self) -> Arc<Cells>;

    /// How far behind a snapshot is, if the engine's device has failed. The next advance fails, and
    /// adds those generations to what remains.
    fn generations_lost(&self) -> u64 {
        0
    }

    /// Bytes in use.
    fn memory(&self) -> usize;

    /// The algorithm at work.
    fn kind(&self) -> EngineKind;

    /// Whether the rule strobes and the generation is odd.
    fn is_odd(&self) -> bool;
}

/// What every engine is given besides the cells.
#[derive(Clone)]
pub(crate) struct Setup {
    rule: Rule,
    kernel: Arc<Kernel>,
    workers: Arc<Workers>,
    memory: usize,
    /// Whether the rule strobes and the generation is odd. An engine keeps its copy up to date.
    odd: bool,
}

impl Setup {
    pub fn new(pattern: &Pattern, options: &Options) -> Result<Self> {
        let rule = pattern.rule();
        Ok(Self {
            rule: rule.clone(),
            odd: rule.strobes() && pattern.generation().bit(0),
            kernel: Arc::new(Kernel::new(rule, kernel::chosen_level()?)),
            workers: Arc::new(Workers::new(options.threads)),
            memory: options.memory.unwrap_or_else(memory::default_allowance),
        })
    }

    /// For an engine that takes over from another, with so much memory.
    fn after(&self, engine: &dyn Engine, memory: usize) -> Self {
        Self { odd: engine.is_odd(), memory, ..self.clone() }
    }

    fn stride(&self, generations: usize) -> Stride {
        Stride { generations, odd: self.odd }
    }

    pub fn start(&self, kind: EngineKind, cells: &Arc<Cells>) -> Result<Box<dyn Engine>> {
        if !kind.takes(&self.rule) && (kind != EngineKind::Gpu || cfg!(feature = "gpu")) {
            let able: Vec<_> = EngineKind::all()
                .filter(|&kind| kind.takes(&self.rule))
                .map(|kind| kind.to_string())
                .collect();
            let (rule, able) = (&self.rule, able.join(", "));
            return Err(Error::unsupported(format!(
                "the {kind} engine cannot run {rule}; these can: {able}"
            )));
        }
        Ok(match kind {
            EngineKind::Auto => auto::start(self, cells),
            EngineKind::HashLife => Box::new(hashlife::HashLife::new(self, cells)?),
            EngineKind::Sparse => Box::new(sparse::Sparse::new(self, cells)?),
            EngineKind::Tiles => Box::new(tiles::Tiles::new(self, cells)?),
            EngineKind::Gpu => gpu::start(self, cells, false)?,
            EngineKind::Grid => Box::new(grid::Grid::new(self, cells)?),
        })
    }
}

impl EngineKind {
    pub(crate) fn takes(self, rule: &Rule) -> bool {
        match self {
            EngineKind::Auto => true,
            EngineKind::Gpu => gpu::takes(rule),
            EngineKind::HashLife => hashlife::HashLife::takes(rule),
            EngineKind::Sparse => sparse::Sparse::takes(rule),
            EngineKind::Tiles => tiles::Tiles::takes(rule),
            EngineKind::Grid => rule.topology().size().is_some() || !tiles::Tiles::takes(rule),
        }
    }
}

/// When an engine must hand control back.
#[derive(Clone, Copy)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub fn never() -> Self {
        Self(None)
    }

    pub fn after(time: Duration) -> Self {
        Self(Instant::now().checked_add(time))
    }

    /// This deadline, or `time` from now if that is sooner.
    fn within(self, time: Duration) -> Self {
        Self(self.0.into_iter().chain(Self::after(time).0).min())
    }

    fn has_passed(&self) -> bool {
        self.0.is_some_and(|at| Instant::now() >= at)
    }
}

/// `slice` does a moment's work, of at most the generations it is given, and says how many it finished.
fn advance_in_slices(
    remaining: &mut BigUint,
    deadline: &Deadline,
    mut slice: impl FnMut(u64) -> Result<u64>,
) -> Result<()> {
    while !remaining.is_zero() {
        *remaining -= slice(remaining.to_u64().unwrap_or(u64::MAX))?;
        if deadline.has_passed() {
            break;
        }
    }
    Ok(())
}
