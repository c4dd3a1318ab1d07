//! `glidr run`

mod monitor;
pub mod reporter;
pub mod sketch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use glidr::job::{self, Checkpoint, Ending};
use glidr::{BigUint, Bounds, ErrorKind, Identity, Loaded, Output};

use crate::arguments::{Goal, Resources, Source};
use crate::failure::{Failure, say};
use crate::identify::in_words;
use crate::pipe;
use crate::report::grouped;
use crate::shell::CommandLine;
use crate::stop::{Stop, Watch, deadline_after};
use crate::values::{duration, positive_count, region};
use monitor::{Monitor, Purpose};
use reporter::{Reporter, Style};
use sketch::Sketch;

const EXAMPLES: &str = "\
Examples:
  glidr run glider -g 4 --every 1
  glidr run r-pentomino -g 1103 --json
  glidr run gosper-gun -g 1e30
  glidr run pattern.mc -g 2^40 --checkpoint state.mc --timeout 1h
  glidr run pattern.rle -g 1e6 -o later.rle
  glidr run random:4096x4096 --seed 1 --rule B3/S23:T4096,4096 -g 10,000";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    goal: Goal,

    /// Stop at the generation when the pattern has died, settled or become periodic; -g and --to are then limits
    #[arg(long)]
    until_stable: bool,

    /// Report at the start and every N generations
    #[arg(long, value_name = "N", value_parser = positive_count)]
    every: Option<BigUint>,

    /// Save the final pattern, in the format that the extension names; - prints it as RLE, and the reports go to standard error
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The cells to draw [default: all of the pattern, if it fits]
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true, conflicts_with = "json")]
    region: Option<Bounds>,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    resources: Resources,

    /// Keep the state reached in FILE (.mc or .rle); the same command goes on from it
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    /// How often the checkpoint is written
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Duration,

    /// Stop after this long, save the state reached, and exit with 124
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Long runs")]
    timeout: Option<Duration>,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let deadline = deadline_after(self.timeout);
        // Its files are checked before the input is read, which can take long.
        let mut job = self.job()?;
        let loaded = self.source.load()?;
        let limit = self.goal.target(&loaded);
        if let Some(limit) = &limit {
            job = job.to(limit.clone());
        } else if !self.until_stable && (self.every.is_some() || self.timeout.is_some()) {
            say("This run has no generations to go; -g 1000 gives it a thousand.");
        }
        let reporter =
            Reporter { style: self.style(&loaded, limit.as_ref())?, makes_way: self.prints_pattern() };
        let first = loaded.pattern.generation().clone();
        let mut monitor = Monitor::new(reporter, Watch::new(deadline)?, self.purpose(), first);
        let mut simulation = self.resources.start(loaded.pattern)?;

        let stop = match job.advance(&mut simulation, |event| monitor.observe(event))? {
            Ending::Done if self.prints_pattern() => {
                pipe::write(&simulation.pattern()?)?;
                return monitor.report_result(&mut simulation);
            }
            Ending::Done => return monitor.report_result(&mut simulation),
            Ending::NeverStable(identity) => return Err(never_stable(&identity)),
            Ending::Failed(error) => Stop::Failed(error),
            _ => monitor.reason_for_stop()?,
        };

        monitor.say(format_args!("{stop} at generation {}.", grouped(simulation.generation())));
        let state = job.suspend(&mut simulation, |event| monitor.observe(event))?;
        let command = self.resume_command(&state, limit.as_ref(), &stop);
        say(format_args!("The state is saved. To resume:\n  {command}"));
        Err(Failure::Reported(stop.status()))
    }

    /// All of the job but its limit, which may depend on the input.
    fn job(&self) -> Result<job::Run, Failure> {
        let mut job = job::Run::new();
        if let Some(path) = &self.output
            && !self.prints_pattern()
            && !self.checkpoint.as_deref().is_some_and(|checkpoint| is_same_file(checkpoint, path))
        {
            job = job.output(Output::new(path)?);
        }
        if let Some(path) = &self.checkpoint {
            job = job.checkpoint(checkpoint(path, self.checkpoint_every)?);
        }
        if let Some(generations) = &self.every {
            job = job.report_every(generations.clone());
        }
        if self.until_stable {
            job = job.until_stable(self.resources.options());
        }
        Ok(job)
    }

    fn prints_pattern(&self) -> bool {
        self.output.as_deref().is_some_and(pipe::is_standard_output)
    }

    /// A file that describes a board is reported in its own numbers, which count from that board's corner.
    fn style(&self, loaded: &Loaded, limit: Option<&BigUint>) -> Result<Style, Failure> {
        if self.json {
            return Ok(Style::Json);
        }
        let origin = loaded.board.clone().map(|board| [board.x, board.y]).unwrap_or_default();
        let placed = |region: Bounds| {
            Bounds::new(region.x + &origin[0], region.y + &origin[1], region.width, region.height)
        };
        let mut sketch = Sketch::new(loaded, self.region.clone().map(placed))?;
        if let (Some(every), Some(limit)) = (&self.every, limit) {
            sketch.look_ahead(loaded, every, limit)?;
        }
        Ok(Style::Words { sketch: sketch.into(), origin, note: note_on_edges(loaded) })
    }

    fn purpose(&self) -> Purpose {
        if self.output.is_some() || self.checkpoint.is_some() { Purpose::Files } else { Purpose::Reports }
    }

    /// The command that goes on from the file `state`, without whatever option made the run fail.
    fn resume_command(&self, state: &Path, limit: Option<&BigUint>, stop: &Stop) -> CommandLine {
        let mut line = CommandLine::new("run");
        if self.until_stable {
            // The state may be past the first stable generation, which only the start can then tell.
            self.source.repeat(&mut line);
            line.word("--until-stable");
        } else {
            line.path(state);
        }
        if let Some(limit) = limit {
            line.word("--to").word(limit.to_string());
        }
        if let Some(output) = &self.output {
            line.word("-o").path(output);
        }
        if let Some(generations) = &self.every {
            line.word("--every").word(generations.to_string());
        }
        if self.checkpoint.is_some() || self.until_stable {
            let interval = humantime::format_duration(self.checkpoint_every).to_string().replace(' ', "");
            line.word("--checkpoint").path(state);
            line.word("--checkpoint-every").word(interval);
        }
        if !stop.is_failure_of(ErrorKind::Device) {
            self.resources.repeat_engine(&mut line);
        }
        self.resources.machine.repeat_threads(&mut line);
        if !stop.is_failure_of(ErrorKind::OutOfMemory) {
            self.resources.machine.repeat_memory(&mut line);
        }
        if self.json {
            line.word("--json");
        }
        line
    }
}

fn checkpoint(path: &Path, interval: Duration) -> Result<Checkpoint, Failure> {
    // An extension that names no format is a bad file; one that names the wrong format is bad usage.
    Output::new(path)?;
    Checkpoint::new(path, interval).map_err(|error| match error.kind() {
        ErrorKind::Unsupported => Failure::Usage(error.to_string()),
        _ => error.into(),
    })
}

/// A file that gives its board a size does not say what its edges do.
fn note_on_edges(loaded: &Loaded) -> Option<String> {
    let rule = loaded.pattern.rule();
    let [width, height] = loaded.size.filter(|_| rule.grid_size() == [None, None])?;
    Some(format!(
        "The board is {width}x{height}, but runs on the infinite plane. \
         --rule {rule}:P{width},{height} gives it dead edges, and :T{width},{height} wraps them round.\n"
    ))
}

/// The files need not exist yet.
fn is_same_file(one: &Path, other: &Path) -> bool {
    let in_full = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    in_full(one) == in_full(other)
}

fn never_stable(identity: &Identity) -> Failure {
    Failure::Refused(format!("it does not settle, so give -g. {}", in_words(identity).trim_end()))
}
