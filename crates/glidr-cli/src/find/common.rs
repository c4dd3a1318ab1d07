//! The options that every kind of `glidr find` has.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use glidr::find::Finding;
use glidr::{Output, job};

use crate::arguments::Machine;
use crate::failure::{Failure, warn};
use crate::pipe;
use crate::values::duration;

/// The options of every kind of search.
#[derive(Args)]
pub(super) struct Common {
    /// Find N different patterns
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) count: u32,

    /// Save what is found, in the format that the extension names; several are numbered; - prints RLE alone
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Print one JSON object for each pattern, or one for the lack of any
    #[arg(long)]
    pub json: bool,

    /// Give up after this long, and exit with 124
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(super) timeout: Option<Duration>,

    #[command(flatten)]
    pub(super) machine: Machine,
}

impl Common {
    pub(super) fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !pipe::is_standard_output(path))
    }

    /// `ship.rle`, or for several `ship-1.rle` and so on.
    pub(super) fn save(&self, finding: &Finding, count: usize) -> Result<(), Failure> {
        let Some(path) = self.file() else { return Ok(()) };
        for (number, pattern) in (1..).zip(&finding.patterns) {
            let path = if count == 1 { path.into() } else { numbered(path, number) };
            warn(&job::save(&Output::new(path)?, pattern)?.warnings);
        }
        Ok(())
    }

    /// Its options that say what to do with the result.
    pub(super) fn words(&self) -> Vec<OsString> {
        let mut words = Vec::new();
        if self.count > 1 {
            words.push(format!("--count={}", self.count).into());
        }
        if let Some(path) = &self.output {
            words.push(OsString::from_iter(["--output=".as_ref(), path.as_os_str()]));
        }
        if self.json {
            words.push("--json".into());
        }
        words
    }
}

pub(super) fn numbered(path: &Path, number: u32) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension_start = name.trim_end_matches(".gz").rfind('.').unwrap_or(name.len());
    let (stem, extension) = name.split_at(extension_start);
    path.with_file_name(format!("{stem}-{number}{extension}"))
}
