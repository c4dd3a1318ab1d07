//! Telling a format by its mark.
//!
//! Files open with comments, titles and prose that could belong to any format. So each line in turn is
//! shown to every format that has a mark, until one of them claims it.

use super::spec::{FileFormat, MarkedLine, Reader, is_comment};
use crate::base::error::{Error, Result};
use crate::base::text::Lines;

/// Binary files have a zero among their first bytes, and text has none.
const BYTES_SEARCHED_FOR_ZERO: usize = 4096;

/// `None` if the text has no mark.
pub(super) fn marked_format(
    text: &str,
    formats: &'static [FileFormat],
) -> Result<Option<&'static FileFormat>> {
    refuse_other_kinds_of_file(text)?;
    let mut candidate =
        MarkedLine { line: "", text, is_first: true, follows_prose: false, follows_position: false };
    Ok(Lines::new(text).filled().find_map(|(_, line)| {
        candidate.line = line;
        let claims = |format: &&FileFormat| match format.reader {
            Reader::Marked { recognise, .. } => recognise(&candidate),
            Reader::Unmarked(_) => false,
        };
        let claimant = formats.iter().find(claims);
        let is_viewer_script = line.starts_with("[[");
        candidate.is_first = false;
        candidate.follows_prose |= !is_comment(line) && !is_viewer_script;
        candidate.follows_position |= line.starts_with("#P");
        claimant
    }))
}

fn refuse_other_kinds_of_file(text: &str) -> Result<()> {
    let Some((number, first_line)) = Lines::new(text).filled().next() else {
        return Err(Error::invalid("it is empty"));
    };
    if text.bytes().take(BYTES_SEARCHED_FOR_ZERO).any(|byte| byte == 0) {
        return Err(Error::invalid("it is not a pattern, nor even text"));
    }
    if first_line.starts_with('<') {
        let cause = "it is a web page, not a pattern; download the pattern file itself";
        return Err(Error::invalid(cause).at_line(number));
    }
    Ok(())
}
