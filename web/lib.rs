//! The viewer's page with its HTTP transport, for `glidr view` to serve.

/// Each file's name and text. `build.rs` lists them.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
