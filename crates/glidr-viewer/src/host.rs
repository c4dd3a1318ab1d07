//! What a session needs from its surroundings.

use std::ops::DerefMut;
use std::time::Duration;

use glidr::{Loader, Options};

use crate::session::Session;

/// The owner of a [`Session`]: a program with threads, a Web Worker, or a test.
pub trait Host {
    /// Lends the session, from a `Mutex` or a `RefCell`. Borrowers keep it only for a moment, and never
    /// borrow it twice at once.
    fn session(&self) -> impl DerefMut<Target = Session>;

    /// The time since some fixed moment. It never falls.
    fn now(&self) -> Duration;

    /// Reads patterns and rules from text. It knows where rule files are, if there are any.
    fn loader(&self) -> &Loader;

    /// How generations are computed.
    fn options(&self) -> &Options;

    /// Tells this run of the program from an earlier one, whose page may still be open.
    fn instance(&self) -> u32;

    /// A new seed at each call.
    fn random_seed(&self) -> u64;

    /// Calls `command` while no other command is under way, and then sees to it that
    /// [`Runner::step`](crate::Runner::step) is called soon.
    fn run_command<T>(&self, command: impl FnOnce() -> T) -> T;
}
