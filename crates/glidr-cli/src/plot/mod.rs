//! `glidr plot`

mod axis;
mod chart;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use glidr::job::{self, Event, Sample, Series, Spacing};
use glidr::{BigUint, Destination, Simulation};
use serde_json::json;

use crate::arguments::{Goal, Resources, Source};
use crate::failure::{Failure, print, say};
use crate::progress::{Bar, Progress, brief};
use crate::report::{grouped, integer};
use crate::stop::Watch;
use axis::Scale;
use chart::{Chart, Scales};

const EXAMPLES: &str = "\
Examples:
  glidr plot acorn -g 6000
  glidr plot r-pentomino -g 1200 -o r.svg
  glidr plot gosper-gun -g 1e30 -o gun.csv";

/// Longer runs get logarithmic axes and fewer points by default.
const LONGEST_USUAL: u32 = 100_000;
const USUAL_POINTS: u32 = 10_000;
const POINTS_OF_LONG_RUN: u32 = 1000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Plot {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    goal: Goal,

    /// Write a chart (.svg) or a table (.csv), and print nothing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Which axes are logarithmic [default: both beyond 100,000 generations, or else none]
    #[arg(long, value_name = "AXES")]
    log: Option<Logarithmic>,

    /// Count the population at most N times after the start [default: 10,000, or 1,000 beyond 100,000 generations]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    points: Option<u32>,

    /// Print one JSON object a line, for each point
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    resources: Resources,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Logarithmic {
    None,
    X,
    Y,
    Both,
}

impl Logarithmic {
    fn scales(self) -> Scales {
        let scale_of =
            |axis| if self == axis || self == Self::Both { Scale::Logarithmic } else { Scale::Linear };
        Scales { generation: scale_of(Self::X), population: scale_of(Self::Y) }
    }
}

enum PlotFile {
    Chart(Destination),
    Table(Destination),
}

impl PlotFile {
    fn new(path: &Path) -> Result<Self, Failure> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Chart(Destination::new(path)?)),
            Some("csv") => Ok(Self::Table(Destination::new(path)?)),
            _ => Err(Failure::Refused(format!("{}: a plot is written as .svg or .csv", path.display()))),
        }
    }
}

impl Plot {
    pub fn execute(self) -> Result<(), Failure> {
        let file = self.output.as_deref().map(PlotFile::new).transpose()?;
        let loaded = self.source.load()?;
        let first = loaded.pattern.generation();
        let target = match self.goal.target(&loaded) {
            Some(target) if target > *first => target,
            _ => {
                return Err(Failure::Usage(format!(
                    "say how far past generation {first} to plot, like -g 1000"
                )));
            }
        };
        let span = &target - first;
        let scales = self.scales(&span);
        let times = self.sample_times(&span, scales.generation.fit_for(&target));
        let title = format!("{}, {}", loaded.pattern.name().unwrap_or("Population"), loaded.pattern.rule());

        let mut simulation = self.resources.start(loaded.pattern)?;
        let watch = Watch::new(None)?;
        let Series { samples, ending, .. } = count_populations(&mut simulation, &times, &watch);

        // The file comes first, since the reader of the output may be gone.
        let chart = || Chart::new(&title, &samples, scales);
        match &file {
            Some(PlotFile::Chart(file)) => file.save(chart().svg()?.as_bytes())?,
            Some(PlotFile::Table(file)) => file.save(as_csv(&samples).as_bytes())?,
            None => {}
        }
        let printed = match file {
            _ if self.json => print_json(&samples),
            None => print(&chart().text()),
            Some(_) => Ok(()),
        };
        let Some(stop) = watch.reason_for(ending) else { return printed };
        say(format_args!("{stop} at generation {}. The plot ends there.", grouped(simulation.generation())));
        Err(Failure::Reported(stop.status()))
    }

    fn scales(&self, span: &BigUint) -> Scales {
        let by_default = if is_long(span) { Logarithmic::Both } else { Logarithmic::None };
        self.log.unwrap_or(by_default).scales()
    }

    fn sample_times(&self, span: &BigUint, scale: Scale) -> Vec<BigUint> {
        let by_default = if is_long(span) { POINTS_OF_LONG_RUN } else { USUAL_POINTS };
        let spacing = match scale {
            Scale::Linear => Spacing::Even,
            Scale::Logarithmic => Spacing::Logarithmic,
        };
        job::sample_times(span, self.points.unwrap_or(by_default), spacing)
    }
}

fn is_long(span: &BigUint) -> bool {
    *span > LONGEST_USUAL.into()
}

fn count_populations(simulation: &mut Simulation, times: &[BigUint], watch: &Watch) -> Series {
    let first = simulation.generation().clone();
    let mut bar = Bar::new();
    job::populations(simulation, times, |event| {
        if let Event::Advanced { simulation, .. } = event {
            bar.update(|_| {
                let now = simulation.generation() - &first;
                let counted = times.partition_point(|time| *time <= now);
                let message = format!("gen {}", brief(simulation.generation()));
                Progress { share: counted as f64 / times.len() as f64, message }
            });
        }
        watch.control()
    })
}

fn as_csv(samples: &[Sample]) -> String {
    let mut table = String::from("generation,population\n");
    for sample in samples {
        table += &format!("{},{}\n", sample.generation, sample.population);
    }
    table
}

fn print_json(samples: &[Sample]) -> Result<(), Failure> {
    for sample in samples {
        let point =
            json!({ "generation": integer(&sample.generation), "population": integer(&sample.population) });
        print(&format!("{point}\n"))?;
    }
    Ok(())
}
