//! The calls that must come before another one, and the ids that they give it.
//!
//! Many servers make their ids at random. A command that repeats a finding therefore names the call that has returned
//! each id, and the place in its answer, so that `tooldef call` can use the id that is there the next time.

use super::caller::CallOutcome;
use crate::settings::ToolCall;
use serde_json::Value;
use std::collections::HashMap;
use std::rc::Rc;
use tooldef_core::schema::pointer;

/// The lengths of a text that may be a random id, and how many such texts are kept.
const ID_LENGTHS: std::ops::RangeInclusive<usize> = 6..=200;
const MOST_IDS: usize = 20_000;

/// How many calls back an id is followed.
const MOST_STEPS: usize = 5;

/// What `tooldef call` needs before a call.
#[derive(Clone, Default)]
pub(crate) struct Setup {
    pub(crate) calls: Vec<ToolCall>,
    /// Each id, with a pointer into the list of the calls' answers.
    pub(crate) ids: Vec<(String, String)>,
}

/// For each id that the server has returned since it started, the first call that did, and the pointer into its answer.
#[derive(Default)]
pub(super) struct Origins(HashMap<String, (Rc<ToolCall>, String)>);

impl Setup {
    pub(super) fn of(calls: &[ToolCall]) -> Self {
        Self {
            calls: calls.to_vec(),
            ids: Vec::new(),
        }
    }

    /// The flags of `tooldef call` that say this.
    pub(super) fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for ToolCall { tool, arguments } in &self.calls {
            words.extend(["--setup", tool, &arguments.to_string()].map(str::to_owned));
        }
        for (id, at) in &self.ids {
            words.extend(["--id", id, at].map(str::to_owned));
        }
        words
    }

    /// `arguments`, with each id replaced by the one at its place in the `answers` so far.
    pub(crate) fn with_new_ids(&self, arguments: &Value, answers: &[Value]) -> Value {
        let mut renewed = arguments.clone();
        for (at, text) in texts(arguments, "") {
            if let (Some(old), Some(new)) = (renewed.pointer_mut(&at), self.new_id(text, answers)) {
                *old = new.clone();
            }
        }
        renewed
    }

    fn new_id<'v>(&self, id: &str, answers: &'v [Value]) -> Option<&'v Value> {
        let (_, place) = self.ids.iter().find(|(known, _)| known == id)?;
        let (number, inside) = place.strip_prefix('/')?.split_once('/')?;
        let answer = answers.get(number.parse::<usize>().ok()?)?;
        // An id that is still in its answer has only moved, and stays.
        let is_gone = texts(answer, "").iter().all(|(_, text)| *text != id);
        answer.pointer(&format!("/{inside}")).filter(|_| is_gone)
    }
}

impl Origins {
    pub(super) fn note(&mut self, call: ToolCall, outcome: &CallOutcome) {
        let (call, answer) = (Rc::new(call), outcome.answer());
        let sent = texts(&call.arguments, "");
        for (at, text) in texts(&answer, "") {
            let may_be_random =
                ID_LENGTHS.contains(&text.len()) && text.contains(|c: char| c.is_ascii_digit());
            let is_echo = || sent.iter().any(|(_, own)| *own == text);
            if may_be_random && self.0.len() < MOST_IDS && !is_echo() {
                self.0.entry(text.into()).or_insert((Rc::clone(&call), at));
            }
        }
    }

    /// Adds to `setup` where the ids in `arguments` come from. Only a tool that reads `may_look_up` an id with further
    /// calls: one that writes could then act on data that the set-up has not made.
    pub(super) fn explain(&self, arguments: &Value, may_look_up: bool, setup: &mut Setup) {
        for call in std::mem::take(&mut setup.calls) {
            self.follow(&call.arguments, 0, setup);
            setup.calls.push(call);
        }
        self.follow(arguments, if may_look_up { MOST_STEPS } else { 0 }, setup);
    }

    fn follow(&self, arguments: &Value, steps: usize, setup: &mut Setup) {
        for (_, text) in texts(arguments, "") {
            let is_new = setup.ids.iter().all(|(id, _)| id != text);
            let Some((call, at)) = self.0.get(text).filter(|_| is_new) else {
                continue;
            };
            if steps > 0 && !setup.calls.contains(call) {
                self.follow(&call.arguments, steps - 1, setup);
                setup.calls.push(ToolCall::clone(call));
            }
            if let Some(number) = setup.calls.iter().position(|earlier| *earlier == **call) {
                setup.ids.push((text.to_owned(), format!("/{number}{at}")));
            }
        }
    }
}

/// The strings in `value`, each with its pointer. `at` is that of `value`.
fn texts<'v>(value: &'v Value, at: &str) -> Vec<(String, &'v str)> {
    match value {
        Value::String(text) => vec![(at.to_owned(), text)],
        Value::Array(items) => (0..)
            .zip(items)
            .flat_map(|(index, item): (usize, _)| texts(item, &format!("{at}/{index}")))
            .collect(),
        Value::Object(members) => members
            .iter()
            .flat_map(|(name, member)| texts(member, &pointer::join(at, name)))
            .collect(),
        _ => Vec::new(),
    }
}
