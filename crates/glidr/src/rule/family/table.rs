//! Rules from `.rule` [files](file).

use glidr_kernel::Recipe;
use glidr_kernel::logic::{Background, Neighbourhood};

use super::interface::{Family, StateAt, keeps_every_case};
use crate::base::error::Result;
use crate::base::text::Lines;
use crate::rule::file::{self, Lookup};
use crate::rule::{Colours, Lattice, Transform, colours};

/// Whose file a rule is.
#[derive(Clone, Copy)]
pub(in crate::rule) enum Origin {
    /// Others cannot be expected to have it, so saved patterns carry its text.
    User,
    /// It is built in, or comes with Golly.
    Standard,
}

pub(in crate::rule) struct FileRule {
    lookup: Lookup,
    neighbourhood: Neighbourhood,
    colours: Colours,
    text_to_carry: Option<String>,
}

impl FileRule {
    /// `text` starts after line `lines_before` of its file.
    pub fn read(text: &str, lines_before: usize, origin: Origin) -> Result<Self> {
        let lookup = file::read(text, lines_before)?;
        Ok(Self {
            neighbourhood: Neighbourhood::from_cells(
                lookup.rule().cells().iter().map(|&(dx, dy)| (dx, dy, 1)),
            ),
            colours: colours::read(text, lookup.states()),
            lookup,
            text_to_carry: match origin {
                Origin::User => Some(text.into()),
                Origin::Standard => None,
            },
        })
    }
}

/// Colours and remarks make no difference.
impl PartialEq for FileRule {
    fn eq(&self, other: &Self) -> bool {
        self.lookup == other.lookup
    }
}

impl Family for FileRule {
    fn states(&self) -> usize {
        self.lookup.states()
    }

    fn lattice(&self) -> Lattice {
        const CELL_AND_SIX_NEIGHBOURS: usize = 7;
        if self.neighbourhood.area() == CELL_AND_SIX_NEIGHBOURS {
            Lattice::Hexagonal
        } else {
            Lattice::Square
        }
    }

    fn neighbourhood(&self) -> &Neighbourhood {
        &self.neighbourhood
    }

    fn next_state(&self, _: Background, state_at: StateAt) -> u8 {
        self.lookup.next_state(state_at)
    }

    fn recipe(&self) -> Recipe {
        Recipe::Cells(self.lookup.rule())
    }

    /// With more states there are too many cases to try.
    fn is_symmetric_under(&self, transform: Transform) -> bool {
        self.states() == 2 && keeps_every_case(transform, self)
    }

    fn is_cheap_to_step(&self) -> bool {
        true
    }

    fn colours(&self) -> Colours {
        self.colours.clone()
    }

    fn lines_to_carry(&self, name: &str) -> Vec<String> {
        let Some(text) = &self.text_to_carry else { return Vec::new() };
        let body: Vec<String> = Lines::new(text)
            .map(|(_, line)| line.to_owned())
            .filter(|line| !line.trim_start().starts_with("@RULE"))
            .collect();
        let mut lines = vec![format!("@RULE {name}")];
        // An old `.table` or `.tree` file has no headings.
        if !body.iter().any(|line| line.trim_start().starts_with('@')) {
            lines.push(if text.contains("num_nodes") { "@TREE" } else { "@TABLE" }.into());
        }
        lines.extend(body);
        lines
    }
}
