//! The page's [requests](glidr_viewer::protocol) over HTTP: each is a POST to `api/ROUTE`.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use glidr_viewer::protocol::{Request, Route};
use serde::Deserialize;

use crate::view::host::ThreadedHost;

const MOST_REQUEST_BYTES: usize = 64 << 10;
/// For a file that is opened, and for a command, which may hold pasted text.
const MOST_PATTERN_BYTES: usize = 256 << 20;

/// A packet, or else a message for the user.
type Answer = Result<Vec<u8>, String>;

struct Api {
    host: Arc<ThreadedHost>,
    gallery: OnceLock<Answer>,
}

impl Api {
    fn answer(&self, request: Request) -> Answer {
        match request {
            Request::Gallery => self.gallery.get_or_init(|| self.answer_afresh(request)).clone(),
            _ => self.answer_afresh(request),
        }
    }

    fn answer_afresh(&self, request: Request) -> Answer {
        request.answer(&*self.host).map_err(message)
    }
}

pub fn routes(root: &str, host: Arc<ThreadedHost>) -> Router {
    let open = post(open_file).layer(DefaultBodyLimit::max(MOST_PATTERN_BYTES));
    let mut router = Router::new().route(&format!("{root}api/open"), open);
    for route in Route::ALL {
        let most_bytes = if route == Route::Command { MOST_PATTERN_BYTES } else { MOST_REQUEST_BYTES };
        let handler = post(move |api, body| take_json(route, api, body));
        let path = format!("{root}api/{}", route.name());
        router = router.route(&path, handler.layer(DefaultBodyLimit::max(most_bytes)));
    }
    router.with_state(Arc::new(Api { host, gallery: OnceLock::new() }))
}

async fn take_json(route: Route, State(api): State<Arc<Api>>, body: Bytes) -> Response {
    respond(move || api.answer(Request::parse(route, &body).map_err(message)?)).await
}

#[derive(Deserialize)]
struct Upload {
    name: String,
}

async fn open_file(State(api): State<Arc<Api>>, Query(upload): Query<Upload>, body: Bytes) -> Response {
    respond(move || api.answer(Request::Open { name: upload.name, contents: &body })).await
}

/// Works on another thread, so that a slow answer holds up no other.
async fn respond(work: impl FnOnce() -> Answer + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(packet)) => packet.into_response(),
        Ok(Err(message)) => (StatusCode::BAD_REQUEST, message).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

fn message(error: glidr_viewer::Error) -> String {
    error.to_string()
}
