//! Lists the files that `glidr view` serves.

use std::path::Path;
use std::{env, fs, io};

const FOLDERS: [&str; 2] = ["page", "http"];
const EXTENSIONS: [&str; 4] = ["html", "css", "js", "svg"];

fn main() -> io::Result<()> {
    let mut entries = Vec::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        for file in fs::read_dir(folder)? {
            let name = file?.file_name().to_string_lossy().into_owned();
            let is_served =
                name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
            if is_served && !name.starts_with('.') {
                let path = format!("/{folder}/{name}");
                entries.push(format!(
                    "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})))"
                ));
            }
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").expect("cargo names it");
    fs::write(Path::new(&out).join("files.rs"), format!("&[{}]", entries.join(",\n")))
}
