//! Facts about the machine, each found out when it is first needed and then kept.

use std::sync::LazyLock;

use glidr_kernel::Level;

use super::Allowance;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;

/// Names an instruction set to use in place of the best, for benchmarks.
const SIMD_VARIABLE: &str = "GLIDR_SIMD";

pub(crate) struct Machine;

impl Machine {
    /// The threads that can run at once.
    pub fn cores() -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        *CORES
    }

    /// What a job may use unless it is told otherwise: three quarters of what there is.
    pub fn memory() -> Allowance {
        static BYTES: LazyLock<u64> = LazyLock::new(super::memory::available_bytes);
        Allowance::new(usize::try_from(*BYTES / 4 * 3).unwrap_or(usize::MAX))
    }

    /// The instruction set for the kernels.
    pub fn simd_level() -> Result<Level> {
        static LEVEL: LazyLock<Result<Level>> = LazyLock::new(chosen_level);
        LEVEL.clone()
    }

    /// Part of the name of the graphics adapter to use, in lower case; empty if any will do.
    #[cfg(feature = "gpu")]
    pub fn wanted_adapter() -> String {
        std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase()
    }
}

fn chosen_level() -> Result<Level> {
    let Ok(wanted) = std::env::var(SIMD_VARIABLE) else {
        return Ok(Level::new());
    };
    if let Some(level) = glidr_kernel::level_named(&wanted) {
        return Ok(level);
    }
    let names: Vec<_> = glidr_kernel::levels().into_iter().map(|(name, _)| name).collect();
    let names = names.join(", ");
    Err(Error::unsupported(format!("{SIMD_VARIABLE} is {}, but this processor has {names}", quoted(&wanted))))
}
