//! How a command ends badly, and how it speaks on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use console::style;

pub enum Failure {
    Library(glidr::Error),
    /// Standard input or output failed.
    Stream(io::Error),
    Refused(String),
    Usage(String),
    /// It has been explained already; this is the exit status.
    Reported(u8),
}

impl From<glidr::Error> for Failure {
    fn from(error: glidr::Error) -> Self {
        Self::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Stream(error)
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            // The reader has seen all that it wants.
            Self::Stream(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Stream(error) => complain(error),
            Self::Library(error) => complain(error),
            Self::Refused(message) => complain(message),
            Self::Usage(message) => {
                complain(message);
                return ExitCode::from(2);
            }
            Self::Reported(status) => return ExitCode::from(status),
        }
        ExitCode::FAILURE
    }
}

pub fn complain(error: impl Display) {
    say(format_args!("{} {error}", style("error:").for_stderr().red().bold()));
}

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        say(format_args!("{} {warning}", style("warning:").for_stderr().yellow().bold()));
    }
}

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
