//! The server of the browser viewer. It answers its own page, under a secret path, and nothing else.

mod api;
mod assets;
mod guard;
mod secret;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::middleware;
use axum::serve::ListenerExt;

use super::host::ThreadedHost;
use crate::failure::{Failure, say};
use crate::stop::Watch;
use guard::Guard;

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
        let root = self.guard.root();
        let guard = middleware::from_fn_with_state(self.guard, guard::admit_own_pages);
        let routes = api::routes(&root, host).merge(assets::routes(&root)).layer(guard);
        // Without this, small answers would wait to be sent together.
        let listener =
            tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
        tokio::spawn(axum::serve(listener, routes).into_future());
        while watch.stop().is_none() {
            tokio::time::sleep(SIGNAL_POLL_INTERVAL).await;
        }
        Ok(())
    }
}
