//! Every cell that a pattern touches.

use crate::base::error::Result;
use crate::engine::Options;
use crate::engine::simulation::Simulation;
use crate::pattern::Pattern;

impl Pattern {
    /// In state 1, every cell that is not dead now or in one of the next `generations`.
    ///
    /// ```
    /// let cross = glidr::Pattern::load("blinker")?.envelope(1)?;
    /// assert_eq!(cross.to_string(), ".*.\n***\n.*.");
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn envelope(&self, generations: u64) -> Result<Self> {
        self.envelope_while(generations, || true)
    }

    /// The same, but it calls `go_on` for each generation, and gives what it has so far if that says no.
    pub fn envelope_while(&self, generations: u64, mut go_on: impl FnMut() -> bool) -> Result<Self> {
        let mut simulation = Simulation::new(self.clone(), &Options::new())?;
        // Stretches of equal length are joined, as in a binary counter, so that a long trail is seldom copied.
        let mut stretches = Vec::new();
        for generation in (1..=generations).take_while(|_| go_on()) {
            simulation.advance(1)?;
            let mut stretch = simulation.pattern()?;
            for earlier in stretches.split_off(stretches.len() - generation.trailing_zeros() as usize) {
                stretch = stretch | earlier;
            }
            stretches.push(stretch);
        }
        Ok(stretches.into_iter().fold(self.clone(), |all, stretch| all | stretch).in_state_1())
    }
}
