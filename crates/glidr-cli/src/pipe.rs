//! `-` as the name of an output.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use glidr::{ErrorKind, Format, Pattern, job};

use crate::failure::{Failure, print, say, warn};
use crate::report::printable_lines;

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

/// Writes RLE. A pattern that is too large for that is saved in a file, so that no work is lost.
pub fn write(pattern: &Pattern) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    // A comment must not steer a terminal.
    let mut for_terminal = Vec::new();
    let file: &mut dyn Write = if io::stdout().is_terminal() { &mut for_terminal } else { &mut out };
    match Format::Rle.write(pattern, file) {
        Ok(warnings) => warn(&warnings),
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            say(format_args!("The pattern is saved as {}.", job::rescue(pattern)?.path.display()));
            return Err(error.into());
        }
        Err(error) if is_closed_pipe(&error) => return Ok(()),
        Err(error) => return Err(error.into()),
    }
    out.flush()?;
    print(&printable_lines(&String::from_utf8_lossy(&for_terminal)))
}

fn is_closed_pipe(error: &glidr::Error) -> bool {
    let source = std::error::Error::source(error).and_then(|source| source.downcast_ref::<io::Error>());
    source.is_some_and(|source| source.kind() == io::ErrorKind::BrokenPipe)
}
