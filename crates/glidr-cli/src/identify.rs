//! `glidr identify`

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use glidr::{BigUint, Identifier, Identity, Limit, parse_count};
use glidr_viewer::wording::{facts, verdict};
use serde_json::json;

use crate::arguments::{INPUT, Machine, Reading};
use crate::failure::{Failure, print};
use crate::progress::{Bar, Progress};
use crate::report::{grouped, object_table, printable};
use crate::values::duration;

const EXAMPLES: &str = "\
Examples:
  glidr identify acorn
  glidr identify 'bo$2bo$3o!' --json
  glidr identify patterns/*.rle
  glidr identify soup:k_demo12 --timeout 1m";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Identify {
    #[arg(value_name = "INPUT", required = true, help = format!("{INPUT}. Several get a line each"))]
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

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    machine: Machine,
}

impl Identify {
    pub fn execute(self) -> Result<(), Failure> {
        if let [input] = &self.inputs[..] {
            let identity = self.identify(input)?;
            return print(&if self.json { identity.to_json() + "\n" } else { in_words(&identity) });
        }
        let mut outcome = Ok(());
        for input in &self.inputs {
            match self.identify(input) {
                Ok(identity) => print(&self.line_for(input, &identity))?,
                Err(failure) => outcome = Err(Failure::Reported(failure.report())),
            }
        }
        outcome
    }

    fn identify(&self, input: &Path) -> Result<Identity, Failure> {
        let pattern = self.reading.load(input)?.pattern;
        let mut identifier = Identifier::new().time(self.timeout).options(self.machine.options());
        if let Some(most) = &self.generations {
            identifier = identifier.generations(most.try_into().unwrap_or(u64::MAX));
        }
        let mut bar = Bar::new();
        let identity = identifier.identify_while(&pattern, |generation| {
            bar.update(|elapsed| Progress {
                share: elapsed.div_duration_f64(self.timeout),
                message: format!("gen {}", grouped(generation)),
            });
            true
        });
        bar.hide();
        identity.map_err(|error| Failure::Refused(format!("{}: {error}", input.display())))
    }

    /// For one of several inputs.
    fn line_for(&self, input: &Path, identity: &Identity) -> String {
        let input = input.to_string_lossy();
        if self.json {
            let object = identity.to_json();
            return format!("{{\"input\":{},{}\n", json!(input), object.trim_start_matches('{'));
        }
        let name = identity.name.map(|name| format!("{name}, ")).unwrap_or_default();
        format!("{}: {name}{}\n", printable(&input), verdict(identity))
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
