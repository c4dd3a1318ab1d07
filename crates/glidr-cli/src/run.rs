//! `glidr run`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use glidr::{BigUint, ErrorKind, Output, Simulation, parse_count};

use crate::arguments::{Resources, Source, duration, positive_count};
use crate::failure::{Failure, say};
use crate::progress::Progress;
use crate::report::{Reporter, grouped};
use crate::saving::{Checkpoint, rescue, save_result};
use crate::stop::{Stop, Watch};

const EXAMPLES: &str = "\
Examples:
  glidr run glider -g 4 --every 1
  glidr run r-pentomino -g 1103 --json
  glidr run gosper-gun -g 1e30
  glidr run pattern.mc -g 2^40 --checkpoint state.mc --timeout 1h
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

    /// Keep the state reached in FILE (.mc or .rle); `glidr run FILE --to N` resumes
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    /// How often the checkpoint is written
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Duration,

    /// Stop after this long, save the state reached, and exit with 124
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Long runs")]
    timeout: Option<Duration>,
}

/// A run that is under way.
struct Job {
    simulation: Simulation,
    target: BigUint,
    reporter: Reporter,
    checkpoint: Option<Checkpoint>,
    watch: Watch,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let start = Instant::now();
        let output = self.output.as_ref().map(Output::new).transpose()?;
        let checkpoint =
            self.checkpoint.as_ref().map(|path| Checkpoint::new(path, self.checkpoint_every)).transpose()?;
        let loaded = self.source.load()?;
        let first = loaded.pattern.generation().clone();
        let generations = self.generations.clone().or(loaded.generations).unwrap_or_default();
        let mut job = Job {
            target: self.to.clone().unwrap_or_else(|| &first + generations),
            reporter: Reporter::new(self.json, loaded.pattern.grid()),
            simulation: Simulation::new(loaded.pattern, &self.resources.options())?,
            checkpoint,
            watch: Watch::new(self.timeout.and_then(|timeout| start.checked_add(timeout)))?,
        };
        match job.run(self.every.as_ref()) {
            Ok(None) => job.finish(output, start.elapsed() > Duration::from_secs(1)),
            Ok(Some(Stop::Failed(error))) if *job.simulation.generation() == first => Err(error.into()),
            Ok(Some(stop)) => self.stop_early(job, stop),
            Err(failure) => {
                if let Some(checkpoint) = &mut job.checkpoint {
                    checkpoint.save(&job.simulation.pattern());
                }
                Err(failure)
            }
        }
    }

    fn stop_early(&self, mut job: Job, stop: Stop) -> Result<(), Failure> {
        say(format_args!("{stop} at generation {}.", grouped(job.simulation.generation())));
        let pattern = job.simulation.pattern();
        let kept = job
            .checkpoint
            .as_mut()
            .and_then(|checkpoint| checkpoint.save(&pattern).then(|| checkpoint.path().to_owned()));
        let path = kept.map_or_else(|| rescue(&pattern), Ok)?;
        say(format_args!("The state is saved. To resume:\n  {}", self.resuming(&path, &job, &stop)));
        Err(Failure::Reported(stop.status()))
    }

    /// The command that goes on from the state saved at `path`.
    fn resuming(&self, path: &Path, job: &Job, stop: &Stop) -> String {
        let quoted = |path: &Path| {
            let path =
                if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.into() };
            shlex::try_quote(&path.to_string_lossy()).map_or_else(|_| path.display().to_string(), Into::into)
        };
        let starved = matches!(stop, Stop::Failed(error) if error.kind() == ErrorKind::OutOfMemory);
        let mut words = vec![format!("glidr run {} --to {}", quoted(path), job.target)];
        words.extend(self.output.as_ref().map(|output| format!("-o {}", quoted(output))));
        words.extend(self.every.as_ref().map(|every| format!("--every {every}")));
        words.extend(job.checkpoint.as_ref().map(|checkpoint| {
            let interval = humantime::format_duration(self.checkpoint_every).to_string().replace(' ', "");
            format!("--checkpoint {} --checkpoint-every {interval}", quoted(checkpoint.path()))
        }));
        words.extend(self.resources.words(!starved));
        words.extend(self.json.then(|| "--json".into()));
        words.join(" ")
    }
}

impl Job {
    /// Runs to the target, unless something stops it.
    fn run(&mut self, every: Option<&BigUint>) -> Result<Option<Stop>, Failure> {
        let simulation = &mut self.simulation;
        let mut progress = Progress::new(simulation.generation(), &self.target);
        let mut pause = simulation.generation().clone().min(self.target.clone());
        loop {
            if *simulation.generation() == pause && pause < self.target {
                pause = every.map_or(self.target.clone(), |every| (pause + every).min(self.target.clone()));
                if every.is_some() {
                    progress.hide();
                    self.reporter.report(simulation)?;
                }
            }
            match simulation.advance_towards(&pause, SLICE) {
                Ok(true) if pause == self.target => return Ok(None),
                Ok(_) => progress.update(simulation),
                Err(error) => return Ok(Some(Stop::Failed(error))),
            }
            if let Some(stop) = self.watch.stop() {
                return Ok(Some(stop));
            }
            if let Some(checkpoint) =
                self.checkpoint.as_mut().filter(|checkpoint| checkpoint.is_due(simulation))
            {
                checkpoint.save(&simulation.pattern());
            }
        }
    }

    fn finish(mut self, output: Option<Output>, took_long: bool) -> Result<(), Failure> {
        if output.is_some() || self.checkpoint.is_some() {
            let pattern = self.simulation.pattern();
            let checkpointed = self.checkpoint.as_mut().map(|checkpoint| checkpoint.save(&pattern));
            match (output, checkpointed) {
                (Some(output), _) => save_result(&output, &pattern, took_long && checkpointed != Some(true))?,
                (None, Some(false)) => {
                    say(format_args!("The result is saved as {} instead.", rescue(&pattern)?.display()));
                    return Err(Failure::Reported(1));
                }
                (None, _) => {}
            }
        }
        self.reporter.report(&self.simulation)
    }
}
