//! Files that are checked before the work starts, and written whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::Format;
use crate::base::error::{Error, Result};
use crate::base::platform::FileLock;
use crate::base::platform::atomic_file::{AtomicFile, Existing, is_taken};
use crate::base::problem::Problem;
use crate::base::warning::Warning;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// A pattern file to be written, in the format that its extension names; `.gz` after that compresses it.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("ash.rle");
/// let output = glidr::Output::new(&path)?; // Fails now, not after the run.
/// output.save(&glidr::Pattern::load("acorn")?.advance(5206)?)?;
/// assert_eq!(glidr::Pattern::load(&path)?.population(), 633u32.into());
/// # Ok::<(), glidr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Output {
    destination: Destination,
    format: Format,
}

impl Output {
    /// Checks that the extension names a format and that the file can be written. It changes nothing.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        Self::to(Destination::new(path.as_ref())?)
    }

    /// Like [`new`](Self::new), but never overwrites: if the name is taken when the pattern is saved,
    /// that is an error, and if it is taken now, `name-2.mc`, `name-3.mc` and so on are tried.
    pub fn unused(path: impl AsRef<Path>) -> Result<Self> {
        Self::to(Destination::unused(path.as_ref())?)
    }

    fn to(destination: Destination) -> Result<Self> {
        let path = destination.path();
        if is_gzip(path) && !cfg!(feature = "archives") {
            return Err(no_archives());
        }
        let plain = if is_gzip(path) { path.with_extension("") } else { path.into() };
        let extension = plain.extension().unwrap_or_default().to_string_lossy();
        let format = Format::from_extension(&extension).map_err(|error| error.in_file(path.display()))?;
        Ok(Self { destination, format })
    }

    /// Where the pattern goes.
    pub fn path(&self) -> &Path {
        self.destination.path()
    }

    /// The format that the extension names.
    pub fn format(&self) -> Format {
        self.format
    }

    /// [`Format::check_rule`], for a caller that has yet to make the pattern.
    pub fn check_rule(&self, rule: &Rule) -> Result<()> {
        self.format.check_rule(rule).map_err(|error| error.in_file(self.path().display()))
    }

    /// Writes the pattern. If that fails, a file that was there before is untouched.
    /// Returns a warning for each thing that the format cannot keep.
    pub fn save(&self, pattern: &Pattern) -> Result<Vec<Warning>> {
        self.save_while(pattern, || true)
    }

    /// The same, but often calls `go_on`. If that says no, the save fails and leaves nothing behind.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("acorn.rle");
    /// let acorn = glidr::Pattern::load("acorn")?;
    /// assert!(glidr::Output::new(&path)?.save_while(&acorn, || false).is_err());
    /// assert!(!path.exists());
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn save_while(&self, pattern: &Pattern, mut go_on: impl FnMut() -> bool) -> Result<Vec<Warning>> {
        let warnings = self.destination.write(&mut go_on, |file| self.encode(pattern, file))?;
        Ok(warnings.into_iter().map(|warning| warning.in_file(self.path().display())).collect())
    }

    fn encode(&self, pattern: &Pattern, file: &mut dyn Write) -> Result<Vec<Warning>> {
        if !is_gzip(self.path()) {
            return self.format.write(pattern, file);
        }
        self.encode_with_gzip(pattern, file)
    }

    #[cfg(feature = "archives")]
    fn encode_with_gzip(&self, pattern: &Pattern, file: &mut dyn Write) -> Result<Vec<Warning>> {
        let mut packed = BufWriter::new(flate2::write::GzEncoder::new(file, flate2::Compression::fast()));
        let mut warnings = self.format.write(pattern, &mut packed)?;
        warnings.extend(super::format::golly::trouble_with_gzip(self.format, pattern));
        packed.flush().map_err(unwritable)?;
        packed.get_mut().try_finish().map_err(unwritable)?;
        Ok(warnings)
    }

    #[cfg(not(feature = "archives"))]
    fn encode_with_gzip(&self, _: &Pattern, _: &mut dyn Write) -> Result<Vec<Warning>> {
        Err(no_archives())
    }

    /// A new macrocell file of the same name.
    pub(crate) fn macrocell_beside(&self) -> Result<Self> {
        Self::unused(self.path_as_macrocell())
    }

    /// Compressed if this one is.
    pub(crate) fn path_as_macrocell(&self) -> PathBuf {
        let path = self.path();
        if is_gzip(path) {
            path.with_extension("").with_extension("mc.gz")
        } else {
            path.with_extension("mc")
        }
    }

    /// See [`Destination::locked`].
    pub(crate) fn locked(self) -> Result<Self> {
        Ok(Self { destination: self.destination.locked()?, ..self })
    }
}

impl Pattern {
    /// Saves the pattern, whole or not at all, in the format that the extension names. Returns a warning for each
    /// thing that the format cannot keep. An [`Output`] checks the path beforehand.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("glider.rle");
    /// let glider = glidr::Pattern::load("glider")?;
    /// glider.save(&path)?;
    /// assert_eq!(glidr::Pattern::load(&path)?, glider);
    /// # Ok::<(), glidr::Error>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        Output::new(path)?.save(self)
    }
}

fn no_archives() -> Error {
    Error::new(Problem::MissingFeature("archives"))
}

fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Any file that is to be written whole or not at all. An [`Output`] is one for a pattern.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    access: Ownership,
}

#[derive(Clone, Debug)]
enum Ownership {
    Shared(Existing),
    Locked(Arc<FileLock>),
}

impl Destination {
    /// Checks that the file can be written, and is no running job's checkpoint. It changes nothing.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        Self::checked(path.as_ref().into(), Existing::Replace)
    }

    /// Like [`new`](Self::new), but never overwrites: see [`Output::unused`].
    pub fn unused(path: impl AsRef<Path>) -> Result<Self> {
        Self::checked(free_name(path.as_ref()), Existing::Keep)
    }

    fn checked(path: PathBuf, existing: Existing) -> Result<Self> {
        let destination = Self { path, access: Ownership::Shared(existing) };
        let draft = AtomicFile::of(&destination.path);
        draft
            .and_then(|_| FileLock::check_free(&destination.path))
            .map_err(|error| destination.failure(error))?;
        Ok(destination)
    }

    /// Keeps every other job from locking the file while this value lives. Of two that lock a file which
    /// does not exist yet, the one that saves second is refused.
    pub(crate) fn locked(self) -> Result<Self> {
        let lock = FileLock::acquire(&self.path).map_err(|error| self.failure(error))?;
        Ok(Self { access: Ownership::Locked(lock.into()), ..self })
    }

    /// Where the file goes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the file. If that fails, a file that was there before is untouched.
    pub fn save(&self, contents: &[u8]) -> Result<()> {
        self.write(&mut || true, |file| file.write_all(contents).map_err(unwritable))
    }

    fn write<T>(
        &self,
        go_on: &mut dyn FnMut() -> bool,
        contents: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        let draft = AtomicFile::of(&self.path).map_err(|error| self.failure(error))?;
        let mut file = BufWriter::new(Cancellable { writer: draft.file(), go_on });
        let result = contents(&mut file).map_err(|error| error.in_file(self.path.display()))?;
        file.flush().map_err(|error| self.failure(error))?;
        drop(file);
        self.commit(draft).map_err(|error| self.failure(error))?;
        Ok(result)
    }

    fn commit(&self, draft: AtomicFile) -> io::Result<()> {
        match &self.access {
            Ownership::Shared(existing) => {
                FileLock::check_free(&self.path).and_then(|()| draft.commit(*existing).map(drop))
            }
            Ownership::Locked(lock) => lock.commit(draft),
        }
    }

    fn failure(&self, error: io::Error) -> Error {
        unwritable(error).in_file(self.path.display())
    }
}

/// The first of `name.mc`, `name-2.mc`, `name-3.mc` and so on that nothing has.
fn free_name(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let plain = name.strip_suffix(".gz").unwrap_or(&name);
    let (stem, extension) = name.split_at(plain.rfind('.').unwrap_or(plain.len()));
    let mut candidate = path.to_owned();
    let mut number = 1u64;
    while is_taken(&candidate) {
        number += 1;
        candidate = path.with_file_name(format!("{stem}-{number}{extension}"));
    }
    candidate
}

fn unwritable(error: io::Error) -> Error {
    Error::io("write it", error)
}

/// A writer that fails once `go_on` says no.
struct Cancellable<'a, W> {
    writer: W,
    go_on: &'a mut dyn FnMut() -> bool,
}

impl<W: Write> Write for Cancellable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !(self.go_on)() {
            return Err(io::Error::other("the save was cancelled"));
        }
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_cancelled_save_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("soup.rle");
        fs::write(&path, "old").unwrap();
        let mut writes = 0;
        let outcome =
            Output::new(&path).unwrap().save_while(&Pattern::load("random:2000x2000").unwrap(), || {
                writes += 1;
                writes < 2
            });
        assert!(outcome.unwrap_err().to_string().contains("cancelled"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn an_unused_name_that_is_taken_meanwhile_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let destination = Destination::unused(folder.path().join("a.json")).unwrap();
        fs::write(destination.path(), "theirs").unwrap();
        assert!(destination.save(b"ours").is_err());
        assert_eq!(fs::read_to_string(destination.path()).unwrap(), "theirs");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_stays_a_link_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        let real = folder.path().join("real");
        symlink("real", &link).unwrap();
        Destination::new(&link).unwrap().save(b"first").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        Destination::new(&link).unwrap().save(b"second").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "second");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_lock_outlasts_each_save_and_ends_with_its_owner() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        let lock = || Destination::new(&path)?.locked();
        let owner = lock().unwrap();
        for contents in [b"one", b"two"] {
            owner.save(contents).unwrap();
            assert!(lock().unwrap_err().to_string().contains("another job"));
        }
        drop(owner);
        lock().unwrap().save(b"three").unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn of_two_that_lock_a_new_file_the_first_to_save_wins() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        let [early, late] = [(); 2].map(|()| Destination::new(&path).unwrap().locked().unwrap());
        early.save(b"early").unwrap();
        assert!(late.save(b"late").unwrap_err().to_string().contains("another job"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "early");
    }
}
