//! Makes one HTTP request: follows its redirects, and comes back later if the server asks for that.

use super::routing::{self, REVISION_HEADER};
use super::{EVENT_STREAM, Http, Route, SESSION_HEADER};
use crate::limits;
use crate::mcp::connection::Failure;
use crate::mcp::message::Message;
use crate::mcp::remote;
use serde_json::Value;
use std::io::ErrorKind;
use std::time::{Duration, Instant, SystemTime};
use ureq::http::header::{ACCEPT, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use ureq::http::{HeaderValue, Method, Request, Response, StatusCode};
use ureq::{Body, Timeout};

const ANY_REPLY: &str = "application/json, text/event-stream";
/// The least wait before a request is repeated, whatever the server says.
const SHORTEST_WAIT: Duration = Duration::from_millis(100);
/// The statuses that say where to make the same request. After a 303 it has been made.
const REDIRECTS: [StatusCode; 4] = [
    StatusCode::MOVED_PERMANENTLY,
    StatusCode::FOUND,
    StatusCode::TEMPORARY_REDIRECT,
    StatusCode::PERMANENT_REDIRECT,
];

#[derive(Clone, Copy)]
pub(super) enum Outgoing<'a> {
    /// A message, and the definition of the tool that it calls.
    Post(&'a Message, Option<&'a Value>),
    /// Asks for the events after this id, or without one for the server's own messages.
    Get(Option<&'a str>),
    /// Ends the session.
    Delete,
}

impl Outgoing<'_> {
    /// Whether it does no harm if the server acts on it twice.
    fn is_repeatable(self) -> bool {
        !matches!(self, Self::Post(message, _) if message.is_call())
    }
}

impl Http {
    pub(super) fn request(&mut self, outgoing: Outgoing<'_>) -> Result<Response<Body>, Failure> {
        let give_up = self.deadline.unwrap_or(Instant::now() + limits::TIMEOUT);
        loop {
            let response = self.follow_redirects(outgoing)?;
            let may_repeat = match response.status() {
                StatusCode::TOO_MANY_REQUESTS => true,
                // A gateway also says this when the server behind it fails in mid-request.
                StatusCode::SERVICE_UNAVAILABLE => outgoing.is_repeatable(),
                _ => false,
            };
            let Some(wait) = retry_after(&response).filter(|_| may_repeat) else {
                return Ok(response);
            };
            if wait >= give_up.saturating_duration_since(Instant::now()) {
                return Err(Failure::broken(format!(
                    "HTTP {}: it asks for a wait of {:.0} s, which passes the timeout",
                    response.status(),
                    wait.as_secs_f64()
                )));
            }
            std::thread::sleep(wait);
        }
    }

    fn follow_redirects(&mut self, outgoing: Outgoing<'_>) -> Result<Response<Body>, Failure> {
        self.url = self.remote.url.clone();
        for _ in 0..=limits::REDIRECTS {
            let response = self.run(outgoing)?;
            let location = response.headers().get(LOCATION);
            let location = location.and_then(|location| location.to_str().ok());
            let Some(location) = location.filter(|_| REDIRECTS.contains(&response.status())) else {
                return Ok(response);
            };
            // Many servers send a 302 after they have acted, to say where the outcome is.
            if response.status() == StatusCode::FOUND && !outgoing.is_repeatable() {
                return Err(Failure::broken(
                    "HTTP 302 Found, which a call does not follow; if the server has moved, give its new URL",
                ));
            }
            self.url = remote::resolve(&self.url, location)
                .ok_or_else(|| Failure::broken("it redirects to what is not an HTTP URL"))?;
        }
        Err(Failure::broken(format!(
            "it redirects more than the limit of {} times",
            limits::REDIRECTS
        )))
    }

    /// One exchange with the current URL.
    fn run(&mut self, outgoing: Outgoing<'_>) -> Result<Response<Body>, Failure> {
        let route = Route::to(&self.url).map_err(Failure::broken)?;
        self.proxy = route.proxy.clone();
        let head = self.head(outgoing);
        let request = self.agent.configure_request(head);
        let request = request.proxy(route.proxy).tls_config(route.tls);
        let request = match self.deadline {
            Some(deadline) => {
                let left = deadline.checked_duration_since(Instant::now());
                request.timeout_global(Some(left.ok_or_else(Failure::timed_out)?))
            }
            None => request.timeout_connect(Some(limits::CONNECT)),
        };
        let response = if let Outgoing::Post(message, _) = outgoing {
            let response = self.agent.run(request.build().map(|()| &message.text));
            self.may_have_run = match &response {
                Ok(response) => !response.status().is_client_error(),
                Err(ureq::Error::HostNotFound | ureq::Error::Timeout(Timeout::Connect)) => false,
                Err(ureq::Error::Io(error)) => error.kind() != ErrorKind::ConnectionRefused,
                Err(_) => true,
            };
            response
        } else {
            self.agent.run(request.build())
        };
        response.map_err(|error| self.transport_failure(error))
    }

    fn head(&mut self, outgoing: Outgoing<'_>) -> Request<()> {
        let mut request = Request::new(());
        let headers = request.headers_mut();
        // Whoever has a session's id can act in that session, so it goes only to the origin that it came from.
        if let Some((id, issuer)) = &self.session.id
            && remote::trusts(issuer, &self.url)
        {
            headers.insert(SESSION_HEADER, id.clone());
        }
        if let Some(revision) = &self.session.revision {
            headers.insert(REVISION_HEADER, revision.clone());
        }
        let method = match outgoing {
            Outgoing::Post(message, tool) => {
                headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
                headers.insert(ACCEPT, HeaderValue::from_static(ANY_REPLY));
                headers.extend(routing::headers(message, tool));
                Method::POST
            }
            Outgoing::Get(last_id) => {
                headers.insert(ACCEPT, HeaderValue::from_static(EVENT_STREAM));
                if let Some(Ok(id)) = last_id.map(HeaderValue::try_from) {
                    headers.insert("last-event-id", id);
                }
                Method::GET
            }
            Outgoing::Delete => Method::DELETE,
        };
        if remote::trusts(&self.remote.url, &self.url) {
            headers.extend(self.remote.headers.clone());
        } else if !self.remote.headers.is_empty() {
            self.elsewhere = Some(self.url.clone());
        }
        *request.method_mut() = method;
        *request.uri_mut() = self.url.clone();
        request
    }
}

/// The wait that a response asks for, in seconds or until a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    let wait = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => {
            let date = httpdate::parse_http_date(text).ok()?;
            date.duration_since(SystemTime::now()).unwrap_or_default()
        }
    };
    Some(wait.max(SHORTEST_WAIT))
}
