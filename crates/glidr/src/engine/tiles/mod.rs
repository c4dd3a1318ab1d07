//! The tiles engine: any grid, computed only where something is happening.
//!
//! Most of a typical pattern is empty space or *ash*: still lifes and blinkers. A cell's future depends
//! only on the cells near it, so where nothing has changed lately, nothing will change next. The engine
//! cuts the grid into tiles, stores only those near live cells, and computes only those that are *awake*:
//!
//! ```text
//! each step:
//!     wake every tile that changed in the last step, and the neighbours that can see the change
//!     make any of those that do not exist yet
//!     compute the tiles that are awake, and note which of them changed
//! now and then:
//!     drop the tiles that are empty
//! ```
//!
//! Time and memory then follow the activity, however large the grid is. There are two sizes of tile:
//! [small ones](windowed) that fit the kernels' windows, and [wide ones](wide) for rules with a long range.

mod axis;
mod convert;
mod seams;
mod store;
mod wake;
mod wide;
mod windowed;

use super::EngineKind;
use super::interface::{Engine, Setup, Spec, State};
use super::kind::CostFollows;
use crate::base::error::{Error, Result};
use wide::WideTiles;
use windowed::{Geometry, Tiles};

pub(super) const SPEC: Spec = Spec {
    kind: EngineKind::Tiles,
    name: "tiles",
    cost_follows: Some(CostFollows::Activity),
    takes: |_| true,
    start,
};

fn start(setup: &Setup, state: &State) -> Result<Box<dyn Engine>> {
    match Geometry::of(&setup.rule) {
        Some(geometry) => Ok(Box::new(Tiles::new(setup, state, geometry)?)),
        None if setup.kernel.has_sums() => Ok(Box::new(WideTiles::new(setup, state)?)),
        None => Err(Error::unsupported(format!("the tiles engine cannot hold {}", setup.rule))),
    }
}
