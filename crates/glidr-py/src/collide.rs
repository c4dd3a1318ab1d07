//! Collisions of gliders.

use glidr::find::{Collider, Collision};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::interrupts::watched;
use crate::pattern::Pattern;
use crate::values::{options, seconds};

/// With its pattern and its identity in Python.
const BYTES_FOR_EACH: usize = 2048;
const DEFAULT_MEMORY: usize = 8 << 30;

/// Each with its identity as JSON, and whether the time ran out.
type Collisions = (Vec<(Pattern, String)>, bool);

/// An empty `target` only bears the rule. The product comes with whether nothing else may be left.
#[pyfunction]
pub fn collide(
    py: Python,
    target: &Pattern,
    reach: (u32, u32),
    product: Option<(PyRef<Pattern>, bool)>,
    limit: usize,
    timeout: f64,
    machine: (Option<usize>, Option<usize>),
) -> PyResult<Collisions> {
    let (gliders, window) = reach;
    let (threads, memory) = machine;
    let target = &target.inner;
    let collider = if target.bounds().is_some() {
        Collider::with_target(target, gliders)
    } else {
        Collider::new(target.rule(), gliders)
    };
    let collider = match product {
        Some((product, true)) => collider.makes_only(&product.inner),
        Some((product, false)) => collider.makes(&product.inner),
        None => collider,
    };
    let collider = collider.window(window).time(seconds(timeout)?).options(options(threads, memory));
    let room = memory.unwrap_or(DEFAULT_MEMORY) / BYTES_FOR_EACH;
    let mut collisions = Vec::new();
    let keep = |Collision { pattern, identity, .. }| {
        collisions.push((pattern.into(), identity.to_json()));
        collisions.len() < limit.min(room)
    };
    let is_complete = watched(py, |watch| collider.collide_while(keep, |_| watch.goes_on()))?;
    if collisions.len() >= room && room < limit {
        return Err(PyMemoryError::new_err(format!(
            "there are more than {room} collisions; give limit, makes or more memory"
        )));
    }
    let is_stopped = !is_complete && collisions.len() < limit;
    Ok((collisions, is_stopped))
}
