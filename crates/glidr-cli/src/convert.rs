//! `glidr convert`

use std::path::PathBuf;

use clap::Args;
use glidr::Output;

use crate::arguments::Source;
use crate::failure::Failure;
use crate::saving::save;

const EXAMPLES: &str = "\
Examples:
  glidr convert pattern.lif pattern.rle
  glidr convert gosper-gun gun.cells
  glidr convert archive.zip pattern.mc.gz";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[command(flatten)]
    source: Source,

    /// The file to write: .rle, .mc, .cells, .lif (Life 1.06) or .txt (coordinates), perhaps followed by .gz
    out: PathBuf,
}

impl Convert {
    pub fn execute(self) -> Result<(), Failure> {
        let output = Output::new(&self.out)?;
        Ok(save(&output, &self.source.load()?.pattern).map(drop)?)
    }
}
