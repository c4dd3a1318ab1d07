//! `glidr find`

mod catalysts;
mod common;
mod given;
mod known;
mod listing;
mod room;
mod sought;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use glidr::find::{Finder, Finding, Progress};
use glidr::{Destination, Output};

use crate::failure::{Failure, print, say, warn_of};
use crate::pipe;
use crate::progress::{self, Bar};
use crate::report::grouped;
use crate::shell::CommandLine;
use crate::stop::{Stop, Watch, deadline_after};
use common::Common;
use given::Solver;
use sought::Sought;

const EXAMPLES: &str = "\
Examples:
  glidr find predecessor beehive -g 2
  glidr find still-life '3o!'
  glidr find spaceship --speed c/3
  glidr find spaceship --speed c/10 --width 10 --symmetry mirror --checkpoint c10.json
  glidr find oscillator --period 3 --count 5 --rule HighLife
  glidr find oscillator --period 3 --size 15x15 --symmetry D8_1
  glidr find spaceship --speed c/7 --like front.txt
  glidr find catalysts herschel --with block 'eater 1' --catalysts 2 --all
  glidr find synthesis pulsar
  glidr find rule 'b2o$o$obo!' --speed c/3d";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Find {
    #[command(subcommand)]
    sought: Sought,
}

impl Find {
    pub fn execute(self) -> Result<(), Failure> {
        let common = self.sought.common();
        let deadline = deadline_after(common.timeout);
        if let Some(path) = common.file() {
            Output::new(path)?;
        }
        let partial_path = self.sought.room().and_then(|room| room.partial.as_deref());
        if partial_path.is_some_and(pipe::is_standard_output) {
            return Err(Failure::Usage("--partial needs the name of a file".into()));
        }
        let partial_file = partial_path.map(Destination::new).transpose()?;
        let finder = self.sought.finder()?.count(self.sought.count()).options(common.machine.options());
        let watch;
        let finding = match self.sought.solver() {
            Some(Solver { dimacs: Some(path), .. }) => return write_dimacs(&finder, path),
            Some(Solver { solution: Some(path), .. }) => {
                watch = None;
                read_solution(&finder.time(common.timeout.unwrap_or(Duration::MAX)), path)?
            }
            _ => {
                watch = Some(Watch::new(deadline)?);
                search(&finder, watch.as_ref(), common.timeout)?
            }
        };

        // The files come first, since a closed pipe would end the command.
        let saved = common.save(&finding, self.sought.count());
        if partial_file.is_some() && finding.patterns.is_empty() && finding.continuation.is_none() {
            warn_of("this search has no partial result, so none is saved");
        }
        let picture = partial_file.zip(finding.continuation.as_ref());
        let saved_partial =
            picture.map(|(file, picture)| file.save(picture.to_string().as_bytes())).transpose();
        let state = finding.suspend();
        report(common, &finding, &self.sought)?;
        saved?;
        saved_partial?;
        if let Some(failure) = finding.failure {
            return Err(failure.into());
        }
        match watch.and_then(|watch| watch.stop()) {
            Some(stop) if finding.is_stopped => Err(self.stopped(&stop, state?)),
            _ => Ok(()),
        }
    }

    fn stopped(&self, stop: &Stop, state: Option<PathBuf>) -> Failure {
        say(format_args!("{stop}."));
        if let Some(path) = state {
            let mut line = CommandLine::new("find");
            for word in self.sought.words().into_iter().chain(self.sought.common().words()) {
                line.word(word);
            }
            line.joined("--checkpoint", path);
            self.sought.common().machine.repeat_threads(&mut line);
            self.sought.common().machine.repeat_memory(&mut line);
            say(format_args!("The search is saved. To resume:\n  {line}"));
        }
        Failure::Reported(stop.status())
    }
}

fn search(finder: &Finder, watch: Option<&Watch>, timeout: Option<Duration>) -> Result<Finding, Failure> {
    let mut bar = Bar::new();
    Ok(finder.find_while(|progress| {
        bar.update(|elapsed| progress::Progress {
            share: timeout.map_or(0.0, |timeout| elapsed.div_duration_f64(timeout)),
            message: status(progress),
        });
        watch.is_none_or(|watch| watch.stop().is_none())
    })?)
}

fn status(progress: &Progress) -> String {
    let mut status = format!("{}: {} steps", progress.activity, grouped(progress.steps));
    if progress.found > 0 {
        status += &format!(", {} found", progress.found);
    }
    if let Some(bounds) = progress.partial.as_ref().and_then(glidr::Pattern::bounds) {
        status += &format!(", longest partial {}x{}", bounds.width, bounds.height);
    }
    status
}

fn write_dimacs(finder: &Finder, path: &Path) -> Result<(), Failure> {
    let text = finder.to_dimacs()?;
    if pipe::is_standard_output(path) {
        print(&text)
    } else {
        Ok(Destination::new(path)?.save(text.as_bytes())?)
    }
}

fn read_solution(finder: &Finder, path: &Path) -> Result<Finding, Failure> {
    let in_file = |error: &dyn std::fmt::Display| Failure::Refused(format!("{}: {error}", path.display()));
    let bytes = std::fs::read(path).map_err(|error| in_file(&error))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    finder.read_solution(&text).map_err(|error| in_file(&error))
}

fn report(common: &Common, finding: &Finding, sought: &Sought) -> Result<(), Failure> {
    let report =
        if common.json { listing::as_json(finding, sought)? } else { listing::in_words(finding, sought)? };
    if !common.output.as_deref().is_some_and(pipe::is_standard_output) {
        return print(&report);
    }
    say(report.trim_end());
    finding.patterns.iter().try_for_each(pipe::write)
}
