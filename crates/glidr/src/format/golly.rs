//! What glidr can write, but Golly would misread or refuse.

use num_bigint::BigInt;

use super::writer::Format;
use crate::pattern::{Bounds, Pattern};
use crate::rule::{Rule, SQUARE};

/// A sentence for each trouble with a file that is not compressed.
pub(super) fn troubles(format: Format, pattern: &Pattern) -> Vec<String> {
    let rule = pattern.rule();
    let mut troubles = Vec::new();
    if format == Format::Plaintext && *rule != Rule::default() {
        troubles.push("Golly does not read the rule from plaintext; for Golly, save it as .rle".into());
    }
    let is_lopsided_map = rule.to_string().starts_with("MAP") && rule.symmetries().len() < SQUARE.len();
    if format == Format::Macrocell && rule.has_picture_leaves() && is_lopsided_map {
        troubles.push(
            "Golly 3.3 can run a MAP rule wrongly from a macrocell file; for Golly, save it as .rle".into(),
        );
    }
    if format == Format::Coordinates {
        troubles.push("Golly does not know this format; for Golly, save it as .rle".into());
    }
    let has_positions = matches!(format, Format::Rle | Format::Life106);
    if has_positions && pattern.bounds().is_some_and(|bounds| !fits_32_bits(&bounds)) {
        troubles.push("Golly would misplace cells beyond 32 bits; for Golly, save it as .mc".into());
    }
    if format == Format::Macrocell && !rule.has_macrocell_in_golly() {
        troubles
            .push(format!("Golly opens no macrocell file in the rule {rule}; for Golly, save it as .rle"));
    }
    if format == Format::Macrocell && !rule.lines_to_carry().is_empty() {
        troubles
            .push("Golly does not read a rule from a macrocell file, and will need the .rule file".into());
    }
    if (has_positions || format == Format::Macrocell) && rule.is_unknown_to_golly() {
        troubles.push(format!("Golly does not know hexagonal rules with letters, such as {rule}"));
    }
    troubles
}

/// The further trouble if the file is compressed.
pub(crate) fn trouble_with_gzip(format: Format, pattern: &Pattern) -> Option<String> {
    let carries_rule = format == Format::Rle && !pattern.rule().lines_to_carry().is_empty();
    carries_rule
        .then(|| "Golly does not read a rule from a compressed file; for Golly, leave out the .gz".into())
}

fn fits_32_bits(bounds: &Bounds) -> bool {
    let fits = |start: &BigInt, length: &num_bigint::BigUint| {
        let end = start + BigInt::from(length.clone());
        i32::try_from(start).is_ok() && i32::try_from(end).is_ok() && i32::try_from(length).is_ok()
    };
    fits(&bounds.x, &bounds.width) && fits(&bounds.y, &bounds.height)
}
