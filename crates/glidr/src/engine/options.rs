//! What a caller may choose about a run.

use super::EngineKind;
use crate::base::platform::{Allowance, Machine};

/// How a [`Simulation`](crate::Simulation) runs. The defaults suit nearly every job.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) engine: EngineKind,
    pub(crate) threads: Option<usize>,
    memory: Option<usize>,
}

impl Options {
    /// The automatic engine, all cores, and three quarters of the memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this engine alone.
    #[must_use]
    pub fn engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    /// Uses at most this many threads, from 1 to 1,024.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.clamp(1, 1024)), ..self }
    }

    /// Lets the engine use at most this many bytes.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    pub(crate) fn allowance(&self) -> Allowance {
        self.memory.map_or_else(Machine::memory, Allowance::new)
    }
}
