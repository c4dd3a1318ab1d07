//! The options of a search for a spaceship or an oscillator.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use glidr::find::{Finder, WantedSymmetry};
use glidr::{Loader, Rule};

use super::common::Common;
use super::known::Known;
use crate::failure::Failure;
use crate::values::{Size, duration, folder};

#[derive(Args)]
pub(super) struct Room {
    /// Look in an upright strip of this full width, and of any length [default: ever larger rooms]
    #[arg(long, value_name = "W", conflicts_with = "like")]
    width: Option<u32>,

    /// Look in a box that holds all the generations of one period
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with_all = ["width", "like"])]
    size: Option<Size<u32>>,

    /// An isotropic rule with two states and no B0
    #[arg(long, default_value = "B3/S23")]
    rule: String,

    /// Where .rule files are, besides this folder, GLIDR_RULES and an installed Golly's
    #[arg(long, value_name = "DIR", value_parser = folder)]
    rules_dir: Vec<PathBuf>,

    #[command(flatten)]
    pub common: Common,

    #[command(flatten)]
    known: Known,

    /// If nothing is found, save the front of the longest partial result, as a picture for --like
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    pub partial: Option<PathBuf>,

    /// Go on from FILE if it exists, and keep the search there
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    /// How often the checkpoint is written
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_every: Duration,
}

fn size(text: &str) -> Result<Size<u32>, &'static str> {
    Size::parse(text).ok_or("write a width and a height, like 8x12")
}

impl Room {
    pub fn rule(&self) -> Result<Rule, Failure> {
        let loader = self.rules_dir.iter().fold(Loader::new().rules_dir("."), Loader::rules_dir);
        Ok(loader.parse_rule(&self.rule)?)
    }

    pub fn limit(&self, mut finder: Finder) -> Result<Finder, Failure> {
        if let Some(width) = self.width {
            finder = finder.width(width);
        }
        if let Some(Size { width, height }) = self.size {
            finder = finder.size(width, height);
        }
        if let Some(path) = &self.checkpoint {
            finder = finder.checkpoint(path, self.checkpoint_every);
        }
        self.known.limit(finder)
    }

    /// Whether the width says if the mirror runs through a column or between two.
    pub fn has_fixed_mirror(&self) -> bool {
        self.known.symmetry == WantedSymmetry::Mirror && (self.width.is_some() || self.size.is_some())
    }

    /// Those of its options that a search with a checkpoint can have.
    pub fn words(&self) -> Vec<String> {
        let mut words = vec![format!("--rule={}", self.rule)];
        words.extend(self.rules_dir.iter().map(|folder| format!("--rules-dir={}", folder.display())));
        words.extend(self.width.map(|width| format!("--width={width}")));
        words.extend(self.size.map(|Size { width, height }| format!("--size={width}x{height}")));
        if self.known.symmetry != WantedSymmetry::Any {
            words.push(format!("--symmetry={}", self.known.symmetry));
        }
        if self.checkpoint.is_some() {
            words.push(format!("--checkpoint-every={}s", self.checkpoint_every.as_secs_f64()));
        }
        words.extend(self.partial.iter().map(|path| format!("--partial={}", path.display())));
        words
    }
}
