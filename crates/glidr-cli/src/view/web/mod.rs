//! The server of the browser viewer. It answers this machine's own pages and nothing else.

mod answers;
mod gallery;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::session::Session;
use crate::failure::{Failure, say};
use crate::stop::Watch;
use answers::Answer;

const MOST_QUESTION_BYTES: usize = 64 << 10;
/// For a file that is opened and for text that is pasted.
const MOST_PATTERN_BYTES: usize = 256 << 20;

macro_rules! files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = &files!(
    "index.html" "style.css" "icons.svg" "icon.svg" "main.js" "actions.js" "api.js" "board.js" "camera.js" "controls.js"
    "dom.js" "files.js" "gallery.js" "graph.js" "panel.js" "pointer.js" "viewer.js"
);

pub fn serve(session: &Arc<Session>, port: u16, opens: bool, watch: &Watch) -> Result<(), Failure> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Failure::Refused(format!("cannot listen on port {port}: {error}; try another --port"))
    })?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    let address = format!("http://127.0.0.1:{port}/");
    writeln!(io::stdout(), "{address}")?;
    if opens && open::that_detached(&address).is_err() {
        say("No browser could be started. Open that address in one, or try --terminal.");
    }
    say("Ctrl-C ends the viewer.");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, routes(session.clone(), port)).into_future());
        while watch.stop().is_none() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome
}

fn routes(session: Arc<Session>, port: u16) -> Router {
    let mut router = Router::new()
        .route("/api/command", asking(answers::command).layer(DefaultBodyLimit::max(MOST_PATTERN_BYTES)))
        .route("/api/open", post(open_file).layer(DefaultBodyLimit::max(MOST_PATTERN_BYTES)))
        .route("/api/frame", asking(answers::frame))
        .route("/api/about", asking(answers::about))
        .route("/api/save", asking(answers::save))
        .route("/api/identify", asking(answers::identify))
        .route("/api/gallery", asking(gallery::answer));
    for &(name, text) in PAGE {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript",
        };
        let path = format!("/{}", name.trim_start_matches("index.html"));
        router = router.route(&path, get(async move || ([(header::CONTENT_TYPE, kind)], text)));
    }
    router
        .layer(DefaultBodyLimit::max(MOST_QUESTION_BYTES))
        .layer(middleware::from_fn_with_state(port, guard))
        .with_state(session)
}

/// A route that takes JSON.
fn asking<Q: DeserializeOwned + 'static>(
    answer: fn(&Session, Q) -> Result<Answer, Failure>,
) -> MethodRouter<Arc<Session>> {
    post(async move |State(session): State<Arc<Session>>, body: Bytes| {
        let question = move || {
            serde_json::from_slice(&body)
                .map_err(|error| Failure::Usage(format!("the request is malformed: {error}")))
        };
        aside(move || answer(&session, question()?)).await
    })
}

#[derive(Deserialize)]
struct Upload {
    /// Only ever shown.
    name: String,
}

async fn open_file(
    State(session): State<Arc<Session>>,
    Query(upload): Query<Upload>,
    body: Bytes,
) -> Response {
    aside(move || answers::open(&session, upload.name, &body)).await
}

/// Works on another thread, so that a slow answer holds up no other.
async fn aside(work: impl FnOnce() -> Result<Answer, Failure> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(|| work().map(Answer::into_bytes)).await {
        Ok(Ok(bytes)) => bytes.into_response(),
        Ok(Err(failure)) => (StatusCode::BAD_REQUEST, failure.to_string()).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

/// Host stops a foreign name that resolves to this machine, and Origin stops a foreign page.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_own = |value: &HeaderValue, scheme: &str| {
        let place = value.to_str().ok().and_then(|value| value.strip_prefix(scheme)).unwrap_or_default();
        let (name, own_port) = place.split_once(':').unwrap_or((place, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && own_port == port.to_string()
    };
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| is_own(host, ""))
        || !headers.get_all(header::ORIGIN).iter().all(|origin| is_own(origin, "http://"))
    {
        return (StatusCode::FORBIDDEN, format!("This viewer answers only http://127.0.0.1:{port}/"))
            .into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}
