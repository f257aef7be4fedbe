//! Lists the tools for calls whose tool has not been seen, and lets those calls go afterwards.

use super::server::Page;
use super::{Engine, LIST, MESSAGE_BYTES, Request, Step, read};
use crate::rpc::{Endless, Envelope, Id, Pager, Turn};
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// How often a list is read, if the server changes its tools meanwhile.
const ATTEMPTS: usize = 3;

/// A listing of the engine's own.
#[derive(Debug)]
pub(super) struct Lister {
    /// The calls and cancellations that wait for it, and their bytes in all.
    held: Vec<String>,
    held_bytes: usize,
    /// The server's replies that wait for it, since only a whole list tells what they must hide.
    pub(super) pages: Vec<String>,
    /// The `_meta` of its requests, or null.
    meta: Value,
    pager: Pager,
    /// The generation of the catalog at which this attempt began.
    generation: u64,
    attempts: usize,
}

/// What has come of listing the tools for the call at hand.
#[derive(Clone, Copy)]
pub(super) enum Listed<'a> {
    NotYet,
    Wholly,
    /// Every page was read, but a tool may have been missed.
    WhileChanging,
    /// With the reason.
    Failed(&'a str),
}

impl Lister {
    /// Keeps `text` for the end of the listing, unless too much waits already.
    pub(super) fn hold(&mut self, text: &str) -> bool {
        let has_room = self.held_bytes + text.len() <= MESSAGE_BYTES;
        if has_room {
            self.held_bytes += text.len();
            self.held.push(text.to_owned());
        }
        has_room
    }

    fn turn(&mut self, page: Page<'_>) -> Result<Turn, Endless> {
        let entries = page.tools.into_iter().filter_map(|(_, entry)| entry);
        let names = entries.map(|entry| entry.true_name.clone());
        let cursor = page.cursor.filter(|cursor| *cursor != "false");
        let cursor = cursor.and_then(|cursor| serde_json::from_str(cursor).ok());
        self.pager.turn(names, &cursor.unwrap_or_default())
    }
}

impl Engine {
    /// Refuses the calls that wait for a list, for this `reason`: time is up, or the server has ended.
    pub fn give_up(&mut self, reason: &str) -> Step {
        let mut step = Step::default();
        for (_, request) in self.open.values_mut() {
            if matches!(request, Request::OwnList(_)) {
                *request = Request::Done;
            }
        }
        self.release(Listed::Failed(reason), &mut step);
        step
    }

    /// The listing that is under way, or else a new one with this `meta`.
    pub(super) fn listing(&mut self, meta: Value, step: &mut Step) -> &mut Lister {
        if self.lister.is_none() {
            self.ask_for_page(&meta, None, step);
        }
        self.lister.get_or_insert_with(|| Lister {
            held: Vec::new(),
            held_bytes: 0,
            pages: Vec::new(),
            meta,
            pager: Pager::default(),
            generation: self.catalog.generation,
            attempts: 1,
        })
    }

    fn ask_for_page(&mut self, meta: &Value, cursor: Option<Value>, step: &mut Step) {
        let mut params = json!({});
        if meta.is_object() {
            params["_meta"] = meta.clone();
        }
        if let Some(cursor) = cursor {
            params["cursor"] = cursor;
        }
        let id = Value::from(format!("{}-{}", self.name, self.requests + 1));
        let generation = self.catalog.generation;
        self.expect(Id::of(&id), Request::OwnList(generation));
        let request = json!({"jsonrpc": "2.0", "id": id, "method": LIST, "params": params});
        step.to_server.push(request.to_string());
    }

    /// Takes the `reply` to a request of the engine's own, which was made at this `generation`.
    pub(super) fn take_own_page(&mut self, reply: &Envelope<'_>, generation: u64, step: &mut Step) {
        let result = reply.result.map(RawValue::get);
        let page = result.and_then(|result| self.learn(result, generation, &mut step.log));
        let Some(lister) = &mut self.lister else {
            return;
        };
        let error = reply.error.unwrap_or(RawValue::NULL);
        let turn = match page {
            Some(page) => lister.turn(page).map_err(|endless| endless.to_string()),
            None if result.is_some() => Err("the result has no `tools` array".to_owned()),
            None => Err(format!("the server answered {error}")),
        };
        let meta = lister.meta.clone();
        let has_changed = lister.generation != self.catalog.generation;
        match turn {
            Ok(Turn::Next(cursor)) => self.ask_for_page(&meta, Some(cursor), step),
            // A change may also have voided the cursor.
            _ if has_changed && lister.attempts < ATTEMPTS => {
                lister.attempts += 1;
                lister.pager = Pager::default();
                lister.generation = self.catalog.generation;
                self.ask_for_page(&meta, None, step);
            }
            Ok(Turn::Last | Turn::StartedAgain) => {
                let whole = Some(lister.generation);
                self.catalog.conclude(&self.kit, whole, &mut step.log);
                self.kit.say_if_needless(&mut step.log);
                let listed = if has_changed {
                    Listed::WhileChanging
                } else {
                    Listed::Wholly
                };
                self.release(listed, step);
            }
            Err(reason) => self.release(Listed::Failed(&reason), step),
        }
    }

    /// Lets the messages go that have waited, in their order.
    fn release(&mut self, listed: Listed<'_>, step: &mut Step) {
        let Some(lister) = self.lister.take() else {
            return;
        };
        for text in lister.pages {
            if read(&text).is_ok_and(|messages| self.relay(&text, &messages, step)) {
                step.to_client.push(text);
            }
        }
        for text in lister.held {
            if self.admit(&text, listed, step) {
                step.to_server.push(text);
            }
        }
    }
}
