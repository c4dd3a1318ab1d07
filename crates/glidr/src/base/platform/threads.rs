//! Threads, started only when there is work for them. Where none can be started, the caller works alone.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Machine;

/// The pool of threads of one job.
pub(crate) struct Workers {
    count: usize,
    /// With the process that started it.
    pool: OnceLock<Option<(ThreadPool, u32)>>,
}

impl Workers {
    /// `None` asks for one on each core.
    pub fn new(count: Option<usize>) -> Self {
        Self { count: count.unwrap_or_else(Machine::cores), pool: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// `None` means that the caller works alone.
    pub fn pool_if(&self, worthwhile: bool) -> Option<&ThreadPool> {
        if !worthwhile || self.count == 1 {
            return None;
        }
        let start = || Some((ThreadPoolBuilder::new().num_threads(self.count).build().ok()?, process::id()));
        let (pool, owner) = self.pool.get_or_init(start).as_ref()?;
        // A forked child has the pool, but none of its threads.
        (*owner == process::id()).then_some(pool)
    }
}

/// Does `work` on `own` here, and at the same time on each of `others` in a new thread with a stack of
/// `stack_bytes`. An item whose thread cannot be started is left out of the results.
pub(crate) fn run_on_threads<Item: Send, Outcome: Send>(
    own: Option<Item>,
    others: impl IntoIterator<Item = Item>,
    stack_bytes: usize,
    work: impl Fn(Item) -> Outcome + Sync,
) -> Vec<Outcome> {
    let work = &work;
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for item in others {
            let builder = thread::Builder::new().stack_size(stack_bytes);
            threads.extend(builder.spawn_scoped(scope, move || work(item)));
        }
        let mut outcomes = Vec::from_iter(own.map(work));
        for thread in threads {
            outcomes.push(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        outcomes
    })
}

/// Says whether work should go on. It is cheap enough to be asked every few microseconds.
pub(crate) type GoesOn<'a> = &'a mut dyn FnMut() -> bool;

/// Does `work` once on each of so many threads. Only this thread asks `goes_on`, and the others hear its answer.
pub(crate) fn run_watched(threads: usize, goes_on: GoesOn, work: impl Fn(GoesOn) + Sync) {
    const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
    const STACK_BYTES: usize = 8 << 20;
    if threads == 1 {
        return work(goes_on);
    }
    let is_stopped = &AtomicBool::new(false);
    let work = &work;
    thread::scope(|scope| {
        // Nothing is sent. The channel closes when the last thread has ended.
        let (alive, ended) = mpsc::channel::<()>();
        let start = |_: &usize| {
            let alive = alive.clone();
            let watched_work = move || {
                work(&mut || !is_stopped.load(Ordering::Relaxed));
                drop(alive);
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, watched_work).is_ok()
        };
        if (0..threads).filter(start).count() == 0 {
            return work(goes_on);
        }
        drop(alive);
        while ended.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
            is_stopped.fetch_or(!goes_on(), Ordering::Relaxed);
        }
    });
}
