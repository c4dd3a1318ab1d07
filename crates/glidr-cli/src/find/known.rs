//! The options that say what is known of an answer.

use std::path::PathBuf;

use clap::Args;
use glidr::find::{Finder, Template, WantedSymmetry};

use crate::failure::Failure;

#[derive(Args)]
pub(super) struct Known {
    /// none, mirror (left to right), glide (for a ship), or one of the 16 from C1 to D8_4
    #[arg(long, default_value = "none", help_heading = "What is known")]
    pub symmetry: WantedSymmetry,

    /// It has at most N cells in its smallest phase
    #[arg(long, value_name = "N", help_heading = "What is known")]
    max_population: Option<u32>,

    /// It agrees with a picture of O, . and ? (free), which stands at (0, 0) and is dead all round
    #[arg(long, value_name = "FILE", help_heading = "What is known")]
    like: Option<PathBuf>,
}

impl Known {
    pub fn limit(&self, mut finder: Finder) -> Result<Finder, Failure> {
        if let Some(cells) = self.max_population {
            finder = finder.max_population(cells);
        }
        if let Some(path) = &self.like {
            finder = finder.like(&Template::load(path)?);
        }
        Ok(finder.symmetry(self.symmetry))
    }
}
