//! The state and commands of glidr's viewers.
//!
//! **This crate is internal.** It is published only because `glidr-cli` needs it, and any release may change
//! any of it. Programs should use the `glidr` crate.
//!
//! It starts no thread, takes no lock, reads no clock and opens no file, so it runs as well in a Web Worker
//! as behind a server. A [`Host`] owns the [`Session`], lends it out, and tells the time.
//!
//! ```text
//!   front end --- Command ---> apply ----.                  .---- Runner::step, in a loop
//!       ^                                v                  v
//!       |                          +---------------------------+
//!       '--- status, frames <----- |          Session          |
//!                                  | Document: the timeline of |
//!                                  |   generations, selection  |
//!                                  | History: undo and redo    |
//!                                  | Playback: speed, target   |
//!                                  +---------------------------+
//! ```
//!
//! Commands that move through time only set a target generation, and the [`Runner`] takes the pattern there.
//! All slow work (a step, an edit, a frame) has three parts: borrow the session to copy what is needed, work
//! on the copy, and borrow it again to hand in the result. Patterns are immutable, so a copy is cheap. A host
//! that keeps the session behind a lock thus never has drawing wait for a step.
//!
//! The page speaks the JSON of [`protocol`]. The terminal calls [`apply`] and reads the session directly.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod command;
mod dispatch;
mod document;
mod editing;
mod edition;
mod error;
mod gallery;
mod history;
mod host;
mod lifted;
mod playback;
pub mod protocol;
mod runner;
mod script;
mod session;
mod speed;
mod timeline;
pub mod wording;

pub use command::{Command, Coordinate, Edit, Receipt, Rectangle};
pub use dispatch::apply;
pub use document::Origin;
pub use error::Error;
pub use host::Host;
pub use playback::{Playback, Start};
pub use runner::{NextStep, Runner};
pub use session::Session;
pub use speed::Speed;
pub use timeline::Snapshot;
