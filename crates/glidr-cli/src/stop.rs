//! Why a job ends before its target.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, io};

use glidr::ErrorKind;
use glidr::job::{Control, Ending};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{FAILED, Failure};

/// Shells add this to the number of the signal that ended a program.
const SIGNALLED: u8 = 128;
/// The status of timeout(1).
const TIMED_OUT: u8 = 124;

const NO_SIGNAL: usize = 0;

pub enum Stop {
    Signal(c_int),
    Timeout,
    /// The engine cannot go on, though its state is sound.
    Failed(glidr::Error),
}

impl Stop {
    pub fn status(&self) -> u8 {
        match self {
            Self::Signal(number) => SIGNALLED + *number as u8,
            Self::Timeout => TIMED_OUT,
            Self::Failed(_) => FAILED,
        }
    }

    pub fn is_failure_of(&self, kind: ErrorKind) -> bool {
        matches!(self, Self::Failed(error) if error.kind() == kind)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Signal(SIGINT) => write!(out, "Interrupted"),
            Self::Signal(_) => write!(out, "Told to stop"),
            Self::Timeout => write!(out, "Out of time"),
            Self::Failed(error) if error.kind() == ErrorKind::OutOfMemory => {
                write!(out, "Out of memory ({error}; see --memory)")
            }
            Self::Failed(error) => write!(out, "Cannot go on ({error})"),
        }
    }
}

pub fn deadline_after(timeout: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(timeout?)
}

/// Turns signals, which would end the process, and the passing of a deadline into a polite request.
pub struct Watch {
    signal: Arc<AtomicUsize>,
    deadline: Option<Instant>,
}

impl Watch {
    /// From now on Ctrl-C, SIGTERM and the loss of the terminal only set a flag.
    pub fn new(deadline: Option<Instant>) -> io::Result<Self> {
        let watch = Self { signal: Arc::new(AtomicUsize::new(NO_SIGNAL)), deadline };
        watch.catch(SIGINT)?;
        watch.catch(SIGTERM)?;
        #[cfg(windows)]
        watch.catch(signal_hook::consts::SIGBREAK)?;
        // nohup works by starting a program with the signal ignored, and a handler would undo that.
        #[cfg(unix)]
        if !is_ignored(libc::SIGHUP) {
            watch.catch(libc::SIGHUP)?;
        }
        Ok(watch)
    }

    fn catch(&self, signal: c_int) -> io::Result<()> {
        signal_hook::flag::register_usize(signal, self.signal.clone(), signal as usize).map(drop)
    }

    /// Once there is a reason to stop, there always is.
    pub fn stop(&self) -> Option<Stop> {
        let signal = self.signal.load(Ordering::Relaxed);
        if signal != NO_SIGNAL {
            return Some(Stop::Signal(signal as c_int));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Some(Stop::Timeout);
        }
        None
    }

    /// The answer for a job's observer to give.
    pub fn control(&self) -> Control {
        if self.stop().is_some() { Control::Stop } else { Control::Continue }
    }

    /// Why a job that this watch controlled has ended, unless it is done.
    pub fn reason_for(&self, ending: Ending) -> Option<Stop> {
        match ending {
            Ending::Done => None,
            Ending::Failed(error) => Some(Stop::Failed(error)),
            _ => self.stop(),
        }
    }
}

/// Lets `save` finish or clean up before a signal ends the command, so that no draft is left.
pub fn with_signals_held<T>(save: impl FnOnce(&Watch) -> Result<T, glidr::Error>) -> Result<T, Failure> {
    let watch = Watch::new(None)?;
    let outcome = save(&watch);
    match watch.stop() {
        Some(stop) => Err(Failure::Reported(stop.status())),
        None => Ok(outcome?),
    }
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, which is a plain C structure.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    // SAFETY: given no new action, the call changes nothing, and only writes the present one to `action`.
    let status = unsafe { libc::sigaction(signal, std::ptr::null(), &mut action) };
    status == 0 && action.sa_sigaction == libc::SIG_IGN
}
