//! `glidr run`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use glidr::{BigUint, Output, Simulation, parse_count};

use crate::arguments::{Resources, Source, positive_count};
use crate::failure::{Failure, warn};
use crate::progress::Progress;
use crate::report::Reporter;

const EXAMPLES: &str = "\
Examples:
  glidr run glider -g 4 --every 1
  glidr run r-pentomino -g 1103 --json
  glidr run pattern.rle -g 1e6 -o later.rle
  glidr run random:4096x4096 --seed 1 --rule B3/S23:T4096,4096 -g 10,000";

/// How long the engine works before the command looks up.
const SLICE: Duration = Duration::from_millis(50);

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// Advance by N generations: 1000, 1,000, 1e12, 10^30, 2^100 [default: 0, or a coordinate file's own count]
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: Option<BigUint>,

    /// Advance to generation N
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with = "generations")]
    to: Option<BigUint>,

    /// Report at the start and every N generations
    #[arg(long, value_name = "N", value_parser = positive_count)]
    every: Option<BigUint>,

    /// Save the final pattern, in the format that the extension names
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    resources: Resources,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let output = self.output.as_ref().map(Output::new).transpose()?;
        let loaded = self.source.load()?;
        let generations = self.generations.or(loaded.generations).unwrap_or_default();
        let target = self.to.unwrap_or_else(|| loaded.pattern.generation() + generations);
        let mut reporter = Reporter::new(self.json, loaded.pattern.grid());
        let mut simulation = Simulation::new(loaded.pattern, &self.resources.options())?;
        let mut progress = Progress::new(simulation.generation(), &target);
        loop {
            let mut stop = target.clone();
            if let Some(every) = self.every.as_ref().filter(|_| *simulation.generation() < target) {
                progress.hide();
                reporter.report(&simulation)?;
                stop = stop.min(simulation.generation() + every);
            }
            while !simulation.advance_towards(&stop, SLICE)? {
                progress.update(&simulation);
            }
            if stop == target {
                break;
            }
        }
        progress.hide();
        if let Some(output) = output {
            warn(&output.save(&simulation.pattern())?);
        }
        reporter.report(&simulation)
    }
}
