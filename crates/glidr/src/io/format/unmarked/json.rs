//! JSON: a list of rows or of cells, alone or as the one such member of an object.
//!
//! ```text
//! [[0, 1, 0], [0, 0, 1]]      [".O.", "..O"]      [{"x": 1, "y": 0}]      {"rule": "B36/S23", "cells": [[1, 0]]}
//! ```

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::records::Record;
use crate::base::count::parse_count;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::text::Lines;
use crate::io::format::draft::Draft;

/// Values are kept as their text, which costs no memory and tells their lines.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Lists of numbers that say nothing that the cells do not.
const SIZE_MEMBERS: [&str; 3] = ["size", "shape", "dimensions"];

/// A record for each row or cell. `None` if the text is not a list or an object in JSON.
pub(super) fn records<'a>(text: &'a str, draft: &mut Draft) -> Option<Result<Vec<Record<'a>>>> {
    let document: &RawValue = serde_json::from_str(text).ok()?;
    if items_of(document).is_none() && members_of(document).is_none() {
        return None;
    }
    let mut place = TextPosition { text, offset: 0, line: 1 };
    Some(list_in(document, place, draft).and_then(|list| list_as_records(list, &mut place)))
}

fn items_of(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok())?
}

fn members_of(value: &RawValue) -> Option<Object<'_>> {
    value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok())?
}

fn string_of(value: &RawValue) -> Option<String> {
    serde_json::from_str(value.get()).ok()
}

/// The value itself, or its one member that is a list. The other members go to the draft.
fn list_in<'a>(value: &'a RawValue, start: TextPosition, draft: &mut Draft) -> Result<&'a RawValue> {
    let Some(members) = members_of(value) else { return Ok(value) };
    let mut lists = Vec::new();
    for (name, member) in &members {
        let line = start.clone().move_to(member);
        let text = || string_of(member).unwrap_or_else(|| member.get().into());
        match name.to_lowercase().as_str() {
            name if SIZE_MEMBERS.contains(&name) => {}
            _ if member.get().starts_with(['[', '{']) => lists.push((quoted(name), *member)),
            "generations" => draft.generations_to_run = parse_count(&text()).ok(),
            _ => draft.add_remark(line, &format!("{name}: {}", text().replace(['\n', '\r'], " "))),
        }
    }
    match &lists[..] {
        [(_, list)] => list_in(list, start, draft),
        [] => Err(Error::invalid("no member of this JSON object is a list of rows or of cells")),
        several => {
            let names: Vec<_> = several.iter().map(|(name, _)| name.as_str()).collect();
            let cause =
                format!("this JSON object has several lists, {}; keep only the cells", names.join(" and "));
            Err(Error::invalid(cause))
        }
    }
}

fn list_as_records<'a>(list: &'a RawValue, place: &mut TextPosition) -> Result<Vec<Record<'a>>> {
    let mut records = Vec::new();
    let mut heading = None;
    for item in items_of(list).unwrap_or_default() {
        let line = place.move_to(item);
        let flaw = |cause: &str| Error::invalid(cause).at_line(line);
        if let Some(fields) = item.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            if fields.contains(['[', '{']) {
                return Err(flaw(
                    "this JSON has a list within a row, and so several boards; save each on its own",
                ));
            }
            records.push(Record::of_item(line, fields.trim()));
        } else if let Some(members) = members_of(item) {
            // A list of objects is a table, with the names of their members as its heading.
            let names = members.keys().cloned().collect::<Vec<_>>().join(",");
            if heading.is_none() {
                records.push(Record::of_item(line, names.clone()));
            }
            if *heading.get_or_insert_with(|| names.clone()) != names {
                return Err(flaw("this JSON object has other members than the first"));
            }
            let values: Vec<_> = members.values().map(|value| value.get()).collect();
            records.push(Record::of_item(line, values.join(",")));
        } else if let Some(row) = string_of(item) {
            records.push(Record::of_item(line, row));
        } else {
            return Err(flaw(
                "this JSON list is flat; it needs a list for each row, or for each cell's x and y",
            ));
        }
    }
    if records.is_empty() {
        return Err(Error::invalid("this JSON list is empty"));
    }
    Ok(records)
}

/// A place in the text, which only moves forwards.
#[derive(Clone, Copy)]
struct TextPosition<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl TextPosition<'_> {
    /// Returns the line on which the value starts.
    fn move_to(&mut self, value: &RawValue) -> usize {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.line += Lines::new(&self.text[self.offset..=start]).count() - 1;
        self.offset = start;
        self.line
    }
}
