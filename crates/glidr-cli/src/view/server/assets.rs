//! The page's files, which are embedded in the binary as they are.

use super::reply::{self, Reply};

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    }
}

/// `path` counts from the root.
pub fn get(path: &str) -> Reply {
    let wanted = if path.is_empty() { "index.html" } else { path };
    match glidr_web::FILES.iter().find(|(name, _)| *name == wanted) {
        Some(&(name, text)) => reply::content(content_type(name), text),
        None => reply::not_found(),
    }
}
