//! Numbers, names and tables as several commands print them.

use std::fmt::Display;

use console::Term;
use glidr::{Census, Identity, Pattern, Rule};
use glidr_viewer::wording::verdict;
pub use glidr_viewer::wording::{grouped, object_name};
use serde_json::{Number, Value};

use crate::values::Size;

/// In characters; `None` if the output does not go to a terminal.
pub fn terminal_size() -> Option<Size<u16>> {
    let terminal = Term::stdout();
    if !terminal.is_term() {
        return None;
    }
    let (height, width) = terminal.size_checked()?;
    Some(Size { width, height })
}

/// A user's text without what could steer a terminal or spoil an SVG.
pub fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// The same, but the text keeps its line ends.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}

/// A spreadsheet would take a user's text such as `=A1` for a formula.
pub fn spreadsheet_text(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// The fields of `identify --json`.
pub fn identity_as_json(identity: &Identity) -> Value {
    identity.to_json().parse().expect("it is JSON")
}

/// A JSON integer with all its digits.
pub fn integer(number: impl Display) -> Value {
    number.to_string().parse::<Number>().map_or(Value::Null, Value::Number)
}

/// What a pattern leaves in the end, such as "2 x block + glider".
pub fn remains(identity: &Identity) -> String {
    let Some(census) = &identity.census else { return verdict(identity) };
    let rule = identity.outcome.rule();
    let object = |(apgcode, &count): (&String, &u64)| {
        let name = object_name(rule, apgcode).unwrap_or(apgcode);
        if count == 1 { name.into() } else { format!("{count} x {name}") }
    };
    if census.is_empty() { "nothing".into() } else { Vec::from_iter(census.iter().map(object)).join(" + ") }
}

/// Its cells, with no header or comment.
pub fn rle_on_a_line(pattern: &Pattern) -> Result<String, glidr::Error> {
    Ok(pattern.to_rle()?.lines().filter(|line| !line.starts_with(['#', 'x'])).collect())
}

struct ObjectRow<'a> {
    count: String,
    name: &'static str,
    seed: String,
    apgcode: &'a str,
}

/// A line for each object: its count, name and apgcode, and a seed if there is a census to ask.
pub fn object_table(rule: &Rule, objects: &[(&str, u64)], census: Option<&Census>) -> String {
    let mut rows = Vec::new();
    for &(apgcode, count) in objects {
        let seed = census.and_then(|census| census.samples(apgcode).into_iter().next());
        rows.push(ObjectRow {
            count: grouped(count),
            name: object_name(rule, apgcode).unwrap_or(""),
            seed: seed.unwrap_or_default(),
            apgcode,
        });
    }
    let count_width = column_width(rows.iter().map(|row| row.count.as_str()));
    let name_width = column_width(rows.iter().map(|row| row.name));
    let seed_width = column_width(rows.iter().map(|row| row.seed.as_str()));
    let mut table = String::new();
    for ObjectRow { count, name, seed, apgcode } in rows {
        table += &format!("{count:>count_width$}  {name:name_width$}{seed:seed_width$}{apgcode}\n");
    }
    table
}

/// With a gap, unless the column is empty.
fn column_width<'a>(cells: impl Iterator<Item = &'a str>) -> usize {
    const GAP: usize = 2;
    match cells.map(|cell| cell.chars().count()).max() {
        None | Some(0) => 0,
        Some(widest) => widest + GAP,
    }
}
