//! How 3x3 rules are written. Several families build on this.

mod birth_survival;
pub(super) mod catagolue;
mod foreign;
mod letters;
mod map;
mod neighbours;
mod transition;
mod written;

pub(super) use birth_survival::{rule_with_all_but, rule_with_only};
pub(super) use foreign::foreign_family;
pub(super) use neighbours::Neighbours;
pub use transition::Transition;
pub(super) use written::{LIFE_NAME, strip_suffix};

use map::HexagonalOrder;
use written::Written;

/// The error is why the text is no such rule.
pub(super) fn parse(text: &str) -> Result<Written, String> {
    parse_for(text, HexagonalOrder::OfLife)
}

/// For a rule that Golly runs on an engine for several states.
pub(super) fn parse_as_base(text: &str) -> Result<Written, String> {
    parse_for(text, HexagonalOrder::OfGenerations)
}

fn parse_for(text: &str, order: HexagonalOrder) -> Result<Written, String> {
    match text.split_at_checked("MAP".len()) {
        Some((start, digits)) if start.eq_ignore_ascii_case("MAP") => map::parse(digits, order),
        _ if text.eq_ignore_ascii_case("Life") => birth_survival::parse(LIFE_NAME),
        _ => birth_survival::parse(text),
    }
}

/// Whether the canonical name of a hexagonal rule has Callahan's letters, as `B2o/S2m34H` has.
pub(super) fn has_hexagonal_letters(name: &str) -> bool {
    let counts = name.split('H').next().unwrap_or(name);
    name.contains('/') && !name.starts_with("MAP") && counts.contains(['o', 'm', 'p'])
}
