//! Kernels: a rule as a function from blocks of cells to blocks of cells. An engine decides where to
//! compute, and a kernel what.
//!
//! Cells are *bit-sliced*: a cell is one bit of a vector, so one AND or XOR acts on hundreds of cells, and
//! a rule is a circuit of such gates. A state of several bits is spread over as many *planes*.
//!
//! | Rules | Kernel |
//! |---|---|
//! | B/S | `circuits`, which run in registers, on a whole block or on its `bands` |
//! | other 3x3 rules, with cells that fade or not | `bands`, by a circuit or by byte `shuffle`s |
//! | ranges | `sums`: running sums |
//! | tables | `lookup` and `memo`: a decision diagram or a function, cell by cell |
//! | any other rule or block, if the range is at most 8 | `program`: a list of gates, made at run time |
//!
//! | Block | Is | Serves |
//! |---|---|---|
//! | `window` | 32x32 cells, stepped in place | tiles, searches and HashLife's leaves |
//! | `square` | 64x64 cells, of which the middle is kept; only for circuits, and `quiet` rows sleep | HashLife |
//! | byte square | 8x8 cells, a byte each; only for tables | HashLife |
//! | `rectangle` | any size; only for ranges | wide tiles |
//! | `strip` | rows of any length | the grid engine |
//!
//! Each routine is written once, over a generic vector, and [`dispatch!`] compiles it for each instruction set.
//! The methods of [`Kernel`] are neither generic nor inlined, so that all this code is compiled here, once.

mod address;
mod bands;
pub mod bits;
mod circuits;
mod fading;
mod folded;
mod gates;
mod levels;
pub mod logic;
mod lookup;
mod memo;
mod parity;
#[cfg(target_arch = "x86_64")]
mod permute;
mod prefetch;
mod program;
mod quiet;
mod recipe;
mod scratch;
mod shuffle;
mod square;
pub mod stack;
mod strip;
mod sums;
pub mod tile;
mod transpose;
mod window;

use std::sync::{Arc, OnceLock};

pub use bits::WINDOW;
#[doc(hidden)]
pub use fearless_simd;
pub use fearless_simd::Level;
pub use levels::{level_named, levels};
pub use memo::{ByteLeaf, Memo};
pub use parity::{Parity, Stride};
pub use prefetch::prefetch;
pub use recipe::Recipe;
pub use scratch::Scratch;
pub use square::Leaf;
pub use strip::{StripShape, VECTOR};
pub use sums::Rectangle;
pub use window::eight;

use circuits::{Life, Polynomial};
use logic::{CellRule, Totalistic};
use parity::ByParity;
#[cfg(target_arch = "x86_64")]
use permute::WideTable;
use program::Program;
use shuffle::Tables;
use sums::Sums;

/// A state has at most so many bits.
pub const MOST_PLANES: usize = 8;

/// A window cannot be stepped with a longer range, since too little of it would be left.
pub const LONGEST_WINDOW_RANGE: usize = WINDOW / 4;

/// A rule, made ready to run on one instruction set.
pub struct Kernel {
    pub level: Level,
    pub planes: usize,
    pub range: usize,
    method: Method,
    recipe: Recipe,
    /// For the blocks that the method does not cover. Many jobs never need them.
    programs: OnceLock<Option<ByParity<Program>>>,
}

/// The fastest way to run a rule, on the blocks that it covers.
enum Method {
    Life,
    Totalistic(ByParity<Polynomial>),
    CountingBands {
        rule: ByParity<Polynomial>,
        states: usize,
    },
    ShufflingBands {
        rule: ByParity<Tables>,
        states: usize,
    },
    #[cfg(target_arch = "x86_64")]
    PermutingBands {
        simd: fearless_simd::Avx512,
        rule: ByParity<WideTable>,
        states: usize,
    },
    Sums(ByParity<Sums>),
    Lookup(Arc<dyn CellRule>),
    Programs,
}

impl Method {
    fn of(recipe: &Recipe, level: Level) -> Self {
        match recipe {
            Recipe::Totalistic(Totalistic::LIFE) => Self::Life,
            Recipe::Totalistic(counts) => Self::Totalistic(ByParity::from_iter([Polynomial::new(*counts)])),
            &Recipe::Maps { ref maps, states } => {
                let polynomials = maps.iter().map(|map| map.as_totalistic().map(Polynomial::new));
                if let Some(rule) = polynomials.collect() {
                    return Self::CountingBands { rule, states };
                }
                #[cfg(target_arch = "x86_64")]
                if let Some(simd) = level.as_avx512() {
                    return Self::PermutingBands {
                        simd,
                        rule: maps.iter().map(WideTable::new).collect(),
                        states,
                    };
                }
                if Tables::suit(level) {
                    Self::ShufflingBands { rule: maps.iter().map(Tables::new).collect(), states }
                } else {
                    Self::Programs
                }
            }
            Recipe::Ranged(rules) => Self::Sums(rules.iter().cloned().map(Sums::new).collect()),
            Recipe::Cells(rule) => Self::Lookup(rule.clone()),
            Recipe::Gates(_) => Self::Programs,
        }
    }
}

impl Kernel {
    pub fn new(recipe: Recipe, planes: usize, range: usize, level: Level) -> Self {
        Self { level, planes, range, method: Method::of(&recipe, level), recipe, programs: OnceLock::new() }
    }

    /// `None` if the rule is too large for gates.
    fn programs(&self) -> Option<&ByParity<Program>> {
        let assemble_all = || {
            if self.range > LONGEST_WINDOW_RANGE {
                return None;
            }
            let assemble = |(network, outputs)| Program::assemble(network, outputs, self.range);
            Some(self.recipe.gates(self.planes)?.into_iter().map(assemble).collect())
        };
        self.programs.get_or_init(assemble_all).as_ref()
    }

    /// About how many times as long as Life it takes over a busy window.
    pub fn cost(&self) -> usize {
        match &self.method {
            Method::Life => 1,
            Method::Totalistic(_) => 3,
            Method::CountingBands { .. } => 3 + self.planes,
            Method::ShufflingBands { .. } => 8 + self.planes,
            #[cfg(target_arch = "x86_64")]
            Method::PermutingBands { states, .. } => {
                if *states == 2 {
                    2
                } else {
                    3 + self.planes
                }
            }
            method => match (self.programs(), method) {
                (Some(programs), _) => 4 + programs[Parity::Even].len(),
                (None, Method::Sums(_)) => 100 + self.range,
                (None, _) => 400,
            },
        }
    }

    /// Whether it has [`step_byte_square`](Self::step_byte_square).
    #[inline]
    pub fn is_table(&self) -> bool {
        matches!(self.method, Method::Lookup(_))
    }

    /// A table's rule, for an engine that works out single cells.
    pub fn cell_rule(&self) -> Option<Arc<dyn CellRule>> {
        if let Method::Lookup(rule) = &self.method { Some(rule.clone()) } else { None }
    }

    /// Whether it has [`step_rectangle`](Self::step_rectangle).
    pub fn has_sums(&self) -> bool {
        matches!(self.method, Method::Sums(_))
    }

    /// Whether it has [`step_squares`](Self::step_squares).
    #[inline]
    pub fn is_circuit(&self) -> bool {
        matches!(self.method, Method::Life | Method::Totalistic(_))
    }

    /// Advances windows in place. The first plane of every window comes first, then the second.
    /// Each generation leaves `range` more rings of cells at a window's edge undefined.
    pub fn step_windows(&self, windows: &mut [u32], stride: Stride, scratch: &mut Scratch) {
        let generations = stride.generations;
        match &self.method {
            Method::Life => dispatch!(self.level, simd => window::step(simd, Life, windows, generations)),
            // With AVX-512 a window stays in registers. Otherwise it pays to leave out rows.
            #[cfg(target_arch = "x86_64")]
            Method::Totalistic(rule) if let Some(simd) = self.level.as_avx512() => {
                fearless_simd::Simd::vectorize(
                    simd,
                    #[inline(always)]
                    || window::step(simd, &rule[Parity::Steady], windows, generations),
                )
            }
            Method::Totalistic(rule) => self.count_in_bands(rule, 2, windows, stride, scratch),
            Method::CountingBands { rule, states } => {
                self.count_in_bands(rule, *states, windows, stride, scratch)
            }
            Method::ShufflingBands { rule, states } => {
                dispatch!(self.level, simd => bands::step_windows::<_, Tables>(simd, rule, *states, windows, stride, scratch))
            }
            #[cfg(target_arch = "x86_64")]
            Method::PermutingBands { simd, rule, states } => fearless_simd::Simd::vectorize(
                *simd,
                #[inline(always)]
                || permute::step_windows(*simd, rule, *states, windows, stride, scratch),
            ),
            method => match (self.programs(), method) {
                (Some(programs), _) => program::step_windows(self.level, programs, windows, stride, scratch),
                (None, Method::Lookup(rule)) => {
                    lookup::step_windows(rule.as_ref(), self.planes, windows, generations)
                }
                (None, _) => unreachable!("no engine takes a long range to windows"),
            },
        }
    }

    fn count_in_bands(
        &self,
        rule: &ByParity<Polynomial>,
        states: usize,
        windows: &mut [u32],
        stride: Stride,
        scratch: &mut Scratch,
    ) {
        dispatch!(self.level, simd => bands::step_windows::<_, Polynomial>(simd, rule, states, windows, stride, scratch))
    }

    /// The middle of a square of four leaves of bytes, in reading order, at most two generations later.
    /// The memo is made on first use.
    pub fn step_byte_square(
        &self,
        quarters: [&ByteLeaf; 4],
        generations: usize,
        memo: &mut Option<Memo>,
    ) -> ByteLeaf {
        let Method::Lookup(rule) = &self.method else { unreachable!("only tables step bytes") };
        memo.get_or_insert_with(|| Memo::new(rule.as_ref())).step(rule.as_ref(), quarters, generations)
    }

    /// Advances a rectangle by one generation, in place.
    pub fn step_rectangle(&self, rectangle: Rectangle, parity: Parity, scratch: &mut Scratch) {
        let Method::Sums(sums) = &self.method else { unreachable!("only sums step rectangles") };
        dispatch!(self.level, simd => sums[parity].step_rectangle(simd, rectangle, scratch))
    }

    /// The middles of squares of four leaves, in reading order, at most 16 generations later.
    pub fn step_squares(&self, squares: &[[&Leaf; 4]], generations: usize, middles: &mut [Leaf]) {
        match &self.method {
            Method::Life => {
                dispatch!(self.level, simd => quiet::step_all(simd, Life, squares, generations, middles))
            }
            Method::Totalistic(rule) => {
                let polynomial = &rule[Parity::Steady];
                dispatch!(self.level, simd => quiet::step_all(simd, polynomial, squares, generations, middles))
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
        parity: Parity,
        scratch: &mut Scratch,
    ) {
        match &self.method {
            Method::Life => dispatch!(self.level, simd => strip::step(simd, Life, shape, source, target)),
            Method::Totalistic(rule) => {
                let polynomial = &rule[Parity::Steady];
                dispatch!(self.level, simd => strip::step(simd, polynomial, shape, source, target))
            }
            method => match (self.programs(), method) {
                (Some(programs), _) => {
                    program::step_strip(self.level, &programs[parity], shape, source, target, scratch)
                }
                (None, Method::Lookup(rule)) => lookup::step_strip(rule.as_ref(), shape, source, target),
                (None, Method::Sums(sums)) => {
                    dispatch!(self.level, simd => sums[parity].step_strip(simd, shape, source, target, scratch))
                }
                (None, _) => unreachable!("only tables and ranges can be too large for gates"),
            },
        }
    }
}
