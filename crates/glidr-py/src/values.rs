//! Python's values as the library's, and back.

use std::time::Duration;

use glidr::{BigInt, BigUint, Bounds, Options};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Any longer time, infinity included, is as good as for ever.
const MOST_SECONDS: f64 = 1e15;

/// A result, and the warnings that came with it.
pub type Warned<T> = (T, Vec<String>);

/// x, y, width and height.
pub type Rectangle = (BigInt, BigInt, BigUint, BigUint);

pub fn rectangle(Bounds { x, y, width, height, .. }: Bounds) -> Rectangle {
    (x, y, width, height)
}

pub fn bounds((x, y, width, height): Rectangle) -> Bounds {
    Bounds::new(x, y, width, height)
}

pub fn seconds(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds.clamp(f64::MIN, MOST_SECONDS))
        .map_err(|error| PyValueError::new_err(error.to_string()))
}

pub fn options(threads: Option<usize>, memory: Option<usize>) -> Options {
    let mut options = Options::new();
    if let Some(threads) = threads {
        options = options.threads(threads);
    }
    if let Some(bytes) = memory {
        options = options.memory(bytes);
    }
    options
}

/// The text of each warning, for Python to issue.
pub fn sentences(warnings: &[glidr::Warning]) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}
