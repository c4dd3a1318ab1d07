//! The options of a search for a predecessor or a still life.

use std::path::PathBuf;

use clap::Args;
use glidr::find::Finder;

use super::common::Common;
use super::known::Known;
use crate::failure::Failure;

#[derive(Args)]
pub(super) struct Given {
    /// Look within N cells of INPUT's bounds [default: ever further]
    #[arg(long, value_name = "N", conflicts_with = "like")]
    margin: Option<u32>,

    #[command(flatten)]
    pub common: Common,

    #[command(flatten)]
    known: Known,

    #[command(flatten)]
    pub solver: Solver,
}

#[derive(Args)]
pub(super) struct Solver {
    /// Only write the problem, for another SAT solver
    #[arg(long, value_name = "FILE", conflicts_with_all = ["solution", "count", "output", "json"], help_heading = "Other solvers")]
    pub dimacs: Option<PathBuf>,

    /// Read that solver's output, and shrink its answer
    #[arg(long, value_name = "FILE", conflicts_with = "count", help_heading = "Other solvers")]
    pub solution: Option<PathBuf>,
}

impl Given {
    pub fn limit(&self, finder: Finder) -> Result<Finder, Failure> {
        self.known.limit(self.margin.into_iter().fold(finder, Finder::margin))
    }
}
