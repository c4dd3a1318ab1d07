//! Counts as people write them.

use num_bigint::BigUint;
use num_traits::{Pow, ToPrimitive, Zero};

use crate::error::{Error, Result, quoted};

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
    let malformed = || {
        Error::invalid(format!(
            "{} is not a whole number; write it like 1000, 1,000, 1e12, 10^30 or 2^100",
            quoted(text)
        ))
    };
    let too_large = || Error::too_large(format!("{} has more than {MOST_DIGITS} digits", quoted(text)));
    let power = |base: BigUint, exponent: &str| {
        let exponent = digits(exponent).ok_or_else(malformed)?.to_u32().ok_or_else(too_large)?;
        let length = base.to_f64().unwrap_or(f64::INFINITY).log10() * f64::from(exponent);
        if length > MOST_DIGITS as f64 { Err(too_large()) } else { Ok(base.pow(exponent)) }
    };

    let number = text.trim();
    if number.len() > MOST_DIGITS {
        return Err(too_large());
    }
    if let Some((base, exponent)) = number.split_once('^') {
        return power(digits(base).ok_or_else(malformed)?, exponent);
    }
    let Some((mantissa, exponent)) = number.split_once(['e', 'E']) else {
        return digits(number).ok_or_else(malformed);
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let scaled = digits(&format!("{whole}{fraction}")).ok_or_else(malformed)?
        * power(10u32.into(), exponent.strip_prefix('+').unwrap_or(exponent))?;
    let divisor = BigUint::from(10u32).pow(fraction.len());
    if (&scaled % &divisor).is_zero() { Ok(scaled / divisor) } else { Err(malformed()) }
}

/// Commas must mark thousands, since `1,5` is one and a half in much of the world.
fn digits(text: &str) -> Option<BigUint> {
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let plain: Vec<u8> = text.bytes().filter(|byte| !b",_".contains(byte)).collect();
    let well_formed = grouped && text.starts_with(|c: char| c.is_ascii_digit());
    BigUint::parse_bytes(&plain, 10).filter(|_| well_formed)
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
