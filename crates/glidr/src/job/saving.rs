//! Finding a file for a pattern when the one that was meant will not do.

use std::path::{Path, PathBuf};

use crate::base::error::{ErrorKind, Result};
use crate::base::platform::atomic_file::rescue_folders;
use crate::base::warning::{Warning, WarningKind};
use crate::io::save::Output;
use crate::pattern::Pattern;

/// Where a pattern went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The file that was written.
    pub path: PathBuf,
    /// What its format cannot keep, and why it is not the file that was asked for.
    pub warnings: Vec<Warning>,
}

/// Like [`Output::save`], but a pattern that is too large for the format goes to a new macrocell file beside it.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("far.rle");
/// let far = glidr::Pattern::load("gosper-gun")?.advance(1u64 << 40)?;
/// let saved = glidr::job::save(&glidr::Output::new(&path)?, &far)?;
/// assert!(saved.path.ends_with("far.mc"));
/// # Ok::<(), glidr::Error>(())
/// ```
pub fn save(output: &Output, pattern: &Pattern) -> Result<Saved> {
    save_while(output, pattern, || true)
}

/// The same as [`save`], but it can be cancelled like [`Output::save_while`].
pub fn save_while(output: &Output, pattern: &Pattern, mut go_on: impl FnMut() -> bool) -> Result<Saved> {
    save_or_move(&mut output.clone(), pattern, Output::macrocell_beside, &mut go_on)
}

/// If the pattern is too large for `output`, it goes to the file that `instead` gives, which becomes `output`.
pub(super) fn save_or_move(
    output: &mut Output,
    pattern: &Pattern,
    instead: fn(&Output) -> Result<Output>,
    go_on: &mut dyn FnMut() -> bool,
) -> Result<Saved> {
    let warnings = match output.save_while(pattern, &mut *go_on) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            let other = instead(output)?;
            other.save_while(pattern, go_on)?;
            *output = other;
            vec![WarningKind::SavedElsewhere { error, path: output.path().display().to_string() }.into()]
        }
        outcome => outcome?,
    };
    Ok(Saved { path: output.path().into(), warnings })
}

/// Saves a pattern that has nowhere else to go: as `glidr-saved.mc`, numbered if that name is taken, in the
/// working folder or else among the temporary files. It is `glidr-saved.rle` in a rule for which Golly opens
/// only that.
///
/// ```no_run
/// let saved = glidr::job::rescue(&glidr::Pattern::load("acorn")?)?;
/// eprintln!("The work is in {}.", saved.path.display());
/// # Ok::<(), glidr::Error>(())
/// ```
pub fn rescue(pattern: &Pattern) -> Result<Saved> {
    let name = if pattern.rule().has_macrocell_in_golly() { "glidr-saved.mc" } else { "glidr-saved.rle" };
    rescue_as(name, |path| save(&Output::unused(path)?, pattern))
}

/// Tries `save` on a file of this name in each folder. The error is the first folder's, which the user knows.
pub(crate) fn rescue_as<T>(name: &str, save: impl Fn(&Path) -> Result<T>) -> Result<T> {
    let [first_choice, last_resort] = rescue_folders();
    match save(&first_choice.join(name)) {
        Ok(saved) => Ok(saved),
        Err(error) => save(&last_resort.join(name)).map_err(|_| error),
    }
}
