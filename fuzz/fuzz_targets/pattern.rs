//! Any bytes are refused, or give a pattern that survives being written and read again.

#![no_main]

use glidr::{Format, Loader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(loaded) = Loader::new().read(bytes) else { return };
    let pattern = loaded.pattern;
    if pattern.population() > 100_000u32.into() {
        return;
    }
    for format in [Format::Rle, Format::Macrocell] {
        let mut text = Vec::new();
        if format.write(&pattern, &mut text).is_ok() {
            let back = Loader::new().read(&text).unwrap().pattern;
            assert_eq!((back.population(), back.bounds()), (pattern.population(), pattern.bounds()));
            assert_eq!((back.rule(), back.generation()), (pattern.rule(), pattern.generation()));
        }
    }
});
