//! How much memory a job may use.

use crate::base::error::{Error, Result};

/// A number of bytes that must not be exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Allowance(usize);

impl Allowance {
    pub fn new(bytes: usize) -> Self {
        Self(bytes)
    }

    pub fn bytes(self) -> usize {
        self.0
    }

    /// What is left when something else holds so many bytes.
    #[must_use]
    pub fn less(self, bytes: usize) -> Self {
        Self(self.0.saturating_sub(bytes))
    }

    /// Fails if `needed` is too much. `user` is the subject of the message, such as "the grid engine".
    pub fn check(self, user: &'static str, needed: usize) -> Result<()> {
        if needed > self.0 {
            return Err(Error::over_allowance(user, Some(needed), self.0));
        }
        Ok(())
    }

    /// The error for a user that has run out, and cannot tell how much more it needs.
    pub fn exhausted(self, user: &'static str) -> Error {
        Error::over_allowance(user, None, self.0)
    }
}

/// The bytes that this process can count on: the least of the installed memory and its limits.
pub(super) fn available_bytes() -> u64 {
    // Libraries, stacks and arrays that are being copied take addresses too.
    let addresses = address_space() / 2;
    physical_bytes().map_or(addresses, |physical| physical.min(addresses))
}

#[cfg(not(target_family = "wasm"))]
fn physical_bytes() -> Option<u64> {
    use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let installed = std::num::NonZeroU64::new(system.total_memory())?.get();

    // Containers, Slurm and systemd put their limit on the process's own control group or one above it.
    let own = sysinfo::Pid::from_u32(std::process::id());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let limits = system.process(own).and_then(|process| process.cgroup_limits());
    Some(limits.map_or(installed, |limits| limits.total_memory.min(installed)))
}

#[cfg(target_family = "wasm")]
fn physical_bytes() -> Option<u64> {
    None
}

fn address_space() -> u64 {
    #[cfg(all(unix, not(target_os = "openbsd")))]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return limit;
    }
    usize::MAX as u64
}
