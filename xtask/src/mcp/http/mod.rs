//! The Streamable HTTP transport: each message is a POST, and a reply is JSON or an event stream.

pub(super) mod agent;
mod failure;
mod request;
mod routing;
mod stream;

pub(super) use agent::Route;

use super::connection::{Connection, Failure, too_large};
use super::events::Events;
use super::message::Message;
use super::remote::{self, Remote};
use crate::input::{json, text};
use crate::limits;
use request::Outgoing;
use serde_json::Value;
use std::io::{BufReader, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};
use stream::Stream;
use ureq::http::{HeaderValue, Uri};
use ureq::{Agent, Body, Proxy};

const EVENT_STREAM: &str = "text/event-stream";
const SESSION_HEADER: &str = "mcp-session-id";
/// How long the server has to end the session. Nothing depends on it.
const FAREWELL: Duration = Duration::from_secs(2);

/// The way to an HTTP server, for one request at a time.
pub(super) struct Http {
    pub(super) remote: Arc<Remote>,
    pub(super) session: SessionHeaders,
    /// Shutting it down from another thread closes its connections, and keeps it from making more.
    pub(super) agent: Agent,
    /// For a request and its response. Without one, only connecting and `Retry-After` are limited.
    pub(super) deadline: Option<Instant>,
    /// What is left of the response to the latest request.
    incoming: Option<Incoming>,
    /// Where the latest request went in the end, and through which proxy.
    url: Uri,
    proxy: Option<Proxy>,
    /// Where a redirect led, if the user's headers were held back from it.
    elsewhere: Option<Uri>,
    /// Whether the latest POST may have been acted on: it was sent, and not turned away.
    pub(super) may_have_run: bool,
    /// How long the server wants a client to wait before it comes back for an event stream.
    pub(super) retry: Option<Duration>,
}

/// What names a session and its revision in each request. It is empty without `initialize`.
#[derive(Clone, Default)]
pub(super) struct SessionHeaders {
    /// The id, and the URL that gave it out.
    id: Option<(HeaderValue, Uri)>,
    revision: Option<HeaderValue>,
}

enum Incoming {
    Document(Body),
    Stream(Stream),
}

impl Incoming {
    fn new(body: Body) -> Self {
        match body.mime_type() {
            Some(kind) if kind.trim().eq_ignore_ascii_case(EVENT_STREAM) => {
                Self::Stream(Events::new(BufReader::new(body.into_reader())))
            }
            _ => Self::Document(body),
        }
    }
}

impl Http {
    /// Nothing is sent before the first message.
    pub(super) fn new(remote: &Arc<Remote>, session: SessionHeaders) -> Self {
        Self {
            remote: remote.clone(),
            session,
            agent: agent::new(),
            deadline: None,
            incoming: None,
            url: remote.url.clone(),
            proxy: None,
            elsewhere: None,
            may_have_run: false,
            retry: None,
        }
    }

    /// Sends `message`. If that calls a tool, `tool` is its definition.
    pub(super) fn post(&mut self, message: &Message, tool: Option<&Value>) -> Result<(), Failure> {
        if message.method == "initialize" {
            self.session = SessionHeaders::default();
        }
        let response = self.request(Outgoing::Post(message, tool))?;
        if !response.status().is_success() {
            return Err(self.status_failure(response, Some(message)));
        }
        if !message.ids.is_empty() {
            if let Some(id) = response.headers().get(SESSION_HEADER) {
                self.session.id = Some((id.clone(), self.url.clone()));
            }
            self.incoming = Some(Incoming::new(response.into_body()));
        }
        Ok(())
    }

    /// The text of the next message in the response to the latest request.
    pub(super) fn next_text(&mut self) -> Result<String, Failure> {
        match self.incoming.take() {
            Some(Incoming::Stream(mut stream)) => {
                let text = self.next_event(&mut stream);
                self.retry = stream.retry.or(self.retry);
                self.incoming = text.is_ok().then_some(Incoming::Stream(stream));
                text
            }
            Some(Incoming::Document(body)) => {
                let mut bytes = Vec::new();
                let mut reader = body.into_reader().take(limits::MESSAGE_BYTES as u64 + 1);
                match reader.read_to_end(&mut bytes) {
                    Ok(..=limits::MESSAGE_BYTES) => Ok(text::decode(&bytes)),
                    Ok(_) => Err(Failure::broken(too_large())),
                    Err(error) => Err(self.transport_failure(error.into())),
                }
            }
            None => Err(Failure::broken(
                "its response is JSON, but not the JSON-RPC reply; is this the MCP endpoint?",
            )),
        }
    }

    /// Whether a revision with `initialize` has been agreed on.
    pub(super) fn is_initialized(&self) -> bool {
        self.session.revision.is_some()
    }

    /// The failure for a response whose `text` the JSON parser stopped at with `error`.
    pub(super) fn unreadable(&self, text: &str, error: impl std::fmt::Display) -> Failure {
        Failure::broken(match text.trim_start().chars().next() {
            None => "its response is empty".to_owned(),
            Some('{' | '[') => format!("in its reply, {error}"),
            Some(_) => format!(
                "its response is not JSON; is this the MCP endpoint? It starts: {}",
                self.remote.secrets.quote(text)
            ),
        })
    }
}

impl Connection for Http {
    fn send(&mut self, text: String, tool: Option<&Value>, end: Instant) -> Result<(), Failure> {
        self.deadline = Some(end);
        let message = Message::read(text)?;
        if !message.ids.is_empty() {
            return self.post(&message, tool);
        }
        // Without `initialize` there are no notifications: closing its stream has cancelled a request.
        if self.is_initialized() || message.method.is_empty() {
            // If the failure of a notification or an answer matters, the next request fails too.
            let _ = self.post(&message, None);
        }
        Ok(())
    }

    fn receive(&mut self, deadline: Instant) -> Result<(Value, String), Failure> {
        self.deadline = Some(deadline);
        let text = self.next_text()?;
        let message = json::parse(&text).map_err(|error| self.unreadable(&text, error))?;
        Ok((message, text))
    }

    fn agree(&mut self, revision: &str) {
        self.session.revision = HeaderValue::try_from(revision).ok();
    }

    fn close(&mut self, has_failed: bool) -> Option<String> {
        self.incoming = None;
        if self.session.id.is_some() {
            self.deadline = Some(Instant::now() + FAREWELL);
            let _ = self.request(Outgoing::Delete);
        }
        self.session = SessionHeaders::default();
        let elsewhere = self.elsewhere.as_ref().filter(|_| has_failed)?;
        let url = self.remote.secrets.quote(&remote::display(elsewhere));
        Some(format!(
            "It redirects to {url}, where your headers were not sent. If you trust that URL, give it instead."
        ))
    }
}
