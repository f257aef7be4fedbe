//! What a session needs from a transport, and the ways in which a request fails.

use super::secrets::Secrets;
use crate::input::json;
use crate::limits;
use serde_json::Value;
use std::io;
use std::time::Instant;
use tooldef_core::schema::read::strings;

/// A transport.
pub(super) trait Connection {
    /// `tool` is the definition of the tool that the message in `text` calls, if it calls one.
    fn send(&mut self, text: String, tool: Option<&Value>, end: Instant) -> Result<(), Failure>;

    /// The next message or batch, and its text.
    fn receive(&mut self, deadline: Instant) -> Result<(Value, String), Failure>;

    /// Tells the transport which revision `initialize` has agreed on.
    fn agree(&mut self, _revision: &str) {}

    /// The first line of other text that has come among the messages since this was last asked.
    fn take_stray_output(&mut self) -> Option<String> {
        None
    }

    /// Ends the connection, and returns what the user should know about it. A second call does no harm.
    fn close(&mut self, has_failed: bool) -> Option<String>;
}

/// Why a request has no result.
pub(crate) struct Failure {
    pub(crate) cause: Cause,
    /// It is ready to print, and holds no secret.
    pub(crate) reason: String,
    /// The whole JSON-RPC error as it came, or null.
    pub(crate) error: Box<Value>,
    /// That error as the server spelt it, if a client can read it.
    pub(super) text: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    TimedOut,
    /// The server's process has exited, or closed its output.
    Ended,
    /// The reply is unreadable or too large, or the connection failed.
    Broken,
    /// The server said no, with a JSON-RPC error or an HTTP status. The refusals below call for a step of their own.
    Refused,
    /// The server no longer knows the HTTP session.
    SessionExpired,
    /// The request's headers do not repeat its body as they should, so it was not run.
    HeaderMismatch,
    /// The server wants a user to log in.
    NeedsLogin,
    /// The credentials that were given do not allow it.
    Denied,
}

impl Failure {
    pub(super) fn new(cause: Cause, reason: impl ToString) -> Self {
        Self {
            cause,
            reason: reason.to_string(),
            error: Box::default(),
            text: None,
        }
    }

    pub(super) fn broken(reason: impl ToString) -> Self {
        Self::new(Cause::Broken, reason)
    }

    pub(super) fn timed_out() -> Self {
        Self::new(Cause::TimedOut, "it timed out")
    }

    /// The refusal that the `text` of a JSON-RPC `error` object stands for.
    pub(super) fn refusal(text: &str, secrets: &Secrets) -> Self {
        let mut refusal = Self::new(Cause::Refused, secrets.quote(text));
        *refusal.error = json::or_null(text);
        if let (Some(message), Some(code)) = (refusal.error["message"].as_str(), refusal.code()) {
            // A validator's report is mostly indentation, which would fill the quote.
            let message = secrets.hide(message);
            let lines: Vec<_> = message.lines().map(str::trim).collect();
            refusal.reason = format!("{} (error {code})", secrets.quote(&lines.join(" ")));
            refusal.text = Some(text.to_owned());
        }
        refusal
    }

    pub(crate) fn is_refusal(&self) -> bool {
        !matches!(self.cause, Cause::TimedOut | Cause::Ended | Cause::Broken)
    }

    pub(crate) fn has_session_expired(&self) -> bool {
        self.cause == Cause::SessionExpired
    }

    /// The code of the JSON-RPC error.
    pub(super) fn code(&self) -> Option<i64> {
        self.error["code"].as_i64()
    }

    /// The revisions that the server says it speaks.
    pub(super) fn supported(&self) -> Vec<&str> {
        strings(&self.error["data"]["supported"]).collect()
    }
}

/// The error for a message past the limit.
pub(super) fn too_large() -> io::Error {
    let limit = limits::size(limits::MESSAGE_BYTES);
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("a message is larger than the size limit of {limit}"),
    )
}
