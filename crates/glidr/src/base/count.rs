//! Counts as people write them.

use num_bigint::BigUint;
use num_traits::{Pow, ToPrimitive, Zero};

use super::error::{Error, Result};
use super::message::quoted;

/// Far beyond what any engine reaches, yet quick to compute and to print.
pub(crate) const MOST_DIGITS: usize = 100_000;

/// Reads a whole number such as `1000`, `1,000`, `1_000`, `1e12`, `2.5e6`, `10^30` or `2^100`.
///
/// ```
/// assert_eq!(glidr::parse_count("2^10")?, glidr::parse_count("1,024")?);
/// assert!(glidr::parse_count("1.5").is_err());
/// # Ok::<(), glidr::Error>(())
/// ```
pub fn parse_count(text: &str) -> Result<BigUint> {
    number(text.trim()).map_err(|fault| match fault {
        Fault::Malformed => Error::invalid(format!(
            "{} is not a whole number; write it like 1000, 1,000, 1e12, 10^30 or 2^100",
            quoted(text)
        )),
        Fault::TooLarge => Error::too_large(format!("{} has more than {MOST_DIGITS} digits", quoted(text))),
    })
}

enum Fault {
    Malformed,
    TooLarge,
}

fn number(text: &str) -> Result<BigUint, Fault> {
    if text.len() > MOST_DIGITS {
        return Err(Fault::TooLarge);
    }
    if let Some((base, exponent)) = text.split_once('^') {
        return power(digits(base)?, exponent);
    }
    match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => scientific(mantissa, exponent),
        None => digits(text),
    }
}

/// The length is estimated first, since computing too large a power would take for ever.
fn power(base: BigUint, exponent: &str) -> Result<BigUint, Fault> {
    let exponent = digits(exponent)?.to_u32().ok_or(Fault::TooLarge)?;
    let length = base.to_f64().unwrap_or(f64::INFINITY).log10() * f64::from(exponent);
    if length > MOST_DIGITS as f64 {
        return Err(Fault::TooLarge);
    }
    Ok(base.pow(exponent))
}

/// `2.5e6` is 25 times 10^6, divided by 10, which must leave nothing over.
fn scientific(mantissa: &str, exponent: &str) -> Result<BigUint, Fault> {
    let ten = BigUint::from(10u32);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.strip_prefix('+').unwrap_or(exponent);
    let scaled = digits(&format!("{whole}{fraction}"))? * power(ten.clone(), exponent)?;
    let divisor = ten.pow(fraction.len());
    if !(&scaled % &divisor).is_zero() {
        return Err(Fault::Malformed);
    }
    Ok(scaled / divisor)
}

/// Commas must mark thousands, since `1,5` is one and a half in much of the world.
fn digits(text: &str) -> Result<BigUint, Fault> {
    let is_in_thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    if !is_in_thousands || !text.starts_with(|first: char| first.is_ascii_digit()) {
        return Err(Fault::Malformed);
    }
    let plain = text.replace([',', '_'], "");
    BigUint::parse_bytes(plain.as_bytes(), 10).ok_or(Fault::Malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_thousand() {
        for text in ["1000", "1,000", "1_000", "1e3", "1E+3", "0.1e4", "10^3", " 1000 "] {
            assert_eq!(parse_count(text).unwrap(), 1000u32.into(), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_count_is_named() {
        for text in
            ["", "abc", "-1", "+1", "1.5", "1,5", "1.25e1", "e3", "2^", "10^10^10", "1e-3", "9^9999999"]
        {
            assert!(parse_count(text).unwrap_err().to_string().contains(text), "{text}");
        }
    }
}
