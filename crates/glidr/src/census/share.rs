//! Sharing numbered tasks among threads, under one budget.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use super::worker::Worker;
use crate::base::budget::{Budget, Budgeted, SLICE};
use crate::base::platform::Workers;

/// The numbers from 0 up to a count. Each is given out once, to whichever thread asks first.
pub(super) struct Tasks {
    next: AtomicU64,
    count: u64,
}

impl Iterator for &Tasks {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let task = self.next.fetch_add(1, Ordering::Relaxed);
        (task < self.count).then_some(task)
    }
}

/// Has the workers take tasks until there are none left, and returns what each made of its own.
///
/// A budget stays on the thread of its caller. So that thread only watches it, and the workers get budgets of
/// their own, which it cancels when the first is spent or any of them fails.
pub(super) fn share<Outcome: Send>(
    threads: &Workers,
    workers: &mut [Worker],
    task_count: u64,
    budget: &mut Budget,
    work: impl Fn(&mut Worker, &Tasks, &mut Budget) -> Budgeted<Outcome> + Sync,
) -> Budgeted<Vec<Outcome>> {
    let tasks = &Tasks { next: AtomicU64::new(0), count: task_count };
    let Some(pool) = threads.pool_if(task_count > 1) else {
        return Ok(vec![work(&mut workers[0], tasks, budget)?]);
    };

    let work = &work;
    let memory = budget.memory();
    let cancelled = &AtomicBool::new(false);
    pool.in_place_scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for worker in workers {
            let sender = sender.clone();
            scope.spawn(move |_| {
                let outcome = work(worker, tasks, &mut Budget::new(memory).with_cancel_flag(cancelled));
                // After a halt, nobody is listening.
                sender.send(outcome).ok();
            });
        }
        drop(sender);
        let outcomes = wait_for_all(&receiver, budget);
        cancelled.store(true, Ordering::Relaxed);
        outcomes
    })
}

fn wait_for_all<Outcome>(
    receiver: &Receiver<Budgeted<Outcome>>,
    budget: &mut Budget,
) -> Budgeted<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    loop {
        match receiver.recv_timeout(SLICE) {
            Ok(outcome) => outcomes.push(outcome?),
            Err(RecvTimeoutError::Timeout) => budget.check()?,
            Err(RecvTimeoutError::Disconnected) => return Ok(outcomes),
        }
    }
}
