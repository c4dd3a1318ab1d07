//! A period and a displacement.

use std::fmt;
use std::str::FromStr;

use num_integer::Integer;

use crate::base::error::{Error, Result};
use crate::base::message::quoted;

/// How far a spaceship moves in one period, whichever way.
///
/// It is read from a speed that is not cancelled down: `2c/4` has period 4. A speed is along y unless it says
/// otherwise, as in `c/4 diagonal`, `c/4d` or `(2,1)c/6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub(super) period: usize,
    pub(super) dx: usize,
    pub(super) dy: usize,
}

impl Motion {
    /// The signs of the displacement do not matter.
    pub fn new(period: u32, dx: i32, dy: i32) -> Self {
        Self { period: period as usize, dx: dx.unsigned_abs() as usize, dy: dy.unsigned_abs() as usize }
    }

    pub(super) fn transposed(self) -> Self {
        Self { dx: self.dy, dy: self.dx, ..self }
    }

    /// How many times a shorter motion can fit into it.
    pub(super) fn common_divisor(self) -> usize {
        self.period.gcd(&self.dx).gcd(&self.dy)
    }

    /// The longest of the shorter motions that repeat to make this one. Any other divides one of these.
    pub(super) fn subperiods(self) -> Vec<Self> {
        let common = self.common_divisor();
        let is_prime = |number: &usize| (2..*number).all(|factor| !(*number).is_multiple_of(factor));
        let primes = (2..=common).filter(|&factor| common.is_multiple_of(factor)).filter(is_prime);
        primes
            .map(|prime| Self { period: self.period / prime, dx: self.dx / prime, dy: self.dy / prime })
            .collect()
    }
}

impl FromStr for Motion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact = String::from_iter(text.split_whitespace()).to_lowercase();
        parse(&compact).ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a speed; write one like c/3, 2c/5, c/4d or (2,1)c/6",
                quoted(text)
            ))
        })
    }
}

fn parse(speed: &str) -> Option<Motion> {
    let (distance, rest) = speed.split_once('c')?;
    let direction = rest.trim_start_matches(|character: char| character == '/' || character.is_ascii_digit());
    let period = match &rest[..rest.len() - direction.len()] {
        "" => 1,
        divisor => divisor.strip_prefix('/')?.parse().ok()?,
    };
    if let Some(pair) = distance.strip_prefix('(') {
        let (dx, dy) = pair.strip_suffix(')')?.split_once(',')?;
        return direction.is_empty().then_some(Motion::new(period, dx.parse().ok()?, dy.parse().ok()?));
    }
    let cells = if distance.is_empty() { 1 } else { distance.parse().ok()? };
    match direction {
        "" | "o" | "orthogonal" => Some(Motion::new(period, 0, cells)),
        "d" | "diagonal" => Some(Motion::new(period, cells, cells)),
        _ => None,
    }
}

impl fmt::Display for Motion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({},{})c/{}", self.dx, self.dy, self.period)
    }
}
