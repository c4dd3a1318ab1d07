//! Text that has no mark of a format: a grid, a list of pairs or the coordinate file.
//!
//! The text is cut into [records] once. Each format then says, alone, whether it explains all of them, and
//! [`choose`] accepts one explanation or refuses:
//!
//! | Explained by | Outcome |
//! |---|---|
//! | one format, or several that give the same cells | It is read |
//! | several that differ, of which one has a higher [`Standing`] | That one is read |
//! | several that differ | It is refused, with the choices |
//! | none | It is refused with the flaw that the likeliest format found |

mod bad_values;
mod brackets;
pub(super) mod coordinates;
pub(super) mod grid;
mod json;
pub(super) mod pairs;
mod reading;
mod records;

pub(super) use reading::Explain;

use super::draft::{Draft, Loaded};
use super::spec::{FileFormat, Reader};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::base::problem::Choice;
use crate::base::warning::WarningKind;
use reading::{Flaw, Reading, Sheet, Standing};
use records::{Record, RecordKind};

const SCRIPT_OPENINGS: [&str; 4] = ["local g = golly", "g = golly", "import golly", "from glife"];

/// `formats` are those to try, the likeliest first.
pub(super) fn read(text: &str, formats: &[&'static FileFormat], mut draft: Draft) -> Result<Loaded> {
    let records = match json::records(text, &mut draft) {
        Some(records) => records?,
        None => records::split(text)?,
    };
    bad_values::check(&records)?;
    for record in records.iter().filter(|record| record.kind == RecordKind::Remark) {
        draft.add_remark(record.line(), &record.text);
    }
    let rule = draft.rule()?;
    let sheet = Sheet {
        records: &records,
        rule: &rule,
        alive: draft.alive.as_deref(),
        is_forced: formats.len() == 1,
    };
    let assumed = formats.iter().find(|format| {
        format.writer.as_ref().is_some_and(|writer| Some(writer.format) == draft.assumed_format)
    });
    let reading = match assumed.map(|format| explain(format, &sheet)) {
        Some(Ok(reading)) => reading,
        Some(Err(Flaw::Damage(error) | Flaw::TwoMeanings(error) | Flaw::Decisive(error))) => {
            choose(&sheet, formats).ok().filter(|reading| reading.board.size != [0; 2]).ok_or(error)?
        }
        Some(Err(Flaw::OtherFormat)) | None => choose(&sheet, formats)?,
    };
    drop(records);

    if reading.repeats > 0 {
        draft.warn(WarningKind::RepeatedCells(reading.repeats));
    }
    draft.generations_to_run = reading.generations.or(draft.generations_to_run);
    draft.finish_board(rule, reading.rows, reading.board)
}

fn explain(format: &FileFormat, sheet: &Sheet) -> Result<Reading, Flaw> {
    match format.reader {
        Reader::Unmarked(explain) => explain(sheet),
        Reader::Marked { .. } => Err(Flaw::OtherFormat),
    }
}

fn choose(sheet: &Sheet, formats: &[&'static FileFormat]) -> Result<Reading> {
    let mut readings = Vec::new();
    let mut flaws = Vec::new();
    let mut doubt = None;
    for &format in formats {
        match explain(format, sheet) {
            Ok(reading) => readings.push((format, reading)),
            Err(Flaw::Decisive(error)) => return Err(error),
            Err(Flaw::Damage(error)) => flaws.push(error),
            Err(Flaw::TwoMeanings(error)) => doubt = Some(error),
            Err(Flaw::OtherFormat) => {}
        }
    }

    let best = readings.iter().map(|(_, reading)| reading.standing).max().unwrap_or(Standing::Sound);
    if let Some(doubt) = doubt.filter(|_| best != Standing::Conventional) {
        return Err(doubt);
    }
    readings.retain(|(_, reading)| reading.standing == best);
    readings.dedup_by(|(_, later), (_, earlier)| later.rows == earlier.rows);
    match &readings[..] {
        [] => Err(flaws.into_iter().next().unwrap_or_else(|| unexplained(sheet.records, formats))),
        [_] => Ok(readings.remove(0).1),
        several => {
            let names: Vec<_> = several.iter().map(|(format, _)| format.name).collect();
            let cause = format!("it can be read as {}, and the cells would differ", names.join(" or as "));
            Err(Error::ambiguous(cause, several.iter().map(|(format, _)| Choice::Format(format.key))))
        }
    }
}

fn unexplained(records: &[Record], formats: &[&FileFormat]) -> Error {
    let Some(first) = records.iter().find(|record| !record.is_comment()) else {
        return Error::invalid("it has comments but no pattern");
    };
    if first.text.starts_with("@RULE") {
        return Error::invalid("it is a rule, not a pattern; give its name as the rule of a pattern");
    }
    if records
        .iter()
        .any(|record| SCRIPT_OPENINGS.iter().any(|opening| record.text.trim().starts_with(opening)))
    {
        return Error::invalid("it is a script for Golly, and glidr runs no scripts");
    }
    let expected = match formats {
        [only] => only.name,
        _ => "a pattern in any known format, such as RLE, a grid of two symbols or a list of pairs",
    };
    first.flaw(format!("{} does not start {expected}", quoted(first.text.trim())))
}
