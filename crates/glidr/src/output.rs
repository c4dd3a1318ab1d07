//! Files that are checked before the work starts, and written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};
use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::{Format, Pattern};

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
    gzip: bool,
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
        let path = &destination.path;
        let gzip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let plain = if gzip { path.with_extension("") } else { path.into() };
        let format = Format::from_extension(&plain.extension().unwrap_or_default().to_string_lossy());
        Ok(Self { format: format.map_err(|error| error.in_file(path.display()))?, destination, gzip })
    }

    /// Where the pattern goes.
    pub fn path(&self) -> &Path {
        &self.destination.path
    }

    /// The format that the extension names.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Writes the pattern. If that fails, a file that was there before is untouched.
    /// Returns a warning for each thing that the format cannot keep.
    pub fn save(&self, pattern: &Pattern) -> Result<Vec<String>> {
        let warnings = self.destination.write(|file| {
            if !self.gzip {
                return self.format.write(pattern, file);
            }
            let mut packed = BufWriter::new(GzEncoder::new(file, Compression::fast()));
            let warnings = self.format.write(pattern, &mut packed)?;
            packed
                .flush()
                .and_then(|()| packed.get_mut().try_finish())
                .map_err(|error| Error::io("write it", error))?;
            Ok(warnings)
        })?;
        Ok(warnings.into_iter().map(|warning| format!("{}: {warning}", self.path().display())).collect())
    }
}

/// Any file that is to be written whole or not at all. An [`Output`] is one for a pattern.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    overwrites: bool,
}

impl Destination {
    /// Checks that the file can be written. It changes nothing.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let destination = Self { path: path.as_ref().into(), overwrites: true };
        destination.draft().map_err(|error| destination.failure(error))?;
        Ok(destination)
    }

    /// Like [`new`](Self::new), but never overwrites: see [`Output::unused`].
    pub fn unused(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let (stem, extension) = name.split_at(plain.rfind('.').unwrap_or(plain.len()));
        let numbered = (2u64..).map(|number| path.with_file_name(format!("{stem}-{number}{extension}")));
        let free = [path.into()].into_iter().chain(numbered).find(|path| path.symlink_metadata().is_err());
        Ok(Self { overwrites: false, ..Self::new(free.unwrap_or_default())? })
    }

    /// Where the file goes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the file. If that fails, a file that was there before is untouched.
    pub fn save(&self, contents: &[u8]) -> Result<()> {
        self.write(|file| file.write_all(contents).map_err(|error| Error::io("write it", error)))
    }

    pub(crate) fn write<T>(&self, contents: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let (draft, target) = self.draft().map_err(|error| self.failure(error))?;
        let mut file = BufWriter::new(draft.as_file());
        let result = contents(&mut file).map_err(|error| error.in_file(self.path.display()))?;
        file.flush().and_then(|()| draft.as_file().sync_all()).map_err(|error| self.failure(error))?;
        drop(file);
        if self.overwrites { draft.persist(target) } else { draft.persist_noclobber(target) }
            .map_err(|failed| self.failure(failed.error))?;
        Ok(result)
    }

    /// A temporary file, and the file beside it that it is to replace.
    fn draft(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        // A link stays a link: what it points to is replaced.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old {
            if !old.is_file() {
                return Err(io::Error::other("it is not a plain file"));
            }
            File::options().append(true).open(&target)?;
        }
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        let draft =
            tempfile::Builder::new().prefix(".glidr-").make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok((draft, target))
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::io("write it", error).in_file(self.path.display())
    }
}
