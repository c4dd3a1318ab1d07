//! The `glidr` command.

mod arguments;
mod convert;
mod failure;
mod identify;
mod play;
mod progress;
mod report;
mod run;
mod saving;
mod search;
mod stop;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Conway's Game of Life and its relatives: exact, and fast on every kind of pattern.
#[derive(Parser)]
#[command(name = "glidr", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  glidr play                      set up a 6x6 board and watch it
  glidr run glider -g 4 --every 1 draw each generation
  glidr run acorn -g 5206         see what an acorn grows into";

#[derive(Subcommand)]
enum Command {
    /// Set up a small board cell by cell, then watch it
    Play(play::Play),
    /// Advance a pattern; print a summary, and the board if it fits the terminal
    Run(Box<run::Run>),
    /// Rewrite a pattern in the format that OUT's extension names
    Convert(convert::Convert),
    /// Say what a pattern is, and what becomes of it
    Identify(identify::Identify),
    /// Take a census of random soups
    Search(search::Search),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Play(play) => play.execute(),
        Command::Run(run) => run.execute(),
        Command::Convert(convert) => convert.execute(),
        Command::Identify(identify) => identify.execute(),
        Command::Search(search) => search.execute(),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
