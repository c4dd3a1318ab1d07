//! LifeViewer's commands, which stand in a pattern's comments between `[[` and `]]`.
//!
//! They are of two kinds. The *looks* are colours and labels, which the page paints. The *tour* is the speed and the
//! camera through time, which the session follows as it plays.

mod looks;
mod parse;
#[cfg(test)]
mod tests;
mod themes;
mod tour;

use glidr::{BigInt, Pattern};

#[cfg(test)]
pub(crate) use looks::Label;
pub(crate) use looks::Looks;
pub(crate) use tour::{Tour, View, Waypoint};

#[derive(Clone, Default)]
pub(crate) struct Script {
    pub looks: Looks,
    pub tour: Tour,
}

impl Script {
    /// With a sentence about each command that could not be followed.
    pub fn of(pattern: &Pattern) -> (Self, Vec<String>) {
        let (_, source) = split_comments(pattern);
        let (mut looks, tour, warnings) = parse::commands(&source);
        let corner = pattern.bounds().map_or_else(<[BigInt; 2]>::default, |bounds| [bounds.x, bounds.y]);
        looks.corner = corner.map(|at| at.to_string());
        looks.source = source;
        (Self { looks, tour }, warnings)
    }

    /// What still holds after an edit, which begins another timeline.
    pub fn without_tour(&self) -> Self {
        let looks = Looks { source: String::new(), autostart: false, autofit: false, ..self.looks.clone() };
        Self { looks, tour: Tour::default() }
    }
}

/// The comments that are for people, and the commands.
pub(crate) fn split_comments(pattern: &Pattern) -> (String, String) {
    let comments = pattern.comments().join("\n");
    let mut rest = comments.as_str();
    let mut prose = String::new();
    let mut commands = Vec::new();
    while let Some((before, after)) = split_at_commands(rest)
        && let Some(end) = end_of_commands(after)
    {
        prose += before;
        commands.push(after[..end].trim().replace('\n', " "));
        rest = after[end + "]]".len()..].trim_start_matches(' ');
        let opens_line = before.is_empty() || before.ends_with('\n');
        rest = rest.strip_prefix('\n').filter(|_| opens_line).unwrap_or(rest);
    }
    ((prose + rest).trim_end().into(), commands.join(" "))
}

/// What stands before and after the opening brackets. A wiki's link has the same brackets, but no blank within them.
fn split_at_commands(text: &str) -> Option<(&str, &str)> {
    let mut splits =
        text.match_indices("[[").map(|(start, brackets)| (&text[..start], &text[start + brackets.len()..]));
    splits.find(|(_, after)| after.starts_with(char::is_whitespace))
}

/// Where the closing brackets are. Those in quotes do not count.
fn end_of_commands(text: &str) -> Option<usize> {
    let mut is_quoted = false;
    let closes = |&(index, symbol): &(usize, char)| {
        is_quoted = (is_quoted != (symbol == '"' && !text[..index].ends_with('\\'))) && symbol != '\n';
        !is_quoted && text[index..].starts_with("]]")
    };
    text.char_indices().find(closes).map(|(index, _)| index)
}
