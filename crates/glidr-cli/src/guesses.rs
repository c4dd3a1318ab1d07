//! What a beginner types in place of a command line that glidr knows.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ErrorKind};
use glidr::Loader;

const OPTIONS_OF_BGOLLY: [([&str; 2], &str); 8] = [
    (["-m", "--generation"], "has --to N"),
    (["-i", "--stepsize"], "has --every N"),
    (["-s", "--search"], "has --rules-dir DIR"),
    (["-M", "--maxmemory"], "has --memory 2G"),
    (["-T", "--maxtime"], "has --timeout 60s"),
    (["-a", "--algorithm"], "chooses the engine by itself"),
    (["-2", "--exponential"], "chooses the size of its steps by itself"),
    (["-q", "--quiet"], "has --json, which draws no board"),
];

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
        ErrorKind::UnknownArgument => {
            let option = error.get(ContextKind::InvalidArg)?.to_string();
            match first.to_str()? {
                "sparse" if error.get(ContextKind::SuggestedArg).is_none() => {
                    Some(glidr.find_subcommand(first)?.get_after_help()?.to_string())
                }
                command if command == "run" || command.starts_with('-') => {
                    let (_, ours) =
                        OPTIONS_OF_BGOLLY.iter().find(|(theirs, _)| theirs.contains(&&*option))?;
                    Some(format!("In place of bgolly's {option}, glidr run {ours}."))
                }
                _ => None,
            }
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
