//! The server of the browser viewer. It answers its own page, under a secret path, and nothing else.

mod api;
mod assets;
mod guard;
mod reply;
mod secret;

use std::convert::Infallible;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::HeaderValue;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use super::host::ThreadedHost;
use crate::failure::{Failure, say};
use crate::stop::Watch;
use api::Api;
use guard::{Admission, Guard, RESPONSE_HEADERS};
use reply::Reply;

const ANY_FREE_PORT: u16 = 0;
/// How often the server looks whether a signal has come.
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self, Failure> {
        let port = port.unwrap_or(ANY_FREE_PORT);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::Refused(format!("cannot listen on port {port}: {error}; try another --port"))
        })?;
        listener.set_nonblocking(true)?;
        Ok(Self { guard: Guard::new(listener.local_addr()?.port())?.into(), listener })
    }

    /// Prints the address, alone on standard output, for people and for scripts.
    pub fn announce(&self) -> io::Result<()> {
        writeln!(io::stdout(), "{}", self.guard.address())
    }

    pub fn open_browser(&self) {
        if self.guard.address_for_one_visit().and_then(open::that_detached).is_err() {
            say("No browser could be started. Open that address in one, or try --terminal.");
        }
    }

    /// Serves until a signal comes.
    pub fn run(self, host: Arc<ThreadedHost>, watch: &Watch) -> Result<(), Failure> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(self.serve(host, watch));
        // An answer that is still being worked on must not delay the end.
        runtime.shutdown_background();
        Ok(outcome?)
    }

    async fn serve(self, host: Arc<ThreadedHost>, watch: &Watch) -> io::Result<()> {
        let api = Arc::new(Api::new(host));
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        while watch.stop().is_none() {
            match tokio::time::timeout(SIGNAL_POLL_INTERVAL, listener.accept()).await {
                Ok(Ok((stream, _))) => _ = tokio::spawn(converse(stream, self.guard.clone(), api.clone())),
                // The process may be out of file handles for a moment.
                Ok(Err(_)) => tokio::time::sleep(SIGNAL_POLL_INTERVAL).await,
                Err(_no_visitor) => {}
            }
        }
        Ok(())
    }
}

async fn converse(stream: TcpStream, guard: Arc<Guard>, api: Arc<Api>) {
    // Without this, small answers would wait to be sent together.
    _ = stream.set_nodelay(true);
    let service = service_fn(|request| async {
        let mut reply = route(request, &guard, api.clone()).await;
        reply
            .headers_mut()
            .extend(RESPONSE_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
        Ok::<_, Infallible>(reply)
    });
    // A page may be closed at any moment, which is no failure.
    _ = http1::Builder::new().serve_connection(TokioIo::new(stream), service).await;
}

async fn route(request: Request<Incoming>, guard: &Guard, api: Arc<Api>) -> Reply {
    let (head, body) = request.into_parts();
    let mut parts = head.uri.path().splitn(3, '/').skip(1);
    let path = match (guard.admit(parts.next().unwrap_or_default(), &head.headers), parts.next()) {
        (Admission::Granted, Some(path)) => path,
        (Admission::Granted | Admission::SendToRoot, _) => return reply::redirect(&guard.root()),
        (Admission::Refused, _) => {
            return reply::message(
                StatusCode::FORBIDDEN,
                "Open the whole address that glidr view has printed.",
            );
        }
    };
    match (head.method, path.strip_prefix("api/")) {
        (Method::POST, Some(name)) => api.post(name, head.uri.query().unwrap_or_default(), body).await,
        (Method::GET | Method::HEAD, None) => assets::get(path),
        _ => reply::message(StatusCode::METHOD_NOT_ALLOWED, ""),
    }
}
