//! What the selection is, or else the pattern.

use std::time::Duration;

use glidr::Identifier;
use serde::Serialize;

use super::packet::packet;
use crate::error::{Error, Result};
use crate::host::{Host, until_cancelled};
use crate::wording::{facts, object_name, verdict};

const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct IdentifyAnswer<'a> {
    /// Whether it is about the selection.
    selection: bool,
    name: Option<&'a str>,
    verdict: String,
    facts: Vec<(&'static str, String)>,
    census: Vec<CountedObject<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct CountedObject<'a> {
    /// The apgcode, if it has no name.
    name: &'a str,
    count: u64,
}

/// A selection is taken as it is now, and a whole pattern from its start. It gives up when the document
/// is replaced.
pub(super) fn answer(host: &impl Host) -> Result<Vec<u8>> {
    let session = host.session();
    let edition = session.edition();
    let start = session.document.timeline.start().clone();
    let document = session.document.clone();
    drop(session);

    let pattern = document.selected_cells().unwrap_or(Ok(start))?;
    let identifier = Identifier::new().time(TIME_LIMIT).options(host.options().clone());
    let is_uncancelled = until_cancelled(host);
    let is_wanted = || is_uncancelled() && host.session().edition() == edition;
    let identity = identifier.identify_while(&pattern, |_| is_wanted())?;
    if !is_wanted() {
        return Err(Error::Cancelled);
    }

    let mut census = Vec::new();
    for (apgcode, &count) in identity.census.iter().flatten() {
        let name = object_name(pattern.rule(), apgcode).unwrap_or(apgcode);
        census.push(CountedObject { name, count });
    }
    let answer = IdentifyAnswer {
        selection: document.selection.is_some(),
        name: identity.name,
        verdict: verdict(&identity),
        facts: facts(&identity),
        census,
    };
    Ok(packet(&answer, &[]))
}
