//! What a long job may spend, and how it hears that it should stop.
//!
//! Every long job in the library is the same loop:
//!
//! ```text
//! while there is more to do, and budget.goes_on(progress so far):
//!     work until budget.slice(), within budget.memory()
//! ```
//!
//! Work that cannot be put down and taken up again, such as an analysis, passes the budget down to all its
//! loops. They [check](Budget::check) it, and `?` carries a [`Halt`] back up to where the work began.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::Zero;

use super::error::{Error, Result};
use super::platform::{Allowance, Deadline};

/// How long a job works between two looks at its budget.
pub(crate) const SLICE: Duration = Duration::from_millis(50);

/// How much work may be [spent](Budget::spend) between two checks. It is well under a slice.
const WORK_BETWEEN_CHECKS: usize = 1 << 14;

/// Is told how far a job has got, in generations or soups, and says whether it should go on.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&BigUint) -> bool;

/// Why a job must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spent {
    OutOfTime,
    /// By the flag or by the observer.
    Cancelled,
}

/// Why work ended without its result.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The budget [says why](Budget::spent).
    Spent,
    Failed(Error),
}

impl Halt {
    /// For work under a budget that has no end but that of the memory.
    pub fn into_failure(self) -> Error {
        match self {
            Self::Failed(error) => error,
            Self::Spent => unreachable!("the budget has no end"),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result of work that a budget can end.
pub(crate) type Budgeted<T> = Result<T, Halt>;

pub(crate) struct Budget<'a> {
    memory: Allowance,
    held_bytes: usize,
    deadline: Deadline,
    cancelled: Option<&'a AtomicBool>,
    observer: Option<Observer<'a>>,
    spent: Option<Spent>,
    /// What a check reports.
    progress: BigUint,
    unchecked_work: usize,
}

impl<'a> Budget<'a> {
    /// With no end but that of the memory.
    pub fn new(memory: Allowance) -> Self {
        Self {
            memory,
            held_bytes: 0,
            deadline: Deadline::NEVER,
            cancelled: None,
            observer: None,
            spent: None,
            progress: BigUint::ZERO,
            unchecked_work: 0,
        }
    }

    /// The time counts from now.
    pub fn with_time(self, time: Duration) -> Self {
        Self { deadline: self.deadline.within(time), ..self }
    }

    /// Any thread may set the flag.
    pub fn with_cancel_flag(self, cancelled: &'a AtomicBool) -> Self {
        Self { cancelled: Some(cancelled), ..self }
    }

    pub fn with_observer(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// What is left, beside what is [held](Self::hold).
    pub fn memory(&self) -> Allowance {
        self.memory.less(self.held_bytes)
    }

    /// Notes that the job now holds so many bytes in all, or fails if that is too many. `user` is the
    /// subject of the message.
    pub fn hold(&mut self, user: &'static str, bytes: usize) -> Result<()> {
        self.memory.check(user, bytes)?;
        self.held_bytes = bytes;
        Ok(())
    }

    /// When the whole job must end.
    pub fn deadline(&self) -> Deadline {
        self.deadline
    }

    /// When the next stretch of work must end.
    pub fn slice(&self) -> Deadline {
        self.deadline.within(SLICE)
    }

    /// Reports progress, and says whether there may be more. After one no, every answer is no.
    pub fn goes_on(&mut self, progress: &BigUint) -> bool {
        if self.spent.is_none() {
            self.spent = self.reason_to_stop(progress);
        }
        self.spent.is_none()
    }

    /// Sets the progress that checks report.
    pub fn set_progress(&mut self, progress: u64) {
        // In this way it allocates nothing.
        self.progress.set_zero();
        self.progress += progress;
    }

    /// [`goes_on`](Self::goes_on), for code that is too deep in the work to know the progress.
    pub fn check(&mut self) -> Budgeted<()> {
        self.unchecked_work = 0;
        let progress = std::mem::take(&mut self.progress);
        let goes_on = self.goes_on(&progress);
        self.progress = progress;
        if goes_on { Ok(()) } else { Err(Halt::Spent) }
    }

    /// For a loop that is too tight to read the clock each time: counts its work, in cells handled or the
    /// like, and [checks](Self::check) once there has been enough.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Budgeted<()> {
        self.unchecked_work += work;
        if self.unchecked_work < WORK_BETWEEN_CHECKS { Ok(()) } else { self.check() }
    }

    /// Why [`goes_on`](Self::goes_on) said no, if it has.
    pub fn spent(&self) -> Option<Spent> {
        self.spent
    }

    fn reason_to_stop(&mut self, progress: &BigUint) -> Option<Spent> {
        if self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Some(Spent::Cancelled);
        }
        if self.deadline.has_passed() {
            return Some(Spent::OutOfTime);
        }
        if let Some(observer) = &mut self.observer
            && !observer(progress)
        {
            return Some(Spent::Cancelled);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unlimited<'a>() -> Budget<'a> {
        Budget::new(Allowance::new(usize::MAX))
    }

    #[test]
    fn it_says_what_ran_out() {
        let mut late = unlimited().with_time(Duration::ZERO);
        assert!(!late.goes_on(&BigUint::ZERO));
        assert_eq!(late.spent(), Some(Spent::OutOfTime));

        let flag = AtomicBool::new(false);
        let mut flagged = unlimited().with_cancel_flag(&flag);
        assert!(flagged.goes_on(&BigUint::ZERO));
        flag.store(true, Ordering::Relaxed);
        assert!(!flagged.goes_on(&BigUint::ZERO));
        assert_eq!(flagged.spent(), Some(Spent::Cancelled));
    }

    #[test]
    fn small_pieces_of_work_add_up_to_a_check() {
        let mut late = unlimited().with_time(Duration::ZERO);
        let pieces_allowed = (0..).take_while(|_| late.spend(1).is_ok()).count();
        assert_eq!(pieces_allowed, WORK_BETWEEN_CHECKS - 1);
    }

    #[test]
    fn what_is_held_is_not_left() {
        let mut budget = Budget::new(Allowance::new(100));
        budget.hold("a test", 30).unwrap();
        budget.hold("a test", 80).unwrap();
        assert!(budget.hold("a test", 101).is_err());
        assert_eq!(budget.memory(), Allowance::new(20));
    }

    #[test]
    fn an_observer_that_has_said_no_is_not_asked_again() {
        let mut is_not_two = |progress: &BigUint| *progress != BigUint::from(2u32);
        let mut budget = unlimited().with_observer(&mut is_not_two);
        let answers = [1u32, 2, 3].map(|progress| budget.goes_on(&progress.into()));
        assert_eq!(answers, [true, false, false]);
    }
}
