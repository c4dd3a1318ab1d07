//! The one error type of the library.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io};

/// What went wrong, for callers that react differently to different failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A pattern, a rule or a number is malformed.
    Invalid,
    /// The request is well formed, but the chosen engine or format cannot serve it.
    Unsupported,
    /// A documented limit is exceeded.
    TooLarge,
    /// The memory allowed, or the machine's, is used up.
    OutOfMemory,
    /// A file could not be read or written.
    Io,
    /// A GPU failed, or has too little memory.
    Device,
}

/// A failure. Its text names the file and the line, where there are any, and the cause.
///
/// Where the operating system refused something, [`source`](std::error::Error::source) is its [`io::Error`]:
///
/// ```
/// use std::error::Error as _;
///
/// let error = glidr::Pattern::load("missing.rle").unwrap_err();
/// assert_eq!((error.kind(), error.file()), (glidr::ErrorKind::Io, Some("missing.rle")));
/// let source = error.source().and_then(|source| source.downcast_ref::<std::io::Error>());
/// assert_eq!(source.unwrap().kind(), std::io::ErrorKind::NotFound);
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    cause: SharedCause,
    file: Option<String>,
    line: Option<usize>,
    /// The file within an archive that the line is about.
    member: Option<String>,
}

/// Shared, since a source cannot be cloned. It is only ever read, so a panic cannot leave it half changed.
#[derive(Clone, Debug)]
struct SharedCause(Arc<AssertUnwindSafe<Cause>>);

impl std::ops::Deref for SharedCause {
    type Target = Cause;

    fn deref(&self) -> &Cause {
        &self.0
    }
}

type Source = Box<dyn std::error::Error + Send + Sync>;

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

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{cause}")]
    Ambiguous { cause: String, choices: Vec<Choice> },
    #[error("{0}")]
    Invalid(String),
    #[error("the rule {} is unknown{suggestion}: write it like B3/S23, or put its .rule file beside the pattern or in GLIDR_RULES", quoted(.name))]
    UnknownRule { name: String, suggestion: String },
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{user} needs {} MiB of memory, but may use {} MiB", .needed.div_ceil(MIB), .allowed / MIB)]
    OverAllowance { user: &'static str, needed: usize, allowed: usize },
    #[error("{user} needs more than the {} MiB of memory that it may use", .allowed / MIB)]
    AllowanceExhausted { user: &'static str, allowed: usize },
    #[error("this machine cannot provide {} MiB of memory", .bytes.div_ceil(MIB))]
    MachineMemory { bytes: usize },
    #[error("cannot {action}: {source}")]
    Io { action: &'static str, source: io::Error },
    #[error("{message}")]
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    Device { message: String, source: Option<Source> },
}

const MIB: usize = 1 << 20;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        match *self.cause {
            Cause::Invalid(_) | Cause::Ambiguous { .. } | Cause::UnknownRule { .. } => ErrorKind::Invalid,
            Cause::Unsupported(_) => ErrorKind::Unsupported,
            Cause::TooLarge(_) => ErrorKind::TooLarge,
            Cause::OverAllowance { .. } | Cause::AllowanceExhausted { .. } | Cause::MachineMemory { .. } => {
                ErrorKind::OutOfMemory
            }
            Cause::Io { .. } => ErrorKind::Io,
            Cause::Device { .. } => ErrorKind::Device,
        }
    }

    /// The file at fault, or what stands for one, such as "standard input".
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line of the input at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Whether a rule was named for which no file was found, so that [another folder](crate::Loader::rules_dir) may help.
    pub fn is_unknown_rule(&self) -> bool {
        matches!(*self.cause, Cause::UnknownRule { .. })
    }

    /// If the input has several meanings, the ways to choose one.
    pub fn choices(&self) -> &[Choice] {
        match &*self.cause {
            Cause::Ambiguous { choices, .. } => choices,
            _ => &[],
        }
    }

    /// The message, with its [choices](Self::choices) as the caller's user would write them.
    pub fn worded(&self, spelling: impl Fn(&Choice) -> String) -> String {
        let mut text = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}, line {line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        text += &self.cause.to_string();
        if let Some(member) = &self.member {
            text += &format!(" (in the archive's {member})");
        }
        if !self.choices().is_empty() {
            let choices: Vec<String> = self.choices().iter().map(spelling).collect();
            text += &format!("; give {}", choices.join(" or "));
        }
        printable(&text)
    }

    fn new(cause: Cause) -> Self {
        Self { cause: SharedCause(Arc::new(AssertUnwindSafe(cause))), file: None, line: None, member: None }
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(Cause::Invalid(cause.into()))
    }

    pub(crate) fn ambiguous(cause: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self::new(Cause::Ambiguous { cause: cause.into(), choices: choices.into_iter().collect() })
    }

    pub(crate) fn unknown_rule(name: &str, suggestion: String) -> Self {
        Self::new(Cause::UnknownRule { name: name.into(), suggestion })
    }

    pub(crate) fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(Cause::Unsupported(cause.into()))
    }

    pub(crate) fn too_large(cause: impl Into<String>) -> Self {
        Self::new(Cause::TooLarge(cause.into()))
    }

    pub(crate) fn over_allowance(user: &'static str, needed: Option<usize>, allowed: usize) -> Self {
        Self::new(match needed {
            Some(needed) => Cause::OverAllowance { user, needed, allowed },
            None => Cause::AllowanceExhausted { user, allowed },
        })
    }

    pub(crate) fn machine_memory(bytes: usize) -> Self {
        Self::new(Cause::MachineMemory { bytes })
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn device(message: impl Into<String>, source: Option<Source>) -> Self {
        Self::new(Cause::Device { message: message.into(), source })
    }

    /// `action` follows "cannot", as in "read it".
    pub(crate) fn io(action: &'static str, source: io::Error) -> Self {
        Self::new(Cause::Io { action, source })
    }

    /// An error that already has its place, in a rule file say, keeps it.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }

    /// For a file that has no lines, and was read by way of a text.
    pub(crate) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    /// Names the file within an archive that the line is about.
    pub(crate) fn in_member(mut self, member: impl fmt::Display) -> Self {
        self.member = Some(member.to_string());
        self
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.worded(Choice::to_string))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}

/// A piece of the user's text, short and printable enough to stand in a message.
pub(crate) fn quoted(text: &str) -> String {
    const MOST: usize = 60;
    let mut shown = printable(&text[..text.char_indices().nth(MOST).map_or(text.len(), |(end, _)| end)]);
    if text.chars().nth(MOST).is_some() {
        shown.push_str("...");
    }
    format!("`{shown}`")
}

/// The text without what could steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
