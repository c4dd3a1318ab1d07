//! Catagolue's names for rules with a range. Either may start with a number of states, as in `g4r2b...`.
//!
//! | Name | Is |
//! |---|---|
//! | `r5b34t45s34t58` | Larger than Life, with the cell itself counted |
//! | `r2b000008s03ff00z` | HROT: a bit for each count from 1 up, in hexadecimal, and `z` for survival alone |

/// The rule in Golly's spelling, if the text has the form of such a name.
pub(in crate::rule) fn translated(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    let (prefix, rest) = text.split_once('r')?;
    let states: u32 = if prefix.is_empty() { 0 } else { prefix.strip_prefix('g')?.parse().ok()? };
    let (range, rest) = rest.split_once('b')?;
    let range: usize = range.parse::<u16>().ok()?.into();
    let (birth, survival) = rest.split_once('s')?;
    if let Some((birth, survival)) = interval(birth).zip(interval(survival)) {
        return Some(format!("R{range},C{states},M1,S{survival},B{birth},NM"));
    }
    let digits = survival.trim_end_matches('z');
    let alone = if digits.len() < survival.len() { "0," } else { "" };
    let survival = format!("{alone}{}", counts(digits, range)?);
    Some(format!("R{range},C{states},S{survival},B{}", counts(birth, range)?))
}

/// `34t45` is `34..45`.
fn interval(text: &str) -> Option<String> {
    let (from, to) = text.split_once('t')?;
    Some(format!("{}..{}", from.parse::<u32>().ok()?, to.parse::<u32>().ok()?))
}

/// The counts whose bits are set, parted by commas.
fn counts(digits: &str, range: usize) -> Option<String> {
    if digits.len() != range * (range + 1) {
        return None;
    }
    let mut counts = Vec::new();
    for (place, digit) in digits.chars().rev().enumerate() {
        let bits = glidr_kernel::bits::ones(digit.to_digit(16)?.into());
        counts.extend(bits.map(|bit| (4 * place + bit + 1).to_string()));
    }
    Some(counts.join(","))
}
