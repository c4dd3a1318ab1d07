//! What the page asks and what it is told, whatever carries the bytes between the two.
//!
//! A [`Request`] is the name of a [`Route`] with a JSON body, or else a file. The answer is a packet:
//!
//! ```text
//! | length of the JSON: 4 bytes, little-endian | JSON | bytes that would be slow as JSON |
//! ```
//!
//! Counts and coordinates travel as strings, since they have no limit. The page's types, in `web/page/protocol.d.ts`,
//! are generated from the ones here.

mod about;
mod counts;
mod frame;
mod gallery;
mod identify;
mod packet;
mod save;
mod status;
#[cfg(test)]
mod tests;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::command::Command;
use crate::dispatch;
use crate::error::{Error, Result};
use crate::host::Host;
pub use frame::Viewport;
use packet::packet;
pub use save::SaveRequest;
use status::Status;

/// A kind of request whose body is JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is described at its `Request`")]
pub enum Route {
    Command,
    Frame,
    About,
    Save,
    Identify,
    Gallery,
}

impl Route {
    /// Every route.
    pub const ALL: [Self; 6] =
        [Self::Command, Self::Frame, Self::About, Self::Save, Self::Identify, Self::Gallery];

    /// What the page calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Frame => "frame",
            Self::About => "about",
            Self::Save => "save",
            Self::Identify => "identify",
            Self::Gallery => "gallery",
        }
    }
}

/// Something that the page asks.
pub enum Request<'a> {
    /// Carry out a command, and give the new status.
    Command(Command),
    /// Open a file that the page has read, and give the new status.
    Open {
        /// It is only ever shown, and never used as a path.
        name: String,
        /// A pattern in any format.
        contents: &'a [u8],
    },
    /// The status, and the samples of a viewport.
    Frame(Viewport),
    /// What changes only with the edition: the title, the rule, its colours and so on.
    About,
    /// Some cells as the bytes of a file.
    Save(SaveRequest),
    /// What the selection is, or else the pattern.
    Identify,
    /// The built-in patterns. The answer is slow to make and never changes, so a host should keep it.
    Gallery,
}

impl Request<'_> {
    /// Reads the JSON body of a request. A route that needs none takes `null`.
    pub fn parse(route: Route, body: &[u8]) -> Result<Self> {
        match route {
            Route::Command => from_json(body).map(Self::Command),
            Route::Frame => from_json(body).map(Self::Frame),
            Route::About => from_json(body).map(|()| Self::About),
            Route::Save => from_json(body).map(Self::Save),
            Route::Identify => from_json(body).map(|()| Self::Identify),
            Route::Gallery => from_json(body).map(|()| Self::Gallery),
        }
    }

    /// Does what is asked, and returns the packet for the page.
    pub fn answer(self, host: &impl Host) -> Result<Vec<u8>> {
        match self {
            Self::Command(command) => done(host, dispatch::apply(host, command)),
            Self::Open { name, contents } => done(host, dispatch::open_file(host, name, contents)),
            Self::Frame(viewport) => frame::answer(host, &viewport),
            Self::About => Ok(about::answer(host)),
            Self::Save(request) => save::answer(host, request),
            Self::Identify => identify::answer(host),
            Self::Gallery => gallery::answer(),
        }
    }
}

/// The answer to a command.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Done {
    notes: Vec<String>,
    /// If nothing was done, what the user must agree to first.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    question: Option<String>,
    /// If nothing was done, a sentence that names the rule whose file is needed first.
    #[serde(rename = "missingRule", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    missing_rule: Option<String>,
    status: Status,
}

fn done(host: &impl Host, outcome: Result<Vec<String>>) -> Result<Vec<u8>> {
    let status = Status::of(&host.session(), host);
    let mut done = Done { notes: Vec::new(), question: None, missing_rule: None, status };
    match outcome {
        Ok(notes) => done.notes = notes,
        Err(Error::WouldLose(question)) => done.question = Some(question),
        Err(error) => done.missing_rule = Some(error.missing_rule().ok_or(error)?),
    }
    Ok(packet(&done, &[]))
}

fn from_json<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(Error::MalformedRequest)
}
