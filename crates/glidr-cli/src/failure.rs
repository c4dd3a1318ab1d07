//! How a command ends badly, and how it speaks.

use std::fmt::Display;
use std::io::{self, Write};

use console::style;
use glidr::{Choice, Problem, Warning};

use crate::report::printable_lines;
use crate::shell;

pub const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;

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

impl Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Library(error) => write!(out, "{}{}", error.worded(as_option), remedy(error.problem())),
            Self::Stream(error) => error.fmt(out),
            Self::Refused(message) | Self::Usage(message) => printable_lines(message).fmt(out),
            Self::Reported(_) => Ok(()),
        }
    }
}

/// What the command's user can do about it.
fn remedy(problem: &Problem) -> &'static str {
    match problem {
        Problem::UnknownRule { .. } => ", or name its folder with --rules-dir",
        Problem::PictureExtension(_) => "; glidr render draws those",
        Problem::OverMemoryLimit { .. } => "; --memory sets that limit",
        _ => "",
    }
}

fn as_option(choice: &Choice) -> String {
    match choice {
        Choice::Format(key) => format!("--input-format {key}"),
        Choice::Alive(symbol) => format!("--alive {}", shell::quoted(symbol.as_ref())),
    }
}

impl Failure {
    /// Returns the exit status.
    pub fn report(self) -> u8 {
        match self {
            // The reader has seen all that it wants.
            Self::Stream(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
            Self::Reported(status) => status,
            failure => {
                complain(&failure);
                if matches!(failure, Self::Usage(_)) { BAD_USAGE } else { FAILED }
            }
        }
    }
}

pub fn complain(error: impl Display) {
    say(format_args!("{} {error}", style("error:").for_stderr().red().bold()));
}

pub fn warn(warnings: &[Warning]) {
    for warning in warnings {
        warn_of(warning);
    }
}

pub fn warn_of(warning: impl Display) {
    let warning = printable_lines(&warning.to_string());
    say(format_args!("{} {warning}", style("warning:").for_stderr().yellow().bold()));
}

pub fn print(text: &str) -> Result<(), Failure> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
