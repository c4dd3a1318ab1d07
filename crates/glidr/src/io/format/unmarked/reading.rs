//! What a format is asked about unmarked text, and what it answers.

use num_bigint::BigUint;

use super::records::Record;
use crate::base::error::Error;
use crate::io::format::draft::BoardSize;
use crate::pattern::Rows;
use crate::rule::Rule;

pub(in crate::io::format) type Explain = fn(&Sheet) -> Result<Reading, Flaw>;

/// The text, and what the caller says about it.
pub(in crate::io::format) struct Sheet<'a> {
    pub(super) records: &'a [Record<'a>],
    pub(super) rule: &'a Rule,
    /// The symbol of the live cells.
    pub(super) alive: Option<&'a str>,
    /// Whether the caller has named the format.
    pub(super) is_forced: bool,
}

/// An explanation of the whole text.
pub(in crate::io::format) struct Reading {
    pub(super) rows: Rows,
    pub(super) board: BoardSize,
    pub(super) generations: Option<BigUint>,
    /// How many entries of a list name a cell that an earlier one has named.
    pub(super) repeats: u64,
    pub(super) standing: Standing,
}

impl Reading {
    pub(super) fn of_list(cells: Vec<(i64, i64, u8)>, rule: &Rule, standing: Standing) -> Self {
        let entries = cells.len() as u64;
        let rows = Rows::from_cells(rule.planes(), cells);
        let repeats = entries - rows.population();
        // Rows of 0 and 1 repeat all the time when they are taken for coordinates.
        let is_binary = rows.extent().is_some_and(|ranges| ranges.iter().all(|range| range.end <= 2));
        let standing = if repeats > 0 && is_binary { Standing::Strained } else { standing };
        Self { rows, board: BoardSize::default(), generations: None, repeats, standing }
    }
}

/// A reading gives way to any of a higher standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// Nobody writes the format so.
    Strained,
    Sound,
    /// One of the conventions in the manual says that such a file is of this format.
    Conventional,
}

/// Why a format does not explain the text.
pub(in crate::io::format) enum Flaw {
    /// The text is nothing like it.
    OtherFormat,
    /// This is what is wrong, if no other format explains the text.
    Damage(Error),
    /// The text is of this format, but in two ways. Only a [conventional](Standing::Conventional) reading overrules that.
    TwoMeanings(Error),
    /// This is what is wrong, and by convention the text is of no other format.
    Decisive(Error),
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Self::Damage(error)
    }
}
