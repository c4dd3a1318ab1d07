//! The reasons why something can fail.

use std::{fmt, io};

use super::message::quoted;

pub(super) type Source = Box<dyn std::error::Error + Send + Sync>;

/// A way to read an input that has several meanings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// A word for [`Loader::format`](crate::Loader::format).
    Format(&'static str),
    /// A symbol for [`Loader::alive`](crate::Loader::alive).
    Alive(String),
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Format(key) => write!(out, "the input format `{key}`"),
            Self::Alive(symbol) => write!(out, "{} as the live symbol", quoted(symbol)),
        }
    }
}

/// Why something failed. Each case that a caller can do something about has a variant with its facts.
///
/// ```
/// use glidr::{Pattern, Problem};
///
/// let error = "x = 1, y = 1, rule = Mine\no!".parse::<Pattern>().unwrap_err();
/// assert!(matches!(error.problem(), Problem::UnknownRule { name, .. } if name == "Mine"));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum Problem {
    /// The input has several meanings.
    #[non_exhaustive]
    Ambiguous {
        /// What it could be.
        cause: String,
        /// The ways to choose.
        choices: Vec<Choice>,
    },
    /// No file was found for a rule, so [another folder](crate::Loader::rules_dir) may help.
    #[non_exhaustive]
    UnknownRule {
        /// As it was written.
        name: String,
        /// Words that name a similar rule, or nothing.
        suggestion: String,
    },
    /// The format would lose something that changes what the pattern does. RLE and macrocell lose nothing.
    FormatWouldLose(String),
    /// A pattern was to be saved under the extension of a picture.
    PictureExtension(String),
    /// The library was built without this cargo feature.
    MissingFeature(&'static str),
    /// The work needs more than its [limit of memory](crate::Options::memory).
    #[non_exhaustive]
    OverMemoryLimit {
        /// What needs it, such as "the grid engine".
        user: &'static str,
        /// In bytes, if that is known.
        needed: Option<usize>,
        /// In bytes.
        allowed: usize,
    },
    /// The machine cannot provide so many bytes.
    MachineMemory(usize),
    /// A file could not be read or written. If another job has locked it, the kind is [`io::ErrorKind::ResourceBusy`].
    #[non_exhaustive]
    Io {
        /// It follows "cannot", as in "read it".
        action: &'static str,
        /// What the operating system said.
        source: io::Error,
    },
    /// A GPU failed.
    #[non_exhaustive]
    Device {
        /// What it was doing.
        message: String,
        /// What its driver said.
        source: Option<Source>,
    },
    /// Any other malformed input.
    Invalid(String),
    /// Any other request that the chosen engine or format cannot serve.
    Unsupported(String),
    /// A documented limit is exceeded.
    TooLarge(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ambiguous { cause, .. }
            | Self::Device { message: cause, .. }
            | Self::Invalid(cause)
            | Self::Unsupported(cause)
            | Self::TooLarge(cause) => out.write_str(cause),
            Self::UnknownRule { name, suggestion } => write!(
                out,
                "the rule {} is unknown{suggestion}: write it like B3/S23, \
                 or put its .rule file beside the pattern or in GLIDR_RULES",
                quoted(name)
            ),
            Self::FormatWouldLose(harm) => write!(out, "this format {harm}; save it as .rle or .mc"),
            Self::PictureExtension(extension) => {
                write!(out, "the extension {} names no format of patterns, but a picture", quoted(extension))
            }
            Self::MissingFeature(feature) => {
                write!(out, "this glidr was built without its `{feature}` feature")
            }
            Self::OverMemoryLimit { user, needed: Some(needed), allowed } => {
                write!(
                    out,
                    "{user} needs {} MiB of memory, but may use {} MiB",
                    needed.div_ceil(MIB),
                    allowed / MIB
                )
            }
            Self::OverMemoryLimit { user, needed: None, allowed } => {
                write!(out, "{user} needs more than the {} MiB of memory that it may use", allowed / MIB)
            }
            Self::MachineMemory(bytes) => {
                write!(out, "this machine cannot provide {} MiB of memory", bytes.div_ceil(MIB))
            }
            Self::Io { action, source } => write!(out, "cannot {action}: {source}"),
        }
    }
}

pub(super) const MIB: usize = 1 << 20;
