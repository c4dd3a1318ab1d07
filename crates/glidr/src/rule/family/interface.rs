//! What a family of rules must tell the rest of the library.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::LazyLock;

use glidr_kernel::logic::network::{Network, Wire};
use glidr_kernel::logic::{Background, Map, Neighbourhood, Totalistic, bit_at_offset};
use glidr_kernel::{Parity, Recipe};

use crate::base::error::Result;
use crate::base::message::printable;
use crate::rule::empty_space::EmptySpace;
use crate::rule::states::planes_for;
use crate::rule::symmetry::apply;
use crate::rule::{Colours, Lattice, Topology, Transform};

/// How a family's rules are written. The text has no blanks and no grid.
pub(super) struct Notation {
    /// Whether the text is meant as a rule of this family, even if it has a mistake.
    pub(super) recognises: fn(&str) -> bool,
    pub(super) parse: fn(&str) -> Parsed,
}

/// A rule, or why the text is none.
pub(in crate::rule) type Parsed = Result<Named, String>;

/// A rule with its canonical name.
pub(in crate::rule) struct Named {
    pub name: String,
    pub family: Box<dyn Family>,
}

impl Named {
    pub fn new(name: impl Into<String>, family: impl Family) -> Self {
        Self { name: printable(&name.into()), family: Box::new(family) }
    }
}

/// The stored state of the cell at a dx and a dy.
pub(in crate::rule) type StateAt<'a> = &'a dyn Fn(i64, i64) -> u8;

/// One rule of a family. It says what it does twice: plainly, and as a recipe for a fast kernel.
pub(in crate::rule) trait Family: Equals + Send + Sync + RefUnwindSafe {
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
pub(in crate::rule) trait Equals: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> Equals for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A recipe of gates. `next_planes` turns the planes of a cell's state into those of its next state.
pub(super) fn gates(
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

/// Whether each 3x3 block of cells in states 0 and 1 has the same outcome as its image. That is enough
/// for a rule of range 1 that tells only live neighbours from others.
pub(in crate::rule) fn keeps_every_case(transform: Transform, family: &dyn Family) -> bool {
    let background = family.empty_space().at(Parity::Even);
    (0..Map::CASES).all(|case| {
        let original = |dx, dy| bit_at_offset(dx, dy).map_or(0, |bit| (case >> bit & 1) as u8);
        let image = |dx, dy| {
            let (dx, dy) = apply(transform, dx, dy);
            original(dx, dy)
        };
        family.next_state(background, &original) == family.next_state(background, &image)
    })
}
