//! The viewer's session for a Web Worker. `web/worker/worker.js` is the other half.
//!
//! Bytes pass through one buffer, so that no bindings need be generated:
//!
//! ```text
//! write the route, a file's name and the body at reserve(their length)
//! is_fine = answer(the length of the route, the length of the name)
//! read buffer_length() bytes at buffer(): a packet, or else a message for the user
//! ```

#![cfg(target_family = "wasm")]

use std::cell::RefCell;
use std::ops::DerefMut;
use std::time::Duration;

use glidr::{Loader, Options, Pattern};
use glidr_viewer::protocol::{Request, Route};
use glidr_viewer::{Host, NextStep, Origin, Runner, Session, Start};

/// A phone's browser may refuse much more.
const MEMORY_BYTES: usize = 512 << 20;

#[link(wasm_import_module = "glidr")]
// SAFETY: they take nothing and give a number.
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn random() -> u32;
}

struct WorkerHost {
    session: RefCell<Session>,
    runner: RefCell<Runner>,
    loader: Loader,
    options: Options,
}

thread_local! {
    static HOST: WorkerHost = WorkerHost {
        session: Session::new(first_pattern(), Origin::default(), Start::Playing).into(),
        runner: RefCell::default(),
        loader: Loader::new(),
        options: Options::new().threads(1).memory(MEMORY_BYTES),
    };
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn first_pattern() -> Pattern {
    "gosper-gun".parse().expect("it is built in")
}

impl Host for WorkerHost {
    fn session(&self) -> impl DerefMut<Target = Session> {
        self.session.borrow_mut()
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(milliseconds() / 1000.0)
    }

    fn loader(&self) -> &Loader {
        &self.loader
    }

    fn options(&self) -> &Options {
        &self.options
    }

    /// A worker never outlives its page.
    fn instance(&self) -> u32 {
        0
    }

    fn random_seed(&self) -> u64 {
        random().into()
    }

    /// The worker steps after every message.
    fn run_command<T>(&self, command: impl FnOnce() -> T) -> T {
        command()
    }
}

/// Makes the buffer so long, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    buffer()
}

/// Where the buffer is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// How long the buffer is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Replaces the request in the buffer by its answer, and says whether that is a packet.
#[unsafe(no_mangle)]
pub extern "C" fn answer(route_length: usize, name_length: usize) -> bool {
    let bytes = BUFFER.take();
    let (route, rest) = bytes.split_at(route_length);
    let (name, body) = rest.split_at(name_length);
    let request = match Route::ALL.into_iter().find(|known| known.name().as_bytes() == route) {
        Some(route) => Request::parse(route, body),
        None => Ok(Request::Open { name: String::from_utf8_lossy(name).into(), contents: body }),
    };
    let outcome = request.and_then(|request| HOST.with(|host| request.answer(host)));
    let is_fine = outcome.is_ok();
    BUFFER.set(outcome.unwrap_or_else(|error| error.to_string().into_bytes()));
    is_fine
}

/// Works for a moment. Returns the milliseconds until it should be called again, which may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn step() -> f64 {
    match HOST.with(|host| host.runner.borrow_mut().step(host)) {
        NextStep::Now => 0.0,
        NextStep::After(delay) => delay.as_secs_f64() * 1000.0,
        NextStep::AfterCommand => f64::INFINITY,
    }
}
