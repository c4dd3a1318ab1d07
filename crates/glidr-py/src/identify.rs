//! Identifying patterns. An identity goes to Python as JSON.

use std::sync::LazyLock;

use glidr::Identifier;
use pyo3::prelude::*;

use crate::interrupts::watched;
use crate::pattern::Pattern;
use crate::values::{options, seconds};

/// Its clones share what it has learnt of the common objects.
static SHARED: LazyLock<Identifier> = LazyLock::new(Identifier::new);

#[pyfunction]
pub fn identify(py: Python, pattern: &Pattern, generations: u64, timeout: f64) -> PyResult<String> {
    let identifier = SHARED.clone().generations(generations).time(seconds(timeout)?);
    watched(py, |watch| Ok(identifier.identify_while(&pattern.inner, |_| watch.goes_on())?.to_json()))
}

/// As one JSON array.
#[pyfunction]
pub fn identify_all(
    py: Python,
    patterns: Vec<PyRef<Pattern>>,
    generations: u64,
    timeout: f64,
    threads: Option<usize>,
    memory: Option<usize>,
) -> PyResult<String> {
    let patterns: Vec<_> = patterns.iter().map(|pattern| pattern.inner.clone()).collect();
    let identifier =
        Identifier::new().generations(generations).time(seconds(timeout)?).options(options(threads, memory));
    watched(py, |watch| {
        let identities = identifier.identify_all_while(&patterns, |_| watch.goes_on());
        let objects: Result<Vec<_>, _> =
            identities.into_iter().map(|identity| identity.map(|identity| identity.to_json())).collect();
        Ok(format!("[{}]", objects?.join(",")))
    })
}
