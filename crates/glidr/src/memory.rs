//! Large zeroed arrays that can be refused rather than abort the process.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::error::{Error, Result};

/// An array of zeros, aligned for any vector. Pages cost nothing until they are touched.
pub(crate) struct Buffer<T> {
    pages: MmapMut,
    length: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(length: usize) -> Result<Self> {
        let bytes = length.saturating_mul(size_of::<T>());
        let pages = MmapMut::map_anon(bytes.max(1)).map_err(|_| refused_by_machine(bytes))?;
        // Page faults and TLB misses rival the stepping itself. It is only a hint, so failure is fine.
        #[cfg(target_os = "linux")]
        if bytes >= 2 << 20 {
            let _ = pages.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { pages, length, item: PhantomData })
    }

    /// A longer copy.
    pub fn grown(&self, length: usize) -> Result<Self> {
        let mut longer = Self::zeroed(length)?;
        longer[..self.length].copy_from_slice(self);
        Ok(longer)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.pages[..self.length * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.pages[..self.length * size_of::<T>()])
    }
}

pub(crate) fn refused_by_machine(bytes: usize) -> Error {
    Error::out_of_memory(format!("this machine cannot provide {} MiB of memory", bytes.div_ceil(1 << 20)))
}

/// Fails if `engine` needs more than it is allowed.
pub(crate) fn check_allowance(engine: &str, needed: usize, allowed: usize) -> Result<()> {
    if needed <= allowed {
        return Ok(());
    }
    let (needed, allowed) = (needed.div_ceil(1 << 20), allowed >> 20);
    Err(Error::out_of_memory(format!(
        "the {engine} engine needs {needed} MiB of memory, but may use {allowed} MiB"
    )))
}

/// Three quarters of what the machine, the container and the process's limits allow.
pub(crate) fn default_allowance() -> usize {
    let number_after = |file: &str, label: &str| -> Option<usize> {
        std::fs::read_to_string(file).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    let limits = [
        installed_memory(),
        number_after("/sys/fs/cgroup/memory.max", ""),
        number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes", ""),
        number_after("/proc/self/limits", "Max address space").map(|bytes| bytes / 2),
    ];
    limits.into_iter().flatten().min().unwrap_or(usize::MAX) / 4 * 3
}

fn installed_memory() -> Option<usize> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    usize::try_from(system.total_memory()).ok().filter(|&bytes| bytes > 0)
}
