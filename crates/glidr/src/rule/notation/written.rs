//! A rule string that has been read, and the parts that several notations share.

use glidr_kernel::logic::Map;

use super::neighbours::Neighbours;
use crate::rule::states::MOST_STATES;

pub(in crate::rule) const LIFE_NAME: &str = "B3/S23";

/// A two-state rule, and the number of states if one is written after it.
pub(in crate::rule) struct Written {
    /// The canonical spelling, with the number of states.
    pub name: String,
    pub map: Map,
    pub neighbours: Neighbours,
    pub states: Option<usize>,
}

/// What comes before `suffix`, whatever its case.
pub(in crate::rule) fn strip_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (start, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(start)
}

pub(super) fn state_count(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(states @ 2..=MOST_STATES) => Ok(states),
        _ => Err(format!("the number of states must be from 2 to {MOST_STATES}")),
    }
}
