//! The arguments that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use glidr::{BigUint, EngineKind, Loaded, Loader, Options, parse_count};

use crate::failure::{Failure, warn};

pub const INPUT: &str = "A pattern file, - for standard input, a name (glider, acorn, r-pentomino, pulsar, gosper-gun, ...), \
                         an apgcode, soup:SEED, random:WxH, or RLE such as 'bo$2bo$3o!'";

#[derive(Args)]
pub struct Source {
    #[arg(help = INPUT)]
    input: PathBuf,

    #[command(flatten)]
    reading: Reading,
}

impl Source {
    pub fn load(&self) -> Result<Loaded, Failure> {
        self.reading.load(&self.input)
    }
}

#[derive(Args)]
pub struct Reading {
    /// Replace the file's rule and grid: B36/S23, HighLife, 345/2/4, WireWorld, B3/S23:T100,80 (a torus), B3/S23:P6,6 (dead edges)
    #[arg(long, help_heading = "Input")]
    rule: Option<String>,

    /// Where .rule files are, besides the pattern's folder, GLIDR_RULES and an installed Golly's
    #[arg(long, value_name = "DIR", value_parser = folder, help_heading = "Input")]
    rules_dir: Vec<PathBuf>,

    /// The seed of random:WxH
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Input")]
    seed: u64,

    /// The share of live cells in random:WxH, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, help_heading = "Input")]
    density: f64,
}

impl Reading {
    /// A loader that knows where rules are, and nothing else.
    pub fn rule_finder(&self) -> Loader {
        self.rules_dir.iter().fold(Loader::new(), Loader::rules_dir)
    }

    /// Loads the pattern and prints its warnings.
    pub fn load(&self, input: &Path) -> Result<Loaded, Failure> {
        let loader = self.rule_finder().seed(self.seed).density(self.density);
        let loaded = self.rule.iter().fold(loader, Loader::rule).load(input)?;
        warn(&loaded.warnings);
        Ok(loaded)
    }
}

#[derive(Args)]
pub struct Goal {
    /// Advance by N generations: 1000, 1,000, 1e12, 10^30, 2^100 [default: 0, or a coordinate file's own count]
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: Option<BigUint>,

    /// Advance to generation N
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with = "generations")]
    pub to: Option<BigUint>,
}

impl Goal {
    /// The generation to reach, if anyone has said.
    pub fn target(&self, loaded: &Loaded) -> Option<BigUint> {
        let count = self.generations.as_ref().or(loaded.generations.as_ref());
        self.to.clone().or_else(|| Some(loaded.pattern.generation() + count?))
    }
}

#[derive(Args)]
pub struct Resources {
    /// The algorithm: auto, sparse, tiles, grid, hashlife or gpu. All give the same cells
    #[arg(long, default_value_t, help_heading = "Engine")]
    engine: EngineKind,

    #[command(flatten)]
    pub machine: Machine,
}

impl Resources {
    pub fn options(&self) -> Options {
        self.machine.options().engine(self.engine)
    }

    pub fn words(&self, with_memory: bool) -> Vec<String> {
        let engine = (self.engine != EngineKind::Auto).then(|| format!("--engine={}", self.engine));
        engine.into_iter().chain(self.machine.words(with_memory)).collect()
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
        let options = self.memory.into_iter().fold(Options::new(), Options::memory);
        self.threads.iter().fold(options, |options, &threads| options.threads(threads.into()))
    }

    /// The options as they would be typed again. Memory is left out where there was too little.
    pub fn words(&self, with_memory: bool) -> Vec<String> {
        let threads = self.threads.map(|threads| format!("--threads={threads}"));
        let memory =
            self.memory.filter(|_| with_memory).map(|bytes| format!("--memory={}M", bytes.div_ceil(1 << 20)));
        [threads, memory].into_iter().flatten().collect()
    }
}

pub fn positive_count(text: &str) -> Result<BigUint, String> {
    let count = parse_count(text).map_err(|error| error.to_string())?;
    if count == BigUint::ZERO { Err("it must be at least 1".into()) } else { Ok(count) }
}

/// K, M, G and T are powers of 1,024, as in other memory settings.
fn bytes(text: &str) -> Result<usize, String> {
    let binary = if text.ends_with(['k', 'K', 'm', 'M', 'g', 'G', 't', 'T']) {
        format!("{text}iB")
    } else {
        text.into()
    };
    let size = binary.parse::<bytesize::ByteSize>().ok().filter(|size| size.0 >= 1 << 20);
    size.map(|size| usize::try_from(size.0).unwrap_or(usize::MAX))
        .ok_or_else(|| "write a size of at least 1M, like 500M or 2G".into())
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or_else(|| "write a time like 500ms, 30s, 10m or 1h".into())
}

pub fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

pub fn small_count(text: &str) -> Result<u64, String> {
    parse_count(text)
        .map_err(|error| error.to_string())?
        .try_into()
        .map_err(|_| "it must be below 2^64".into())
}

/// Quoted for a shell, where that is needed.
pub fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).unwrap_or_else(|_| word.clone()).into()
}
