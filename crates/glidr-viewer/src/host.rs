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

/// The host's loader, with the rules that the user has given as files.
pub(crate) fn loader_of(host: &impl Host) -> Loader {
    host.session().loader.as_ref().unwrap_or(host.loader()).clone()
}

/// Says whether work that begins now is still wanted.
pub(crate) fn until_cancelled(host: &impl Host) -> impl Fn() -> bool {
    let before = host.session().cancellations;
    move || host.session().cancellations == before
}
