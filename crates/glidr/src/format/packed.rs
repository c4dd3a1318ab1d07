//! Compressed files.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};

/// What gzip holds; anything else as it is.
pub(super) fn unpacked(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if bytes.starts_with(&[0x1F, 0x8B]) {
        inflate(MultiGzDecoder::new(bytes), bytes.len(), "gzip").map(Cow::Owned)
    } else {
        Ok(bytes.into())
    }
}

fn inflate(source: impl Read, packed_bytes: usize, kind: &str) -> Result<Vec<u8>> {
    let (most, mut text) = ((128 << 20) + 64 * packed_bytes as u64, Vec::new());
    match source.take(most + 1).read_to_end(&mut text) {
        Err(error) => Err(Error::invalid(format!("the {kind} data is damaged or cut short: {error}"))),
        Ok(length) if length as u64 > most => Err(Error::too_large(format!(
            "it unpacks to more than {} MiB, the limit for a {kind} file of this size",
            most >> 20
        ))),
        Ok(_) => Ok(text),
    }
}
