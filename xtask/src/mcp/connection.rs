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

/// Why a request has no result. The texts are ready to print, and hold no secret.
pub(crate) enum Failure {
    /// The server said no, with a JSON-RPC error or an HTTP status.
    Refused(Refusal),
    TimedOut,
    /// The server's process has exited, or closed its output.
    Ended(String),
    /// The reply is unreadable or too large, or the connection failed.
    Broken(String),
}

#[derive(Default)]
pub(crate) struct Refusal {
    pub(crate) reason: String,
    /// The whole JSON-RPC error, as it came.
    pub(crate) error: Box<Value>,
    /// That error as the server spelt it, if a client can read it.
    pub(super) text: Option<String>,
    pub(super) cause: Cause,
}

/// The refusals that call for a step of their own.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Cause {
    /// The server no longer knows the HTTP session.
    SessionExpired,
    /// The request's headers do not repeat its body as they should, so it was not run.
    HeaderMismatch,
    /// The server wants a user to log in.
    NeedsLogin,
    /// The credentials that were given do not allow it.
    Denied,
    #[default]
    Other,
}

impl Refusal {
    /// A refusal without a JSON-RPC error.
    pub(super) fn because(reason: String) -> Self {
        Self {
            reason,
            ..Self::default()
        }
    }

    /// The refusal that the `text` of a JSON-RPC `error` object stands for.
    pub(super) fn new(text: &str, secrets: &Secrets) -> Self {
        let mut refusal = Self::because(secrets.quote(text));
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

    /// The code of the JSON-RPC error.
    pub(super) fn code(&self) -> Option<i64> {
        self.error["code"].as_i64()
    }

    /// The revisions that the server says it speaks.
    pub(super) fn supported(&self) -> Vec<&str> {
        strings(&self.error["data"]["supported"]).collect()
    }
}

impl Failure {
    pub(super) fn broken(reason: impl ToString) -> Self {
        Self::Broken(reason.to_string())
    }

    pub(crate) fn has_session_expired(&self) -> bool {
        self.cause() == Cause::SessionExpired
    }

    pub(super) fn cause(&self) -> Cause {
        match self {
            Self::Refused(refusal) => refusal.cause,
            _ => Cause::Other,
        }
    }

    pub(super) fn reason(&self) -> &str {
        match self {
            Self::Refused(refusal) => &refusal.reason,
            Self::TimedOut => "it timed out",
            Self::Ended(reason) | Self::Broken(reason) => reason,
        }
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
