//! Where `.rule` files are kept.

use std::path::{Path, PathBuf};

/// Lists folders of the user's own rules, as `PATH` lists those of programs.
const RULES_VARIABLE: &str = "GLIDR_RULES";

/// Golly's folders for a user's rules, within the home folder.
const GOLLY_AT_HOME: [&str; 4] = [
    ".golly/Rules",
    ".local/share/golly/Rules",
    "Library/Application Support/Golly/Rules",
    "AppData/Roaming/Golly/Rules",
];

const GOLLY_INSTALLED: [&str; 3] =
    ["/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"];

/// The current kind of file, and then the two that it replaced.
const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// The folders that the environment names.
pub(crate) fn of_user() -> Vec<PathBuf> {
    match std::env::var_os(RULES_VARIABLE) {
        Some(list) => std::env::split_paths(&list).collect(),
        None => Vec::new(),
    }
}

/// The folders that Golly has on any system, whether or not they exist.
pub(crate) fn of_golly() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(home) = std::env::home_dir() {
        folders.extend(GOLLY_AT_HOME.map(|folder| home.join(folder)));
    }
    folders.extend(GOLLY_INSTALLED.map(PathBuf::from));
    folders
}

/// The file of a rule. One whose name differs in case is taken only if no folder has the exact name.
pub(crate) fn find(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    // A pattern names a rule, never a path.
    if name.contains(['/', '\\']) {
        return None;
    }
    for folder in folders {
        for extension in EXTENSIONS {
            let path = folder.join(format!("{name}.{extension}"));
            if path.is_file() {
                return Some(path);
            }
        }
    }
    let file_name = format!("{name}.rule");
    folders.iter().find_map(|folder| file_in_any_case(folder, &file_name))
}

/// The names of the rules that have files in these folders.
pub(crate) fn names_in(folders: &[PathBuf]) -> impl Iterator<Item = String> {
    let entries = folders.iter().flat_map(|folder| folder.join(".").read_dir()).flatten().flatten();
    entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".rule")?.to_owned()))
}

fn file_in_any_case(folder: &Path, file_name: &str) -> Option<PathBuf> {
    // The working folder may be given as an empty path, which cannot be listed as it is.
    let entries = folder.join(".").read_dir().ok()?.flatten();
    let namesakes = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(file_name));
    namesakes.map(|entry| entry.path()).find(|path| path.is_file())
}
