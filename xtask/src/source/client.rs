//! The part of an MCP client that lists tools, on untyped JSON so that nothing is lost or refused.

use super::secrets::Secrets;
use crate::error::Error;
use crate::limits;
use crate::settings::{Capability, REVISIONS};
use serde_json::{Map, Value, json};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// The revision without `initialize`, in which each request stands alone.
pub(super) const STATELESS: &str = REVISIONS[0];
/// The newest revision with `initialize`.
const WITH_INITIALIZE: &str = REVISIONS[1];

/// How the client presents itself, and how long it waits.
pub(super) struct Greeting {
    pub(super) timeout: Duration,
    /// `None` negotiates.
    pub(super) revision: Option<String>,
    pub(super) capabilities: Vec<Capability>,
}

/// Why a request has no result.
pub(super) enum Fault {
    /// The server said no, perhaps to the revision. `supported` is the revisions that it names.
    Refused {
        reason: String,
        supported: Vec<String>,
    },
    TimedOut,
    /// The cause, ready to print.
    Broken(String),
}

/// A transport.
pub(super) trait Connection {
    fn send(&mut self, message: &Value, deadline: Instant) -> Result<(), Fault>;

    /// The next message or batch, and its size in bytes.
    fn receive(&mut self, deadline: Instant) -> Result<(Value, usize), Fault>;

    /// Tells the transport which revision is spoken from now on.
    fn agree(&mut self, _revision: &str) {}

    /// Ends the connection, and returns what the user should know about it.
    fn close(self: Box<Self>, has_failed: bool) -> Option<String>;
}

impl Fault {
    /// The fault for a JSON-RPC `error` object.
    pub(super) fn refusal(error: &Value, secrets: &Secrets) -> Self {
        let reason = match (error["message"].as_str(), error["code"].as_i64()) {
            (Some(message), Some(code)) => format!("{} (error {code})", secrets.quote(message)),
            _ => secrets.quote(&error.to_string()),
        };
        let supported = error["data"]["supported"].as_array().into_iter().flatten();
        Self::Refused {
            reason,
            supported: supported
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
        }
    }
}

/// Every page of the server's tools, and a remark on its conduct.
///
/// `initialize` is tried first, because older servers exit or hang on any other first message.
pub(super) fn list_tools<'a>(
    connect: impl Fn() -> Result<Box<dyn Connection + 'a>, Error>,
    greeting: &Greeting,
    secrets: &Secrets,
) -> Result<(Vec<Value>, Option<String>), Error> {
    let deadline = Instant::now() + greeting.timeout;
    let mut revision = greeting.revision.as_deref().unwrap_or(WITH_INITIALIZE);
    let mut first_failure: Option<Error> = None;
    loop {
        let connection = connect()?;
        let mut client = Client {
            connection,
            greeting,
            secrets,
            deadline,
            revision,
            method: "",
            id: 0,
            bytes: 0,
        };
        let opened = client.open();
        let may_retry = opened.is_err() && greeting.revision.is_none() && first_failure.is_none();
        let outcome = opened.and_then(|()| client.pages());
        let remark = client.connection.close(outcome.is_err());
        let fault = match outcome {
            Ok(tools) => return Ok((tools, remark)),
            Err(fault) => fault,
        };
        let cause = describe(&fault, client.method, greeting, secrets);
        let failure = Error::new(
            [Some(cause), remark]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n"),
        );
        match (fault, first_failure) {
            (Fault::Refused { supported, .. }, _) if may_retry => {
                let is_other = |known: &&str| {
                    *known != revision && supported.iter().any(|named| named == known)
                };
                revision = REVISIONS.into_iter().find(is_other).unwrap_or(STATELESS);
                first_failure = Some(failure);
            }
            // A server that speaks neither revision gave its real reason the first time.
            (_, Some(first)) if client.method == "server/discover" => return Err(first),
            _ => return Err(failure),
        }
    }
}

fn describe(fault: &Fault, method: &str, greeting: &Greeting, secrets: &Secrets) -> String {
    match fault {
        Fault::Refused { reason, supported } if supported.is_empty() => {
            format!("it refused `{method}`: {reason}")
        }
        Fault::Refused { reason, supported } => {
            format!(
                "it refused `{method}`: {reason}; it speaks {}",
                secrets.quote(&supported.join(", "))
            )
        }
        Fault::TimedOut => format!(
            "timed out after {:?} with no reply to `{method}`; if it is only slow, raise `--timeout`",
            greeting.timeout
        ),
        Fault::Broken(cause) => format!("`{method}` failed: {cause}"),
    }
}

struct Client<'a, 'c> {
    connection: Box<dyn Connection + 'c>,
    greeting: &'a Greeting,
    secrets: &'a Secrets,
    deadline: Instant,
    revision: &'a str,
    /// The latest request's method and id.
    method: &'static str,
    id: u64,
    /// The size of all replies so far.
    bytes: usize,
}

impl Client<'_, '_> {
    fn open(&mut self) -> Result<(), Fault> {
        if self.revision == STATELESS {
            self.connection.agree(STATELESS);
            return self.request("server/discover", json!({})).map(drop);
        }
        let params = json!({"protocolVersion": self.revision, "capabilities": self.capabilities(), "clientInfo": identity()});
        let result = self.request("initialize", params)?;
        let agreed = result["protocolVersion"].as_str().unwrap_or(self.revision);
        if self.greeting.revision.is_some() && agreed != self.revision {
            let reason = format!("it does not speak {}", self.revision);
            return Err(Fault::Refused {
                reason,
                supported: vec![agreed.to_owned()],
            });
        }
        self.connection.agree(agreed);
        self.connection.send(
            &json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            self.deadline,
        )
    }

    fn pages(&mut self) -> Result<Vec<Value>, Fault> {
        let (mut tools, mut cursors) = (Vec::new(), HashSet::new());
        let mut params = json!({});
        for page in 1..=limits::PAGES {
            // An empty cursor is a cursor, but some servers mean the end by it: they refuse it, or start again.
            let may_be_over = params["cursor"] == "";
            let mut result = match self.request("tools/list", params) {
                Err(Fault::Refused { .. }) if may_be_over => return Ok(tools),
                result => result?,
            };
            let Some(Value::Array(more)) = result.get_mut("tools").map(Value::take) else {
                return Err(Fault::Broken("the result has no `tools` array".to_owned()));
            };
            if may_be_over && more.iter().take(1).all(|first| tools.contains(first)) {
                return Ok(tools);
            }
            tools.extend(more);
            let cursor = result["nextCursor"].take();
            if cursor.is_null() {
                return Ok(tools);
            }
            if !cursors.insert(cursor.to_string()) && cursor != "" {
                let cursor = self.secrets.quote(&cursor.to_string());
                return Err(Fault::Broken(format!(
                    "page {page} repeats the cursor {cursor}, so the list would never end"
                )));
            }
            params = json!({"cursor": cursor});
        }
        Err(Fault::Broken(format!(
            "the list has more than the limit of {} pages",
            limits::PAGES
        )))
    }

    fn request(&mut self, method: &'static str, mut params: Value) -> Result<Value, Fault> {
        (self.method, self.id) = (method, self.id + 1);
        if self.revision == STATELESS {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientCapabilities": self.capabilities(),
                "io.modelcontextprotocol/clientInfo": identity(),
            });
        }
        let request = json!({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params});
        self.connection.send(&request, self.deadline)?;
        while Instant::now() < self.deadline {
            let (received, bytes) = self.connection.receive(self.deadline)?;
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
            self.bytes += bytes;
            if self.bytes > limits::LIST_BYTES {
                let limit = limits::size(limits::LIST_BYTES);
                return Err(Fault::Broken(format!(
                    "the list is larger than the size limit of {limit}"
                )));
            }
            return match &reply["error"] {
                Value::Null => Ok(reply["result"].take()),
                error => Err(Fault::refusal(error, self.secrets)),
            };
        }
        Err(Fault::TimedOut)
    }

    fn is_reply(&self, message: &Value) -> bool {
        match &message["id"] {
            // A server that could not read the request cannot name it.
            Value::Null => message.get("jsonrpc").is_some() && message.get("error").is_some(),
            Value::String(id) => *id == self.id.to_string(),
            id => id.as_f64() == Some(self.id as f64),
        }
    }

    /// Answers a request of the server, which may hold back its own reply until then.
    fn answer(&mut self, message: &Value) -> Result<(), Fault> {
        let Some(id) = message.get("id") else {
            return Ok(());
        };
        let (key, value) = match message["method"].as_str() {
            Some("ping") => ("result", json!({})),
            Some("roots/list") => ("result", json!({"roots": []})),
            _ => (
                "error",
                json!({"code": -32601, "message": "this client only lists tools"}),
            ),
        };
        self.connection.send(
            &json!({"jsonrpc": "2.0", "id": id, key: value}),
            self.deadline,
        )
    }

    fn capabilities(&self) -> Map<String, Value> {
        let declare = |capability: &Capability| match capability {
            Capability::Elicitation => {
                (capability.name().to_owned(), json!({"form": {}, "url": {}}))
            }
            _ => (capability.name().to_owned(), json!({})),
        };
        self.greeting.capabilities.iter().map(declare).collect()
    }
}

fn identity() -> Value {
    json!({"name": "tooldef", "version": env!("CARGO_PKG_VERSION")})
}
