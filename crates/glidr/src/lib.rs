//! Conway's Game of Life and its relatives.
//!
//! A [`Pattern`] is an immutable value: cells, their position, a [`Rule`] and a generation. It is read
//! from a file, a name or text, and advancing it gives another pattern.
//!
//! ```
//! use glidr::Pattern;
//!
//! let ash = Pattern::load("r-pentomino")?.advance(1103)?;
//! assert_eq!(ash.population(), 116u32.into());
//! # Ok::<(), glidr::Error>(())
//! ```
//!
//! A [`Simulation`] is a pattern in motion, for callers that step, watch and stop a long run. It picks
//! an [engine](EngineKind) by itself unless its [`Options`] name one; all engines give the same cells.
//!
//! An [`Identifier`] says what a pattern is, and a [`Search`] takes the [`Census`] of random soups.
//!
//! The module [`job`] has long runs and searches with reports and checkpoints, and the population over time.
//!
//! The module [`find`] runs Life backwards, collides gliders, and discovers spaceships, oscillators and rules.
//!
//! A [`Picture`] is a PNG, an SVG or a GIF of a pattern, and a [`Frame`] is what a viewer shows.
//!
//! [`Boards`] runs many small arrays at once, and [`Board`] is the plain array of a first programming course.
//!
//! The cargo features `archives`, `census`, `find`, `numpy` and `pictures` are on by default, and `gpu` is off.
//!
//! x grows rightwards and y downwards. Counts and positions are [`BigUint`] and [`BigInt`].

#![warn(missing_docs)]
// Some of what the lower layers offer serves only the features. A build with all of them finds what nothing uses.
#![cfg_attr(
    not(all(
        feature = "archives",
        feature = "census",
        feature = "find",
        feature = "numpy",
        feature = "pictures"
    )),
    allow(dead_code, unused_imports)
)]

mod base;
#[cfg(feature = "census")]
mod census;
mod draw;
mod engine;
#[cfg(feature = "find")]
pub mod find;
mod identify;
mod io;
pub mod job;
mod pattern;
mod rule;

pub use base::count::parse_count;
pub use base::error::{Error, ErrorKind};
pub use base::problem::{Choice, Problem};
pub use base::text::parse_size;
pub use base::warning::{Warning, WarningKind};
#[cfg(feature = "census")]
pub use census::{Census, Search};
#[cfg(feature = "pictures")]
pub use draw::picture::{ImageFormat, PeriodMap, Picture};
pub use draw::{Palette, Theme};
pub use engine::arrays::{Boards, Edges};
pub use engine::board::Board;
pub use engine::evolution::Evolution;
pub use engine::simulation::Simulation;
pub use engine::{EngineKind, Options};
pub use identify::{Growth, Identifier, Identity, Kind, Likeness, Limit, Oscillation};
pub use io::format::{Format, Loaded, input_formats};
pub use io::load::Loader;
pub use io::load::names::{
    aliases as built_in_aliases, built_in as built_in_names, kind as built_in_kind, of_object as object_name,
};
pub use io::load::soup::Symmetry;
pub use io::save::{Destination, Output};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::frame::Frame;
pub use pattern::{Bounds, Cell, Direction, Pattern};
pub use rule::{Lattice, Rule, Transition, built_in_rules};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct ReadmeExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct GuideExamples;
