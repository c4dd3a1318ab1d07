//! A row with a bad value, such as `inf,10` or `#N/A,10`, looks like a title or a comment. It must not be passed over as one.

use super::records::{Record, RecordKind};
use crate::base::error::Result;
use crate::base::message::quoted;
use crate::io::format::numbers::is_numeric;

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// What programs print where they have no number.
const NO_NUMBERS: [&str; 6] = ["inf", "infinity", "nan", "null", "none", "undefined"];

pub(super) fn check(records: &[Record]) -> Result<()> {
    let Some(row) = records.iter().rfind(|record| record.kind == RecordKind::Data) else { return Ok(()) };
    let columns = fields(row).count();
    for remark in records.iter().filter(|record| record.kind == RecordKind::Remark) {
        let is_bad = |field: &str| {
            is_no_number(field)
                || is_error_of_spreadsheet(field)
                || (!remark.is_comment() && is_number_after_words(field))
        };
        let is_like_a_row = columns > 1
            && fields(remark).count() == columns
            && fields(remark).all(|field| is_numeric(field) || is_bad(field));
        if let Some(field) = fields(remark).find(|field| is_like_a_row && !is_numeric(field)) {
            return Err(remark.flaw(format!("{} stands where a number should", quoted(field))));
        }
    }
    Ok(())
}

fn fields<'a>(record: &'a Record) -> impl Iterator<Item = &'a str> {
    record.text.split(DELIMITERS).map(|field| field.trim_matches([' ', '"']))
}

fn is_no_number(field: &str) -> bool {
    NO_NUMBERS.iter().any(|word| field.trim_start_matches('-').eq_ignore_ascii_case(word))
}

/// Such as `#DIV/0!`, `#NAME?` and `#N/A`.
fn is_error_of_spreadsheet(field: &str) -> bool {
    let is_in_capitals = !field.contains(|symbol: char| symbol == ' ' || symbol.is_lowercase());
    field == "#N/A" || (field.starts_with('#') && field.ends_with(['!', '?']) && is_in_capitals)
}

/// Such as `about 10`. With a colon or an equals sign, the words are a label.
fn is_number_after_words(field: &str) -> bool {
    !field.contains([':', '=']) && field.rsplit_once(' ').is_some_and(|(_, last)| is_numeric(last))
}
