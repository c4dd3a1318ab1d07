//! Families that other programs run and glidr does not. They are known so that a refusal can name them.

use super::written::strip_suffix;

/// What follows the counts of a B/S rule on triangles, for each of its neighbourhoods.
const TRIANGULAR_SUFFIXES: [&str; 5] = ["L", "LE", "LV", "LI", "LO"];

/// The name of the family, in the plural. The text has no blanks.
pub(in crate::rule) fn foreign_family(text: &str) -> Option<&'static str> {
    let capitals = text.to_ascii_uppercase();
    let starts_with_digit = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit());
    let is_margolus =
        capitals.starts_with("MS,D") || capitals.strip_prefix('M').is_some_and(starts_with_digit);
    let is_triangular = |suffix: &&str| strip_suffix(text, suffix).is_some_and(|counts| counts.contains('/'));
    if text.contains('|') {
        Some("alternating rules")
    } else if is_margolus && text.contains([',', ';']) {
        Some("Margolus rules")
    } else if capitals.starts_with("2PCA4") || capitals.starts_with("PCA_") {
        Some("partitioned rules")
    } else if TRIANGULAR_SUFFIXES.iter().any(is_triangular) {
        Some("triangular rules in B/S notation, only those with a range, like R1,C2,S3-5,B4,NL")
    } else {
        None
    }
}
