//! A row for each of many patterns, which are identified in batches.

use std::time::{Duration, Instant};

use glidr::{Identifier, Identity, Loaded, Pattern};
use glidr_viewer::wording::verdict;
use serde_json::{Value, json};

use crate::failure::{FAILED, Failure, complain, print, warn};
use crate::progress::{Bar, Progress};
use crate::report::{grouped, identity_as_json, printable, spreadsheet_text};

/// A batch grows from the least size to the most for as long as it takes less than this, so that rows keep coming.
const BATCH_TIME: Duration = Duration::from_millis(250);
const LEAST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 16_384;
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum RowStyle {
    Words,
    Json,
    Csv,
}

struct Entry {
    name: String,
    /// Why it could not be read. If it could, it is the next of the batch's patterns.
    failure: Option<Failure>,
}

pub struct Table {
    identifier: Identifier,
    style: RowStyle,
    entries: Vec<Entry>,
    patterns: Vec<Pattern>,
    bytes: usize,
    batch_size: usize,
    batch_began: Instant,
    rows: usize,
    has_failed: bool,
    bar: Bar,
}

impl Table {
    pub fn new(identifier: Identifier, style: RowStyle) -> Self {
        Self {
            identifier,
            style,
            entries: Vec::new(),
            patterns: Vec::new(),
            bytes: 0,
            batch_size: LEAST_BATCH,
            batch_began: Instant::now(),
            rows: 0,
            has_failed: false,
            bar: Bar::new(),
        }
    }

    pub fn add(&mut self, name: String, loaded: Result<Loaded, glidr::Error>) -> Result<(), Failure> {
        let failure = loaded.map(|Loaded { pattern, warnings, .. }| {
            warn(&warnings);
            self.bytes += pattern.memory();
            self.patterns.push(pattern);
        });
        self.entries.push(Entry { name, failure: failure.err().map(Failure::from) });
        if self.entries.len() >= self.batch_size
            || self.bytes >= MOST_BYTES
            || self.batch_began.elapsed() >= BATCH_TIME
        {
            self.print_batch()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        if self.rows == 0 && self.entries.is_empty() {
            return Err(Failure::Refused("the folder holds no patterns".into()));
        }
        self.print_batch()?;
        if self.has_failed { Err(Failure::Reported(FAILED)) } else { Ok(()) }
    }

    fn print_batch(&mut self) -> Result<(), Failure> {
        let identities = self.identifier.identify_all_while(&self.patterns, |done| {
            let share = done as f64 / self.patterns.len() as f64;
            self.bar
                .update(|_| Progress { share, message: format!("{} patterns", grouped(self.rows + done)) });
            true
        });
        self.bar.hide();

        let mut text = if self.style == RowStyle::Csv && self.rows == 0 {
            csv_line(columns().map(String::from))?
        } else {
            String::new()
        };
        let mut identities = identities.into_iter();
        for Entry { name, failure } in std::mem::take(&mut self.entries) {
            let identity = failure.map_or_else(|| Ok(identities.next().expect("each pattern has one")?), Err);
            text += &self.row(&name, identity)?;
            self.rows += 1;
        }
        print(&text)?;
        self.patterns.clear();
        self.bytes = 0;
        let is_quick = self.batch_began.elapsed() < BATCH_TIME;
        self.batch_size = if is_quick { 2 * self.batch_size } else { self.batch_size / 2 }
            .clamp(LEAST_BATCH, LARGEST_BATCH);
        self.batch_began = Instant::now();
        Ok(())
    }

    fn row(&mut self, name: &str, identity: Result<Identity, Failure>) -> Result<String, Failure> {
        if let Err(failure) = &identity {
            self.has_failed = true;
            let message = failure.to_string();
            complain(if message.starts_with(name) {
                message
            } else {
                format!("{}: {message}", printable(name))
            });
        }
        Ok(match (self.style, identity) {
            (RowStyle::Words, Err(_)) => String::new(),
            (RowStyle::Words, Ok(identity)) => {
                let common_name = identity.name.map(|name| format!("{name}, ")).unwrap_or_default();
                format!("{}: {common_name}{}\n", printable(name), verdict(&identity))
            }
            (RowStyle::Json, identity) => format!("{}\n", fields(name, identity)),
            (RowStyle::Csv, identity) => {
                let fields = fields(name, identity);
                csv_line(columns().map(|column| match &fields[column] {
                    Value::Null => String::new(),
                    Value::String(text) => spreadsheet_text(printable(text)),
                    other => other.to_string(),
                }))?
            }
        })
    }
}

fn columns() -> impl Iterator<Item = &'static str> {
    ["input"].into_iter().chain(Identity::JSON_FIELDS.iter().copied()).chain(["error"])
}

fn fields(name: &str, identity: Result<Identity, Failure>) -> Value {
    let mut row = json!({ "input": name });
    let more = identity.map_or_else(
        |failure| json!({ "error": failure.to_string() }),
        |identity| identity_as_json(&identity),
    );
    if let (Value::Object(row), Value::Object(more)) = (&mut row, more) {
        row.extend(more);
    }
    row
}

fn csv_line(cells: impl Iterator<Item = String>) -> std::io::Result<String> {
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(cells)?;
    Ok(String::from_utf8_lossy(&line.into_inner().map_err(|error| error.into_error())?).into())
}
