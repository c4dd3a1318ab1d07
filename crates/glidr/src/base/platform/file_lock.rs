//! The sole right to keep rewriting a file, as a job does with its checkpoint.
//!
//! The operating system holds the lock, so it ends with its process, however that ends, and leaves
//! nothing on the disk. It binds only those who ask for it: anybody may read the file.

use std::fs::File;
use std::io;
use std::path::Path;

pub(crate) use system::FileLock;

use super::atomic_file::{AtomicFile, Existing};

fn in_use() -> io::Error {
    let message = "another job is using it as its checkpoint; wait for that to end, or name another file";
    io::Error::new(io::ErrorKind::ResourceBusy, message)
}

/// The lock is on the file itself. Each save puts a new file in its place, so the draft is locked before
/// it is renamed, and the name never leads to a file that is unlocked:
///
/// ```text
/// the name leads to:  old (locked) ------------------> new (locked)
/// the draft:                  write, lock, rename ---'
/// ```
///
/// A file that does not exist yet belongs to whoever creates it first.
#[cfg(not(windows))]
mod system {
    use std::fs::TryLockError;
    use std::sync::{Mutex, PoisonError};

    use super::*;

    #[derive(Debug)]
    pub(crate) struct FileLock {
        /// `None` until the file exists.
        held: Mutex<Option<File>>,
    }

    impl FileLock {
        pub fn acquire(path: &Path) -> io::Result<Self> {
            // NFS locks only a file that is open for writing.
            let file = match File::options().append(true).open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Ok(Self { held: Mutex::new(None) });
                }
                opened => opened?,
            };
            lock(&file)?;
            // Its owner may have saved, and let go of this one, since it was opened.
            if !is_at(&file, path)? {
                return Err(in_use());
            }
            Ok(Self { held: Mutex::new(Some(file)) })
        }

        /// Fails if a job holds the lock. Several may ask at once.
        pub fn check_free(path: &Path) -> io::Result<()> {
            match File::open(path) {
                Ok(file) => outcome_of(file.try_lock_shared()),
                Err(_) => Ok(()),
            }
        }

        pub fn commit(&self, draft: AtomicFile) -> io::Result<()> {
            let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
            let existing = if held.is_some() { Existing::Replace } else { Existing::Keep };
            lock(draft.file())?;
            match draft.commit(existing) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(in_use()),
                committed => *held = Some(committed?),
            }
            Ok(())
        }
    }

    fn lock(file: &File) -> io::Result<()> {
        outcome_of(file.try_lock())
    }

    pub(super) fn outcome_of(attempt: Result<(), TryLockError>) -> io::Result<()> {
        match attempt {
            Err(TryLockError::WouldBlock) => Err(in_use()),
            // Some clusters' file systems have no locks, and a checkpoint without one is better than none.
            Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(()),
        }
    }

    #[cfg(unix)]
    fn is_at(file: &File, path: &Path) -> io::Result<bool> {
        use std::os::unix::fs::MetadataExt;

        Ok(file.metadata()?.ino() == path.metadata()?.ino())
    }

    #[cfg(not(unix))]
    fn is_at(_file: &File, _path: &Path) -> io::Result<bool> {
        Ok(true)
    }
}

/// On Windows a lock would keep readers out too. So a second file beside the first is held open, shared
/// with nobody, and Windows deletes it when it is closed.
#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;
    use crate::base::platform::atomic_file::behind_links;

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    #[derive(Debug)]
    pub(crate) struct FileLock {
        _held: File,
    }

    impl FileLock {
        pub fn acquire(path: &Path) -> io::Result<Self> {
            let mut name = behind_links(path).into_os_string();
            name.push(".glidr-lock");
            let mut options = File::options();
            options.write(true).create(true).truncate(false);
            options.share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
            match options.open(name) {
                Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Err(in_use()),
                opened => Ok(Self { _held: opened? }),
            }
        }

        /// Fails if a job holds the lock.
        pub fn check_free(path: &Path) -> io::Result<()> {
            Self::acquire(path).map(drop)
        }

        pub fn commit(&self, draft: AtomicFile) -> io::Result<()> {
            draft.commit(Existing::Replace).map(drop)
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::TryLockError;

    use super::*;

    #[test]
    fn only_a_lack_of_locks_is_passed_over() {
        let outcome = |kind: io::ErrorKind| system::outcome_of(Err(TryLockError::Error(kind.into())));
        assert!(outcome(io::ErrorKind::Unsupported).is_ok());
        assert!(outcome(io::ErrorKind::TimedOut).is_err());
    }
}
