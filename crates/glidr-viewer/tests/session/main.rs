//! A session, driven as the page drives it, by a host with one thread and a clock that moves when told to.

mod editing;
mod model;
mod protocol;
mod time;

use std::cell::{Cell, RefCell};
use std::ops::DerefMut;
use std::time::Duration;

use glidr::{Loader, Options, Pattern};
use glidr_viewer::{Error, Host, NextStep, Origin, Runner, Session, Start};
use serde_json::Value;

struct TestHost {
    session: RefCell<Session>,
    runner: RefCell<Runner>,
    now: Cell<Duration>,
    loader: Loader,
    options: Options,
}

impl Host for TestHost {
    fn session(&self) -> impl DerefMut<Target = Session> {
        self.session.borrow_mut()
    }

    fn now(&self) -> Duration {
        self.now.get()
    }

    fn loader(&self) -> &Loader {
        &self.loader
    }

    fn options(&self) -> &Options {
        &self.options
    }

    fn instance(&self) -> u32 {
        7
    }

    fn random_seed(&self) -> u64 {
        1
    }

    fn run_command<T>(&self, command: impl FnOnce() -> T) -> T {
        command()
    }
}

impl TestHost {
    fn new(input: &str) -> Self {
        Self::starting(input, Start::Paused)
    }

    fn starting(input: &str, start: Start) -> Self {
        Self {
            session: RefCell::new(Session::new(input.parse().unwrap(), Origin::default(), start)),
            runner: RefCell::default(),
            now: Cell::default(),
            loader: Loader::new(),
            options: Options::new(),
        }
    }

    fn send(&self, command: Value) -> Result<Vec<String>, Error> {
        glidr_viewer::apply(self, serde_json::from_str(&command.to_string()).unwrap())
    }

    fn step(&self) -> NextStep {
        self.runner.borrow_mut().step(self)
    }

    /// Steps until the runner may rest, and says for how long.
    fn run_until_idle(&self) -> NextStep {
        loop {
            let next = self.step();
            if next != NextStep::Now {
                return next;
            }
        }
    }

    /// The pattern that is shown once a command has been carried out.
    #[track_caller]
    fn after(&self, command: Value) -> Pattern {
        self.send(command).unwrap();
        self.run_until_idle();
        self.shown()
    }

    fn shown(&self) -> Pattern {
        self.session().present().pattern.clone()
    }
}

fn at(input: &str, x: i32, y: i32) -> Pattern {
    input.parse::<Pattern>().unwrap().shift(x, y).unwrap()
}
