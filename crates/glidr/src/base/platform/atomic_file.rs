//! Writing a file whole or not at all.
//!
//! The contents go into a draft in the same folder, which is then renamed to the file in one step.
//! On Linux the draft has no name until it is complete, so not even `kill -9` leaves it behind.
//! Elsewhere it is a hidden file, which is removed when the draft is dropped.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Linux follows no longer a chain of links.
const MOST_LINKS: usize = 40;

/// What happens to a file that is already where a draft is to go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Existing {
    Replace,
    /// The commit fails with [`io::ErrorKind::AlreadyExists`].
    Keep,
}

pub(crate) struct AtomicFile {
    file: File,
    hidden_name: Option<TempPath>,
    target: PathBuf,
}

impl AtomicFile {
    /// Fails if `path` could not be written. The draft takes the permissions of a file that is there.
    pub fn of(path: &Path) -> io::Result<Self> {
        let target = behind_links(path);
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old {
            if !old.is_file() {
                return Err(io::Error::other("it is not a plain file"));
            }
            // A rename would replace even a file that is read-only.
            File::options().append(true).open(&target)?;
        }
        let draft = Self::create(target)?;
        if let Some(old) = old {
            draft.file.set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    fn create(target: PathBuf) -> io::Result<Self> {
        let folder = folder_of(&target);
        if !folder.is_dir() {
            let message = format!("there is no folder {}", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        }
        if let Some(file) = nameless::create(folder) {
            return Ok(Self { file, hidden_name: None, target });
        }
        let (file, hidden_name) = make_hidden(folder, |path| File::create_new(path))?;
        Ok(Self { file, hidden_name: Some(hidden_name), target })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the draft in its place, and returns it still open.
    pub fn commit(self, existing: Existing) -> io::Result<File> {
        self.file.sync_all()?;
        let hidden_name = match self.hidden_name {
            Some(name) => name,
            None => {
                let ((), name) =
                    make_hidden(folder_of(&self.target), |path| nameless::link(&self.file, path))?;
                name
            }
        };
        match existing {
            // Unlike `persist`, on Windows this replaces a file that a reader has open.
            Existing::Replace => fs::rename(&hidden_name, &self.target)?,
            Existing::Keep => hidden_name.persist_noclobber(&self.target)?,
        }
        Ok(self.file)
    }
}

/// Whether this name leads to anything.
pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

/// Whether anything has this name, if only a link that leads nowhere.
pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Where a file that has no better place can go: the working folder, or else among the temporary files.
pub(crate) fn rescue_folders() -> [PathBuf; 2] {
    [PathBuf::new(), std::env::temp_dir()]
}

/// A link stays a link: what it points to is written, whether that exists yet or not.
pub(super) fn behind_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&target) {
            Ok(next) => target = folder_of(&target).join(next),
            Err(_) => break,
        }
    }
    target
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Has `make` create a file under a hidden name that is free.
fn make_hidden<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(tempfile::Builder::new().prefix(".glidr-").make_in(folder, make)?.into_parts())
}

/// Files opened with `O_TMPFILE`, as open(2) describes them.
#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    /// `None` where the file system has no such files, or where /proc is not there to link them by.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        path_in_proc(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, path_in_proc(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn path_in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::*;

    pub fn create(_folder: &Path) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
