//! Engines: the algorithms that decide *where* to compute. A kernel decides *what*.
//!
//! ```text
//!   Pattern --start or load--> Engine --snapshot--> Pattern
//!                               |  ^
//!                               +--+ advance          population, bounds and samples look without copying
//! ```
//!
//! Each engine is a module with a `SPEC`, and one line of the [table].

pub(crate) mod arrays;
mod auto;
pub(crate) mod board;
mod changes;
pub(crate) mod evolution;
#[cfg(feature = "gpu")]
mod gpu;
mod grid;
mod hashlife;
mod idle;
mod interface;
mod kind;
mod options;
pub(crate) mod simulation;
mod soups;
mod sparse;
mod stepper;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;

pub(crate) use interface::Setup;
pub use kind::EngineKind;
pub use options::Options;
pub(crate) use soups::{SLOTS, SavedSoup, SmallCluster, SoupBatch};
pub(crate) use stepper::Stepper;
