//! The arguments that several commands share.

use std::path::PathBuf;

use clap::Args;
use glidr::{BigUint, EngineKind, Loaded, Loader, Options};

use crate::failure::{Failure, warn};

#[derive(Args)]
pub struct Source {
    /// A pattern file, - for standard input, a name (glider, acorn, r-pentomino, pulsar, gosper-gun, ...),
    /// random:WxH, or RLE such as 'bo$2bo$3o!'
    input: PathBuf,

    /// Replace the file's rule and grid: B36/S23, B3/S23:T100,80 (a torus), B3/S23:P6,6 (dead edges)
    #[arg(long, help_heading = "Input")]
    rule: Option<String>,

    /// The seed of random:WxH
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Input")]
    seed: u64,

    /// The share of live cells in random:WxH, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, help_heading = "Input")]
    density: f64,
}

impl Source {
    /// Loads the pattern and prints its warnings.
    pub fn load(&self) -> Result<Loaded, Failure> {
        let loader = Loader::new().seed(self.seed).density(self.density);
        let loaded = self.rule.iter().fold(loader, Loader::rule).load(&self.input)?;
        warn(&loaded.warnings);
        Ok(loaded)
    }
}

#[derive(Args)]
pub struct Resources {
    /// The algorithm: auto, sparse, tiles or grid. All give the same cells
    #[arg(long, default_value_t, help_heading = "Engine")]
    engine: EngineKind,

    /// Use at most N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Engine")]
    threads: Option<u16>,
}

impl Resources {
    pub fn options(&self) -> Options {
        let options = Options::new().engine(self.engine);
        self.threads.iter().fold(options, |options, &threads| options.threads(threads.into()))
    }
}

pub fn positive_count(text: &str) -> Result<BigUint, String> {
    let count = glidr::parse_count(text).map_err(|error| error.to_string())?;
    if count == BigUint::ZERO { Err("it must be at least 1".into()) } else { Ok(count) }
}
