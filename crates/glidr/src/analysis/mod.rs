//! What a pattern is and what becomes of it, and the census of random soups.
//!
//! Populations only suggest when to look. Every answer is confirmed on the cells themselves.

pub(crate) mod apgcode;
mod ash;
mod growth;
mod identify;
mod identity;
mod orbit;
mod rhythm;
mod search;
mod separate;
mod shape;

pub use identify::Identifier;
pub use identity::{Identity, Kind};
pub(crate) use search::soup;
pub use search::{Census, Search, Symmetry};
