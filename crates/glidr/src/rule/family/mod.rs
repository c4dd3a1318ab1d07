//! The families of rules.
//!
//! A family is one file here. It implements [`Family`], and its `NOTATION` has a line in [`NOTATIONS`].
//! Every engine, format and picture then works with it. (The members of [`table`] come from files, and
//! so have no notation.)

mod generations;
pub(super) mod history;
mod investigator;
mod life_like;
pub(super) mod ranged;
mod suffixed;
pub(super) mod superset;
pub(super) mod table;
mod von_neumann;

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::LazyLock;

use glidr_kernel::Recipe;
use glidr_kernel::logic::network::{Network, Wire};
use glidr_kernel::logic::{Background, Neighbourhood, Totalistic};

use super::empty_space::EmptySpace;
use super::{Colours, Lattice, Topology, Transform, planes_for};
use crate::error::{Result, printable};

/// The first that recognises a rule string reads it.
const NOTATIONS: &[Notation] = &[
    ranged::NOTATION,
    history::NOTATION,
    superset::NOTATION,
    investigator::NOTATION,
    von_neumann::NOTATION,
    generations::NOTATION,
    // It takes whatever is left, and so comes last.
    life_like::NOTATION,
];

/// How a family's rules are written. The text has no blanks and no grid.
struct Notation {
    /// Whether the text is meant as a rule of this family, even if it has a mistake.
    recognises: fn(&str) -> bool,
    parse: fn(&str) -> Parsed,
}

/// A rule, or why the text is none.
pub(super) type Parsed = Result<Named, String>;

/// A rule with its canonical name.
pub(super) struct Named {
    pub name: String,
    pub family: Box<dyn Family>,
}

impl Named {
    pub fn new(name: impl Into<String>, family: impl Family) -> Self {
        Self { name: printable(&name.into()), family: Box::new(family) }
    }
}

pub(super) fn parse(text: &str) -> Parsed {
    match NOTATIONS.iter().find(|notation| (notation.recognises)(text)) {
        Some(notation) => (notation.parse)(text),
        None => Err("it is written in no known way".into()),
    }
}

/// The stored state of the cell at a dx and a dy.
pub(super) type StateAt<'a> = &'a dyn Fn(i64, i64) -> u8;

/// One rule of a family. It says what it does twice: plainly, and as a recipe for a fast kernel.
pub(super) trait Family: Equals + Send + Sync + RefUnwindSafe {
    /// From 2 to 256. State 0 is empty space.
    fn states(&self) -> usize;

    /// The cells that `next_state` may ask about, besides the cell itself.
    fn neighbourhood(&self) -> &Neighbourhood {
        static BLOCK: LazyLock<Neighbourhood> = LazyLock::new(|| Neighbourhood::centred(1, |_| 1));
        &BLOCK
    }

    fn lattice(&self) -> Lattice {
        Lattice::Square
    }

    fn empty_space(&self) -> EmptySpace {
        EmptySpace::Dead
    }

    /// The definition, which need not be fast.
    fn next_state(&self, background: Background, state_at: StateAt) -> u8;

    /// The same function for a kernel. A family that fits no other recipe gives [`gates`].
    fn recipe(&self) -> Recipe;

    /// The same function as B/S counts, if it has two states and only counts the eight neighbours.
    /// Such a rule gets the fastest kernels, in place of its recipe, and the GPU.
    fn totalistic(&self, _background: Background) -> Option<Totalistic> {
        None
    }

    /// Whether a transformed pattern evolves into the transformed result. If in doubt, say no: the only
    /// harm is that an object has several apgcodes. [`super::symmetry`] has the usual tests.
    fn is_symmetric_under(&self, transform: Transform) -> bool;

    /// Reads the `grid` that follows the colon of `rule`.
    fn read_grid(&self, grid: &str, _rule: &str) -> Result<Topology> {
        Topology::parse(grid)
    }

    /// Whether stepping some cells in vain costs less than the bookkeeping that would avoid it.
    fn is_cheap_to_step(&self) -> bool {
        false
    }

    /// Whether its kernel steps nothing but rectangles.
    fn needs_rectangles(&self) -> bool {
        false
    }

    /// The name of a two-state rule, if its odd states are the live cells of that, and the rest is a mark.
    fn unmarked(&self) -> Option<&str> {
        None
    }

    /// Whether its states from 2 on are those of a cell that [fades](super::ageing).
    fn fades(&self) -> bool {
        false
    }

    /// States that it leaves out get their colours from the theme.
    fn colours(&self) -> Colours {
        Colours::new()
    }

    /// Whether Golly expects its macrocell files to have 8x8 leaves.
    fn has_picture_leaves(&self) -> bool {
        false
    }

    /// Whether Golly reads them at all.
    fn has_macrocell_in_golly(&self) -> bool {
        true
    }

    /// The lines of a `.rule` file, if the name is not enough for others to know the rule.
    fn lines_to_carry(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }
}

/// `PartialEq` for a `dyn Family`.
pub(super) trait Equals: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> Equals for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A recipe of gates. `next_planes` turns the planes of a cell's state into those of its next state.
fn gates(
    family: &dyn Family,
    next_planes: impl Fn(&mut Network, &[Wire], Background) -> Vec<Wire>,
) -> Recipe {
    let network_for = |background| {
        let (mut network, planes) = Network::new(planes_for(family.states()));
        let outputs = next_planes(&mut network, &planes, background);
        (network, outputs)
    };
    Recipe::Gates(family.empty_space().steps().map(network_for).collect())
}
