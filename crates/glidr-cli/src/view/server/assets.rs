//! The page's files, which are embedded in the binary as they are.

use axum::Router;
use axum::http::header;
use axum::routing::get;

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    }
}

pub fn routes(root: &str) -> Router {
    let mut router = Router::new();
    for &(name, text) in glidr_web::FILES {
        let path = if name == "index.html" { root.into() } else { format!("{root}{name}") };
        router = router.route(&path, get(([(header::CONTENT_TYPE, content_type(name))], text)));
    }
    router
}
