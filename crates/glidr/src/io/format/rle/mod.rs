//! Run-length encoding, the usual format.
//!
//! ```text
//! #CXRLE Pos=-1,0 Gen=100          the top-left cell and the generation
//! #N Glider                        notes
//! x = 3, y = 3, rule = B3/S23      the header
//! bo$2bo$3o!                       the body: b is dead, o alive, $ ends a row, and a count repeats
//! Found in 1969.                   whatever follows the ! is commentary
//! @RULE Name                       and from here on, the rule's own file
//! ```
//!
//! Every part but the body and its `!` may be missing.

mod body;
mod head;
mod script;
mod write;

use super::draft::{Draft, Loaded};
use super::spec::{FileFormat, MarkedLine, Reader};
use super::writer::{Encoder, Format, Writer};
use crate::base::error::{Error, Result};
use crate::base::text::{Lines, after, trimmed};
use crate::base::warning::WarningKind;
use crate::pattern::{Cells, Notes, placed};
use body::{Body, is_body};
use head::RleHead;
pub(super) use head::is_header;

pub(super) const FORMAT: FileFormat = FileFormat {
    name: "RLE",
    key: "rle",
    extensions: &["rle"],
    reader: Reader::Marked { recognise, read },
    writer: Some(Writer {
        format: Format::Rle,
        encoder: Encoder::Rows { write: write::write, limits: &[], loses: &[] },
    }),
};

fn recognise(candidate: &MarkedLine) -> bool {
    let line = candidate.line;
    if is_header(line) {
        // A grid may name its rule so too.
        return after(line, "rule").is_none() || candidate.text.contains(['$', '!']);
    }
    candidate.may_be_bare_cells() && is_body(line) && is_more_than_a_grid(line, candidate.text)
}

/// `ooo` is also a picture, and `101` a row. Only RLE has a count before a letter, or ends rows of letters with `$` or `!`.
fn is_more_than_a_grid(first_line: &str, text: &str) -> bool {
    let lines = Lines::new(text).filled().map(|(_, line)| line).skip_while(|&line| line != first_line);
    let mut body = lines.take_while(|line| is_body(line));
    let has_letters = body.clone().any(|line| line.contains(char::is_alphabetic));
    let has_count =
        first_line.starts_with(['1', '2', '3', '4', '5', '6', '7', '8', '9']) && first_line.ends_with('o');
    has_count || body.any(|line| line.contains('!') || (has_letters && line.contains('$')))
}

fn read(text: &str, mut draft: Draft) -> Result<Loaded> {
    let text = split_off_rule_file(text, &mut draft);
    let mut lines = Lines::new(text);
    let head = RleHead::read(&mut lines, &mut draft)?;
    if !draft.is_format_forced {
        // Comments that glidr has written under a position are those of a pattern which was read already.
        let start =
            head.start_of_body.filter(|_| head.position.is_some()).map(|(_, cells)| cells.as_ptr().addr());
        script::check_adds_no_cells(&text[start.map_or(0, |start| start - text.as_ptr().addr())..])?;
    }
    let rule = draft.rule()?;
    let body_lines = head.start_of_body.into_iter().chain(lines);
    let mut body = Body::new(&rule, text.len());
    if !read_body(body_lines, &mut body, &mut draft)? {
        // One line of bare cells is typed, and not downloaded.
        let lines = Lines::new(text).filled();
        if head.has_header || body.awaits_cell() || lines.clone().nth(1).is_some() {
            let last_line = lines.last().map_or(1, |(number, _)| number);
            return Err(Error::invalid("it is cut short: the cells do not end with `!`").at_line(last_line));
        }
    }
    let origin = head.position.unwrap_or_else(|| placed(&rule, head.size));
    draft.finish(rule, Cells::Rows(origin, body.into_rows()))
}

/// Hands the draft a rule whose definition follows the pattern, and returns what comes before it.
fn split_off_rule_file<'a>(text: &'a str, draft: &mut Draft) -> &'a str {
    let opens_line = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let Some(start) = memchr::memmem::find_iter(text.as_bytes(), b"@RULE").find(opens_line) else {
        return text;
    };
    let line = Lines::new(&text[..=start]).count();
    draft.bundle_text(line, text[start..].replace("\r\n", "\n").replace('\r', "\n"));
    &text[..start]
}

/// Says whether it came to the closing `!`.
fn read_body<'a>(
    mut lines: impl Iterator<Item = (usize, &'a str)>,
    body: &mut Body,
    draft: &mut Draft,
) -> Result<bool> {
    while let Some((number, line)) = lines.next() {
        if let Some(note) = trimmed(line).strip_prefix('#') {
            draft.notes.add_marked(note);
        } else if let Some(rest) = body.read_line(line).map_err(|error| error.at_line(number))? {
            keep_commentary(rest, &mut draft.notes);
            let mut later_pattern = None;
            for (number, line) in lines {
                keep_commentary(line, &mut draft.notes);
                if later_pattern.is_none() && starts_pattern(trimmed(line)) {
                    later_pattern = Some(number);
                }
            }
            if let Some(line) = later_pattern {
                draft.warn(WarningKind::LaterPatternIgnored.at_line(line));
            }
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a line after the `!` is too much like RLE to be commentary.
fn starts_pattern(line: &str) -> bool {
    let is_closed_row = line.starts_with(|first: char| first.is_ascii_digit()) && line.ends_with("o!");
    let has_rows = line.contains('$') && line.contains(['o', 'A']);
    (is_header(line) && line.contains(',')) || (is_body(line) && (has_rows || is_closed_row))
}

fn keep_commentary(line: &str, notes: &mut Notes) {
    let line = trimmed(line);
    if let Some(note) = line.strip_prefix('#') {
        notes.add_marked(note);
    } else if !line.is_empty() {
        notes.comments.push(line.into());
    }
}
