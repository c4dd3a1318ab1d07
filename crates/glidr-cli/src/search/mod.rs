//! `glidr search`

mod listing;
mod supply;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use glidr::job::{CensusRun, Control, Event};
use glidr::{Census, Loader, Rule, Symmetry};

use crate::arguments::Machine;
use crate::failure::{FAILED, Failure, complain, print, say};
use crate::progress::{Bar, Progress};
use crate::report::{grouped, printable};
use crate::shell::CommandLine;
use crate::stop::{Stop, Watch, deadline_after};
use crate::values::{duration, folder, small_count};
use supply::{Refusal, Supply, run_supplied};

/// The number after the last soup of a search that has no end.
const NO_END: u64 = u64::MAX;

const EXAMPLES: &str = "\
Examples:
  glidr search --checkpoint mine.json      (fresh soups until Ctrl-C; the same command goes on)
  glidr search --seed k_demo --soups 100,000
  glidr search --seed k_demo --soups 1e9 --symmetry D8_1 --checkpoint d8.json
  glidr search --seed k_demo --soups 0 --resume one.json --resume two.json   (merges two machines' work)
  glidr search --stdin < soups.rle";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Search {
    /// Soup i has the seed PREFIX followed by i [default: a saved census's, or a fresh one]
    #[arg(long, value_name = "PREFIX")]
    seed: Option<String>,

    /// How many soups to run [default: what a saved census was asked for, or no end]
    #[arg(long, value_name = "N", value_parser = small_count)]
    soups: Option<u64>,

    /// The number of the first soup, for splitting a search [default: 0]
    #[arg(long, value_name = "N", value_parser = small_count)]
    first: Option<u64>,

    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4;
    /// a strip: 8x32, 4x64, 2x128 or 1x256; on hexagons D2_xo, C3_1, C6, D6_1, D6_1o or D12. An i in front doubles
    /// the scale [default: C1]
    #[arg(long)]
    symmetry: Option<Symmetry>,

    /// Take the soups from standard input, as RLE or apgcodes, one after another
    #[arg(long, conflicts_with_all = ["seed", "soups", "first", "symmetry"])]
    stdin: bool,

    /// Any rule with two states, or a Generations rule [default: B3/S23, or with --stdin the soups' own]
    #[arg(long)]
    rule: Option<String>,

    /// Where .rule files are, besides GLIDR_RULES and an installed Golly's
    #[arg(long, value_name = "DIR", value_parser = folder)]
    rules_dir: Vec<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print the census as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    #[command(flatten)]
    machine: Machine,

    /// Keep the census in FILE, and go on from it if it exists
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    /// How often the checkpoint is written
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Duration,

    /// Start from this saved census too; its soups are not run again
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    resume: Vec<PathBuf>,

    /// Stop after this long, save the census, and exit with 124
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Long runs")]
    timeout: Option<Duration>,
}

impl Search {
    pub fn execute(self) -> Result<(), Failure> {
        let start = Instant::now();
        let deadline = deadline_after(self.timeout);
        let saved = self.saved_census()?;
        let soups = self.soup_numbers(saved.as_ref())?;
        let mut rule = self.known_rule(saved.as_ref())?;
        let watch = Watch::new(deadline)?;
        let mut supply = None;
        if self.stdin {
            let supply = supply.insert(Supply::start(self.soup_reader(rule.as_ref())));
            rule = rule.or_else(|| supply.adopt_first_rule(&watch));
        }
        let mut search = self.search(&rule.unwrap_or_default(), saved.as_ref())?;
        let mut run = self.resumed(search.empty_census())?;
        let soups_before = run.census().soups();
        if soups.end == NO_END && !self.stdin {
            say(format_args!("Searching the seed {} until Ctrl-C.", printable(run.census().seed())));
        }

        let mut bar = Bar::new();
        let mut observer = |event: Event| {
            match event {
                Event::Counted(census) => {
                    bar.update(|elapsed| progress(census, &soups, soups_before, elapsed))
                }
                Event::Setback(error) => {
                    bar.hide();
                    complain(error);
                }
                _ => {}
            }
            watch.control()
        };
        let ending = match &mut supply {
            Some(supply) => run_supplied(supply, &mut run, &mut search, &mut observer),
            None => Ok(run.extend(&mut search, soups.clone(), &mut observer)),
        };
        bar.hide();

        // The file comes first, since the reader of the output may be gone.
        let kept = match ending.map(|ending| watch.reason_for(ending)) {
            Ok(None) => self.keep_result(&mut run),
            Ok(Some(stop)) => self.suspend(&mut run, &stop),
            Err(Refusal::BadSoup(failure)) => self.keep_result(&mut run).and(Err(failure)),
            Err(Refusal::OtherSoups) => return Err(self.other_soups()),
        };
        let printed = print(&self.listing(run.census(), search.rule())?);
        kept.and(printed)?;
        let soups_run = run.census().soups() - soups_before;
        if !self.json && !self.csv && soups_run > 0 {
            say(format_args!("{} soups a second", rate(soups_run, start.elapsed())));
        }
        Ok(())
    }

    /// The census that says whatever the options do not: the checkpoint's, or the first to resume from.
    fn saved_census(&self) -> Result<Option<Census>, Failure> {
        let checkpoint = self.checkpoint.iter().filter(|path| path.exists());
        let others = self.resume.iter().filter(|&path| Some(path) != self.checkpoint.as_ref());
        Ok(checkpoint.chain(others).next().map(Census::load).transpose()?)
    }

    fn soup_numbers(&self, saved: Option<&Census>) -> Result<Range<u64>, Failure> {
        let goal = saved.and_then(Census::goal).unwrap_or(0..NO_END);
        let Some(count) = self.soups else { return Ok(self.first.unwrap_or(goal.start)..goal.end) };
        let first = self.first.unwrap_or(0);
        match first.checked_add(count) {
            Some(end) => Ok(first..end),
            None => Err(Failure::Usage("soups are numbered below 2^64".into())),
        }
    }

    /// The rule that the options or a saved census name.
    fn known_rule(&self, saved: Option<&Census>) -> Result<Option<Rule>, Failure> {
        Ok(match (&self.rule, saved) {
            (Some(rule), _) => Some(self.rule_finder().parse_rule(rule)?),
            (None, Some(saved)) => Some(saved.parse_rule(&self.rule_finder())?),
            (None, None) => None,
        })
    }

    /// Only `--rule` replaces a soup's own rule.
    fn soup_reader(&self, known_rule: Option<&Rule>) -> Loader {
        match (&self.rule, known_rule) {
            (Some(rule), _) => self.rule_finder().rule(rule),
            (None, Some(rule)) => self.rule_finder().assumed_rule(rule),
            (None, None) => self.rule_finder(),
        }
    }

    fn other_soups(&self) -> Failure {
        let file = self.checkpoint.iter().chain(&self.resume).next().map(|path| path.display().to_string());
        Failure::Refused(format!(
            "{}: its census is of other soups than those on standard input; give the same soups again, \
             or name another file",
            file.unwrap_or_default()
        ))
    }

    fn search(&self, rule: &Rule, saved: Option<&Census>) -> Result<glidr::Search, Failure> {
        let options = self.machine.options();
        if self.stdin || saved.is_some_and(Census::has_supplied_soups) {
            return Ok(glidr::Search::of_supplied(rule, &options)?);
        }
        let seed = self.seed.as_deref().or(saved.map(Census::seed));
        let seed = seed.map_or_else(glidr::Search::fresh_prefix, String::from);
        let symmetry = match (self.symmetry, saved) {
            (None, Some(saved)) => saved.symmetry().parse()?,
            (symmetry, _) => symmetry.unwrap_or_default(),
        };
        Ok(glidr::Search::new(&seed, rule, symmetry, &options)?)
    }

    fn rule_finder(&self) -> Loader {
        self.rules_dir.iter().fold(Loader::new().rules_dir("."), Loader::rules_dir)
    }

    /// A run that holds the soups of the checkpoint and of every file to resume from.
    fn resumed(&self, empty: Census) -> Result<CensusRun, Failure> {
        let mut run = CensusRun::new(empty);
        for path in &self.resume {
            let is_checkpoint = self.checkpoint.as_ref() == Some(path) && path.exists();
            if !is_checkpoint {
                run.resume(path)?;
            }
        }
        match &self.checkpoint {
            Some(path) => Ok(run.checkpoint(path, self.checkpoint_every)?),
            None => Ok(run),
        }
    }

    /// Writes the checkpoint. If that fails, the census goes to another file.
    fn keep_result(&self, run: &mut CensusRun) -> Result<(), Failure> {
        let Some(checkpoint) = &self.checkpoint else { return Ok(()) };
        let path = run.suspend(complain_of_setback)?;
        if path != *checkpoint {
            say(format_args!("The census is saved as {} instead.", path.display()));
            return Err(Failure::Reported(FAILED));
        }
        Ok(())
    }

    fn listing(&self, census: &Census, rule: &Rule) -> Result<String, Failure> {
        if self.json {
            Ok(listing::as_json(census, rule))
        } else if self.csv {
            Ok(listing::as_csv(census, rule)?)
        } else {
            Ok(listing::as_table(census, rule))
        }
    }

    fn suspend(&self, run: &mut CensusRun, stop: &Stop) -> Result<(), Failure> {
        say(format_args!("{stop} after {} soups.", grouped(run.census().soups())));
        let path = run.suspend(complain_of_setback)?;
        say(format_args!("The census is saved. To resume:\n  {}", self.resume_command(&path)));
        Err(Failure::Reported(stop.status()))
    }

    fn resume_command(&self, checkpoint: &Path) -> CommandLine {
        let mut line = CommandLine::new("search");
        line.joined("--checkpoint", checkpoint);
        if self.stdin {
            line.word("--stdin");
        }
        for folder in &self.rules_dir {
            line.joined("--rules-dir", folder);
        }
        self.machine.repeat_threads(&mut line);
        self.machine.repeat_memory(&mut line);
        if self.json {
            line.word("--json");
        }
        if self.csv {
            line.word("--csv");
        }
        line
    }
}

fn progress(census: &Census, goal: &Range<u64>, soups_before: u64, elapsed: Duration) -> Progress {
    let soups = census.soups();
    Progress {
        share: soups as f64 / (goal.end - goal.start) as f64,
        message: format!("{} soups, {} a second", grouped(soups), rate(soups - soups_before, elapsed)),
    }
}

fn complain_of_setback(event: Event) -> Control {
    if let Event::Setback(error) = event {
        complain(error);
    }
    Control::Continue
}

/// Soups a second.
fn rate(soups: u64, elapsed: Duration) -> String {
    grouped((soups as f64 / elapsed.as_secs_f64()) as u64)
}
