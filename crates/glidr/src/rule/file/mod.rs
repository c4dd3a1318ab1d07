//! Golly's `.rule` files.
//!
//! ```text
//!     @TABLE --table--> transitions --decide--> nodes --> Diagram, or if that would be vast a Matcher
//!     @TREE  --tree---------------------------> nodes --> Diagram
//! ```

mod decide;
mod line;
mod matcher;
mod nodes;
mod table;
#[cfg(test)]
pub(super) mod tests;
mod tree;

use std::sync::Arc;

use glidr_kernel::logic::{CellRule, Diagram};

use crate::base::error::{Error, Result};
use crate::base::text::Lines;
use line::Line;
use matcher::Matcher;

/// What a file defines.
#[derive(Debug, PartialEq)]
pub(super) enum Lookup {
    Diagram(Arc<Diagram>),
    Matcher(Arc<Matcher>),
}

impl Lookup {
    pub fn states(&self) -> usize {
        match self {
            Self::Diagram(diagram) => diagram.states,
            Self::Matcher(matcher) => matcher.states,
        }
    }

    pub fn rule(&self) -> Arc<dyn CellRule> {
        match self {
            Self::Diagram(diagram) => diagram.clone(),
            Self::Matcher(matcher) => matcher.clone(),
        }
    }

    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let rule = self.rule();
        let states: Vec<u8> = rule.cells().iter().map(|&(dx, dy)| state_at(dx, dy)).collect();
        rule.next_state(&states)
    }
}

enum Section<'a> {
    Table(&'a [Line<'a>]),
    Tree(&'a [Line<'a>]),
}

/// `text` starts after line `lines_before` of its file.
pub(super) fn read(text: &str, lines_before: usize) -> Result<Lookup> {
    let lines = lines_of(text, lines_before);
    let lookup = match defining_section(&lines)? {
        Section::Table(body) => {
            let table = table::read(body)?;
            match decide::diagram(&table) {
                Some(diagram) => Lookup::Diagram(diagram.into()),
                None => Lookup::Matcher(Matcher::new(&table)?.into()),
            }
        }
        Section::Tree(body) => Lookup::Diagram(tree::read(body)?.into()),
    };
    if lookup.next_state(|_, _| 0) != 0 {
        return Err(Error::unsupported(
            "the rule brings empty space to life, which only rule strings with B0 may do",
        ));
    }
    Ok(lookup)
}

fn lines_of(text: &str, lines_before: usize) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (number, line) in Lines::new(text).filled() {
        let text = line.split_once('#').map_or(line, |(text, _comment)| text).trim();
        if !text.is_empty() {
            lines.push(Line { number: lines_before + number, text });
        }
    }
    lines
}

/// The first `@TABLE` or `@TREE`. An old file that is nothing but one needs no heading.
fn defining_section<'a>(lines: &'a [Line<'a>]) -> Result<Section<'a>> {
    let body_after = |heading: usize| {
        let rest = &lines[heading + 1..];
        &rest[..rest.iter().position(Line::is_heading).unwrap_or(rest.len())]
    };
    for (place, line) in lines.iter().enumerate() {
        if line.text.eq_ignore_ascii_case("@TABLE") {
            return Ok(Section::Table(body_after(place)));
        }
        if line.text.eq_ignore_ascii_case("@TREE") {
            return Ok(Section::Tree(body_after(place)));
        }
    }
    if lines.iter().any(Line::is_heading) {
        return Err(Error::invalid("the rule has neither a @TABLE nor a @TREE"));
    }
    let is_tree = lines.first().is_some_and(|line| line.text.starts_with("num_"));
    Ok(if is_tree { Section::Tree(lines) } else { Section::Table(lines) })
}
