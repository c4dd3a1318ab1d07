//! What a beginner types in place of a command line that glidr knows.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ErrorKind};
use glidr::Loader;

/// The command line with `run` put in, if it starts with a pattern in place of a command.
pub fn with_run(words: &[OsString], glidr: &Command) -> Option<Vec<OsString>> {
    let [program, first, rest @ ..] = words else { return None };
    let is_pattern = || first == "-" || Path::new(first).is_file() || Loader::new().load(first).is_ok();
    let is_guess = first != "help" && glidr.find_subcommand(first).is_none() && is_pattern();
    is_guess.then(|| [&[program.clone(), "run".into(), first.clone()], rest].concat())
}

/// What would have worked, to put below clap's own message.
pub fn advice(words: &[OsString], error: &clap::Error, glidr: &Command) -> Option<String> {
    let first = words.get(1)?;
    match error.kind() {
        ErrorKind::MissingRequiredArgument => {
            Some(glidr.find_subcommand(first)?.get_after_help()?.to_string())
        }
        ErrorKind::InvalidSubcommand if error.get(ContextKind::SuggestedSubcommand).is_none() => {
            let is_first_word = glidr.find_subcommand(first).is_none();
            let advice = format!(
                "It is no file or built-in pattern either; glidr names lists those.\n\n{}",
                glidr.get_after_help()?
            );
            is_first_word.then_some(advice)
        }
        _ => None,
    }
}
