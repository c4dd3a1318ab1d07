//! `glidr run`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use glidr::{BigUint, ErrorKind, Identifier, Kind, Output, Pattern, Simulation};

use crate::arguments::{Goal, Resources, Source, duration, positive_count, shell_word};
use crate::failure::{Failure, say};
use crate::progress::{Bar, SLICE};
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

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    goal: Goal,

    /// Stop at the generation when the pattern has died, settled or become periodic; -g and --to are then limits
    #[arg(long)]
    until_stable: bool,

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
    pub fn execute(mut self) -> Result<(), Failure> {
        let start = Instant::now();
        let output = self.output.as_ref().map(Output::new).transpose()?;
        let checkpoint =
            self.checkpoint.as_ref().map(|path| Checkpoint::new(path, self.checkpoint_every)).transpose()?;
        let loaded = self.source.load()?;
        let first = loaded.pattern.generation().clone();
        let watch = Watch::new(self.timeout.and_then(|timeout| start.checked_add(timeout)))?;
        let limit = self.goal.target(&loaded);
        self.goal.to.clone_from(&limit);
        let (pattern, target) = match self.until_stable && limit.as_ref().is_none_or(|limit| *limit >= first)
        {
            true => self.find_the_end(loaded.pattern, limit, &watch)?,
            false => (loaded.pattern, limit.unwrap_or_else(|| first.clone())),
        };
        let reporter = Reporter::new(self.json, pattern.grid());
        let mut job = Job {
            target,
            reporter,
            simulation: Simulation::new(pattern, &self.resources.options())?,
            checkpoint,
            watch,
        };
        if let Some(stop) = job.watch.stop().filter(|_| self.until_stable) {
            return self.stop_early(job, stop);
        }
        match job.run(self.every.as_ref()) {
            Ok(None) if output.is_none() && job.checkpoint.is_none() => {
                job.reporter.report(&mut job.simulation)
            }
            Ok(None) => match job.simulation.pattern() {
                Ok(pattern) => job.finish(&pattern, output, start.elapsed() > Duration::from_secs(1)),
                Err(error) => self.stop_early(job, Stop::Failed(error)),
            },
            Ok(Some(Stop::Failed(error))) if *job.simulation.generation() == first => Err(error.into()),
            Ok(Some(stop)) => self.stop_early(job, stop),
            Err(failure) => {
                if let Some(checkpoint) = &mut job.checkpoint {
                    checkpoint.save(&last_state(&mut job.simulation)?);
                }
                Err(failure)
            }
        }
    }

    /// Where to start and where to stop, for `--until-stable`.
    fn find_the_end(
        &self,
        pattern: Pattern,
        limit: Option<BigUint>,
        watch: &Watch,
    ) -> Result<(Pattern, BigUint), Failure> {
        // It takes a while after the end to know that it was the end.
        let most =
            limit.as_ref().and_then(|limit| ((limit - pattern.generation()) * 2u32 + 200u32).try_into().ok());
        let identifier = Identifier::new()
            .generations(most.unwrap_or(u64::MAX))
            .time(Duration::MAX)
            .options(self.resources.options());
        let mut bar = Bar::new();
        let identity = identifier.identify_while(&pattern, |generation| {
            bar.update(|_| (0.0, format!("gen {}, not settled yet", grouped(generation))));
            watch.stop().is_none()
        })?;
        let end = identity.outcome.generation().clone();
        let is_endless = matches!(identity.kind, Kind::Grows | Kind::Unknown) && watch.stop().is_none();
        let target = match limit {
            None if is_endless => {
                return Err(Failure::Refused(format!(
                    "it does not settle, so give -g. {}",
                    crate::identify::in_words(&identity).trim_end()
                )));
            }
            Some(limit) if is_endless || limit < end => {
                crate::failure::warn(&[format!("it has not settled by generation {limit}")]);
                limit
            }
            _ => end.clone(),
        };
        Ok((
            if (self.every.is_none() || watch.stop().is_some()) && end <= target {
                identity.outcome
            } else {
                pattern
            },
            target,
        ))
    }

    fn stop_early(&self, mut job: Job, stop: Stop) -> Result<(), Failure> {
        say(format_args!("{stop} at generation {}.", grouped(job.simulation.generation())));
        let pattern = last_state(&mut job.simulation)?;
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
            shell_word(path)
        };
        let starved = matches!(stop, Stop::Failed(error) if error.kind() == ErrorKind::OutOfMemory);
        let limit = self.goal.to.iter().map(|limit| format!(" --to {limit}")).collect::<String>();
        let goal =
            if self.until_stable { format!("--until-stable{limit}") } else { format!("--to {}", job.target) };
        let mut words = vec![format!("glidr run {} {goal}", quoted(path))];
        words.extend(self.output.as_ref().map(|output| format!("-o {}", quoted(output))));
        words.extend(self.every.as_ref().map(|every| format!("--every {every}")));
        words.extend(job.checkpoint.as_ref().map(|checkpoint| {
            let interval = humantime::format_duration(self.checkpoint_every).to_string().replace(' ', "");
            format!("--checkpoint {} --checkpoint-every {interval}", quoted(checkpoint.path()))
        }));
        let gpu_failed = matches!(stop, Stop::Failed(error) if error.kind() == ErrorKind::Device);
        words.extend(if gpu_failed {
            self.resources.machine.words(true)
        } else {
            self.resources.words(!starved)
        });
        words.extend(self.json.then(|| "--json".into()));
        words.join(" ")
    }
}

impl Job {
    /// Runs to the target, unless something stops it.
    fn run(&mut self, every: Option<&BigUint>) -> Result<Option<Stop>, Failure> {
        let simulation = &mut self.simulation;
        let (mut progress, from) = (Bar::new(), simulation.generation().clone());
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
                Ok(_) => progress.show_run(simulation, &from, &self.target),
                Err(error) => return Ok(Some(Stop::Failed(error))),
            }
            if let Some(stop) = self.watch.stop() {
                return Ok(Some(stop));
            }
            if let Some(checkpoint) =
                self.checkpoint.as_mut().filter(|checkpoint| checkpoint.is_due(simulation))
            {
                match simulation.pattern() {
                    Ok(pattern) => _ = checkpoint.save(&pattern),
                    Err(error) => return Ok(Some(Stop::Failed(error))),
                }
            }
        }
    }

    fn finish(mut self, pattern: &Pattern, output: Option<Output>, took_long: bool) -> Result<(), Failure> {
        let checkpointed = self.checkpoint.as_mut().map(|checkpoint| checkpoint.save(pattern));
        match (output, checkpointed) {
            (Some(output), _) => save_result(&output, pattern, took_long && checkpointed != Some(true))?,
            (None, Some(false)) => {
                say(format_args!("The result is saved as {} instead.", rescue(pattern)?.display()));
                return Err(Failure::Reported(1));
            }
            (None, _) => {}
        }
        self.reporter.report(&mut self.simulation)
    }
}

/// The present generation or, if a GPU fails to give that, the last one that it gave.
fn last_state(simulation: &mut Simulation) -> Result<Pattern, glidr::Error> {
    simulation.pattern().or_else(|error| {
        say(format_args!("{error}; going back to generation {}.", grouped(simulation.generation())));
        simulation.pattern()
    })
}
