//! Catagolue's codes for patterns that grow.

use crate::base::cycle;

pub(crate) const QUADRATIC: &str = "zz_QUADRATIC";
pub(crate) const REPLICATOR: &str = "zz_REPLICATOR";

/// Each class of irregular growth, after the [exponent](crate::identify::populations::PopulationHistory::exponent) that it stays below.
const CLASSES: [(f64, &str); 3] = [(1.65, REPLICATOR), (2.1, "zz_LINEAR"), (2.9, "zz_EXPLOSIVE")];

/// The code of growth that has no rhythm.
pub(crate) fn irregular(exponent: f64) -> &'static str {
    CLASSES.iter().find(|&&(limit, _)| exponent < limit).map_or(QUADRATIC, |&(_, code)| code)
}

/// The `yl` code, from the populations of three whole beats, a generation apart.
///
/// ```text
/// p    = the least lag at which the second differences are all zero
/// q    = the least period of the differences at lag p
/// d(i) = population(i + q) - population(i), for p values of i
/// code = yl{p}_{q}_{sum of d}_{MD5 of "{sum of d²}#{sum of d³}"}
/// ```
pub(super) fn linear(populations: &[u64]) -> String {
    let beat = populations.len() / 3;
    // Catagolue's sums are of 32 bits, and wrap.
    let rise = |time: usize, lag: usize| populations[time + lag].wrapping_sub(populations[time]) as i32;
    let least_divisor = |of: usize, holds: &dyn Fn(usize, usize) -> bool| {
        let mut divisors = cycle::divisors(of as u64).map(|divisor| divisor as usize);
        divisors.find(|&lag| (0..beat).all(|time| holds(time, lag))).unwrap_or(of)
    };
    let p = least_divisor(beat, &|time, lag| rise(time, lag) == rise(time + lag, lag));
    let q = least_divisor(p, &|time, lag| rise(time, p) == rise(time + lag, p));

    let moment = |power| (0..p).map(|time| rise(time, q).wrapping_pow(power)).fold(0, i32::wrapping_add);
    let hash = md5::compute(format!("{}#{}", moment(2), moment(3)));
    format!("yl{p}_{q}_{}_{hash:x}", moment(1))
}
