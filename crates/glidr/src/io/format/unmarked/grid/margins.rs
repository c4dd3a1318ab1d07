//! What stands round the rows of a grid: ornaments, a size, and the labels that a spreadsheet puts on rows and columns.

use super::symbols::{Separation, Symbol, unquoted};
use crate::base::error::{Error, Result};
use crate::base::message::quoted;
use crate::io::format::numbers::{is_numeric, is_padded};
use crate::io::format::unmarked::records::{Record, RecordKind, is_prose};

/// A size, and perhaps a count of generations, are at most so many numbers.
const MOST_HEAD_NUMBERS: usize = 4;

/// What R and spreadsheets put before the number of a column.
const COLUMN_PREFIXES: [&str; 7] = ["", "v", "x", "c", "col", "column", "var"];
/// What pandas and people call the column that numbers the rows.
const INDEX_NAMES: [&str; 4] = ["", "index", "row", "unnamed: 0"];

/// The records that are rows or lines of numbers, without the rulings that are only ornaments.
pub(super) fn without_ornaments<'a>(records: &'a [Record<'a>]) -> Vec<&'a Record<'a>> {
    const SAMPLE: usize = 1000;
    let data =
        records.iter().filter(|record| record.kind == RecordKind::Data && head_numbers(record).is_none());
    let mut signs: Vec<char> =
        data.flat_map(|record| record.text.chars().take(SAMPLE)).take(SAMPLE * SAMPLE).collect();
    signs.retain(|sign| !sign.is_whitespace());
    signs.sort_unstable();
    signs.dedup();
    let is_ornament = |record: &Record| {
        let sign = record.text.trim().chars().next().unwrap_or_default();
        // A picture may mix its live symbols.
        let may_be_cells = "*@".contains(sign) && !signs.iter().all(char::is_ascii_digit);
        !signs.contains(&sign) && (sign == '=' || (signs.len() > 1 && !may_be_cells))
    };
    let is_kept = |record: &&Record| match record.kind {
        RecordKind::Data => true,
        RecordKind::Ruling => !is_ornament(record),
        RecordKind::Remark => false,
    };
    records.iter().filter(is_kept).collect()
}

/// The numbers of a line that could be a size, such as `20 30`, `20x30` or `20 rows`.
fn head_numbers(record: &Record) -> Option<Vec<u64>> {
    let words = record.words().flat_map(|word| word.split(['x', '×'])).filter(|word| !word.is_empty());
    words.clone().next().filter(|first| is_numeric(first) && !record.is_item)?;
    let number = |word: &str| word.parse::<u64>().ok().filter(|&number| number > 0 && !is_padded(word));
    let numbers: Vec<u64> = words
        .filter(|word| is_numeric(word))
        .take(MOST_HEAD_NUMBERS + 1)
        .map(number)
        .collect::<Option<_>>()?;
    (numbers.len() <= MOST_HEAD_NUMBERS && numbers.iter().any(|&number| number > 1)).then_some(numbers)
}

/// How many of the first lines could be a size. The last line never is.
pub(super) fn possible_head(lines: &[&Record]) -> usize {
    let candidates = &lines[..lines.len().saturating_sub(1).min(MOST_HEAD_NUMBERS)];
    candidates.iter().take_while(|record| head_numbers(record).is_some()).count()
}

/// Whether the lines have both sides among their numbers, or have one number, which is the height.
pub(super) fn states_size(head: &[&Record], is_size: impl Fn(u64, u64) -> bool) -> Option<[u64; 2]> {
    let numbers: Vec<u64> = head.iter().flat_map(|record| head_numbers(record)).flatten().collect();
    let mut sizes = match numbers[..] {
        [side] => vec![[side, side]],
        _ => numbers.windows(2).flat_map(|pair| [[pair[1], pair[0]], [pair[0], pair[1]]]).collect(),
    };
    sizes.retain(|&[width, height]| is_size(width, height));
    sizes.first().copied()
}

/// A line such as `3 gliders in a row` is a title. A line of bare numbers never is.
pub(super) fn check_is_title(head: &[&Record], [width, height]: [u64; 2]) -> Result<()> {
    match head.iter().find(|record| !is_prose(&record.text)) {
        Some(record) => Err(record.flaw(format!(
            "{} is neither a row nor the size of the grid below it, which is {width} wide and {height} high",
            quoted(record.text.trim())
        ))),
        None => Ok(()),
    }
}

/// What a line above the rows says about their columns.
pub(super) struct ColumnHeading {
    /// Whether the first column numbers the rows.
    pub has_index: bool,
    /// Whether it has nothing but numbers, and so could be a row.
    pub is_bare: bool,
}

impl ColumnHeading {
    /// `None` if the line does not label `columns` columns. An error if it names them, as a table of records does.
    pub fn of(record: &Record, layout: Separation, columns: usize) -> Result<Option<Self>> {
        let fields: Vec<String> =
            layout.fields(&record.text).into_iter().map(|field| unquoted(field).to_lowercase()).collect();
        let has_corner =
            fields.len() == columns && fields.first().is_some_and(|first| INDEX_NAMES.contains(&&first[..]));
        let labels = &fields[usize::from(has_corner)..];
        let has_index = labels.len() + 1 == columns;
        if labels.len() + usize::from(has_corner && labels == ["0"]) < 2
            || !(has_index || labels.len() == columns)
        {
            return Ok(None);
        }
        if is_numbering(labels) {
            return Ok(Some(Self { has_index, is_bare: !has_index && is_numeric(&labels[0]) }));
        }
        let is_name = |label: &String| Symbol::of_field(label).is_none() && !label.contains(' ');
        let names_columns = matches!(layout, Separation::Delimited(_)) && labels.iter().skip(1).all(is_name);
        if names_columns && labels[labels.len() - 1].starts_with(char::is_alphabetic) {
            return Err(board_on_each_row(record));
        }
        Ok(None)
    }
}

/// 0, 1, 2 or 1, 2, 3, perhaps after a prefix, or A, B, C.
fn is_numbering(labels: &[String]) -> bool {
    let counts = |prefix: &str, first: usize| {
        labels.iter().zip(first..).all(|(label, count)| *label == format!("{prefix}{count}"))
    };
    let is_lettered = labels.iter().zip('a'..='z').all(|(label, letter)| *label == String::from(letter));
    (is_lettered && labels.len() > 2)
        || COLUMN_PREFIXES.iter().any(|prefix| counts(prefix, 0) || counts(prefix, 1))
}

fn board_on_each_row(heading: &Record) -> Error {
    heading.flaw(
        "this heading names the columns, so each row is a record, such as a whole board, and not a row of one board; \
         in Python, glidr.load_boards reads a board from each row",
    )
}
