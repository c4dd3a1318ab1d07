//! What a reaction should leave.

use std::collections::BTreeMap;

use crate::base::error::{Error, Result};
use crate::pattern::Pattern;

/// A reaction that is active for longer makes nothing small.
pub(super) const MOST_GENERATIONS: u64 = 16_384;

/// How many there are of each object, by apgcode.
pub(super) type ObjectCounts = BTreeMap<String, u64>;

/// The objects that a product is made of.
pub(super) fn census_of(product: &Pattern) -> Result<ObjectCounts> {
    let identity = product.identify()?;
    let is_ash = identity.lifespan.is_none_or(|lifespan| lifespan == 0);
    identity.census.filter(|_| is_ash).ok_or_else(|| {
        Error::invalid(format!(
            "a product must be made of still lifes, oscillators and spaceships of {}",
            product.rule()
        ))
    })
}

pub(super) fn has_all(left: &ObjectCounts, wanted: &ObjectCounts) -> bool {
    wanted.iter().all(|(apgcode, count)| left.get(apgcode) >= Some(count))
}
