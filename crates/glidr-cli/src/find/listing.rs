//! What was found, in words and as JSON.

use std::time::Duration;

use glidr::find::{Finding, Outcome};
use glidr::{Identifier, Identity, Kind, Pattern};
use glidr_viewer::wording::verdict;
use serde_json::json;

use super::room::Room;
use super::sought::Sought;
use crate::failure::Failure;
use crate::report::{grouped, identity_as_json, integer, remains};
use crate::stop::{Watch, deadline_after};

/// A predecessor may become anything, so its fate is not worth a long wait.
const TIME_TO_IDENTIFY: Duration = Duration::from_millis(500);

/// For all the answers of a search that was stopped.
const TIME_AFTER_STOP: Duration = Duration::from_secs(2);

fn identified<'a>(finding: &'a Finding, sought: &Sought) -> Result<Vec<(&'a Pattern, Identity)>, Failure> {
    let identifier = Identifier::new().time(TIME_TO_IDENTIFY).options(sought.common().machine.options());
    // Another signal leaves the rest unknown.
    let watch = Watch::new(deadline_after(finding.is_stopped.then_some(TIME_AFTER_STOP)))?;
    let identities = identifier.identify_all_while(&finding.patterns, |_| watch.stop().is_none());
    finding.patterns.iter().zip(identities).map(|(pattern, identity)| Ok((pattern, identity?))).collect()
}

pub fn as_json(finding: &Finding, sought: &Sought) -> Result<String, Failure> {
    let mut lines = String::new();
    for (pattern, identity) in identified(finding, sought)? {
        let identity = identity_as_json(&identity);
        let population = integer(pattern.population());
        let object = json!({"outcome": "found", "population": population, "rle": pattern.to_rle()?, "identity": identity});
        lines += &format!("{object}\n");
    }
    if finding.patterns.is_empty() {
        let mut object = json!({"outcome": finding.outcome.to_string()});
        if let Some(orphan) = finding.orphan {
            object["orphan"] = orphan.into();
        }
        if let Sought::Synthesis { window, .. } = sought {
            object["window"] = (*window).into();
        }
        if let Some(partial) = &finding.partial {
            object["partial"] = partial.to_rle()?.into();
        }
        if let Some(picture) = &finding.continuation {
            object["like"] = picture.to_string().into();
        }
        lines += &format!("{object}\n");
    }
    Ok(lines)
}

pub fn in_words(finding: &Finding, sought: &Sought) -> Result<String, Failure> {
    let mut paragraphs = Vec::new();
    for (pattern, identity) in identified(finding, sought)? {
        paragraphs.push(headline(pattern, &identity, sought));
        paragraphs.push(format!("{pattern}\n\n{}", pattern.to_rle()?.trim_end()));
    }
    if finding.patterns.is_empty() {
        paragraphs.push(lack(finding, sought));
    }
    if let Some(partial) = &finding.partial {
        paragraphs.push(format!("The longest partial result:\n\n{partial}"));
    }
    Ok(paragraphs.join("\n\n") + "\n")
}

fn headline(pattern: &Pattern, identity: &Identity, sought: &Sought) -> String {
    const GLIDER_CELLS: u32 = 5;
    let name = identity.name.map(|name| format!(" ({name})")).unwrap_or_default();
    let cells = grouped(pattern.population());
    let verdict = verdict(identity);
    match (sought, &identity.rule_range) {
        (Sought::Predecessor { .. }, _) => {
            format!("Found {cells} cells: a predecessor{name}. On its own: {verdict}")
        }
        (Sought::Synthesis { .. }, _) => {
            let gliders = pattern.population() / GLIDER_CELLS;
            let time = identity.lifespan.map(|lifespan| format!(" in {} generations", grouped(lifespan)));
            format!(
                "Found a {gliders}-glider synthesis, which leaves {}{}",
                remains(identity),
                time.unwrap_or_default()
            )
        }
        (Sought::Catalysts(_), _) if identity.kind == Kind::Settles => {
            format!("Found catalysts. With them it leaves {}", remains(identity))
        }
        (Sought::Catalysts(_), _) => format!("Found catalysts. With them: {verdict}{name}"),
        (Sought::Rule { .. }, Some([least, most])) => {
            format!("Found {verdict}, in every rule\n  from {least}\n  to   {most}")
        }
        _ => format!("Found {cells} cells: {verdict}{name}"),
    }
}

fn lack(finding: &Finding, sought: &Sought) -> String {
    if let (Outcome::None, Sought::Synthesis { window, .. }) = (finding.outcome, sought) {
        return format!(
            "There is none with so few gliders, if each meets the reaction within {window} generations of its start."
        );
    }
    let sentence = match (finding.outcome, finding.orphan, sought) {
        (Outcome::Unknown, ..) if finding.is_stopped => "Nothing has been found so far.",
        (Outcome::Unknown, _, Sought::Rule { .. }) => "There is none in which it stays small.",
        (_, _, Sought::Rule { .. }) => "There is no such rule.",
        (Outcome::Unknown, ..) => {
            "There is none in the largest rooms that were tried, but there may be a larger one."
        }
        (_, _, Sought::Catalysts(_)) => "There are no such catalysts.",
        (_, Some(true), Sought::Predecessor { generations: 1, .. }) => {
            "There is none in any room: the pattern is a Garden of Eden."
        }
        (_, Some(true), _) => "There is none in any room.",
        (_, Some(false), _) => "There is none within the margin, but a larger --margin may have one.",
        _ if sought.room().is_some_and(Room::has_fixed_mirror) => {
            "There is none in this room. A width of one more or less has the other kind of mirror."
        }
        _ => "There is none in this room.",
    };
    sentence.into()
}
