//! Some cells as the bytes of a file, for the page to download or to copy.

use glidr::{ErrorKind, Format};
use serde::{Deserialize, Serialize};

use super::packet::packet;
use crate::edition::Edition;
use crate::error::Result;
use crate::host::{Host, loader_of};
use crate::wording::sentences;

/// Which cells to write, and in which format.
#[derive(Deserialize)]
pub struct SaveRequest {
    extension: String,
    part: Part,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Part {
    /// The pattern as it was opened or last edited.
    Start,
    Present,
    /// The selected cells, or else all of the present generation.
    Selection,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct SaveAnswer {
    /// That of the format that was written, which may not be the one asked for.
    extension: String,
    notes: Vec<String>,
    /// The edition whose edits the file has, whole. There is none for another generation, or if the format has lost some.
    holds: Option<Edition>,
}

pub(super) fn answer(host: &impl Host, request: SaveRequest) -> Result<Vec<u8>> {
    let session = host.session();
    let edition = session.edition();
    let document = session.document.clone();
    drop(session);

    let present = document.timeline.present().pattern.clone();
    let pattern = match request.part {
        Part::Start => document.timeline.start().clone(),
        Part::Present => present,
        Part::Selection => document.selected_cells().unwrap_or(Ok(present))?,
    };

    let mut file = Vec::new();
    let (extension, notes) = match Format::from_extension(&request.extension)?.write(&pattern, &mut file) {
        Ok(warnings) => (request.extension, sentences(&warnings)),
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            Format::Macrocell.write(&pattern, &mut file)?;
            ("mc".into(), vec![format!("It is written as macrocell, since {error}.")])
        }
        Err(error) => return Err(error.into()),
    };
    let reads_back = || loader_of(host).read(&file).is_ok_and(|loaded| document.starts_like(&loaded.pattern));
    let holds = (request.part != Part::Selection && reads_back()).then_some(edition);
    Ok(packet(&SaveAnswer { extension, notes, holds }, &file))
}
