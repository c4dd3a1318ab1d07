//! An engine as analysis uses it: many small patterns one after another, in short steps and machine integers.
//!
//! This only converts between those and the [`Engine`] trait, and keeps the budget.

use std::sync::Arc;

use glidr_kernel::Parity;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::EngineKind;
use super::interface::{Engine, Setup, State};
use crate::base::budget::{Budget, Budgeted};
use crate::base::error::Result;
use crate::base::platform::{Allowance, Deadline};
use crate::pattern::{Cells, Point, REACH, Rows};
use crate::rule::Rule;

/// Cells count from (0, 0), or on a bounded grid from its corner.
pub(crate) struct Stepper {
    setup: Setup,
    engine: Box<dyn Engine>,
    /// Kept, so that a step allocates nothing.
    target: BigUint,
}

impl Stepper {
    /// It starts with no cells.
    pub fn new(setup: &Setup) -> Result<Self> {
        let nothing = Cells::Rows(Point::default(), Rows::new(setup.kernel.planes));
        let is_for_tiles = setup.rule.topology().is_unbounded() && EngineKind::Tiles.takes(&setup.rule);
        let kind = if is_for_tiles { EngineKind::Tiles } else { EngineKind::Auto };
        let engine = setup.start(kind, &State::new(nothing, &BigUint::ZERO))?;
        Ok(Self { setup: setup.clone(), engine, target: BigUint::ZERO })
    }

    /// Another with the same rule and no cells, on the unbounded plane.
    pub fn on_the_plane(&self) -> Result<Self> {
        Self::new(&Setup { rule: self.setup.rule.on_the_plane(), ..self.setup.clone() })
    }

    /// Another with the same cells, on an engine of this kind.
    pub fn fork(&mut self, kind: EngineKind, memory: Allowance) -> Result<Self> {
        let setup = self.setup.with_memory(memory);
        let engine = setup.start(kind, &self.engine.snapshot()?)?;
        Ok(Self { setup, engine, target: BigUint::ZERO })
    }

    pub fn load(&mut self, rows: &Rows, parity: Parity) -> Result<()> {
        let cells = Cells::Rows(self.corner(), rows.clone());
        self.engine.load(&State::new(cells, &parity.is_odd().into()))
    }

    /// One generation, which no budget could cut short.
    pub fn step(&mut self) -> Result<()> {
        self.aim(1);
        self.engine.advance(&self.target, Deadline::NEVER)
    }

    /// If the budget runs out, it is left somewhere on the way.
    pub fn advance(&mut self, generations: u64, budget: &mut Budget) -> Budgeted<()> {
        self.aim(generations);
        while *self.engine.generation() < self.target {
            budget.check()?;
            self.engine.advance(&self.target, budget.slice())?;
        }
        Ok(())
    }

    pub fn rule(&self) -> &Rule {
        &self.setup.rule
    }

    pub fn parity(&self) -> Parity {
        self.rule().parity(self.engine.generation())
    }

    /// Whether nothing has changed for a while, which makes it likely that a look will pay.
    pub fn is_asleep(&self) -> bool {
        self.engine.is_asleep()
    }

    pub fn population(&self) -> u64 {
        self.engine.population().to_u64().unwrap_or(u64::MAX)
    }

    /// Bytes in use.
    pub fn memory(&self) -> usize {
        self.engine.memory()
    }

    pub fn rows(&mut self) -> Result<Rows> {
        let corner = self.corner();
        match Arc::unwrap_or_clone(self.engine.snapshot()?.cells) {
            Cells::Rows(origin, rows) if origin == corner => Ok(rows),
            cells => {
                let far_corner = corner.map(|start| start - REACH / 2);
                Ok(cells.region(&far_corner, [REACH; 2]).moved([-REACH / 2; 2]))
            }
        }
    }

    fn aim(&mut self, generations: u64) {
        self.target.clone_from(self.engine.generation());
        self.target += generations;
    }

    fn corner(&self) -> Point {
        self.rule().topology().corner().map(Into::into)
    }
}
