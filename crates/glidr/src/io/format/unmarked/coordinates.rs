//! The coordinate file: the generations to run, the number of cells, and then x and y for each cell.
//!
//! ```text
//! 10 generations
//! 3 cells
//! (-1, 7), (0, 7), (1, 7)
//! ```
//!
//! People type these by hand, so numbers may be parted by any blanks, commas, semicolons or brackets,
//! and any words after a line's numbers are a remark.

use std::io::{self, Write};

use super::reading::{Flaw, Reading, Sheet, Standing};
use super::records::{Record, RecordKind};
use crate::base::count::parse_count;
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::io::format::numbers::{coordinate, is_numeric, is_padded};
use crate::io::format::spec::{FileFormat, Reader};
use crate::io::format::writer::{Encoder, Format, LIST_LIMITS, Loss, SpelledOut, Writer, write_cells};

pub(in crate::io::format) const FORMAT: FileFormat = FileFormat {
    name: "a coordinate file",
    key: "coordinates",
    extensions: &["txt"],
    reader: Reader::Unmarked(explain),
    writer: Some(Writer {
        format: Format::Coordinates,
        encoder: Encoder::Rows {
            write,
            limits: LIST_LIMITS,
            loses: &[Loss::States, Loss::RuleFile, Loss::Generation, Loss::Notes],
        },
    }),
};

/// A word that is meant as a number, and its record.
type Number<'a> = (&'a str, &'a Record<'a>);

fn explain(sheet: &Sheet) -> Result<Reading, Flaw> {
    let records = sheet.records.iter().filter(|record| record.is_data_in_list());
    let Some(first) = records.clone().next() else { return Err(Flaw::OtherFormat) };
    first.numbers().next().ok_or(Flaw::OtherFormat)?;
    if !sheet.is_forced && (first.is_item || records.clone().flat_map(Record::numbers).take(2).any(is_padded))
    {
        return Err(Flaw::OtherFormat);
    }
    let opening: Vec<usize> = records.clone().take(3).map(|record| record.numbers().count()).collect();
    let has_a_line_for_each_count = opening == [1, 1, 2];

    let mut reading = read(records.clone(), sheet);
    let has_one_line_of_cells =
        opening.len() == 1 || (has_a_line_for_each_count && records.clone().count() == 3);
    if reading.is_err() && has_one_line_of_cells {
        // A file whose lines were joined has its remarks among the numbers.
        let numbers = records.clone().flat_map(|record| {
            record.words().filter(|word| is_numeric(word)).map(move |word| (word, record))
        });
        reading = read_numbers(numbers, sheet).or(reading);
    }
    match reading {
        Ok(reading) if has_a_line_for_each_count || is_plainly_counted(records, &reading) => {
            Ok(Reading { standing: Standing::Conventional, ..reading })
        }
        Err(error) if has_a_line_for_each_count => Err(Flaw::Decisive(error)),
        reading => Ok(reading?),
    }
}

/// Whether blanks part the two counts, no line splits a cell, and the numbers are more than a grid's 0 and 1.
fn is_plainly_counted<'a>(records: impl Iterator<Item = &'a Record<'a>> + Clone, reading: &Reading) -> bool {
    let Some(first) = records.clone().next() else { return false };
    let is_parted_by_blanks = first.text.split_whitespace().next() == first.numbers().next();
    let has_whole_cells = records.clone().all(|record| record.numbers().count() % 2 == 0);
    let is_binary = records.flat_map(Record::numbers).all(|word| matches!(coordinate(word), Ok(0 | 1)));
    is_parted_by_blanks && has_whole_cells && !is_binary && reading.standing == Standing::Sound
}

fn read<'a>(records: impl Iterator<Item = &'a Record<'a>> + Clone, sheet: &Sheet) -> Result<Reading> {
    // Numbers come in twos, so a word after an odd one stands in a number's place.
    let mut numbers_so_far = 0;
    for record in records.clone() {
        let count = record.numbers().count();
        numbers_so_far += count;
        let awaits_y = numbers_so_far > 2 && numbers_so_far % 2 == 1;
        match record.words().nth(count) {
            Some(word) if awaits_y => {
                return Err(record.flaw(format!("{} stands where a y coordinate should", quoted(word))));
            }
            Some(word) if count == 0 && record.kind == RecordKind::Data && !record.is_item => {
                return Err(record.flaw(format!("{} stands where a number should", quoted(word))));
            }
            _ => {}
        }
    }
    read_numbers(records.flat_map(|record| record.numbers().map(move |word| (word, record))), sheet)
}

fn read_numbers<'a>(mut numbers: impl Iterator<Item = Number<'a>>, sheet: &Sheet) -> Result<Reading> {
    let parsed = |(word, record): Number| coordinate(word).map_err(|error| error.at_line(record.line()));
    let (generations, first) = numbers.next().ok_or_else(|| Error::invalid("it has no numbers"))?;
    let generations = parse_count(generations).map_err(|error| error.at_line(first.line()))?;
    let Some(count @ (word, promise)) = numbers.next() else {
        return Err(first.flaw("the number of cells must follow the number of generations"));
    };
    let promised = usize::try_from(parsed(count)?)
        .map_err(|_| promise.flaw(format!("{word} cannot be the number of cells")))?;

    let mut cells = Vec::new();
    while let Some(x @ (_, record)) = numbers.next() {
        if cells.len() == promised {
            let line = promise.line();
            return Err(
                record.flaw(format!("there are more cells than the {promised} that line {line} promises"))
            );
        }
        let y = numbers.next().ok_or_else(|| record.flaw("the last cell has an x but no y"))?;
        cells.push((parsed(x)?, parsed(y)?, 1));
    }
    if cells.len() != promised {
        return Err(promise.flaw(format!("{promised} cells are promised, but only {} follow", cells.len())));
    }
    Ok(Reading { generations: Some(generations), ..Reading::of_list(cells, sheet.rule, Standing::Sound) })
}

/// The file asks for no further generations, and counts from the grid's corner.
fn write(spelled_out: &SpelledOut, out: &mut dyn Write) -> io::Result<()> {
    let &SpelledOut { pattern, origin, rows } = spelled_out;
    if let Some(rule) = spelled_out.rule_label() {
        writeln!(out, "# {rule}")?;
    }
    writeln!(out, "0\n{}", rows.population())?;
    let corner = pattern.rule().topology().corner();
    write_cells(&[0, 1].map(|axis| &origin[axis] - corner[axis]), rows, out)
}
