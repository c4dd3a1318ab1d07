//! `glidr search`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use glidr::{Census, Destination, Loader, Rule, Symmetry};
use serde_json::{Map, json};

use crate::arguments::{Machine, duration, folder, shell_word, small_count};
use crate::failure::{Failure, complain, say};
use crate::progress::Bar;
use crate::report::{grouped, object_name, object_table};
use crate::stop::{Stop, Watch};

const EXAMPLES: &str = "\
Examples:
  glidr search --seed k_demo --soups 100,000
  glidr search --seed k_demo --soups 1e9 --symmetry D8_1 --checkpoint d8.json
  glidr search --seed k_demo --soups 0 --resume one.json --resume two.json   (merges two machines' work)";

/// About how long the search works before the command looks up.
const SLICE: Duration = Duration::from_millis(250);

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Search {
    /// Soup i has the seed PREFIX followed by i
    #[arg(long, value_name = "PREFIX")]
    seed: String,

    /// How many soups to run
    #[arg(long, value_name = "N", value_parser = small_count)]
    soups: u64,

    /// The number of the first soup, for splitting a search
    #[arg(long, value_name = "N", default_value = "0", value_parser = small_count)]
    first: u64,

    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4
    #[arg(long, default_value_t)]
    symmetry: Symmetry,

    /// Any rule with two states whose soups settle
    #[arg(long, default_value = "B3/S23")]
    rule: String,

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
        let end = self
            .first
            .checked_add(self.soups)
            .ok_or_else(|| Failure::Usage("soups are numbered below 2^64".into()))?;
        let rule = self
            .rules_dir
            .iter()
            .fold(Loader::new().rules_dir("."), Loader::rules_dir)
            .parse_rule(&self.rule)?;
        let mut search = glidr::Search::new(&self.seed, &rule, self.symmetry, &self.machine.options())?;
        let mut census = search.run(0..0)?;
        for path in self
            .checkpoint
            .iter()
            .filter(|path| path.exists() && !self.resume.contains(path))
            .chain(&self.resume)
        {
            census
                .merge(&Census::load(path)?)
                .map_err(|error| Failure::Refused(format!("{}: {error}", path.display())))?;
        }
        self.checkpoint.iter().try_for_each(|path| save(&census, path))?;

        let (watch, mut bar) =
            (Watch::new(self.timeout.and_then(|timeout| start.checked_add(timeout)))?, Bar::new());
        let (mut saved, before) = (Instant::now(), census.soups());
        loop {
            let stop = match search.extend(&mut census, self.first..end, SLICE) {
                Ok(true) => break,
                Ok(false) => watch.stop(),
                Err(error) => Some(Stop::Failed(error)),
            };
            if let Some(stop) = stop {
                bar.hide();
                return self.stop_early(&census, &stop);
            }
            bar.update(|elapsed| {
                let rate = ((census.soups() - before) as f64 / elapsed.as_secs_f64()) as u64;
                (
                    census.soups() as f64 / self.soups as f64,
                    format!("{} soups, {} a second", grouped(census.soups()), grouped(rate)),
                )
            });
            if let Some(path) = self.checkpoint.as_ref().filter(|_| saved.elapsed() >= self.checkpoint_every)
            {
                save(&census, path).unwrap_or_else(complain);
                saved = Instant::now();
            }
        }
        bar.hide();
        let kept = self.checkpoint.iter().try_for_each(|path| save(&census, path));
        let text = if self.json {
            self.as_json(&census, &rule)
        } else if self.csv {
            as_csv(&census, &rule)?
        } else {
            self.as_table(&census, &rule)
        };
        io::stdout().write_all(text.as_bytes())?;
        if !self.json && !self.csv && census.soups() > before {
            say(format_args!(
                "{} soups a second",
                grouped(((census.soups() - before) as f64 / start.elapsed().as_secs_f64()) as u64)
            ));
        }
        Ok(kept?)
    }

    fn stop_early(&self, census: &Census, stop: &Stop) -> Result<(), Failure> {
        say(format_args!("{stop} after {} soups.", grouped(census.soups())));
        let kept = self.checkpoint.clone().filter(|path| save(census, path).map_err(complain).is_ok());
        let save_in = |folder: &Path| {
            let unused = Destination::unused(folder.join("glidr-search.json"))?;
            unused.save(census.to_json().as_bytes()).map(|()| unused.path().to_owned())
        };
        let path =
            kept.map_or_else(|| save_in(Path::new("")).or_else(|_| save_in(&std::env::temp_dir())), Ok)?;
        let mut words = vec![format!(
            "glidr search --seed={} --first {} --soups {}",
            shell_word(&self.seed),
            self.first,
            self.soups
        )];
        words.push(format!(
            "--rule {} --symmetry {} --checkpoint={}",
            shell_word(&self.rule),
            self.symmetry,
            shell_word(path)
        ));
        words.extend(self.rules_dir.iter().map(|folder| format!("--rules-dir={}", shell_word(folder))));
        words.extend(
            self.machine
                .words(true)
                .into_iter()
                .chain(self.json.then(|| "--json".into()))
                .chain(self.csv.then(|| "--csv".into())),
        );
        say(format_args!("The census is saved. To resume:\n  {}", words.join(" ")));
        Err(Failure::Reported(stop.status()))
    }

    fn as_json(&self, census: &Census, rule: &Rule) -> String {
        let each = |value: &dyn Fn(&str, u64) -> Option<serde_json::Value>| -> Map<_, _> {
            census
                .counts()
                .into_iter()
                .filter_map(|(code, count)| Some((code.into(), value(code, count)?)))
                .collect()
        };
        let longest: Vec<_> = census
            .longest_lived()
            .into_iter()
            .map(|(seed, lifespan)| json!({ "seed": seed, "lifespan": lifespan }))
            .collect();
        let report = json!({
            "rule": rule.to_string(),
            "symmetry": self.symmetry.to_string(),
            "seed": self.seed,
            "soups": census.soups(),
            "census": each(&|_, count| Some(count.into())),
            "names": each(&|code, _| object_name(rule, code).map(Into::into)),
            "samples": each(&|code, _| Some(census.samples(code).into())),
            "longest_lived": longest,
            "unsettled": census.unsettled(),
        });
        format!("{report}\n")
    }

    fn as_table(&self, census: &Census, rule: &Rule) -> String {
        const SHOWN: usize = 20;
        let (counts, unsettled) = (census.counts(), census.unsettled());
        let objects = grouped(counts.iter().map(|&(_, count)| u128::from(count)).sum::<u128>());
        let mut text = format!(
            "{} soups in {rule}, {}: {objects} objects of {} kinds\n",
            grouped(census.soups()),
            self.symmetry,
            grouped(counts.len())
        );
        let (common, rest) = counts.split_at(counts.len().min(SHOWN));
        // Among equally rare objects, those that move or oscillate are the finds.
        let mut rare = rest.to_vec();
        rare.sort_by_key(|&(code, count)| (code.starts_with("xs"), count, std::cmp::Reverse(code.len())));
        for (title, objects) in [
            ("Commonest", common),
            ("Rarest finds (--csv and --json list all)", &rare[..rare.len().min(SHOWN)]),
        ] {
            text.extend(
                (!objects.is_empty())
                    .then(|| format!("\n{title}\n{}", object_table(rule, objects, Some(census)))),
            );
        }
        text.extend((!census.longest_lived().is_empty()).then_some("\nLongest-lived\n"));
        text.extend(
            census
                .longest_lived()
                .iter()
                .map(|(seed, lifespan)| format!("  {:>9}  {seed}\n", grouped(lifespan))),
        );
        if !unsettled.is_empty() {
            let more = if unsettled.len() > SHOWN { " ... (--json lists all)" } else { "" };
            text += &format!(
                "\nDid not settle: {}\n  {}{more}\n",
                grouped(unsettled.len()),
                unsettled[..unsettled.len().min(SHOWN)].join(" ")
            );
        }
        text
    }
}

fn save(census: &Census, path: &Path) -> Result<(), glidr::Error> {
    Destination::new(path)?.save(census.to_json().as_bytes())
}

fn as_csv(census: &Census, rule: &Rule) -> io::Result<String> {
    // A spreadsheet would take a seed such as `=A1` for a formula.
    let as_text = |seeds: Vec<String>| {
        format!(
            "{}{}",
            if seeds.concat().trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" },
            seeds.join(" ")
        )
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["apgcode", "name", "count", "samples"])?;
    for (code, count) in census.counts() {
        table.write_record([
            code,
            object_name(rule, code).unwrap_or(""),
            &count.to_string(),
            &as_text(census.samples(code)),
        ])?;
    }
    if let unsettled @ [_, ..] = &census.unsettled()[..] {
        table.write_record([
            "",
            "soups that did not settle",
            &unsettled.len().to_string(),
            &as_text(unsettled.into()),
        ])?;
    }
    Ok(String::from_utf8_lossy(&table.into_inner().map_err(|error| error.into_error())?).into())
}
