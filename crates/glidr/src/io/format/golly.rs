//! What glidr can write, but Golly would misread or refuse.

use num_bigint::BigInt;

use super::writer::Format;
use crate::base::warning::{Warning, WarningKind};
use crate::pattern::{Bounds, Pattern};
use crate::rule::{Rule, SQUARE};

fn warning(trouble: impl Into<String>, better_extension: Option<&'static str>) -> Warning {
    WarningKind::TroubleInGolly { trouble: trouble.into(), better_extension }.into()
}

/// Each trouble with a file that is not compressed.
pub(super) fn troubles(format: Format, pattern: &Pattern) -> Vec<Warning> {
    let rule = pattern.rule();
    let mut troubles = Vec::new();
    if format == Format::Plaintext && *rule != Rule::default() {
        troubles.push(warning("does not read the rule from plaintext", Some("rle")));
    }
    let is_lopsided_map = rule.to_string().starts_with("MAP") && rule.symmetries().len() < SQUARE.len();
    if format == Format::Macrocell && rule.has_picture_leaves() && is_lopsided_map {
        troubles.push(warning("3.3 can run a MAP rule wrongly from a macrocell file", Some("rle")));
    }
    if format == Format::Coordinates {
        troubles.push(warning("does not know this format", Some("rle")));
    }
    let has_positions = matches!(format, Format::Rle | Format::Life106);
    if has_positions && pattern.bounds().is_some_and(|bounds| !fits_32_bits(&bounds)) {
        troubles.push(warning("would misplace cells beyond 32 bits", Some("mc")));
    }
    if format == Format::Macrocell && !rule.has_macrocell_in_golly() {
        troubles.push(warning(format!("opens no macrocell file in the rule {rule}"), Some("rle")));
    }
    if format == Format::Macrocell && !rule.lines_to_carry().is_empty() {
        troubles
            .push(warning("does not read a rule from a macrocell file, and will need the .rule file", None));
    }
    if (has_positions || format == Format::Macrocell) && rule.is_unknown_to_golly() {
        troubles.push(warning(format!("does not know hexagonal rules with letters, such as {rule}"), None));
    }
    troubles
}

/// The further trouble if the file is compressed.
#[cfg(feature = "archives")]
pub(crate) fn trouble_with_gzip(format: Format, pattern: &Pattern) -> Option<Warning> {
    let carries_rule = format == Format::Rle && !pattern.rule().lines_to_carry().is_empty();
    carries_rule.then(|| warning("does not read a rule from a compressed file", Some("rle")))
}

fn fits_32_bits(bounds: &Bounds) -> bool {
    let fits = |start: &BigInt, length: &num_bigint::BigUint| {
        let end = start + BigInt::from(length.clone());
        i32::try_from(start).is_ok() && i32::try_from(end).is_ok() && i32::try_from(length).is_ok()
    };
    fits(&bounds.x, &bounds.width) && fits(&bounds.y, &bounds.height)
}
