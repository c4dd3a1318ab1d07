//! The library's modules are layers, and only `base/platform` knows the machine.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A module may use only those before it.
const LAYERS: [&str; 11] =
    ["base", "rule", "pattern", "io", "engine", "identify", "census", "draw", "job", "find", "lib"];

const ONLY_FOR_PLATFORM: [&str; 5] = ["Instant", "std::env", "std::fs", "std::thread", "std::process"];

struct SourceFile {
    path: PathBuf,
    module: String,
    /// Without its comments and its tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    let mut unvisited = vec![root.clone()];
    while let Some(path) = unvisited.pop() {
        if path.file_stem().unwrap() == "tests" {
            continue;
        }
        if path.is_dir() {
            unvisited.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().unwrap() == "rs" {
            let text = fs::read_to_string(&path).unwrap();
            let before_tests = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = before_tests.filter(|line| !line.trim_start().starts_with("//")).collect();
            let top = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap());
            let module = top.file_stem().unwrap().to_str().unwrap().to_owned();
            files.push(SourceFile { path, module, code: code.join("\n") });
        }
    }
    assert!(files.len() > LAYERS.len());
    files
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == module)
}

#[test]
fn imports_point_down() {
    for SourceFile { path, module, code } in source_files() {
        let own = layer_of(&module).unwrap_or_else(|| panic!("{module} has no place among the layers"));
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(
                layer_of(used).is_some_and(|layer| layer <= own),
                "{} uses crate::{used}",
                path.display()
            );
        }
    }
}

#[test]
fn only_the_platform_asks_the_operating_system() {
    for file in source_files().into_iter().filter(|file| !file.path.iter().any(|folder| folder == "platform"))
    {
        for name in ONLY_FOR_PLATFORM {
            assert!(!file.code.contains(name), "{} uses {name}", file.path.display());
        }
    }
}
