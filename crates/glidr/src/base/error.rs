//! The one error type of the library.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io};

use super::message::{place, printable};
use super::problem::{Choice, Problem};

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
    problem: SharedProblem,
    file: Option<String>,
    line: Option<usize>,
    /// The file within an archive that the line is about.
    member: Option<String>,
}

/// Shared, since a source cannot be cloned. It is only ever read, so a panic cannot leave it half changed.
#[derive(Clone, Debug)]
struct SharedProblem(Arc<AssertUnwindSafe<Problem>>);

impl std::ops::Deref for SharedProblem {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        match self.problem() {
            Problem::Invalid(_) | Problem::Ambiguous { .. } | Problem::UnknownRule { .. } => {
                ErrorKind::Invalid
            }
            Problem::Unsupported(_)
            | Problem::FormatWouldLose(_)
            | Problem::PictureExtension(_)
            | Problem::MissingFeature(_) => ErrorKind::Unsupported,
            Problem::TooLarge(_) => ErrorKind::TooLarge,
            Problem::OverMemoryLimit { .. } | Problem::MachineMemory(_) => ErrorKind::OutOfMemory,
            Problem::Io { .. } => ErrorKind::Io,
            Problem::Device { .. } => ErrorKind::Device,
        }
    }

    /// What went wrong, with its facts.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The file at fault, or what stands for one, such as "standard input".
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line of the input at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// If the input has several meanings, the ways to choose one.
    fn choices(&self) -> &[Choice] {
        match self.problem() {
            Problem::Ambiguous { choices, .. } => choices,
            _ => &[],
        }
    }

    /// The message, with any [`Choice`] as the caller's user would write them.
    pub fn worded(&self, spelling: impl Fn(&Choice) -> String) -> String {
        let mut text = format!("{}{}", place(self.file(), self.line), self.problem());
        if let Some(member) = &self.member {
            text += &format!(" (in the archive's {member})");
        }
        if !self.choices().is_empty() {
            let choices: Vec<String> = self.choices().iter().map(spelling).collect();
            text += &format!("; give {}", choices.join(" or "));
        }
        printable(&text)
    }

    pub(crate) fn new(problem: Problem) -> Self {
        Self {
            problem: SharedProblem(Arc::new(AssertUnwindSafe(problem))),
            file: None,
            line: None,
            member: None,
        }
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(Problem::Invalid(cause.into()))
    }

    pub(crate) fn ambiguous(cause: impl Into<String>, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self::new(Problem::Ambiguous { cause: cause.into(), choices: choices.into_iter().collect() })
    }

    pub(crate) fn unknown_rule(name: &str, suggestion: String) -> Self {
        Self::new(Problem::UnknownRule { name: name.into(), suggestion })
    }

    pub(crate) fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(Problem::Unsupported(cause.into()))
    }

    pub(crate) fn too_large(cause: impl Into<String>) -> Self {
        Self::new(Problem::TooLarge(cause.into()))
    }

    pub(crate) fn over_allowance(user: &'static str, needed: Option<usize>, allowed: usize) -> Self {
        Self::new(Problem::OverMemoryLimit { user, needed, allowed })
    }

    pub(crate) fn machine_memory(bytes: usize) -> Self {
        Self::new(Problem::MachineMemory(bytes))
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn device(message: impl Into<String>, source: Option<super::problem::Source>) -> Self {
        Self::new(Problem::Device { message: message.into(), source })
    }

    /// `action` follows "cannot", as in "read it".
    pub(crate) fn io(action: &'static str, source: io::Error) -> Self {
        Self::new(Problem::Io { action, source })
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
        match self.problem() {
            Problem::Io { source, .. } => Some(source),
            Problem::Device { source, .. } => Some(source.as_deref()?),
            _ => None,
        }
    }
}
