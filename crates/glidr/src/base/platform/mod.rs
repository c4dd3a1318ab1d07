//! All that knows the machine: the clock, threads, memory, the environment and files.
//!
//! No other module asks the operating system anything, so this is the one place to look when porting.
//! What is slow to find out is [probed once](Machine).

pub(crate) mod atomic_file;
mod buffer;
mod clock;
mod file_lock;
pub(crate) mod files;
#[cfg(glidr_host_clock)]
mod host_clock;
mod machine;
mod memory;
pub(crate) mod rule_folders;
mod threads;

pub(crate) use glidr_kernel::prefetch;

pub(crate) use buffer::Buffer;
pub(crate) use clock::{Deadline, Stopwatch};
pub(crate) use file_lock::FileLock;
pub(crate) use machine::Machine;
pub(crate) use memory::Allowance;
pub(crate) use threads::{GoesOn, Workers, run_on_threads, run_watched};
