//! Macrocell: a quadtree, a node to a line, children before parents, the root last.
//!
//! ```text
//! [M2] (glidr)
//! #R B3/S23        the rule
//! #G 100           the generation
//! .*$..*$***$      node 1: a two-state leaf, which is a picture of 8x8 cells
//! 4 0 0 0 1        node 2: a square of side 2^4, with node 1 as its south-east quarter
//! ```
//!
//! A line `k nw ne sw se` is a square of side 2^k, and k is its level. Its children are earlier nodes,
//! counted from 1, or 0 for an empty square. With more than two states there are no pictures: the
//! children of a node of level 1 are states.

mod nodes;
mod syntax;
mod write;

use super::draft::{Draft, Loaded, check_one_pattern};
use super::spec::{FileFormat, MarkedLine, Reader};
use super::writer::{Encoder, Format, Writer};
use crate::base::error::{Error, Result};
use crate::base::text::{Lines, after};
use crate::base::warning::WarningKind;
use nodes::Nodes;
use syntax::RULE_FILE_MARK;

pub(super) const FORMAT: FileFormat = FileFormat {
    name: "macrocell",
    key: "macrocell",
    extensions: &["mc"],
    reader: Reader::Marked { recognise, read },
    writer: Some(Writer { format: Format::Macrocell, encoder: Encoder::Whole(write::write) }),
};

fn recognise(candidate: &MarkedLine) -> bool {
    // The first version has the same nodes.
    candidate.opens_file_with("[M2]") || candidate.opens_file_with("[M1]")
}

fn read(text: &str, mut draft: Draft) -> Result<Loaded> {
    check_one_pattern(text, "[M2]")?;
    let mut lines = Lines::new(text).filled().skip(1).peekable();
    let head = std::iter::from_fn(|| lines.next_if(|(_, line)| line.starts_with('#')));
    read_head(head, &mut draft)?;
    let rule = draft.rule()?;

    let mut nodes = Nodes::new(&rule);
    let mut last_line = 1;
    for (number, line) in lines {
        last_line = number;
        let result = match line.as_bytes() {
            [b'#', b'R' | b'G', b' ', ..] => {
                Err(Error::invalid("the rule and the generation must come before the nodes"))
            }
            [b'#', ..] => read_directive(number, line, &mut draft),
            [b'.' | b'*' | b'$', ..] => nodes.read_picture(line),
            _ => nodes.read_node(line),
        };
        // A whole file ends with a line end.
        let is_broken_off = text.as_bytes().as_ptr_range().end == line.as_bytes().as_ptr_range().end;
        let cut_short = |error: Error| {
            if is_broken_off { Error::invalid(format!("it is cut short: {error}")) } else { error }
        };
        result.map_err(|error| cut_short(error).at_line(number))?;
    }

    // Nothing marks the end of a file, but a whole one leaves no node without a parent, unless it has a timeline.
    let orphans = nodes.orphans();
    if orphans > 0 && !text.contains("#FRAME") {
        let cause =
            format!("it is cut short: its last node lacks {orphans} of the others, so it is not the root");
        return Err(Error::invalid(cause).at_line(last_line));
    }
    draft.finish(rule, nodes.into_cells())
}

fn read_head<'a>(lines: impl Iterator<Item = (usize, &'a str)>, draft: &mut Draft) -> Result<()> {
    let mut rule_file = String::new();
    let mut first_line_of_rule = None;
    for (number, line) in lines {
        if let Some(rest) = line.strip_prefix(RULE_FILE_MARK)
            && (first_line_of_rule.is_some() || rest.starts_with(" @RULE"))
        {
            first_line_of_rule.get_or_insert(number);
            rule_file.push_str(rest.strip_prefix(' ').unwrap_or(rest));
            rule_file.push('\n');
        } else {
            read_directive(number, line, draft).map_err(|error| error.at_line(number))?;
        }
    }
    if let Some(line) = first_line_of_rule {
        draft.bundle_text(line, rule_file);
    }
    Ok(())
}

/// Reads a line that starts with `#`.
fn read_directive(number: usize, line: &str, draft: &mut Draft) -> Result<()> {
    if let Some(rule) = after(line, "#R ") {
        draft.name_rule(number, rule);
    } else if let Some(generation) = after(line, "#G ") {
        draft.set_generation(generation)?;
    } else if line.starts_with("#FRAMES") {
        draft.warn(WarningKind::TimelineIgnored);
    } else if !line.starts_with("#FRAME") {
        draft.notes.add_marked(&line[1..]);
    }
    Ok(())
}
