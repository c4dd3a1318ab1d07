//! Kernels: a rule as a function from blocks of cells to blocks of cells.
//!
//! An engine decides where to compute and a kernel what. Each circuit is written once, over a generic
//! vector, and compiled for SSE2, AVX2, AVX-512 and NEON; the best is chosen at run time. Blocks come in
//! three shapes: small [windows](window), [squares](square) of twice that side, and long [strips](strip).

mod counting;
mod gates;
mod square;
mod strip;
mod window;

use fearless_simd::{Level, dispatch};

pub(crate) use strip::{StripShape, VECTOR};
pub(crate) use window::WINDOW;

use crate::error::{Error, Result, quoted};
use crate::pattern::Leaf;
use crate::rule::{Rule, Totalistic};
use counting::{Life, Polynomial};

#[derive(Debug)]
pub(crate) struct Kernel {
    pub level: Level,
    pub planes: usize,
    pub range: usize,
    logic: Logic,
}

#[derive(Debug)]
enum Logic {
    Life,
    Totalistic(Polynomial),
}

impl Kernel {
    pub fn new(rule: &Rule, level: Level) -> Self {
        let logic = match rule.totalistic() {
            Some(Totalistic::LIFE) | None => Logic::Life,
            Some(counts) => Logic::Totalistic(Polynomial::new(counts)),
        };
        Self { level, planes: rule.planes(), range: rule.range(), logic }
    }

    /// Advances windows in place. The first plane of every window comes first, then the second.
    pub fn step_windows(&self, windows: &mut [u32], generations: usize) {
        match &self.logic {
            Logic::Life => dispatch!(self.level, simd => window::step(simd, Life, windows, generations)),
            Logic::Totalistic(terms) => {
                dispatch!(self.level, simd => window::step(simd, terms, windows, generations))
            }
        }
    }

    /// The middle of a square of four leaves, at most 16 / `range` generations later.
    #[inline]
    pub fn step_square(&self, quarters: [&[Leaf]; 4], generations: usize, middle: &mut [Leaf]) {
        let ([nw, ne, sw, se], middle) = (quarters, &mut middle[0]);
        let quarters = [&nw[0], &ne[0], &sw[0], &se[0]];
        match &self.logic {
            Logic::Life => {
                dispatch!(self.level, simd => square::step(simd, Life, quarters, generations, middle))
            }
            Logic::Totalistic(terms) => {
                dispatch!(self.level, simd => square::step(simd, terms, quarters, generations, middle))
            }
        }
    }

    /// Writes the next generation of the rows of `source`, less `range` rows at each end, to `target`.
    /// The margins of `target` are left undefined.
    pub fn step_strip(&self, shape: &StripShape, source: &[u8], target: &mut [u8]) {
        match &self.logic {
            Logic::Life => dispatch!(self.level, simd => strip::step(simd, Life, shape, source, target)),
            Logic::Totalistic(terms) => {
                dispatch!(self.level, simd => strip::step(simd, terms, shape, source, target))
            }
        }
    }
}

/// The instruction sets of this processor, best first.
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let known = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("sse2", Some(Level::baseline())),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let known = [(if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, Some(best))];
    known.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// The best instruction set, unless `GLIDR_SIMD` names another for a benchmark.
pub(crate) fn chosen_level() -> Result<Level> {
    let Ok(wanted) = std::env::var("GLIDR_SIMD") else { return Ok(Level::new()) };
    let levels = levels();
    levels.iter().find(|(name, _)| *name == wanted).map(|&(_, level)| level).ok_or_else(|| {
        let names: Vec<_> = levels.iter().map(|&(name, _)| name).collect();
        Error::unsupported(format!(
            "GLIDR_SIMD is {}, but this processor has {}",
            quoted(&wanted),
            names.join(", ")
        ))
    })
}
