//! Many patterns at once, on all cores.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigUint;

use super::Identifier;
use crate::base::error::Result;
use crate::base::platform::{Machine, run_watched};
use crate::identify::identity::{Identity, Limit};
use crate::pattern::Pattern;

/// A thread takes at most so many patterns at a time, and fewer if it would not get so many turns.
const LARGEST_SHARE: usize = 128;
const LEAST_TURNS: usize = 16;

impl Identifier {
    /// What [`identify`](Self::identify) gives for each pattern, in their order. The time is that for each one,
    /// and the threads share the memory.
    ///
    /// ```
    /// use glidr::{Identifier, Pattern};
    ///
    /// let patterns = [Pattern::load("glider")?, Pattern::load("diehard")?];
    /// let identities = Identifier::new().identify_all(&patterns);
    /// assert_eq!(identities[1].as_ref().unwrap().lifespan, Some(130));
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn identify_all(&self, patterns: &[Pattern]) -> Vec<Result<Identity>> {
        self.identify_all_while(patterns, |_| true)
    }

    /// The same, but often calls `go_on` with how many are done. If it says no, the rest have [`Limit::Stopped`].
    pub fn identify_all_while(
        &self,
        patterns: &[Pattern],
        mut go_on: impl FnMut(usize) -> bool,
    ) -> Vec<Result<Identity>> {
        self.identify_on_threads(patterns, &mut go_on)
    }

    fn identify_on_threads(
        &self,
        patterns: &[Pattern],
        go_on: &mut dyn FnMut(usize) -> bool,
    ) -> Vec<Result<Identity>> {
        let threads = self.options.threads.unwrap_or_else(Machine::cores).min(patterns.len()).max(1);
        let share = (patterns.len() / (threads * LEAST_TURNS)).clamp(1, LARGEST_SHARE);
        let options = self.options.clone().threads(1).memory(self.options.allowance().bytes() / threads);
        let for_each_thread = Self { options, ..self.clone() };

        let mut identities = Vec::new();
        identities.resize_with(patterns.len(), || None);
        let shares = Mutex::new(patterns.chunks(share).zip(identities.chunks_mut(share)));
        let take_share = || shares.lock().expect("nothing panics with it").next();
        let done = AtomicUsize::new(0);
        let mut is_stopped = false;
        let mut goes_on = || {
            is_stopped = is_stopped || !go_on(done.load(Ordering::Relaxed));
            !is_stopped
        };
        run_watched(threads, &mut goes_on, |goes_on| {
            while goes_on()
                && let Some((patterns, identities)) = take_share()
            {
                for_each_thread.identify_share(patterns, identities, goes_on);
                done.fetch_add(patterns.len(), Ordering::Relaxed);
            }
        });

        let stopped = |pattern| Ok(Identity { limit: Some(Limit::Stopped), ..Identity::unknown(pattern) });
        identities
            .into_iter()
            .zip(patterns)
            .map(|(identity, pattern)| identity.unwrap_or_else(|| stopped(pattern)))
            .collect()
    }

    fn identify_share(
        &self,
        patterns: &[Pattern],
        identities: &mut [Option<Result<Identity>>],
        goes_on: &mut dyn FnMut() -> bool,
    ) {
        let mut observer = |_: &BigUint| goes_on();
        let mut identities = identities.iter_mut();
        for patterns in patterns.chunk_by(|one, next| one.rule() == next.rule()) {
            let quick = self.quickly(patterns, &mut self.budget().with_observer(&mut observer));
            for ((pattern, quick), identity) in patterns.iter().zip(quick).zip(&mut identities) {
                let slowly = || self.slowly(pattern, self.budget().with_observer(&mut observer));
                *identity = Some(quick.map_or_else(slowly, Ok));
            }
        }
    }
}
