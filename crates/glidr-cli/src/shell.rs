//! Commands that the user can paste into a shell.

use std::ffi::OsStr;
use std::fmt;
use std::path::Path;

pub struct CommandLine {
    text: String,
}

impl CommandLine {
    pub fn new(subcommand: &str) -> Self {
        Self { text: format!("glidr {subcommand}") }
    }

    pub fn word(&mut self, word: impl AsRef<OsStr>) -> &mut Self {
        self.text += &format!(" {}", quoted(word.as_ref()));
        self
    }

    /// `--option=value`, which is safe for a value that begins with a hyphen.
    pub fn joined(&mut self, option: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.text += &format!(" {option}={}", quoted(value.as_ref()));
        self
    }

    /// Written so that it is not taken for an option.
    pub fn path(&mut self, path: &Path) -> &mut Self {
        if path.to_string_lossy().starts_with('-') {
            self.word(Path::new(".").join(path))
        } else {
            self.word(path)
        }
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

pub fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    if cfg!(windows) { quoted_for_windows(&word) } else { quoted_for_posix(&word) }
}

fn quoted_for_posix(word: &str) -> String {
    shlex::try_quote(word).unwrap_or(word.into()).into()
}

/// cmd and PowerShell both take double quotes. For what either would expand even between those, there is
/// no common spelling, so such a word gets the single quotes of PowerShell, which is the default shell.
fn quoted_for_windows(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || r"_-+./\:".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    if word.contains(['$', '`', '"']) || word.matches('%').count() > 1 {
        return format!("'{}'", word.replace('\'', "''"));
    }
    // Backslashes are doubled at the end, or the last would escape the quote.
    let last_backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{word}{last_backslashes}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_quotes_that_its_shells_know() {
        for (word, expected) in [
            (r"C:\runs\state.mc", r"C:\runs\state.mc"),
            (r"C:\my runs\it's.mc", r#""C:\my runs\it's.mc""#),
            (r"my rules\", r#""my rules\\""#),
            ("B3/S23:T9,9", r#""B3/S23:T9,9""#),
            ("", r#""""#),
            ("$it's", "'$it''s'"),
        ] {
            assert_eq!(quoted_for_windows(word), expected);
        }
    }

    #[test]
    #[cfg(unix)]
    fn no_value_is_split_or_taken_for_an_option() {
        let mut line = CommandLine::new("run");
        line.path(Path::new("-a.mc")).word("-o").path(Path::new("my file.rle")).joined("--seed", "-k");
        assert_eq!(line.to_string(), "glidr run ./-a.mc -o 'my file.rle' --seed=-k");
    }
}
