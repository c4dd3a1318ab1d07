//! Patterns that grow for ever, and how.
//!
//! | The population | Then | Is confirmed by |
//! |---|---|---|
//! | rises by the same in every beat | [`linear`] finds the heads, their period and their products | the cells |
//! | rises by more in every beat | it is quadratic | the population alone |
//! | has no rhythm | [`frontier`] finds what is spreading, which may be a [replicator](copies) | the cells |
//!
//! Something may yet run into the machinery. So `identify` ends with a far [`jump`]. A search, which cannot
//! afford that, checks that no spaceship is on course for anything.

pub(crate) mod codes;
pub(super) mod copies;
pub(crate) mod frontier;
mod head;
pub(super) mod jump;
pub(crate) mod linear;
mod sites;

use super::ash::Ash;
use super::cells::Corners;
use super::identity::Growth;
use super::track::Track;

/// What has been shown of a pattern that grows.
pub(crate) struct Growing {
    pub growth: Growth,
    /// Catagolue's code for all of it, and for each of its heads.
    pub code: String,
    pub head_codes: Vec<String>,
    pub period: Option<u64>,
    /// In a period, if all that moves goes one way.
    pub displacement: Option<[i64; 2]>,
    /// What a period adds, if that is whole objects.
    pub products: Option<Ash>,
    /// Where it is active, if that is one head.
    pub head: Option<Corners>,
    /// Where each head is going.
    pub tracks: Vec<Track>,
    /// The objects that it neither needs nor keeps making.
    pub bystanders: Ash,
}

impl Growing {
    /// With nothing known but its code.
    pub fn new(growth: Growth, code: &str) -> Self {
        Self {
            growth,
            code: code.into(),
            head_codes: vec![code.into()],
            period: None,
            displacement: None,
            products: None,
            head: None,
            tracks: Vec::new(),
            bystanders: Ash::default(),
        }
    }
}
