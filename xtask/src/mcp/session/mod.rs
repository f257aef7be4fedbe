//! An MCP client's side of a session, on untyped JSON so that nothing is lost or refused.

mod probe;

use super::connection::{Cause, Connection, Failure};
use super::greeting;
use super::live::Live;
use super::pages::Pages;
use crate::error::Error;
use crate::input::json;
use crate::limits;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use tooldef_core::rpc::{Id, REVISION_KEY};
use tooldef_core::rules::{Exchange, REVISIONS};

/// The revision without `initialize`, in which each request stands alone.
const STATELESS: &str = REVISIONS[0];
/// The newest revision with `initialize`.
const WITH_INITIALIZE: &str = REVISIONS[1];
/// How long the notice that a call is cancelled may take to send.
const CANCELLING: Duration = Duration::from_secs(2);

/// A server's tools, and what it said around them.
#[derive(Debug)]
pub(crate) struct Listing {
    /// What messages call the server.
    pub(crate) name: String,
    pub(crate) tools: Vec<Value>,
    pub(crate) exchange: Exchange,
}

/// A successful reply.
pub(crate) struct Reply {
    pub(crate) result: Value,
    /// The whole message as it came, in which a number has all its digits.
    pub(crate) text: String,
}

/// A connection to a server that has been greeted. Dropping it ends the connection, and a stdio server with it.
pub(crate) struct Session<'a> {
    live: &'a Live,
    connection: Box<dyn Connection + 'a>,
    revision: String,
    /// The result of `initialize` or `server/discover`.
    handshake: Value,
    /// How long the server took to start and to answer that.
    greeting_took: Duration,
    /// What the handshake has left of the time for the list.
    time_left: Duration,
    /// Whether the tools may differ from the latest list.
    has_list_changed: bool,
    /// The latest request's method, id and deadline.
    method: &'static str,
    id: u64,
    deadline: Instant,
}

impl<'a> Session<'a> {
    /// Starts or reaches the server, and greets it.
    ///
    /// `initialize` is tried first, because older servers exit or hang on any other first message.
    pub(crate) fn open(live: &'a Live) -> Result<Self, Error> {
        let deadline = Instant::now() + live.timeout();
        let chosen = live.settings.protocol.as_deref();
        let mut first = Self::connect(live, chosen.unwrap_or(WITH_INITIALIZE), deadline)?;
        let Err(failure) = first.greet() else {
            return Ok(first);
        };
        let first_error = first.fail(&failure);
        if chosen.is_some() || !matches!(failure.cause, Cause::Refused | Cause::HeaderMismatch) {
            return Err(first_error);
        }
        let is_other =
            |known: &&str| *known != WITH_INITIALIZE && failure.supported().contains(known);
        let revision = REVISIONS.into_iter().find(is_other).unwrap_or(STATELESS);
        let mut second = Self::connect(live, revision, deadline)?;
        match second.greet() {
            Ok(()) => Ok(second),
            // A server that speaks neither revision gave its real reason the first time.
            Err(_) if revision == STATELESS => Err(first_error),
            Err(failure) => Err(second.fail(&failure)),
        }
    }

    fn connect(live: &'a Live, revision: &str, deadline: Instant) -> Result<Self, Error> {
        Ok(Self {
            live,
            connection: live.connect()?,
            revision: revision.to_owned(),
            handshake: Value::Null,
            greeting_took: Duration::ZERO,
            time_left: Duration::ZERO,
            has_list_changed: false,
            method: "",
            id: 0,
            deadline,
        })
    }

    /// The revision that the server agreed to.
    pub(crate) fn revision(&self) -> &str {
        &self.revision
    }

    /// Every page of the server's tools. A failure ends the session.
    pub(crate) fn list(&mut self) -> Result<Listing, Error> {
        self.deadline = Instant::now() + self.time_left;
        let mut outcome = self.read_pages();
        for _ in 0..limits::NEW_SESSIONS {
            // A cursor holds only in its own session, so the list starts again.
            if outcome.as_ref().is_err_and(Failure::has_session_expired) {
                outcome = self.greet().and_then(|()| self.read_pages());
            }
        }
        self.time_left = self.live.timeout();
        let pages = outcome.map_err(|failure| self.fail(&failure))?;
        if pages.has_started_again {
            self.live.warn("it answers its own empty `nextCursor` with the first page, which is taken for the end; a client may page for ever, so leave `nextCursor` out of the last page");
        }
        Ok(self.listing(pages, None))
    }

    fn listing(&self, pages: Pages, failure: Option<String>) -> Listing {
        let exchange = Exchange {
            revision: self.revision.clone(),
            handshake: Some(self.handshake.clone()),
            pages: pages.rest,
            failure,
        };
        Listing {
            name: self.live.name(),
            tools: self.live.offered(pages.tools),
            exchange,
        }
    }

    /// Calls `tool`, a definition from the list. Only a new session can go on once the server has ended, or has lost
    /// this one. The call is not repeated there, as it may rely on what the lost session kept.
    pub(crate) fn call(
        &mut self,
        tool: &Value,
        arguments: &Value,
        timeout: Duration,
    ) -> Result<Reply, Failure> {
        self.deadline = Instant::now() + timeout;
        let params = json!({"name": tool["name"], "arguments": arguments});
        let mut failure = match self.request("tools/call", params, Some(tool)) {
            Ok(reply) => return Ok(reply),
            Err(failure) => failure,
        };
        match failure.cause {
            Cause::SessionExpired => {
                failure.reason += "; the session has expired, and its state was lost"
            }
            Cause::TimedOut => {
                let params = json!({"requestId": self.id, "reason": "timed out"});
                let notice = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params});
                // The call has failed, whatever becomes of the notice.
                self.deadline = Instant::now() + CANCELLING;
                let _ = self.transmit(&notice, None);
            }
            Cause::Ended => failure.reason = self.close_after(failure.reason),
            _ => {}
        }
        Err(failure)
    }

    /// Goes on reading for `time`, with no request open. Says how the server ended, if it did.
    pub(crate) fn linger(&mut self, time: Duration) -> Option<String> {
        self.deadline = Instant::now() + time;
        let failure = self.await_reply().err()?;
        (failure.cause == Cause::Ended).then(|| self.close_after(failure.reason))
    }

    /// Whether the server has said that its tools changed, since this was last asked.
    pub(crate) fn take_list_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_list_changed)
    }

    /// The first line of stdout that was no JSON-RPC since this was last asked, ready to print.
    pub(crate) fn take_stray_output(&mut self) -> Option<String> {
        self.connection.take_stray_output()
    }

    /// Ends the session, with a warning about stray output that nobody has taken.
    pub(crate) fn close(mut self) {
        if let Some(remark) = self.connection.close(false) {
            self.live.warn(&remark);
        }
    }

    /// Ends the connection, and adds to `cause` what only the transport knows.
    fn close_after(&mut self, cause: String) -> String {
        match self.connection.close(true) {
            Some(remark) => format!("{cause}\n{remark}"),
            None => cause,
        }
    }

    /// Ends the connection, and says why the latest request failed.
    fn fail(&mut self, failure: &Failure) -> Error {
        let (method, reason) = (self.method, &failure.reason);
        let mut cause = match failure.cause {
            Cause::TimedOut => format!(
                "timed out after {:?} with no reply to `{method}`; if it is only slow, raise `--timeout`",
                self.live.timeout()
            ),
            Cause::Ended | Cause::Broken => format!("`{method}` failed: {reason}"),
            _ => format!("it refused `{method}`: {reason}"),
        };
        let supported = failure.supported().join(", ");
        if !supported.is_empty() {
            cause += &format!("; it speaks {}", self.live.secrets().quote(&supported));
        }
        let mut error = Error::new(self.close_after(cause)).within(self.live.label());
        error.needs_login = failure.cause == Cause::NeedsLogin;
        error
    }

    fn greet(&mut self) -> Result<(), Failure> {
        let start = Instant::now();
        if self.revision == STATELESS {
            self.handshake = self.request("server/discover", json!({}), None)?.result;
        } else {
            self.initialize()?;
        }
        self.greeting_took = start.elapsed();
        self.time_left = self.deadline.saturating_duration_since(Instant::now());
        Ok(())
    }

    fn initialize(&mut self) -> Result<(), Failure> {
        let params = json!({"protocolVersion": self.revision, "capabilities": greeting::capabilities(&self.live.settings), "clientInfo": greeting::identity()});
        self.handshake = self.request("initialize", params, None)?.result;
        let agreed = self.handshake["protocolVersion"]
            .as_str()
            .unwrap_or(&self.revision);
        if self.live.settings.protocol.is_some() && agreed != self.revision {
            let agreed = self.live.secrets().quote(agreed);
            let reason = format!("it does not speak {}; it speaks {agreed}", self.revision);
            return Err(Failure::new(Cause::Refused, reason));
        }
        self.connection.agree(agreed);
        // A revision that cannot be agreed to here is for the rules to report. The session goes on as it began.
        if REVISIONS.contains(&agreed) && agreed != STATELESS {
            self.revision = agreed.to_owned();
        }
        let notice = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        self.transmit(&notice, None)
    }

    fn read_pages(&mut self) -> Result<Pages, Failure> {
        let live = self.live;
        Pages::read(live.secrets(), |params| {
            let follows_empty_cursor = params["cursor"] == "";
            match self.request("tools/list", params, None) {
                Ok(reply) => Ok((reply.result, reply.text.len())),
                Err(mut refusal) if refusal.cause == Cause::Refused => {
                    if follows_empty_cursor {
                        refusal.reason += "\nThe page before has an empty `nextCursor`, which means that more follows; a last page must leave it out.";
                    } else if self.handshake["capabilities"].get("tools").is_none() {
                        refusal.reason += "\nIt declares no `tools` capability, so it may have only resources or prompts.";
                    }
                    Err(refusal)
                }
                Err(failure) => Err(failure),
            }
        })
    }

    fn request(
        &mut self,
        method: &'static str,
        mut params: Value,
        tool: Option<&Value>,
    ) -> Result<Reply, Failure> {
        self.method = method;
        self.id += 1;
        if self.revision == STATELESS {
            params["_meta"] = json!({
                REVISION_KEY: STATELESS,
                "io.modelcontextprotocol/clientCapabilities": greeting::capabilities(&self.live.settings),
                "io.modelcontextprotocol/clientInfo": greeting::identity(),
            });
        }
        let request = json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params});
        self.transmit(&request, tool)?;
        self.await_reply()
    }

    fn transmit(&mut self, message: &Value, tool: Option<&Value>) -> Result<(), Failure> {
        let text = json::exact(&message.to_string()).into_owned();
        self.connection.send(text, tool, self.deadline)
    }

    fn await_reply(&mut self) -> Result<Reply, Failure> {
        while Instant::now() < self.deadline {
            let (received, text) = self.connection.receive(self.deadline)?;
            let batch = match received {
                Value::Array(batch) => batch,
                message => vec![message],
            };
            let mut reply = None;
            for message in batch {
                // A server's own request may have the same id as ours, so the method decides.
                if message.get("method").is_some() {
                    self.answer(&message)?;
                } else if self.is_reply(&message) {
                    reply = Some(message);
                }
            }
            let Some(mut reply) = reply else { continue };
            self.live.secrets().withhold_those_in(&reply);
            return match reply["error"].take() {
                Value::Null => Ok(Reply {
                    result: reply["result"].take(),
                    text,
                }),
                error => {
                    let text = json::exact(&error.to_string()).into_owned();
                    Err(Failure::refusal(&text, self.live.secrets()))
                }
            };
        }
        Err(Failure::timed_out())
    }

    fn is_reply(&self, message: &Value) -> bool {
        match &message["id"] {
            // A server that could not read the request cannot name it.
            Value::Null => message.get("jsonrpc").is_some() && message.get("error").is_some(),
            // The TypeScript SDK takes a number's id back as a string too.
            Value::String(id) => *id == self.id.to_string(),
            id => Id::of(id) == Id::of(&self.id.into()),
        }
    }

    /// Answers a request of the server, which may hold back its own reply until then.
    fn answer(&mut self, message: &Value) -> Result<(), Failure> {
        let Some(id) = message.get("id") else {
            self.has_list_changed |= message["method"] == "notifications/tools/list_changed";
            return Ok(());
        };
        self.transmit(&greeting::answer(id, &message["method"]), None)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.connection.close(false);
    }
}
