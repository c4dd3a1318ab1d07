//! Keeps other sites and the machine's other users away from the viewer.

use std::io;
use std::sync::Mutex;

use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};

use super::secret;

const OWN_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
const DEFAULT_HTTP_PORT: &str = "80";

pub const RESPONSE_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
];

pub enum Admission {
    Granted,
    /// The visitor came with the ticket, and may now learn the secret.
    SendToRoot,
    Refused,
}

pub struct Guard {
    port: u16,
    secret: String,
    /// Stands for the secret once.
    ticket: Mutex<Option<String>>,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        Ok(Self { port, secret: secret::for_port(port)?, ticket: Mutex::default() })
    }

    /// The path under which everything is served.
    pub fn root(&self) -> String {
        format!("/{}/", self.secret)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.root())
    }

    /// For a browser's command line, which every user of the machine can see.
    pub fn address_for_one_visit(&self) -> io::Result<String> {
        let ticket = secret::fresh()?;
        let address = format!("http://127.0.0.1:{}/{ticket}", self.port);
        *self.ticket.lock().expect("nothing panics with it") = Some(ticket);
        Ok(address)
    }

    /// `first_word` is the first part of the request's path.
    pub fn admit(&self, first_word: &str, headers: &HeaderMap) -> Admission {
        if !is_from_own_page(headers, self.port) {
            Admission::Refused
        } else if secret::is_same(first_word, &self.secret) {
            Admission::Granted
        } else if self.takes_ticket(first_word) {
            Admission::SendToRoot
        } else {
            Admission::Refused
        }
    }

    fn takes_ticket(&self, word: &str) -> bool {
        self.ticket
            .lock()
            .expect("nothing panics with it")
            .take_if(|ticket| secret::is_same(ticket, word))
            .is_some()
    }
}

/// Host stops a foreign name that resolves to this machine, and Origin stops a foreign page.
fn is_from_own_page(headers: &HeaderMap, port: u16) -> bool {
    let has_own_host = headers.get(header::HOST).is_some_and(|host| names_this_server(host, "", port));
    let mut origins = headers.get_all(header::ORIGIN).iter();
    has_own_host && origins.all(|origin| names_this_server(origin, "http://", port))
}

fn names_this_server(value: &HeaderValue, scheme: &str, own_port: u16) -> bool {
    let Ok(text) = value.to_str() else { return false };
    let Some(authority) = text.strip_prefix(scheme) else { return false };
    let (name, port) = authority.split_once(':').unwrap_or((authority, DEFAULT_HTTP_PORT));
    OWN_NAMES.contains(&name) && port == own_port.to_string()
}
