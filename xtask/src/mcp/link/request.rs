//! Takes one request to the server and all that answers it back, or else gives the client an error for it.

use super::{Link, lock, own_error, say};
use crate::input::json::or_null;
use crate::input::text::UNDECODABLE;
use crate::limits;
use crate::mcp::connection::{Cause, Failure};
use crate::mcp::http::{Http, agent};
use crate::mcp::message::Message;
use crate::mcp::pages::Pages;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use tooldef_core::rpc::{self, Id};
use ureq::Agent;

/// A request, or a batch with requests.
pub(super) struct Request {
    pub(super) message: Message,
    /// How many sessions had been lost when the client sent it.
    pub(super) losses: u64,
    agent: Agent,
    is_cancelled: AtomicBool,
}

impl Request {
    pub(super) fn new(message: Message, losses: u64) -> Self {
        Self {
            message,
            losses,
            agent: agent::new(),
            is_cancelled: AtomicBool::new(false),
        }
    }

    pub(super) fn has_id(&self, id: &Id) -> bool {
        matches!(&self.message.ids[..], [own] if Id::read(own.get()) == *id)
    }

    /// Closes its connection, or keeps it from being made. The client hears no more of it.
    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::SeqCst);
        self.agent.clone().shutdown();
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::SeqCst)
    }

    /// Whether it will end by itself with a reply, which a subscription never does.
    pub(super) fn is_owed(&self) -> bool {
        let method = self.message.method.as_str();
        !self.is_cancelled() && !matches!(method, "subscriptions/listen" | "events/stream")
    }
}

impl Link {
    pub(super) fn make(self: &Arc<Self>, request: &Request) {
        if request.is_cancelled() {
            return;
        }
        let (mut http, message) = (self.connect(), &request.message);
        http.agent = request.agent.clone();
        let mut owed = message.ids.clone();
        let mut outcome = self.attempt(&mut http, request, &mut owed);
        if outcome.as_ref().is_err_and(Failure::has_session_expired) && suits_any_session(message) {
            outcome = self.attempt(&mut http, request, &mut owed);
        }
        match outcome {
            Ok(()) => lock(&self.session).remember_setting(message),
            Err(_) if request.is_cancelled() => {}
            Err(failure) => {
                if failure.has_session_expired() && message.is_call() {
                    lock(&self.session).has_untold_loss = false;
                }
                self.fail(message, &owed, &failure, http.may_have_run);
            }
        }
    }

    /// Makes the request in the current session, and replaces that session if it proves to be lost.
    fn attempt(
        self: &Arc<Self>,
        http: &mut Http,
        request: &Request,
        owed: &mut Vec<Box<RawValue>>,
    ) -> Result<(), Failure> {
        let number = self.enter_session(http, request)?;
        let outcome = self
            .post(http, &request.message)
            .and_then(|()| self.pass_on_replies(http, request, owed));
        if outcome.as_ref().is_err_and(Failure::has_session_expired) {
            // After a failure here, the next request finds the session lost, and tries again.
            self.renew_session(number);
        }
        outcome
    }

    fn post(&self, http: &mut Http, message: &Message) -> Result<(), Failure> {
        let name = message.params.name.as_str().filter(|_| message.is_call());
        let tool = || lock(&self.tools_with_headers).get(name?).cloned();
        match http.post(message, tool().as_ref()) {
            // The client may know the tool from an earlier run, in which case its headers are unknown here.
            Err(failure)
                if failure.cause == Cause::HeaderMismatch
                    && message.is_call()
                    && message.revision().is_some()
                    && self.list_tools(&message.params.meta).is_ok() =>
            {
                http.post(message, tool().as_ref())
            }
            outcome => outcome,
        }
    }

    /// Delivers the messages of the response, until no id is `owed` a reply.
    fn pass_on_replies(
        &self,
        http: &mut Http,
        request: &Request,
        owed: &mut Vec<Box<RawValue>>,
    ) -> Result<(), Failure> {
        while !owed.is_empty() && !request.is_cancelled() {
            let text = next_text(http)?;
            let mut is_for_client = false;
            for (_, envelope) in rpc::read(&text).map_err(|error| http.unreadable(&text, error))? {
                match (&envelope.method, envelope.id, envelope.error) {
                    (Some(_), ..) => is_for_client = true,
                    (None, Some(id), _) => {
                        let (id, before) = (Id::read(id.get()), owed.len());
                        owed.retain(|owed| Id::read(owed.get()) != id);
                        is_for_client |= owed.len() < before;
                    }
                    // A server that could not read the request cannot name it.
                    (None, None, Some(error)) => return Err(refusal(http, error)),
                    (None, None, None) => {}
                }
            }
            if request.message.method == "tools/list" && text.contains(HEADER_KEYWORD) {
                let tools = &or_null(&text)["result"]["tools"];
                self.learn_tools(tools.as_array().into_iter().flatten());
            }
            if is_for_client && !request.is_cancelled() {
                self.deliver(&text);
            }
        }
        Ok(())
    }

    /// Lists the tools for the proxy's own use, in the name of the client that sent `meta`.
    fn list_tools(&self, meta: &Value) -> Result<(), Failure> {
        let mut http = self.join_session();
        let pages = Pages::read(&self.remote.secrets, |mut params| {
            params["_meta"] = meta.clone();
            let request = json!({"jsonrpc": "2.0", "id": "tooldef-proxy", "method": "tools/list", "params": params});
            let text = ask(&mut http, &Message::read(request.to_string())?)?;
            Ok((or_null(&text)["result"].clone(), text.len()))
        })?;
        self.learn_tools(&pages.tools);
        Ok(())
    }

    fn learn_tools<'a>(&self, tools: impl IntoIterator<Item = &'a Value>) {
        for tool in tools {
            let schema = &tool["inputSchema"];
            if let Some(name) = tool["name"].as_str()
                && schema.to_string().contains(HEADER_KEYWORD)
            {
                lock(&self.tools_with_headers)
                    .insert(name.to_owned(), json!({"inputSchema": schema}));
            }
        }
    }

    /// Answers each of `ids` with the server's own JSON-RPC error if it gave one, and else with the cause.
    pub(super) fn fail(
        &self,
        message: &Message,
        ids: &[Box<RawValue>],
        failure: &Failure,
        may_have_run: bool,
    ) {
        let mut description = self.describe(&message.method, failure);
        if failure.has_session_expired() {
            description += "; the session has expired, and its state was lost, so repeat the calls that set it up";
        }
        if may_have_run && message.is_call() {
            description += "; the call may have run, so it is not repeated";
        }
        say(&description);
        let servers_own = failure
            .text
            .as_ref()
            .filter(|_| !failure.has_session_expired());
        for id in ids {
            self.deliver(&match servers_own {
                Some(error) => format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{error}}}"#),
                None => own_error(id, rpc::INTERNAL_ERROR, &description),
            });
        }
    }
}

/// The keyword by which a schema asks for an argument to be repeated in a header.
const HEADER_KEYWORD: &str = "x-mcp-header";

/// Whether a request means the same in a new session. Any other may rely on what the old one kept, as a cursor does.
fn suits_any_session(message: &Message) -> bool {
    match message.method.as_str() {
        "ping" | "logging/setLevel" | "resources/subscribe" | "resources/unsubscribe" => true,
        method => method.ends_with("/list") && message.params.cursor.is_null(),
    }
}

/// Makes a request whose other messages do not matter. Returns the text of its reply, which has a result.
pub(super) fn ask(http: &mut Http, request: &Message) -> Result<String, Failure> {
    http.deadline = Some(Instant::now() + limits::TIMEOUT);
    http.post(request, None)?;
    loop {
        let text = next_text(http)?;
        let replies = rpc::read(&text).map_err(|error| http.unreadable(&text, error))?;
        if replies.iter().any(|(_, reply)| reply.result.is_some()) {
            return Ok(text);
        }
        if let Some(error) = replies.iter().find_map(|(_, reply)| reply.error) {
            return Err(refusal(http, error));
        }
    }
}

/// The server's next message. As in the SDKs, bytes that are not UTF-8 do not spoil it.
pub(super) fn next_text(http: &mut Http) -> Result<String, Failure> {
    Ok(http.next_text()?.replace(UNDECODABLE, "\u{fffd}"))
}

fn refusal(http: &Http, error: &RawValue) -> Failure {
    Failure::refusal(error.get(), &http.remote.secrets)
}
