//! A pattern's generations, as an iterator.

use super::options::Options;
use super::simulation::Simulation;
use crate::base::error::Result;
use crate::pattern::Pattern;

/// Gives a pattern, and then each later generation. It ends only after an error.
///
/// `nth`, `skip` and `step_by` jump, and do not make the patterns in between.
#[derive(Debug)]
#[must_use]
pub struct Evolution {
    /// `None` after an error.
    simulation: Option<Simulation>,
    has_begun: bool,
}

impl Iterator for Evolution {
    type Item = Result<Pattern>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let simulation = self.simulation.as_mut()?;
        let generations = skipped as u128 + u128::from(self.has_begun);
        self.has_begun = true;
        let pattern = simulation.advance(generations).and_then(|()| simulation.pattern());
        if pattern.is_err() {
            self.simulation = None;
        }
        Some(pattern)
    }
}

impl Simulation {
    /// The present generation, and each later one.
    pub fn generations(self) -> Evolution {
        Evolution { simulation: Some(self), has_begun: false }
    }
}

impl Pattern {
    /// This pattern, and each later generation. One engine runs them all.
    ///
    /// ```
    /// let glider = glidr::Pattern::load("glider")?;
    /// for (period, later) in glider.generations()?.step_by(4).take(3).enumerate() {
    ///     assert_eq!(later?, glider.shift(period, period)?);
    /// }
    /// assert_eq!(glider.generations()?.nth(4_000_000).unwrap()?, glider.shift(1_000_000, 1_000_000)?);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn generations(&self) -> Result<Evolution> {
        Ok(Simulation::new(self.clone(), &Options::new())?.generations())
    }
}
