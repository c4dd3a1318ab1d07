//! Files as they come, files that are broken, and writers against their readers.

#[cfg(feature = "numpy")]
mod arrays;
mod boards;
#[cfg(feature = "pictures")]
mod images;
#[cfg(feature = "archives")]
mod packed;
mod pastes;
mod read_back;
mod reading;
mod writing;

use super::{Format, Loaded};
use crate::{Choice, Loader, Pattern};

fn load(text: impl AsRef<[u8]>) -> Loaded {
    let text = text.as_ref();
    Loader::new().read(text).unwrap_or_else(|error| panic!("{error}: {}", text.escape_ascii()))
}

fn written(format: Format, pattern: &Pattern) -> String {
    let mut text = Vec::new();
    format.write(pattern, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The cells alone, as RLE.
fn body_of(pattern: &Pattern) -> String {
    let text = written(Format::Rle, pattern);
    text.lines().skip_while(|line| !line.starts_with("x =")).skip(1).collect()
}

fn corner(pattern: &Pattern) -> (i64, i64) {
    let bounds = pattern.bounds().unwrap();
    (bounds.x.try_into().unwrap(), bounds.y.try_into().unwrap())
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, line: Option<usize>, cause: &str) {
    let error = Loader::new().read(text.as_ref()).expect_err("it was accepted");
    assert_eq!(error.line(), line, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

/// The file is refused, and each of the choices that the refusal offers reads it. Returns their cells.
#[track_caller]
fn choices_for(file: impl AsRef<[u8]>) -> Vec<String> {
    let file = file.as_ref();
    let error = Loader::new().read(file).expect_err(&file.escape_ascii().to_string());
    let crate::Problem::Ambiguous { choices, .. } = error.problem() else { panic!("{error}") };
    let chosen = choices.iter().map(|choice| match choice {
        Choice::Format(key) => Loader::new().format(key),
        Choice::Alive(symbol) => Loader::new().alive(symbol),
    });
    chosen.map(|loader| body_of(&loader.read(file).unwrap().pattern)).collect()
}

const GLIDER: &str = "bo$2bo$3o!";

fn text_of(warnings: &[crate::Warning]) -> String {
    warnings.iter().map(ToString::to_string).collect()
}
