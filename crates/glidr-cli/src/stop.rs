//! Why a run ends before its target.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};

pub enum Stop {
    Signal(i32),
    Timeout,
    /// The engine cannot go on, though its state is sound.
    Failed(glidr::Error),
}

impl Stop {
    pub fn status(&self) -> u8 {
        match self {
            Self::Signal(number) => 128 + *number as u8,
            Self::Timeout => 124,
            Self::Failed(_) => 1,
        }
    }
}

impl std::fmt::Display for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Signal(SIGINT) => write!(out, "Interrupted"),
            Self::Signal(_) => write!(out, "Told to stop"),
            Self::Timeout => write!(out, "Out of time"),
            Self::Failed(error) if error.kind() == glidr::ErrorKind::OutOfMemory => {
                write!(out, "Out of memory ({error}; see --memory)")
            }
            Self::Failed(error) => write!(out, "Cannot go on ({error})"),
        }
    }
}

/// Turns signals, which would end the process, and the passing of a deadline into a polite request.
pub struct Watch {
    signal: Arc<AtomicUsize>,
    deadline: Option<Instant>,
}

impl Watch {
    pub fn new(deadline: Option<Instant>) -> io::Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        Ok(Self { signal, deadline })
    }

    /// Also when the terminal goes away.
    pub fn with_hang_up(self) -> io::Result<Self> {
        #[cfg(unix)]
        signal_hook::flag::register_usize(signal_hook::consts::SIGHUP, self.signal.clone(), 1)?;
        Ok(self)
    }

    pub fn stop(&self) -> Option<Stop> {
        match self.signal.load(Ordering::Relaxed) {
            0 => self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Stop::Timeout),
            number => Some(Stop::Signal(number as i32)),
        }
    }
}
