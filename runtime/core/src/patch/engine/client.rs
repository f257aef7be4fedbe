//! The client's messages: each goes on, is answered in the server's place, or waits for a list.

use super::lister::Listed;
use super::pages;
use super::{CALL, CANCELLED, DISCOVER, Engine, INITIALIZE, LIST, ListRequest, OTHER_LISTS};
use super::{Request, Step, TASK_RESULT, TASK_STATE, id_at_an_end, read, size_limit, without_mark};
use crate::json;
use crate::rpc::{self, Envelope, Id};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::sync::Arc;

/// What becomes of one message.
pub(super) enum Ruling {
    /// It goes on, as this text if there is one.
    Sent(Option<String>, Request),
    /// It gets this reply.
    Answered(String),
    /// Its tool has to be listed first, with this `_meta`.
    NeedsList(Value),
}

impl Ruling {
    pub(super) fn refused(request: &Envelope<'_>, code: i64, reason: &str) -> Self {
        let id = request.id.unwrap_or(RawValue::NULL);
        Self::Answered(rpc::error_reply(id, code, reason))
    }
}

/// The parameters that the engine reads, each as its text.
#[derive(Default, Deserialize)]
pub(super) struct Params<'a> {
    #[serde(borrow)]
    pub(super) name: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(super) arguments: Option<&'a RawValue>,
    #[serde(borrow)]
    cursor: Option<&'a RawValue>,
    #[serde(borrow, rename = "requestId")]
    request_id: Option<&'a RawValue>,
    #[serde(borrow, rename = "_meta")]
    meta: Option<&'a RawValue>,
}

impl<'a> Params<'a> {
    pub(super) fn of(message: &Envelope<'a>) -> serde_json::Result<Self> {
        serde_json::from_str(message.params.map_or("{}", RawValue::get))
    }

    /// What `_meta` says of the client, without what concerns this request alone. It is null if there is none.
    pub(super) fn own_meta(&self) -> Value {
        let text = self.meta.map_or("", RawValue::get);
        let Ok(Value::Object(mut entries)) = serde_json::from_str(text) else {
            return Value::Null;
        };
        entries.shift_remove("progressToken");
        entries.into()
    }
}

impl Engine {
    /// Takes a message or a batch from the client.
    pub fn from_client(&mut self, text: &str) -> Step {
        let mut step = Step::default();
        step.passes = self.admit(text, Listed::NotYet, &mut step);
        step
    }

    /// Answers a message of the client's that is over the limit, and so cannot be checked. The host has dropped it,
    /// but for its first and its last bytes.
    pub fn refuse_oversized(&mut self, head: &str, tail: &str) -> Step {
        let mut step = Step::default();
        refuse_for_size(id_at_an_end(head, tail), &mut step);
        step
    }

    /// Says whether `text` goes on as it is. Whatever else is to be sent is added to `step`.
    pub(super) fn admit(&mut self, text: &str, listed: Listed<'_>, step: &mut Step) -> bool {
        let messages = match read(text) {
            Ok(messages) => messages,
            Err(cause) => return self.admit_unreadable(text, &cause, step),
        };
        let has = |method| {
            messages
                .iter()
                .any(|(_, message)| message.method.as_deref() == Some(method))
        };
        if let Some(lister) = &mut self.lister
            && (has(CALL) || has(CANCELLED))
        {
            if !lister.hold(text) {
                for (_, message) in &messages {
                    refuse_for_size(message.id.map(|id| id.get().to_owned()), step);
                }
            }
            return false;
        }
        let mut rulings = Vec::with_capacity(messages.len());
        for (own_text, message) in &messages {
            match self.rule_on(own_text, message, listed, &mut step.log) {
                Ruling::NeedsList(meta) => {
                    self.listing(meta, step).hold(text);
                    return false;
                }
                ruling => rulings.push(ruling),
            }
        }
        let passes = rulings
            .iter()
            .all(|ruling| matches!(ruling, Ruling::Sent(None, _)));
        let (mut sent, mut answers) = (Vec::new(), Vec::new());
        for ((own_text, message), ruling) in messages.iter().zip(rulings) {
            match ruling {
                Ruling::Sent(rewritten, request) => {
                    self.note(message, request);
                    if !passes {
                        sent.push(rewritten.unwrap_or_else(|| (*own_text).to_owned()));
                    }
                }
                Ruling::Answered(reply) if message.id.is_some() => answers.push(reply),
                Ruling::Answered(_) | Ruling::NeedsList(_) => {}
            }
        }
        let is_batch = rpc::is_batch(without_mark(text));
        for (messages, out) in [(sent, &mut step.to_server), (answers, &mut step.to_client)] {
            match is_batch && !messages.is_empty() {
                true => out.push(format!("[{}]", messages.join(","))),
                false => out.extend(messages),
            }
        }
        passes
    }

    /// A more lenient server could find a call in what cannot be read here, so that does not pass a guard.
    fn admit_unreadable(&self, text: &str, cause: &serde_json::Error, step: &mut Step) -> bool {
        let may_be_a_call =
            without_mark(text).trim_start().starts_with(['{', '[']) || text.contains(CALL);
        if self.kit.only_converts() || !may_be_a_call {
            return true;
        }
        let id = id_at_an_end(text, text);
        let message =
            format!("the message was not sent, as tooldef cannot read it to check it: {cause}");
        let id = id.as_deref().unwrap_or("null");
        step.to_client
            .push(rpc::error_reply(id, rpc::PARSE_ERROR, &message));
        false
    }

    fn rule_on(
        &self,
        text: &str,
        message: &Envelope<'_>,
        listed: Listed<'_>,
        log: &mut Vec<String>,
    ) -> Ruling {
        let adapts = self.kit.adapts();
        let request = match message.method.as_deref().unwrap_or_default() {
            CALL if !self.kit.only_converts() => {
                return self.rule_on_call(text, message, listed, log);
            }
            method if method == LIST || (adapts && OTHER_LISTS.contains(&method)) => {
                return self.rule_on_list(text, message);
            }
            DISCOVER if self.kit.options.answers_discover => {
                let line =
                    format!("`{DISCOVER}` was answered for the server, which does not know it");
                self.kit.say(log, line);
                return Ruling::refused(message, rpc::METHOD_NOT_FOUND, "Method not found");
            }
            TASK_RESULT => {
                let call = self.call_of_task(message.params.map_or("", RawValue::get));
                call.map_or(Request::Other, Request::Call)
            }
            TASK_STATE if adapts => Request::TaskState,
            DISCOVER if adapts => Request::Discover,
            INITIALIZE if adapts => Request::Initialize,
            _ => Request::Other,
        };
        Ruling::Sent(None, request)
    }

    fn rule_on_list(&self, text: &str, message: &Envelope<'_>) -> Ruling {
        let params = Params::of(message).unwrap_or_default();
        let revision = self.revision_of(&params);
        let request = match message.method.as_deref() {
            Some(LIST) => Request::List(ListRequest {
                generation: self.catalog.generation,
                is_first_page: params.cursor.is_none(),
                meta: self
                    .catalog
                    .has_unmatched_hides()
                    .then(|| params.own_meta()),
                revision,
            }),
            _ => Request::Page(revision),
        };
        let cursor = params.cursor.filter(|_| self.kit.adapts());
        let cursor = cursor.map(RawValue::get);
        let edit = cursor.and_then(|cursor| Some((cursor, pages::unwrap_cursor(cursor)?)));
        Ruling::Sent(edit.map(|edit| json::splice(text, [edit])), request)
    }

    /// The revision that a request names, or else that of the session.
    pub(super) fn revision_of(&self, params: &Params<'_>) -> Arc<str> {
        let meta = params.own_meta();
        let named = meta[rpc::REVISION_KEY].as_str();
        named.map_or_else(|| self.revision.clone(), Arc::from)
    }

    /// Remembers what a message that goes to the server asks, or no longer asks.
    fn note(&mut self, message: &Envelope<'_>, request: Request) {
        if let Some(id) = message.request_id() {
            self.expect(id, request);
        } else if message.method.as_deref() == Some(CANCELLED)
            && let Some(id) = Params::of(message).unwrap_or_default().request_id
        {
            let id = Id::read(id.get());
            // A list that comes after all must not show what is hidden.
            if let Some((_, Request::Call(_) | Request::TaskState | Request::Other)) =
                self.open.get(&id)
            {
                self.open.remove(&id);
            }
        }
    }
}

fn refuse_for_size(id: Option<String>, step: &mut Step) {
    let limit = size_limit();
    let reason = format!(
        "a message was not sent, as tooldef holds at most {limit} of the client's at a time"
    );
    let reply = id.map(|id| rpc::error_reply(id, rpc::INVALID_REQUEST, &reason));
    step.to_client.extend(reply);
    step.log.push(reason);
}
