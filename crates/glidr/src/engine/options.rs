//! What a caller may choose about a run.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};

/// An algorithm. They differ in speed and in what they can run, never in the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Measures as it runs, and moves the pattern to whichever engine is fastest.
    #[default]
    Auto,
    /// A list of the live cells: O(n) a generation, and easy to follow.
    Sparse,
    /// Small tiles that sleep when nothing happens in them.
    Tiles,
    /// Every cell of a bounded grid, or of a rectangle around a pattern that tiles cannot hold.
    Grid,
    /// A quadtree that remembers the future of every square it has seen; the unbounded plane only.
    HashLife,
    /// Every cell of a bounded plane or torus under a B/S rule, on a graphics card. It needs the `gpu` feature.
    Gpu,
}

const NAMES: [(EngineKind, &str); 6] = [
    (EngineKind::Auto, "auto"),
    (EngineKind::Sparse, "sparse"),
    (EngineKind::Tiles, "tiles"),
    (EngineKind::Grid, "grid"),
    (EngineKind::HashLife, "hashlife"),
    (EngineKind::Gpu, "gpu"),
];

impl EngineKind {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(kind, _)| kind)
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text)).map(|&(kind, _)| kind).ok_or_else(
            || {
                let names = NAMES.map(|(_, name)| name).join(", ");
                Error::invalid(format!("{} is not an engine; choose from {names}", quoted(text)))
            },
        )
    }
}

/// How a [`Simulation`](crate::Simulation) runs. The defaults suit nearly every job.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) engine: EngineKind,
    pub(crate) threads: Option<usize>,
    pub(super) memory: Option<usize>,
}

impl Options {
    /// The automatic engine, all cores, and three quarters of the memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this engine alone.
    #[must_use]
    pub fn engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    /// Uses at most this many threads, from 1 to 1,024.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.clamp(1, 1024)), ..self }
    }

    /// Lets the engine use at most this many bytes.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }
}
