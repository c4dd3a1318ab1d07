//! Reading files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::error::{Error, Result};

/// The most bytes that a kind of file may have.
#[derive(Clone, Copy)]
pub(crate) struct SizeLimit {
    pub bytes: u64,
    /// Such as "4 GiB, the limit for a file".
    pub in_words: &'static str,
}

impl SizeLimit {
    fn check(self, length: u64) -> Result<()> {
        if length > self.bytes {
            return Err(Error::too_large(format!("it is longer than {}", self.in_words)));
        }
        Ok(())
    }
}

/// Whether something other than a folder is there: a plain file, a pipe or a device.
pub(crate) fn can_be_opened_as_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_dir())
}

/// An empty file, as `touch` and `mktemp` make, holds nobody's work.
pub(crate) fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() > 0)
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// A file that is too long is refused before it is read.
pub(crate) fn read(path: &Path, limit: SizeLimit) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    limit.check(length)?;
    read_stream(file, length, limit)
}

pub(crate) fn read_from(source: &mut dyn Read, limit: SizeLimit) -> Result<Vec<u8>> {
    read_stream(source, 0, limit)
}

pub(crate) fn read_standard_input(limit: SizeLimit) -> Result<Vec<u8>> {
    read_from(&mut std::io::stdin(), limit)
}

/// A pipe has no length to go by, and a file can grow, so the limit is applied here too.
fn read_stream(source: impl Read, expected_length: u64, limit: SizeLimit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let expected_length = usize::try_from(expected_length).unwrap_or(usize::MAX);
    bytes.try_reserve_exact(expected_length).map_err(|_| Error::machine_memory(expected_length))?;
    source.take(limit.bytes + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    limit.check(bytes.len() as u64)?;
    Ok(bytes)
}

fn unreadable(error: std::io::Error) -> Error {
    Error::io("read it", error)
}
