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
//! The module [`find`] runs Life backwards, and discovers spaceships and oscillators.
//!
//! A [`Picture`] is a PNG, an SVG or a GIF of a pattern, and a [`Frame`] is what a viewer shows.
//!
//! [`Boards`] runs many small arrays at once, and [`Board`] is the plain array of a first programming course.
//!
//! x grows rightwards and y downwards. Counts and positions are [`BigUint`] and [`BigInt`].

#![warn(missing_docs)]

mod analysis;
mod board;
mod boards;
mod budget;
mod count;
mod cycle;
mod engine;
mod error;
pub mod find;
mod format;
mod input;
pub mod job;
mod output;
mod pattern;
mod picture;
mod platform;
mod render;
mod rule;
mod simulation;
mod text;

use glidr_kernel::bits;

pub use analysis::{Census, Growth, Identifier, Identity, Kind, Likeness, Limit, Oscillation, Search};
pub use board::Board;
pub use boards::{Boards, Edges};
pub use count::parse_count;
pub use engine::{EngineKind, Options};
pub use error::{Choice, Error, ErrorKind};
pub use format::{Format, Loaded, input_formats};
pub use input::Loader;
pub use input::names::{
    aliases as built_in_aliases, built_in as built_in_names, kind as built_in_kind, of_object as object_name,
};
pub use input::soup::Symmetry;
pub use num_bigint::{BigInt, BigUint};
pub use output::{Destination, Output};
pub use pattern::{Bounds, Cell, Pattern};
pub use picture::{ImageFormat, PeriodMap, Picture};
pub use render::{Frame, Palette, Theme};
pub use rule::{Lattice, Rule, built_in_rules};
pub use simulation::Simulation;
pub use text::parse_size;

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct ReadmeExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct GuideExamples;
