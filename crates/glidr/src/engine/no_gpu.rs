//! What a build without the `gpu` feature says in that engine's place.

use std::sync::Arc;

use super::{Engine, Setup};
use crate::error::{Error, Result};
use crate::pattern::Cells;
use crate::rule::Rule;

pub(super) fn takes(_: &Rule) -> bool {
    false
}

pub(super) fn start(_: &Setup, _: &Arc<Cells>, _: bool) -> Result<Box<dyn Engine>> {
    Err(Error::unsupported("this glidr was built without its `gpu` feature"))
}
