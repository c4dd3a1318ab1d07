//! An engine for analysis: many small patterns one after another, in short steps and machine integers.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::tiles::Tiles;
use super::{Deadline, Engine, EngineKind, Setup};
use crate::error::Result;
use crate::pattern::{Cells, Point, REACH, Rows};
use crate::rule::Rule;

enum Inner {
    Tiles(Box<Tiles>),
    Other(Box<dyn Engine>),
}

/// Cells count from (0, 0), or on a bounded grid from its corner.
pub(crate) struct Stepper {
    setup: Setup,
    inner: Inner,
}

impl Stepper {
    pub fn new(setup: &Setup) -> Result<Self> {
        let empty = Arc::new(Cells::Rows(Point::default(), Rows::new(setup.kernel.planes)));
        let inner = if setup.rule.topology().is_unbounded() && Tiles::takes(&setup.rule) {
            Inner::Tiles(Box::new(Tiles::new(setup, &empty)?))
        } else {
            Inner::Other(setup.start(EngineKind::Auto, &empty)?)
        };
        Ok(Self { setup: setup.clone(), inner })
    }

    /// Another with the same rule, on the unbounded plane.
    pub fn on_the_plane(&self) -> Result<Self> {
        Self::new(&Setup { rule: self.setup.rule.on_the_plane(), ..self.setup.clone() })
    }

    pub fn rule(&self) -> &Rule {
        &self.setup.rule
    }

    fn engine(&self) -> &dyn Engine {
        match &self.inner {
            Inner::Tiles(tiles) => tiles.as_ref(),
            Inner::Other(engine) => engine.as_ref(),
        }
    }

    fn corner(&self) -> Point {
        self.rule().topology().corner().map(Into::into)
    }

    /// `odd` says whether the generation is.
    pub fn load(&mut self, rows: &Rows, odd: bool) -> Result<()> {
        self.setup.odd = odd && self.rule().strobes();
        match &mut self.inner {
            Inner::Tiles(tiles) => tiles.load(rows, self.setup.odd),
            Inner::Other(_) => self.fastest_engine(rows).map(|engine| self.inner = Inner::Other(engine)),
        }
    }

    fn fastest_engine(&self, rows: &Rows) -> Result<Box<dyn Engine>> {
        self.setup.start(EngineKind::Auto, &Cells::Rows(self.corner(), rows.clone()).into())
    }

    /// An engine for a long jump from the present generation.
    pub fn fork(&self) -> Result<Box<dyn Engine>> {
        self.setup.after(self.engine(), self.setup.memory).start(EngineKind::Auto, &self.engine().snapshot())
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        match &mut self.inner {
            Inner::Tiles(tiles) => tiles.advance_by(generations),
            Inner::Other(engine) => engine.advance(&mut generations.into(), &Deadline::never()),
        }
    }

    /// Whether nothing has changed for a while, which makes it likely that a look will pay.
    pub fn is_asleep(&self) -> bool {
        matches!(&self.inner, Inner::Tiles(tiles) if tiles.is_asleep())
    }

    pub fn is_odd(&self) -> bool {
        self.engine().is_odd()
    }

    pub fn population(&self) -> u64 {
        match &self.inner {
            Inner::Tiles(tiles) => tiles.count(),
            Inner::Other(engine) => engine.population().to_u64().unwrap_or(u64::MAX),
        }
    }

    pub fn rows(&self) -> Rows {
        match &self.inner {
            Inner::Tiles(tiles) => tiles.rows(),
            Inner::Other(engine) => {
                let (cells, corner) = (engine.snapshot(), self.corner());
                let far_corner = corner.map(|start| start - REACH / 2);
                cells.region(&far_corner, [REACH; 2]).moved([-REACH / 2; 2])
            }
        }
    }
}
