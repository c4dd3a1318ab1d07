//! The page's files, which are embedded in the binary as they are.

use axum::Router;
use axum::http::header;
use axum::routing::get;

struct Asset {
    name: &'static str,
    text: &'static str,
}

macro_rules! assets {
    ($($name:literal,)*) => {
        &[$(Asset { name: $name, text: include_str!(concat!("page/", $name)) }),*]
    };
}

const ASSETS: &[Asset] = assets![
    "actions.js",
    "ages.js",
    "api.js",
    "board.js",
    "buttons.js",
    "camera.js",
    "closeup.js",
    "controls.js",
    "dom.js",
    "drags.js",
    "files.js",
    "gallery.js",
    "graph.js",
    "icon.svg",
    "icons.svg",
    "index.html",
    "keyboard.js",
    "lattice.js",
    "links.js",
    "main.js",
    "numbers.js",
    "panel.js",
    "pen.js",
    "pointer.js",
    "reload.js",
    "saving.js",
    "style.css",
    "theme.js",
    "transport.js",
    "viewer.js",
];

impl Asset {
    fn path(&self, root: &str) -> String {
        if self.name == "index.html" { root.into() } else { format!("{root}{}", self.name) }
    }

    fn content_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript",
        }
    }
}

pub fn routes(root: &str) -> Router {
    let mut router = Router::new();
    for asset in ASSETS {
        let response = ([(header::CONTENT_TYPE, asset.content_type())], asset.text);
        router = router.route(&asset.path(root), get(response));
    }
    router
}
