//! `glidr plot`

mod axis;
mod chart;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use glidr::{BigUint, Destination, Simulation};
use num_traits::ToPrimitive;

use crate::arguments::{Goal, Resources, Source};
use crate::failure::{Failure, say};
use crate::progress::{Bar, SLICE};
use crate::report::{grouped, integer};
use crate::stop::{Stop, Watch};
use axis::{LONGEST_LINEAR_BITS, log10};
use chart::Chart;

const EXAMPLES: &str = "\
Examples:
  glidr plot acorn -g 6000
  glidr plot r-pentomino -g 1200 -o r.svg
  glidr plot gosper-gun -g 1e30 -o gun.csv";

/// Longer runs get logarithmic axes by default.
const LONGEST_USUAL: u32 = 100_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Plot {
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
    source: Source,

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

/// A generation and its population.
type Point = [BigUint; 2];

impl Plot {
    pub fn execute(self) -> Result<(), Failure> {
        let extension =
            self.output.as_ref().map(|path| path.extension().unwrap_or_default().to_ascii_lowercase());
        if let Some(path) =
            self.output.as_ref().filter(|_| extension.iter().all(|is| is != "svg" && is != "csv"))
        {
            return Err(Failure::Refused(format!("{}: a plot is written as .svg or .csv", path.display())));
        }
        let (destination, loaded) =
            (self.output.as_ref().map(Destination::new).transpose()?, self.source.load()?);
        let first = loaded.pattern.generation().clone();
        let target = self.goal.target(&loaded).filter(|target| *target > first).ok_or_else(|| {
            Failure::Usage(format!("say how far past generation {first} to plot, like -g 1000"))
        })?;
        let is_long = &target - &first > LONGEST_USUAL.into();
        let log = self.log.unwrap_or(if is_long { Logarithmic::Both } else { Logarithmic::None });
        let log = [Logarithmic::X, Logarithmic::Y].map(|axis| log == axis || log == Logarithmic::Both);
        let title = format!("{}, {}", loaded.pattern.name().unwrap_or("Population"), loaded.pattern.rule());
        let most = self.points.unwrap_or(if is_long { 1000 } else { 10_000 });
        let times = sample_times(&(&target - &first), most, log[0] || target.bits() > LONGEST_LINEAR_BITS);

        let mut simulation = Simulation::new(loaded.pattern, &self.resources.options())?;
        let (points, stop) = follow(&mut simulation, &times)?;
        match destination {
            Some(file) if extension.is_some_and(|is| is == "csv") => file.save(as_csv(&points).as_bytes())?,
            Some(file) => file.save(Chart::new(&title, &points, log).svg()?.as_bytes())?,
            None if self.json => {}
            None => io::stdout().write_all(Chart::new(&title, &points, log).text().as_bytes())?,
        }
        for [generation, population] in points.iter().filter(|_| self.json) {
            let point =
                serde_json::json!({ "generation": integer(generation), "population": integer(population) });
            writeln!(io::stdout(), "{point}")?;
        }
        stop.map_or(Ok(()), |stop| {
            say(format_args!(
                "{stop} at generation {}. The plot ends there.",
                grouped(simulation.generation())
            ));
            Err(Failure::Reported(stop.status()))
        })
    }
}

/// The points at these times after the start, or as many as there were before a stop.
fn follow(simulation: &mut Simulation, times: &[BigUint]) -> Result<(Vec<Point>, Option<Stop>), Failure> {
    let (watch, mut bar, first) = (Watch::new(None)?, Bar::new(), simulation.generation().clone());
    let mut points = vec![[first.clone(), simulation.population()]];
    while let Some(time) = times.get(points.len() - 1) {
        match simulation.advance_towards(&(&first + time), SLICE) {
            Ok(true) => points.push([&first + time, simulation.population()]),
            Ok(false) => {}
            Err(error) => return Ok((points, Some(Stop::Failed(error)))),
        }
        if let Some(stop) = watch.stop() {
            return Ok((points, Some(stop)));
        }
        bar.update(|_| {
            (
                points.len() as f64 / times.len() as f64,
                format!("gen {}", crate::progress::brief(simulation.generation())),
            )
        });
    }
    Ok((points, None))
}

/// At most `most` rising times that end with `span`. They have few significant bits, which suits HashLife.
fn sample_times(span: &BigUint, most: u32, is_logarithmic: bool) -> Vec<BigUint> {
    let mut times: Vec<BigUint> = if is_logarithmic {
        let power = |point: u32| log10(span) / 2f64.log10() * f64::from(point) / f64::from(most);
        let time = |power: f64| {
            let shift = (power as usize).saturating_sub(6 + (most / 1000).max(1).ilog2() as usize);
            BigUint::from((power - shift as f64).exp2() as u64) << shift
        };
        (1..most).map(power).map(time).collect()
    } else {
        let least = (span + most - 1u32) / most;
        let step = if least.to_u32().is_some_and(|least| least <= 100) {
            least
        } else {
            BigUint::from(1u32) << (least - 1u32).bits()
        };
        (1..most).map(|point| &step * point).take_while(|time| time < span).collect()
    };
    times.push(span.clone());
    times.dedup();
    times
}

fn as_csv(points: &[Point]) -> String {
    let lines = points.iter().map(|[generation, population]| format!("{generation},{population}\n"));
    format!("generation,population\n{}", lines.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_rise_to_the_end_and_keep_within_their_number() {
        for span in
            ["1", "7", "1000", "123457", "1e30", "1e400"].map(|span| glidr::parse_count(span).unwrap())
        {
            for (most, is_logarithmic) in [(1, false), (1000, false), (1, true), (1000, true), (20_000, true)]
            {
                let times = sample_times(&span, most, is_logarithmic);
                assert!(times.is_sorted_by(|a, b| a < b) && times.len() <= most as usize, "{span} {most}");
                assert_eq!((times[0].bits() > 0, times.last()), (true, Some(&span)));
            }
        }
    }
}
