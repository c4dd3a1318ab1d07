//! The server's responses.

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderValue, LOCATION};
use hyper::{Response, StatusCode};

pub type Reply = Response<Full<Bytes>>;

pub fn content(content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    let mut reply = Response::new(Full::new(body.into()));
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    reply
}

pub fn message(status: StatusCode, text: impl Into<String>) -> Reply {
    let mut reply = content("text/plain; charset=utf-8", text.into());
    *reply.status_mut() = status;
    reply
}

pub fn not_found() -> Reply {
    message(StatusCode::NOT_FOUND, "")
}

pub fn redirect(path: &str) -> Reply {
    let mut reply = message(StatusCode::SEE_OTHER, "");
    reply.headers_mut().insert(LOCATION, path.parse().expect("the server's own paths are ASCII"));
    reply
}
