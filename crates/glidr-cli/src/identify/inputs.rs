//! The patterns of a folder, and of a stream.

use std::io::{self, Read};
use std::path::Path;

use glidr::{Loaded, Loader};

use crate::failure::Failure;
use crate::stream::{self, Text};

/// Is given the name of each pattern, and the pattern or why it could not be read.
pub type Taker<'a> = &'a mut dyn FnMut(String, Result<Loaded, glidr::Error>) -> Result<(), Failure>;

/// By name, with those of the folders within. Hidden files, rules and links to folders are passed over.
pub fn folder(path: &Path, loader: &Loader, take: Taker) -> Result<(), Failure> {
    let entries = path.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let Ok(mut entries) = entries else {
        // The loader says what is wrong with it.
        return take(path.to_string_lossy().into(), loader.load(path));
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        let is_rule = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rule"));
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            folder(&path, loader, take)?;
        } else if !is_rule && (path.is_file() || !path.exists()) {
            take(path.to_string_lossy().into(), loader.load(&path))?;
        }
    }
    Ok(())
}

/// Standard input is a stream if two of its first parts are patterns. Otherwise it is one file in any format, which
/// is returned.
pub fn standard_input(loader: &Loader, take: Taker) -> Result<Option<Result<Loaded, glidr::Error>>, Failure> {
    const FIRST_LOOK: u64 = 256;
    const LAST_LOOK: u64 = 8 << 20;
    let loader = loader.clone().rules_dir(".");
    let mut input = io::stdin().lock();
    let mut head = Vec::new();
    let mut wanted = FIRST_LOOK;
    while !is_stream(&head, &loader) {
        if wanted > LAST_LOOK || input.by_ref().take(wanted).read_to_end(&mut head)? == 0 {
            return Ok(Some(loader.read_from("standard input", head.chain(input))));
        }
        wanted *= 2;
    }
    let mut outcome = Ok(());
    stream::split(head.chain(input), |Text { line, text }| {
        outcome = take(format!("line {line}"), loader.read(&text));
        outcome.is_ok()
    })?;
    outcome.map(|()| None)
}

fn is_stream(head: &[u8], loader: &Loader) -> bool {
    let mut texts = Vec::new();
    // Packed bytes that are cut off end in an error, after what they hold.
    _ = stream::split(head, |text| {
        texts.push(text);
        true
    });
    // What follows the last pattern may be anything, such as a rule's file.
    let is_whole = |text: &[u8]| text.contains(&b'!') || text.starts_with(b"x") && !text.contains(&b'=');
    let mut patterns = texts.iter().filter(|Text { text, .. }| is_whole(text) && loader.read(text).is_ok());
    texts.len() > 1 && patterns.nth(1).is_some()
}
