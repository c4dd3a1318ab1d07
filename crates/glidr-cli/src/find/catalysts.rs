//! The options of a search for catalysts.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use glidr::find::{Catalysis, Finder};

use super::common::Common;
use crate::arguments::Source;
use crate::failure::Failure;

#[derive(Args)]
pub(super) struct Catalysts {
    /// The still lifes to try [default: block, eater 1, boat, loaf, beehive, tub]
    #[arg(long, value_name = "PATTERN", num_args = 1..)]
    with: Vec<PathBuf>,

    /// How many to place
    #[arg(long = "catalysts", value_name = "N", default_value_t = 1)]
    number: u32,

    /// The generations in which the first may be touched [default: 1..50]
    #[arg(long, value_name = "A..B", value_parser = generations)]
    contact: Option<RangeInclusive<u32>>,

    /// Each is back within N generations
    #[arg(long, value_name = "N", default_value_t = Catalysis::RECOVER)]
    recover: u32,

    /// Then it stands for N generations
    #[arg(long, value_name = "N", default_value_t = Catalysis::STABLE)]
    stable: u32,

    /// All have stood by generation N, where outcomes are compared
    #[arg(short, long, value_name = "N", default_value_t = Catalysis::GENERATIONS)]
    generations: u32,

    /// Keep those that leave this object besides the catalysts, or in which this reaction appears
    #[arg(long, value_name = "PATTERN")]
    makes: Option<PathBuf>,

    /// List every different outcome
    #[arg(long, conflicts_with = "count")]
    pub all: bool,

    #[command(flatten)]
    pub common: Common,

    #[command(flatten)]
    source: Source,
}

fn generations(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write the first generation and the last, like 1..30"),
    }
}

impl Catalysts {
    pub fn finder(&self) -> Result<Finder, Failure> {
        let reaction = self.source.load()?.pattern;
        let loader = self.source.reading.rule_finder();
        let mut catalysts = Vec::new();
        for input in &self.with {
            catalysts.push(loader.load(input)?.pattern);
        }
        let mut settings = Catalysis::new(self.number)
            .with(catalysts)
            .contact(self.contact.clone().unwrap_or(Catalysis::CONTACT))
            .recover(self.recover)
            .stable(self.stable)
            .generations(self.generations);
        if let Some(product) = &self.makes {
            settings = settings.makes(&loader.load(product)?.pattern);
        }
        Ok(Finder::catalysts(&reaction, settings))
    }
}
