//! `glidr identify`

mod inputs;
mod table;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use glidr::{BigUint, Identifier, Identity, Limit, Loaded, parse_count};
use glidr_viewer::wording::{facts, verdict};

use crate::arguments::{INPUT, Machine, Reading};
use crate::failure::{Failure, print, warn};
use crate::pipe;
use crate::progress::{Bar, Progress};
use crate::report::{grouped, object_table, printable};
use crate::values::duration;
use table::{RowStyle, Table};

const EXAMPLES: &str = "\
Examples:
  glidr identify acorn
  glidr identify 'bo$2bo$3o!' --json
  glidr identify patterns/ --csv > patterns.csv
  glidr identify soup:k_demo12 --timeout 1m";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    #[arg(value_name = "INPUT", required = true, help = format!("{INPUT}. Several, a folder, or a stream of RLE or apgcodes get a line each"))]
    inputs: Vec<PathBuf>,

    /// Look at most N generations ahead
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: Option<BigUint>,

    /// Look for at most this long, at each input
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration)]
    timeout: Duration,

    /// Print one JSON object for each input
    #[arg(long)]
    json: bool,

    /// Print a table, with a row for each input
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    machine: Machine,
}

impl Identify {
    pub fn execute(self) -> Result<(), Failure> {
        let style = match (self.json, self.csv) {
            (true, _) => RowStyle::Json,
            (_, true) => RowStyle::Csv,
            _ => RowStyle::Words,
        };
        let mut table = Table::new(self.identifier(), style);
        let is_alone = matches!(&self.inputs[..], [input] if !input.is_dir()) && !self.csv;
        for input in &self.inputs {
            let read = if pipe::is_standard_output(input) {
                inputs::standard_input(&self.reading.loader(), &mut |name, loaded| table.add(name, loaded))?
            } else if input.is_dir() {
                inputs::folder(input, &self.reading.loader(), &mut |name, loaded| table.add(name, loaded))?;
                None
            } else {
                Some(self.reading.loader().load(input))
            };
            match read {
                Some(loaded) if is_alone => return self.describe(input, loaded?),
                Some(loaded) => table.add(input.to_string_lossy().into(), loaded)?,
                None => {}
            }
        }
        table.finish()
    }

    fn identifier(&self) -> Identifier {
        let identifier = Identifier::new().time(self.timeout).options(self.machine.options());
        match &self.generations {
            Some(most) => identifier.generations(most.try_into().unwrap_or(u64::MAX)),
            None => identifier,
        }
    }

    fn describe(&self, input: &Path, loaded: Loaded) -> Result<(), Failure> {
        warn(&loaded.warnings);
        let mut bar = Bar::new();
        let identity = self.identifier().identify_while(&loaded.pattern, |generation| {
            bar.update(|elapsed| Progress {
                share: elapsed.div_duration_f64(self.timeout),
                message: format!("gen {}", grouped(generation)),
            });
            true
        });
        bar.hide();
        let identity = identity.map_err(|error| Failure::Refused(format!("{}: {error}", input.display())))?;
        print(&if self.json { identity.to_json() + "\n" } else { in_words(&identity) })
    }
}

pub fn in_words(identity: &Identity) -> String {
    let name = printable(identity.name.or(identity.outcome.name()).unwrap_or("Pattern"));
    let advice = match identity.limit {
        Some(Limit::Time) => "; --timeout allows more",
        Some(Limit::Memory) => "; --memory allows more",
        Some(Limit::Generations) => "; -g allows up to 2^27",
        _ => "",
    };
    let mut text = format!("{name}: {}{advice}\n", verdict(identity));
    for (label, value) in facts(identity) {
        text += &format!("  {label:<13}{value}\n");
    }
    let objects = commonest_first(identity);
    let is_just_itself = objects.iter().all(|&(apgcode, _)| Some(apgcode) == identity.apgcode.as_deref());
    if !is_just_itself {
        text += "\n";
        text += &object_table(identity.outcome.rule(), &objects, None);
    }
    text
}

fn commonest_first(identity: &Identity) -> Vec<(&str, u64)> {
    let Some(census) = &identity.census else { return Vec::new() };
    let mut objects: Vec<_> = census.iter().map(|(apgcode, &count)| (apgcode.as_str(), count)).collect();
    objects.sort_by_key(|&(_, count)| Reverse(count));
    objects
}
