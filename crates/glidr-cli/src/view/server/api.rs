//! The page's [requests](glidr_viewer::protocol) over HTTP: each is a POST to `api/ROUTE`.

use std::sync::{Arc, OnceLock};

use glidr_viewer::protocol::{Request, Route};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::Incoming;

use super::reply::{self, Reply};
use crate::view::host::ThreadedHost;

const MOST_REQUEST_BYTES: usize = 64 << 10;
/// For a file that is opened, and for a command, which may hold pasted text.
const MOST_PATTERN_BYTES: usize = 256 << 20;

/// A packet, or else a message for the user.
type Answer = Result<Vec<u8>, String>;

enum Endpoint {
    /// The body is a file of this name.
    Open(String),
    Json(Route),
}

impl Endpoint {
    fn find(name: &str, query: &str) -> Option<Self> {
        if name == "open" {
            let (_, file_name) = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "name")?;
            return Some(Self::Open(file_name.into()));
        }
        Route::ALL.into_iter().find(|route| route.name() == name).map(Self::Json)
    }

    fn most_bytes(&self) -> usize {
        match self {
            Self::Open(_) | Self::Json(Route::Command) => MOST_PATTERN_BYTES,
            Self::Json(_) => MOST_REQUEST_BYTES,
        }
    }
}

pub struct Api {
    host: Arc<ThreadedHost>,
    gallery: OnceLock<Answer>,
}

impl Api {
    pub fn new(host: Arc<ThreadedHost>) -> Self {
        Self { host, gallery: OnceLock::new() }
    }

    pub async fn post(self: Arc<Self>, name: &str, query: &str, body: Incoming) -> Reply {
        let Some(endpoint) = Endpoint::find(name, query) else { return reply::not_found() };
        let most_bytes = endpoint.most_bytes();
        let body = match Limited::new(body, most_bytes).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => {
                let limit = format!("this is more than {most_bytes} bytes, which is the viewer's limit");
                return reply::message(StatusCode::PAYLOAD_TOO_LARGE, limit);
            }
            Err(error) => return reply::message(StatusCode::BAD_REQUEST, error.to_string()),
        };
        // On another thread, a slow answer holds up no other.
        match tokio::task::spawn_blocking(move || self.answer(endpoint, &body)).await {
            Ok(Ok(packet)) => reply::content("application/octet-stream", packet),
            Ok(Err(message)) => reply::message(StatusCode::BAD_REQUEST, message),
            Err(panic) => reply::message(StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()),
        }
    }

    fn answer(&self, endpoint: Endpoint, body: &[u8]) -> Answer {
        let request = match endpoint {
            Endpoint::Open(name) => Request::Open { name, contents: body },
            Endpoint::Json(route) => Request::parse(route, body).map_err(message)?,
        };
        match request {
            Request::Gallery => self.gallery.get_or_init(|| self.answer_afresh(request)).clone(),
            _ => self.answer_afresh(request),
        }
    }

    fn answer_afresh(&self, request: Request) -> Answer {
        request.answer(&*self.host).map_err(message)
    }
}

fn message(error: glidr_viewer::Error) -> String {
    error.to_string()
}
