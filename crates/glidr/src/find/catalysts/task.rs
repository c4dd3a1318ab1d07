//! What the search and its answers are both about.

use glidr_kernel::logic::Map;

use super::Catalysis;
use super::contacts::ContactTable;
use super::shape::CatalystShape;
use super::world::Arena;
use crate::engine::Setup;
use crate::find::Place;
use crate::identify::listing::Listing;

/// What no thread changes.
pub(super) struct CatalystTask<'a> {
    pub map: Map,
    pub setup: Setup,
    pub reaction: Listing<'a>,
    pub settings: &'a Catalysis,
    pub shapes: Vec<CatalystShape>,
    pub arena: Arena,
    pub contacts: ContactTable,
}

/// A catalyst in its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Placement {
    pub contact: u32,
    pub shape: usize,
    pub corner: Place,
}
