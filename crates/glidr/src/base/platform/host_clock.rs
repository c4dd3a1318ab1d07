//! The clock of the static viewer, whose WebAssembly has no generated bindings. Its worker supplies the one function.

use std::time::Duration;

#[link(wasm_import_module = "glidr")]
// SAFETY: it takes nothing and gives a number.
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_secs_f64(milliseconds() / 1000.0))
    }

    pub fn elapsed(self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }

    pub fn checked_add(self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Self)
    }
}
