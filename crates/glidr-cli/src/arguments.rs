//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use glidr::{
    BigUint, EngineKind, Format, Loaded, Loader, Options, Pattern, Rule, Simulation, input_formats,
    parse_count,
};

use crate::failure::{Failure, warn};
use crate::pipe;
use crate::shell::CommandLine;
use crate::values::{MIB, bytes, folder};

pub const INPUT: &str = "A pattern file, - for standard input, a name (glider, acorn, r-pentomino, pulsar, gosper-gun, ...), \
                         an apgcode, soup:SEED, random:WxH, or RLE such as 'bo$2bo$3o!'";

const DEFAULT_DENSITY: f64 = 0.5;

#[derive(Args)]
pub struct Source {
    #[arg(help = INPUT)]
    input: PathBuf,

    #[command(flatten)]
    pub reading: Reading,
}

impl Source {
    pub fn load(&self) -> Result<Loaded, Failure> {
        self.reading.load(&self.input)
    }

    pub fn load_assuming(&self, format: Format) -> Result<Loaded, Failure> {
        load(&self.reading.loader().assumed_format(format), &self.input)
    }

    /// Adds the words that give the same input again.
    pub fn repeat(&self, line: &mut CommandLine) {
        if pipe::is_standard_output(&self.input) {
            line.word("-")
        } else {
            line.path(&self.input)
        };
        self.reading.repeat(line);
    }
}

#[derive(Args)]
pub struct Reading {
    /// Replace the file's rule and grid: B36/S23, HighLife, 345/2/4, WireWorld, B3/S23:T100,80 (a torus), B3/S23:P6,6 (dead edges)
    #[arg(short, long, help_heading = "Input")]
    pub rule: Option<String>,

    /// Where .rule files are, besides the pattern's folder, GLIDR_RULES and an installed Golly's
    #[arg(long, value_name = "DIR", value_parser = folder, help_heading = "Input")]
    rules_dir: Vec<PathBuf>,

    /// Read the file as this format, whatever it looks like
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(input_formats()), help_heading = "Input")]
    input_format: Option<String>,

    /// The symbol of a grid's live cells; for an image, dark or light
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true, help_heading = "Input")]
    alive: Option<String>,

    /// The seed of random:WxH
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Input")]
    seed: u64,

    /// The share of live cells in random:WxH, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = DEFAULT_DENSITY, help_heading = "Input")]
    density: f64,
}

impl Reading {
    /// A loader that knows where rules are, and nothing else.
    pub fn rule_finder(&self) -> Loader {
        self.rules_dir.iter().fold(Loader::new(), Loader::rules_dir)
    }

    /// For a command that reads no pattern.
    pub fn rule_or_life(&self) -> Result<Rule, Failure> {
        let Some(rule) = &self.rule else { return Ok(Rule::default()) };
        Ok(self.rule_finder().rules_dir(".").parse_rule(rule)?)
    }

    pub fn load(&self, input: &Path) -> Result<Loaded, Failure> {
        load(&self.loader(), input)
    }

    pub fn loader(&self) -> Loader {
        let mut loader = self.rule_finder().seed(self.seed).density(self.density);
        if let Some(rule) = &self.rule {
            loader = loader.rule(rule);
        }
        if let Some(format) = &self.input_format {
            loader = loader.format(format);
        }
        if let Some(symbol) = &self.alive {
            loader = loader.alive(symbol);
        }
        loader
    }

    fn repeat(&self, line: &mut CommandLine) {
        let texts =
            [("--rule", &self.rule), ("--input-format", &self.input_format), ("--alive", &self.alive)];
        for (option, text) in texts {
            if let Some(text) = text {
                line.joined(option, text);
            }
        }
        for folder in &self.rules_dir {
            line.joined("--rules-dir", folder);
        }
        if (self.seed, self.density) != (0, DEFAULT_DENSITY) {
            line.joined("--seed", self.seed.to_string()).joined("--density", self.density.to_string());
        }
    }
}

/// Loads the pattern and prints its warnings.
fn load(loader: &Loader, input: &Path) -> Result<Loaded, Failure> {
    let loaded = loader.load(input)?;
    warn(&loaded.warnings);
    Ok(loaded)
}

#[derive(Args)]
pub struct Goal {
    /// Advance by N generations: 1000, 1,000, 1e12, 10^30, 2^100 [default: 0, or a coordinate file's own count]
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    #[arg(short_alias = 'n', aliases = ["steps", "gens", "iterations"])]
    generations: Option<BigUint>,

    /// The same as -g N
    #[arg(value_name = "N", value_parser = parse_count, conflicts_with_all = ["generations", "to"])]
    count: Option<BigUint>,

    /// Advance to generation N
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with = "generations")]
    to: Option<BigUint>,
}

impl Goal {
    /// The generation to reach, if anyone has said.
    pub fn target(&self, loaded: &Loaded) -> Option<BigUint> {
        if self.to.is_some() {
            return self.to.clone();
        }
        let count = self.generations.as_ref().or(self.count.as_ref()).or(loaded.generations.as_ref())?;
        Some(loaded.pattern.generation() + count)
    }
}

#[derive(Args)]
pub struct Resources {
    /// The algorithm: auto, sparse, tiles, changes, grid, hashlife, streamlife or gpu. All give the same cells
    #[arg(long, default_value_t, help_heading = "Engine")]
    engine: EngineKind,

    #[command(flatten)]
    pub machine: Machine,
}

impl Resources {
    pub fn options(&self) -> Options {
        self.machine.options().engine(self.engine)
    }

    /// Starts the engine and prints its warnings.
    pub fn start(&self, pattern: Pattern) -> Result<Simulation, Failure> {
        let simulation = Simulation::new(pattern, &self.options())?;
        warn(&simulation.warnings());
        Ok(simulation)
    }

    pub fn repeat_engine(&self, line: &mut CommandLine) {
        if self.engine != EngineKind::Auto {
            line.joined("--engine", self.engine.to_string());
        }
    }
}

#[derive(Args)]
pub struct Machine {
    /// Use at most N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Engine")]
    threads: Option<u16>,

    /// Use at most this much memory, like 500M or 2G [default: three quarters of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = bytes, help_heading = "Engine")]
    memory: Option<usize>,
}

impl Machine {
    pub fn options(&self) -> Options {
        let mut options = Options::new();
        if let Some(threads) = self.threads {
            options = options.threads(threads.into());
        }
        if let Some(bytes) = self.memory {
            options = options.memory(bytes);
        }
        options
    }

    pub fn repeat_threads(&self, line: &mut CommandLine) {
        if let Some(threads) = self.threads {
            line.joined("--threads", threads.to_string());
        }
    }

    pub fn repeat_memory(&self, line: &mut CommandLine) {
        if let Some(bytes) = self.memory {
            line.joined("--memory", format!("{}M", bytes.div_ceil(MIB)));
        }
    }
}
