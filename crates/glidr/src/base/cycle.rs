//! Finding that something repeats, and with what period.
//!
//! | What is at hand                            | Use                                          |
//! |--------------------------------------------|----------------------------------------------|
//! | Large states, one after another            | [`Brent`], which keeps just one of them      |
//! | A whole series of small values             | [`ends_in_repeat`]                           |
//! | A period, which may not be the least       | [`divisors`], the only candidates for less   |

/// Brent's method. One state is remembered, and every later one is compared with it. Now and then it is
/// replaced, each time after a longer wait. So sooner or later the remembered state lies on the cycle and
/// is kept for a whole lap, and the first match then gives the least period.
///
/// ```text
/// step         0  1  2  3  4  5  6  7  8  9 10 11 12
/// state        a  b  c  d  e  f  g  h  d  e  f  g  h
/// remembered   a  b-----d-----------h--------------=   the period is 12 - 7
/// ```
///
/// The caller does the comparing, since it knows the cheap tests and what counts as the same.
pub(crate) struct Brent<State> {
    patience: Patience,
    remembered: Option<State>,
    remembered_at: u64,
}

/// A state that is remembered at step `n` is kept for `least + n / divisor` steps.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub least: u64,
    pub divisor: u64,
}

impl<State> Brent<State> {
    pub fn new(patience: Patience) -> Self {
        Self { patience, remembered: None, remembered_at: 0 }
    }

    /// What later states should be compared with.
    pub fn earlier(&self) -> Option<&State> {
        self.remembered.as_ref()
    }

    /// Whether the state at `step` should be remembered, once it has been compared.
    pub fn is_due(&self, step: u64) -> bool {
        let wait = self.patience.least + self.remembered_at / self.patience.divisor;
        self.remembered.is_none() || step - self.remembered_at >= wait
    }

    /// The old state is dropped before the new one is made, so that there are never two.
    pub fn remember<E>(&mut self, step: u64, state: impl FnOnce() -> Result<State, E>) -> Result<&State, E> {
        self.remembered = None;
        self.remembered_at = step;
        Ok(self.remembered.insert(state()?))
    }
}

/// Whether each of the last `length` values equals the one `lag` before it.
#[inline]
pub(crate) fn ends_in_repeat<T: PartialEq>(series: &[T], lag: usize, length: usize) -> bool {
    if series.len() < lag + length {
        return false;
    }
    let last = series.len() - 1;
    (0..length).all(|back| series[last - back] == series[last - back - lag])
}

/// In rising order, `period` itself last.
pub(crate) fn divisors(period: u64) -> impl Iterator<Item = u64> {
    (1..=period).filter(move |&divisor| period.is_multiple_of(divisor))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The step at which a sequence with this lead-in and period is seen to repeat, and the period found.
    fn first_match(patience: Patience, lead_in: u64, period: u64) -> (u64, u64) {
        let mut brent = Brent::new(patience);
        let mut step = 0;
        loop {
            let state = if step < lead_in { step } else { lead_in + (step - lead_in) % period };
            if let Some(earlier) = brent.earlier()
                && *earlier == state
            {
                return (step, step - brent.remembered_at);
            }
            if brent.is_due(step) {
                brent.remember(step, || Ok::<_, ()>(state)).unwrap();
            }
            step += 1;
        }
    }

    #[test]
    fn brents_method_finds_the_least_period() {
        assert_eq!(first_match(Patience { least: 1, divisor: 1 }, 3, 5), (12, 5));
        for patience in [Patience { least: 1, divisor: 1 }, Patience { least: 32, divisor: 4 }] {
            for lead_in in [0, 1, 100] {
                for period in [1, 2, 33, 500] {
                    assert_eq!(first_match(patience, lead_in, period).1, period);
                }
            }
        }
    }

    #[test]
    fn a_repeat_at_the_end_needs_enough_values() {
        let series = [9, 1, 2, 1, 2, 1];
        assert!(ends_in_repeat(&series, 2, 3));
        assert!(!ends_in_repeat(&series, 2, 4));
        assert!(!ends_in_repeat(&series[1..], 2, 4));
    }

    #[test]
    fn divisors_rise() {
        assert_eq!(Vec::from_iter(divisors(12)), [1, 2, 3, 4, 6, 12]);
    }
}
