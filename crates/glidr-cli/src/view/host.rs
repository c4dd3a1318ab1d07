//! A session behind a lock, with its runner on a thread of its own.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::DerefMut;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use glidr::{Loader, Options};
use glidr_viewer::{Host, NextStep, Runner, Session};

pub struct ThreadedHost {
    session: Mutex<Session>,
    /// Held for a whole command, so that a slow edit need not hold the session.
    command_lock: Mutex<()>,
    /// The channel holds one message, so a command that comes just before the runner sleeps still wakes it.
    wake_runner: SyncSender<()>,
    started_at: Instant,
    instance: u32,
    loader: Loader,
    options: Options,
}

impl ThreadedHost {
    /// The runner's thread ends once the host has been dropped.
    pub fn start(session: Session, loader: Loader, options: Options) -> io::Result<Arc<Self>> {
        let (wake_runner, wake_ups) = mpsc::sync_channel(1);
        let host = Arc::new(Self {
            session: Mutex::new(session),
            command_lock: Mutex::new(()),
            wake_runner,
            started_at: Instant::now(),
            instance: RandomState::new().hash_one(()) as u32,
            loader,
            options,
        });
        let weak_host = Arc::downgrade(&host);
        thread::Builder::new().spawn(move || run(&weak_host, &wake_ups))?;
        Ok(host)
    }
}

impl Host for ThreadedHost {
    fn session(&self) -> impl DerefMut<Target = Session> {
        // Unsaved edits must stay within reach after a panic.
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn now(&self) -> Duration {
        self.started_at.elapsed()
    }

    fn loader(&self) -> &Loader {
        &self.loader
    }

    fn options(&self) -> &Options {
        &self.options
    }

    fn instance(&self) -> u32 {
        self.instance
    }

    fn random_seed(&self) -> u64 {
        RandomState::new().hash_one(())
    }

    fn run_command<T>(&self, command: impl FnOnce() -> T) -> T {
        let _turn = self.command_lock.lock();
        let outcome = command();
        // If the channel is full, the runner will wake anyway.
        let _ = self.wake_runner.try_send(());
        outcome
    }
}

fn run(weak_host: &Weak<ThreadedHost>, wake_ups: &Receiver<()>) {
    let mut runner = Runner::default();
    while let Some(host) = weak_host.upgrade() {
        let next_step = runner.step(&*host);
        drop(host);
        // A command, the time-out and the host's end all call for the same thing: another look.
        match next_step {
            NextStep::Now => {}
            NextStep::After(delay) => _ = wake_ups.recv_timeout(delay),
            NextStep::AfterCommand => _ = wake_ups.recv(),
        }
    }
}

#[cfg(test)]
mod tests {
    use glidr::Pattern;
    use glidr_viewer::{Command, Origin, Start, apply};

    use super::*;

    #[test]
    fn an_endless_step_does_not_hold_up_commands() {
        let explosive = "x = 9, y = 2, rule = B34/S34\n9o$obob3obo!".parse().unwrap();
        let session = Session::new(explosive, Origin::default(), Start::Paused);
        let host = ThreadedHost::start(session, Loader::new(), Options::new()).unwrap();

        apply(&*host, Command::GoTo("1e30".into())).unwrap();
        apply(&*host, Command::Open("glider".into())).unwrap();
        apply(&*host, Command::Step(4)).unwrap();
        while host.session().playback().is_moving() {
            thread::yield_now();
        }

        let moved_glider = Pattern::load("glider").unwrap().shift(1, 1).unwrap();
        assert!(host.session().present().pattern == moved_glider);
    }
}
