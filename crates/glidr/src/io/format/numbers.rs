//! Numbers as people type them, and as spreadsheets and NumPy print them.

use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::pattern::REACH;

/// What word processors make of a hyphen.
const LONG_MINUS: char = '−';

fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';' | '(' | ')' | '[' | ']' | '{' | '}' | '"' | '\u{200b}' | '\u{feff}' | '\u{1a}')
        || symbol.is_whitespace()
}

/// The words before any comment. Blanks, commas, semicolons, brackets and quotes all part them.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    before_comment(line).split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn before_comment(line: &str) -> &str {
    let opens_comment = |&at: &usize| line[at..].starts_with('#') || line[at..].starts_with("//");
    let start = memchr::memchr2_iter(b'#', b'/', line.as_bytes()).find(opens_comment);
    &line[..start.unwrap_or(line.len())]
}

/// Whether a word is meant as a number, rightly written or not.
pub(super) fn is_numeric(word: &str) -> bool {
    word.trim_start_matches(['-', '+', LONG_MINUS, '.']).starts_with(|first: char| first.is_ascii_digit())
}

/// Whether it has a 0 in front that a number would not need, as `0110` has.
pub(super) fn is_padded(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..])
}

pub(super) fn coordinate(word: &str) -> Result<i64> {
    let parsed = match word.strip_prefix(LONG_MINUS) {
        Some(digits) => format!("-{digits}").parse(),
        None => word.parse(),
    };
    if let Some(number) = parsed.ok().or_else(|| whole_decimal(word))
        && (1 - REACH..REACH).contains(&number)
    {
        return Ok(number);
    }
    if is_numeric(word) && word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
        let cause = format!("{} is past 2^61, the limit for a coordinate in this format", quoted(word));
        return Err(Error::too_large(cause));
    }
    Err(Error::invalid(format!("{} is not a whole number", quoted(word))))
}

/// Spreadsheets write 3 as `3.0`, and NumPy as `3.000000000000000000e+00`.
fn whole_decimal(word: &str) -> Option<i64> {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let (_, decimals) = word.split_once('.')?;
    // With three, it may be a thousand.
    if decimals.len() == "000".len() {
        return None;
    }
    let number: f64 = word.parse().ok()?;
    (number.fract() == 0.0 && number.abs() < EXACT).then_some(number as i64)
}
