//! The families of rules.
//!
//! A family is one file here. It implements [`Family`], and its `NOTATION` has a line in [`NOTATIONS`].
//! Every engine, format and picture then works with it. (The members of [`table`] come from files, and
//! so have no notation.)

mod generations;
pub(super) mod history;
mod interface;
mod investigator;
mod life_like;
pub(super) mod ranged;
mod suffixed;
pub(super) mod superset;
pub(super) mod table;
mod von_neumann;

pub(super) use interface::{Family, Named};
use interface::{Notation, Parsed};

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

pub(super) fn parse(text: &str) -> Parsed {
    match NOTATIONS.iter().find(|notation| (notation.recognises)(text)) {
        Some(notation) => (notation.parse)(text),
        None => Err("it is written in no known way".into()),
    }
}
