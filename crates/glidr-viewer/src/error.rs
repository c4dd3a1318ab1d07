//! Why a request is refused.

use glidr::{BigUint, Problem};

/// Why a command or a request of the page failed. The session stays as it was, though it may have paused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The library refused.
    #[error(transparent)]
    Library(#[from] glidr::Error),

    /// The bytes of a file are no pattern.
    #[error("{name}: {source}")]
    UnreadableFile {
        /// The file's name.
        name: String,
        /// What is wrong with it.
        source: glidr::Error,
    },

    /// The JSON does not suit its route.
    #[error("the request is malformed: {0}")]
    MalformedRequest(#[source] serde_json::Error),

    /// The generation asked for lies before the first one, which this holds.
    #[error("this pattern was opened or edited at generation {0}, and has no earlier one")]
    BeforeStart(BigUint),

    /// The edit acts on the selection, and there is none.
    #[error("nothing is selected")]
    NothingSelected,

    /// The pasted pattern is empty.
    #[error("there are no cells to paste")]
    NothingToPaste,

    /// The rectangle round a stroke is too large.
    #[error("a stroke spans at most 2^24 cells")]
    StrokeTooLarge,

    /// A change of rule needs the user's consent. This says what would be lost.
    #[error("{0}")]
    WouldLose(String),

    /// The selection is a Garden of Eden.
    #[error("the selection has no predecessor: it is a Garden of Eden")]
    Orphan,

    /// The search for a predecessor gave up.
    #[error("no predecessor was found in a few seconds; `glidr find predecessor` can look for longer")]
    NoPredecessorYet,

    /// The user has called it off.
    #[error("cancelled")]
    Cancelled,

    /// A link asks for too much.
    #[error("a link may hold at most 1 MiB of text, and a pattern of at most 16 MiB")]
    LinkTooLarge,

    /// The selection is too large to fill.
    #[error("select at most 2^28 cells to fill")]
    FillTooLarge,
}

impl Error {
    /// A sentence that says so, if a rule's file is what is lacking.
    pub(crate) fn missing_rule(&self) -> Option<String> {
        let (Self::Library(error) | Self::UnreadableFile { source: error, .. }) = self else { return None };
        let Problem::UnknownRule { name, suggestion, .. } = error.problem() else { return None };
        Some(format!("The rule {name} is unknown{suggestion}."))
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
