//! A stand-in for an engine that has not been started, so that looking at a pattern costs nothing.

use num_bigint::BigUint;

use super::EngineKind;
use super::interface::{Engine, State};
use crate::base::error::Result;
use crate::base::platform::Deadline;
use crate::pattern::Bounds;

pub(super) struct Idle {
    /// The engine that it stands for.
    pub kind: EngineKind,
    pub state: State,
}

impl Engine for Idle {
    fn load(&mut self, state: &State) -> Result<()> {
        self.state = state.clone();
        Ok(())
    }

    fn advance(&mut self, _: &BigUint, _: Deadline) -> Result<()> {
        unreachable!("the real engine is started first")
    }

    fn generation(&self) -> &BigUint {
        &self.state.generation
    }

    fn population(&self) -> BigUint {
        self.state.cells.population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.state.cells.bounds()
    }

    fn snapshot(&mut self) -> Result<State> {
        Ok(self.state.clone())
    }

    fn memory(&self) -> usize {
        self.state.cells.bytes()
    }

    fn kind(&self) -> EngineKind {
        self.kind
    }
}
