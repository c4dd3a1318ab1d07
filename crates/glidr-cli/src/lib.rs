//! The `glidr` command. It is a library only so that the Python package can hold it too; programs
//! should use the `glidr` crate.

mod arguments;
mod collide;
mod convert;
mod failure;
mod find;
mod guesses;
mod identify;
mod manual;
mod names;
mod pipe;
mod play;
mod plot;
mod progress;
mod render;
mod report;
mod run;
mod search;
mod shell;
mod sparse;
mod stop;
mod stream;
mod values;
mod view;

use std::ffi::OsString;
use std::io::Write;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};

use failure::{Failure, say};
use shell::CommandLine;

/// Conway's Game of Life and its relatives: exact, and fast on every kind of pattern.
#[derive(Parser)]
#[command(name = "glidr", bin_name = "glidr", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  glidr view                      explore in a browser
  glidr play                      set up a 6x6 board and watch it
  glidr sparse cells.txt          run a list of cells, and draw each generation
  glidr run glider -g 4 --every 1 draw each generation
  glidr identify acorn            see what an acorn grows into";

#[derive(Subcommand)]
enum Command {
    /// Set up a small board cell by cell, then watch it
    Play(play::Play),
    /// Run a file of coordinates on the O(n) sparse engine, and draw each generation
    Sparse(sparse::Sparse),
    /// Advance a pattern; print a summary, and the board if it fits the terminal
    #[command(aliases = ["show", "print", "step"])]
    Run(Box<run::Run>),
    /// Rewrite a pattern in the format that OUT's extension names; crop, turn or move it
    Convert(convert::Convert),
    /// Explore and edit a pattern in a browser, or in the terminal
    View(view::View),
    /// Draw a pattern as a PNG, an SVG or an animated GIF
    Render(Box<render::Render>),
    /// Chart the population over time: in the terminal, or as SVG or CSV
    Plot(plot::Plot),
    /// Say what a pattern is, and what becomes of it
    Identify(identify::Identify),
    /// Take a census of random soups
    Search(search::Search),
    /// List the ways for gliders to hit one another or a target, and what each leaves
    Collide(collide::Collide),
    /// Find a predecessor, a still life, a spaceship, an oscillator, catalysts, a synthesis or a rule
    Find(Box<find::Find>),
    /// List the built-in patterns
    #[command(aliases = ["list", "ls", "patterns"])]
    Names(names::Names),
    /// Print the completion script for a shell
    Completions(manual::Completions),
    /// Print the manual page, or write one for each command
    Man(manual::Man),
}

impl Command {
    fn execute(self) -> Result<(), Failure> {
        match self {
            Self::Play(play) => play.execute(),
            Self::Sparse(sparse) => sparse.execute(),
            Self::Run(run) => run.execute(),
            Self::Convert(convert) => convert.execute(),
            Self::View(view) => view.execute(),
            Self::Render(render) => render.execute(),
            Self::Plot(plot) => plot.execute(),
            Self::Identify(identify) => identify.execute(),
            Self::Search(search) => search.execute(),
            Self::Collide(collide) => collide.execute(),
            Self::Find(find) => find.execute(),
            Self::Names(names) => names.execute(),
            Self::Completions(completions) => completions.execute(Arguments::command()),
            Self::Man(man) => man.execute(Arguments::command()),
        }?;
        // Under Python nothing else would flush it.
        Ok(std::io::stdout().flush()?)
    }
}

/// Runs the command, and returns its exit status. The first argument is the program's name.
#[doc(hidden)]
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words = Vec::from_iter(arguments);
    let command = match Arguments::try_parse_from(&words) {
        Ok(arguments) => arguments.command,
        Err(error) => return after_bad_usage(&words, error),
    };
    match command.execute() {
        Ok(()) => 0,
        Err(failure) => failure.report(),
    }
}

/// Runs what was most likely meant, or prints the error. That may also be the help, which is no error.
fn after_bad_usage(words: &[OsString], mut error: clap::Error) -> u8 {
    let glidr = Arguments::command();
    if let Some(meant) = guesses::with_run(words, &glidr) {
        let [running, viewing] =
            ["run", "view"].map(|command| CommandLine::new(command).word(&words[1]).to_string());
        say(format_args!(
            "This is `{running}`. Add -g N to go on N generations, or watch it with `{viewing}`."
        ));
        return main(meant);
    }
    let advice = guesses::advice(words, &error, &glidr);
    if advice.is_some() {
        // Its own tips would point elsewhere.
        error.remove(ContextKind::Suggested);
        error.remove(ContextKind::SuggestedArg);
    }
    let _ = error.print();
    if let Some(advice) = advice {
        say(format_args!("\n{advice}"));
    }
    error.exit_code() as u8
}
