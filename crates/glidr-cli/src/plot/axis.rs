//! An axis for counts of any size.

use glidr::BigUint;
use num_traits::ToPrimitive;

use crate::report::grouped;

/// An axis that must show larger counts is logarithmic, since a float cannot hold them.
pub const LONGEST_LINEAR_BITS: u64 = 1000;

/// 0 counts as 1.
pub fn log10(count: &BigUint) -> f64 {
    let shift = count.bits().saturating_sub(64);
    (count >> shift).to_f64().unwrap_or(1.0).max(1.0).log10() + shift as f64 * 2f64.log10()
}

/// It runs over `ticks` equal steps of a round size.
pub struct Axis {
    pub is_logarithmic: bool,
    first: f64,
    step: f64,
    pub ticks: u32,
}

impl Axis {
    pub fn new(least: &BigUint, most: &BigUint, is_logarithmic: bool) -> Self {
        let is_logarithmic = is_logarithmic || most.bits() > LONGEST_LINEAR_BITS;
        let mut axis = Self { is_logarithmic, first: 0.0, step: 1.0, ticks: 1 };
        let (least, most) = (axis.place(least), axis.place(most));
        let wanted = ((most - least) / 6.0).max(1.0).max(most / 1e12);
        let unit = 10f64.powf(wanted.log10().floor());
        axis.step = [1.0, 2.0, 5.0]
            .map(|times| times * unit)
            .into_iter()
            .find(|&step| step >= wanted)
            .unwrap_or(10.0 * unit);
        axis.first = (least / axis.step).floor() * axis.step;
        axis.ticks = ((most - axis.first) / axis.step - 1e-9).ceil().max(1.0) as u32;
        axis
    }

    /// In ticks from the start.
    pub fn place(&self, count: &BigUint) -> f64 {
        (if self.is_logarithmic { log10(count) } else { count.to_f64().unwrap_or(0.0) } - self.first)
            / self.step
    }

    pub fn label(&self, tick: f64) -> String {
        match self.first + tick * self.step {
            power if self.is_logarithmic && power > 6.5 => format!("1e{power:.0}"),
            power if self.is_logarithmic => grouped(10f64.powf(power).round()),
            count if count < 1e9 => grouped(count.round()),
            count => format!("{count:.*e}", (count.log10().floor() - self.step.log10().floor()) as usize),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_cover_the_counts() {
        for (least, most, is_logarithmic, labels) in [
            ("0", "5206", false, "0 1,000 2,000 3,000 4,000 5,000 6,000"),
            ("0", "0", false, "0 1"),
            ("0", "2.5e9", false, "0 500,000,000 1.0e9 1.5e9 2.0e9 2.5e9"),
            ("36", "1e12", true, "1 100 10,000 1,000,000 1e8 1e10 1e12"),
            ("0", "1e400", false, "1 1e100 1e200 1e300 1e400"),
        ] {
            let [least, most] = [least, most].map(|count| glidr::parse_count(count).unwrap());
            let axis = Axis::new(&least, &most, is_logarithmic);
            assert_eq!(
                (0..=axis.ticks).map(|tick| axis.label(tick.into())).collect::<Vec<_>>().join(" "),
                labels
            );
        }
    }
}
