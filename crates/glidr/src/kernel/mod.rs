//! Kernels: a rule as a function from blocks of cells to blocks of cells.
//!
//! An engine decides where to compute and a kernel what. Each is written once, over a generic vector,
//! and compiled for SSE2, AVX2, AVX-512 and NEON; the best is chosen at run time.
//!
//! | Rules | Kernel |
//! |---|---|
//! | B/S | [circuits](counting) that run in registers |
//! | other 3x3 rules, ranges up to 8, small tables | [programs](program) of gates, made at run time |
//! | large tables | [lookup] |
//! | longer ranges | running [sums] |
//!
//! Blocks come as small [windows](window) (folded, with AVX2), as long [strips](strip), and for circuits as [squares](square).

mod counting;
mod folded;
mod gates;
mod lookup;
mod program;
mod square;
mod strip;
mod sums;
mod transpose;
mod window;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

pub(crate) use strip::{StripShape, VECTOR};
pub(crate) use window::{WINDOW, eight};

use crate::error::{Error, Result, quoted};
use crate::pattern::Leaf;
use crate::rule::{Diagram, Family, Rule, Totalistic};
use counting::{Life, Polynomial};
use program::Program;
use sums::Sums;

/// A window cannot be stepped with a longer range, since too little of it would be left.
pub(crate) const LONGEST_WINDOW_RANGE: usize = WINDOW / 4;

#[derive(Debug)]
pub(crate) struct Kernel {
    pub level: Level,
    pub planes: usize,
    pub range: usize,
    strobes: bool,
    logic: Logic,
}

/// A list has one item, or for a rule that strobes one for even generations and one for odd.
#[derive(Debug)]
enum Logic {
    Life,
    Totalistic(Polynomial),
    Programs(Vec<Program>),
    Lookup(Arc<Diagram>),
    Sums(Vec<Sums>),
}

/// Working memory that a thread keeps between calls.
#[derive(Default)]
pub(crate) struct Scratch {
    bytes: Vec<u8>,
    list: Vec<usize>,
}

impl Scratch {
    /// Aligned for any vector, with whatever they held before.
    fn bytes_and_list(&mut self, length: usize) -> (&mut [u8], &mut Vec<usize>) {
        self.bytes.resize(self.bytes.len().max(length + VECTOR), 0);
        let start = self.bytes.as_ptr().addr().wrapping_neg() % VECTOR;
        (&mut self.bytes[start..][..length], &mut self.list)
    }
}

/// Some generations, and whether the first of them is an odd one of a rule that strobes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stride {
    pub generations: usize,
    pub odd: bool,
}

impl Kernel {
    pub fn new(rule: &Rule, level: Level) -> Self {
        let parities = [false, true].into_iter().take(1 + usize::from(rule.strobes()));
        let logic = match (rule.totalistic(), rule.family()) {
            (Some(Totalistic::LIFE), _) => Logic::Life,
            (Some(counts), _) => Logic::Totalistic(Polynomial::new(counts)),
            (_, Family::Ranged(ranged)) if ranged.range > LONGEST_WINDOW_RANGE => Logic::Sums(
                parities
                    .map(|odd| Sums::new(ranged.against(rule.background(odd), rule.background(!odd))))
                    .collect(),
            ),
            (_, family) => match (parities.map(|odd| Program::new(rule, odd)).collect(), family) {
                (Some(programs), _) => Logic::Programs(programs),
                (None, Family::Diagram(diagram)) => Logic::Lookup(diagram.clone()),
                (None, _) => unreachable!("only a diagram can be too large for gates"),
            },
        };
        Self { level, planes: rule.planes(), range: rule.range(), strobes: rule.strobes(), logic }
    }

    /// About how many times as long as Life it takes over a busy block.
    pub fn cost(&self) -> usize {
        match &self.logic {
            Logic::Life => 1,
            Logic::Totalistic(_) => 3,
            Logic::Programs(programs) => 4 + programs[0].len() / 2,
            Logic::Lookup(_) => 500,
            Logic::Sums(_) => 100 + self.range,
        }
    }

    /// Whether it has [`step_square`](Self::step_square).
    pub fn is_circuit(&self) -> bool {
        matches!(self.logic, Logic::Life | Logic::Totalistic(_))
    }

    /// Whether the generation after a stride counts as odd.
    pub fn is_odd_after(&self, stride: Stride) -> bool {
        self.strobes && stride.odd != (stride.generations % 2 == 1)
    }

    /// Advances windows in place. The first plane of every window comes first, then the second.
    pub fn step_windows(&self, windows: &mut [u32], stride: Stride, scratch: &mut Scratch) {
        let generations = stride.generations;
        match &self.logic {
            Logic::Life => dispatch!(self.level, simd => window::step(simd, Life, windows, generations)),
            Logic::Totalistic(terms) => {
                dispatch!(self.level, simd => window::step(simd, terms, windows, generations))
            }
            Logic::Programs(programs) => {
                program::step_windows(self.level, programs, stride.odd.into(), windows, generations, scratch)
            }
            Logic::Lookup(diagram) => lookup::step_windows(diagram, self.planes, windows, generations),
            Logic::Sums(_) => unreachable!("no engine takes a long range to windows"),
        }
    }

    /// The middle of a square of four leaves, at most 16 generations later.
    #[inline]
    pub fn step_square(&self, quarters: [&Leaf; 4], generations: usize, middle: &mut Leaf) {
        match &self.logic {
            Logic::Life => {
                dispatch!(self.level, simd => square::step(simd, Life, quarters, generations, middle))
            }
            Logic::Totalistic(terms) => {
                dispatch!(self.level, simd => square::step(simd, terms, quarters, generations, middle))
            }
            _ => unreachable!("only circuits step squares"),
        }
    }

    /// Writes the next generation of the rows of `source`, less `range` rows at each end, to `target`.
    /// The margins of `target` are left undefined.
    pub fn step_strip(
        &self,
        shape: &StripShape,
        source: &[u8],
        target: &mut [u8],
        odd: bool,
        scratch: &mut Scratch,
    ) {
        match &self.logic {
            Logic::Life => dispatch!(self.level, simd => strip::step(simd, Life, shape, source, target)),
            Logic::Totalistic(terms) => {
                dispatch!(self.level, simd => strip::step(simd, terms, shape, source, target))
            }
            Logic::Programs(programs) => {
                program::step_strip(self.level, &programs[usize::from(odd)], shape, source, target, scratch)
            }
            Logic::Lookup(diagram) => lookup::step_strip(diagram, shape, source, target),
            Logic::Sums(sums) => {
                dispatch!(self.level, simd => sums[usize::from(odd)].step_strip(simd, shape, source, target, scratch))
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
