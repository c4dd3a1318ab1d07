//! The secret in the viewer's address. Any user of the machine can find the port, but not this.

use std::env;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hmac_sha256::{HMAC, Hash};

const KEY_BYTES: usize = 32;
const SECRET_DIGITS: usize = 32;

type Key = [u8; KEY_BYTES];

/// The same for the same user and port, so that an open page follows a restart. Whoever learns it, by taking
/// the port afterwards say, learns nothing about another port's.
pub fn for_port(port: u16) -> io::Result<String> {
    // With nowhere to keep a key, the page is just as private, and only does not follow a restart.
    let key = match key_file().map(|path| kept_key(&path)) {
        Some(Ok(key)) => key,
        _ => fresh_key()?,
    };
    Ok(digits_of(HMAC::mac(port.to_le_bytes(), key)))
}

pub fn fresh() -> io::Result<String> {
    Ok(digits_of(Hash::hash(&fresh_key()?)))
}

/// Compares digests, so that the time it takes says nothing about where the two differ.
pub fn is_same(one: &str, other: &str) -> bool {
    Hash::hash(one.as_bytes()) == Hash::hash(other.as_bytes())
}

fn digits_of(digest: [u8; 32]) -> String {
    digest.map(|byte| format!("{byte:02x}")).concat()[..SECRET_DIGITS].into()
}

fn fresh_key() -> io::Result<Key> {
    let mut key = Key::default();
    getrandom::fill(&mut key).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(key)
}

fn key_file() -> Option<PathBuf> {
    let named = ["XDG_STATE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let folder =
        named.chain(env::home_dir().map(|home| home.join(".local/state"))).find(|path| path.is_absolute())?;
    Some(folder.join("glidr").join("viewer-key"))
}

/// The key in the file, which is made if it is missing.
fn kept_key(path: &Path) -> io::Result<Key> {
    if !path.exists() {
        let folder = path.parent().expect("the file is in a folder");
        fs::create_dir_all(folder)?;
        // Only its owner can read a temporary file. Of two viewers that start at once, the first one's stays.
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&fresh_key()?)?;
        _ = draft.persist_noclobber(path);
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o077 != 0 {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    fs::read(path)?.try_into().map_err(|_| io::ErrorKind::InvalidData.into())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_key_is_kept_for_its_owner_and_given_up_once_others_can_read_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("glidr/viewer-key");
        assert_eq!(kept_key(&path).unwrap(), kept_key(&path).unwrap());
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        assert!(kept_key(&path).is_err());
    }
}
