//! The server's messages: lists are converted, and with chosen clients, results and pages are mended.

use super::cache::{Entry, Fate};
use super::pages::{self, MendedPage};
use super::{
    Engine, LIST_CHANGED, ListRequest, Request, Step, TASK_CHANGED, id_at_an_end, read, size_limit,
};
use crate::json;
use crate::rpc::{self, Envelope, Id};
use crate::rules::REVISIONS;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// How many places of a stray line are tried as the start of a reply.
const STARTS_TRIED: usize = 16;

/// What becomes of one message.
enum Verdict {
    Passes,
    Becomes(String),
    Dropped,
}

impl Verdict {
    /// The verdict on `text`, whose `part` may have a `new` form.
    fn replacing(text: &str, part: &str, new: Option<String>) -> Self {
        new.map_or(Self::Passes, |new| {
            Self::Becomes(json::splice(text, [(part, new)]))
        })
    }
}

/// The result of a `tools/list`, each part as its text.
pub(super) struct Page<'a> {
    list: &'a str,
    /// Each tool, and its entry unless it loses its name to an earlier one.
    pub(super) tools: Vec<(&'a str, Option<Arc<Entry>>)>,
    /// `None` if the page ends its list.
    pub(super) cursor: Option<&'a str>,
}

/// The id of a result that is laid out as the official SDKs do it: TypeScript's put the id last, and the others first.
fn usual_reply_id(line: &[u8]) -> Option<&str> {
    let id = if let Some(rest) = line.strip_prefix(br#"{"jsonrpc":"2.0","id":"#) {
        let (id, rest) = rest.split_at(memchr::memchr(b',', rest)?);
        rest.starts_with(br#","result":"#).then_some(id)?
    } else {
        let rest = line.strip_prefix(br#"{"result":"#)?.trim_ascii_end();
        let last_member = &rest[memchr::memrchr(b',', rest)?..];
        last_member.strip_prefix(br#","id":"#)?.strip_suffix(b"}")?
    };
    str::from_utf8(id).ok()
}

impl Engine {
    /// Takes a message or a batch from the server, or any other line that it writes.
    pub fn from_server(&mut self, text: &str) -> Step {
        let mut step = Step::default();
        let is_message = |(text, message): &(&str, Envelope<'_>)| {
            message.reply_id().is_some() || text.contains("\"jsonrpc\"")
        };
        match read(text) {
            Ok(messages) if !self.kit.adapts() || messages.iter().any(is_message) => {
                step.passes = self.relay(text, &messages, &mut step);
            }
            _ if self.kit.adapts() => self.take_stray(text, &mut step),
            _ => self.pass_unreadable(text, &mut step),
        }
        step
    }

    /// Takes a `line` of the server's in place of [`from_server`](Self::from_server), if its two ends show that it is
    /// a reply which only passes. That saves reading the result, however large.
    pub fn pass_unread(&mut self, line: &[u8]) -> Option<Step> {
        let id = Id::read(usual_reply_id(line)?);
        if self.kit.adapts() || !matches!(self.open.get(&id), Some((_, Request::Other))) {
            return None;
        }
        self.open.remove(&id);
        Some(Step {
            passes: true,
            ..Step::default()
        })
    }

    /// Takes note of a message of the server's that was over the limit. The host has passed it on as it came, and
    /// kept its first and its last bytes.
    pub fn passed_oversized(&mut self, head: &str, tail: &str) -> Step {
        let mut step = Step::default();
        let reason = format!("it is over the limit of {}", size_limit());
        self.note_unread(id_at_an_end(head, tail), &reason, &mut step);
        step
    }

    /// The client may be more lenient with a message than the engine, as the Python SDK is with `NaN`.
    fn pass_unreadable(&mut self, text: &str, step: &mut Step) {
        let id = id_at_an_end(text, text).filter(|_| text.starts_with('{'));
        step.passes = self.note_unread(id, "it is not valid JSON", step);
    }

    /// Takes note that the reply with `id` cannot be read, for this `reason`. Says whether it is the client's.
    fn note_unread(&mut self, id: Option<String>, reason: &str, step: &mut Step) -> bool {
        match id.and_then(|id| self.open.remove(&Id::read(&id))) {
            Some((_, Request::OwnList(_))) => {
                *step = self.give_up(reason);
                return false;
            }
            Some((_, Request::List(_))) => {
                let line = format!("a tool list was not converted: {reason}");
                self.kit.warn(&mut step.log, line);
            }
            _ => {}
        }
        true
    }

    /// Says whether `text`, which holds `messages`, goes on as it is.
    pub(super) fn relay(
        &mut self,
        text: &str,
        messages: &[(&str, Envelope<'_>)],
        step: &mut Step,
    ) -> bool {
        let mut edits = Vec::new();
        let mut kept = Vec::new();
        for (own_text, message) in messages {
            match self.take(own_text, message, step) {
                Verdict::Passes => {}
                Verdict::Becomes(new) => edits.push((*own_text, new)),
                Verdict::Dropped => continue,
            }
            kept.push(*own_text);
        }
        let Some(new) = edit_list(text, messages.len(), &kept, edits) else {
            return true;
        };
        if !kept.is_empty() {
            step.to_client.push(new);
        }
        false
    }

    fn take(&mut self, text: &str, message: &Envelope<'_>, step: &mut Step) -> Verdict {
        if message.method.as_deref() == Some(LIST_CHANGED) {
            self.catalog.generation += 1;
        }
        if let (Some(TASK_CHANGED), Some(state)) = (message.method.as_deref(), message.params) {
            let mended = self.mend_task(state.get(), &mut step.log);
            return Verdict::replacing(text, state.get(), mended);
        }
        let open = message
            .reply_id()
            .and_then(|id| self.open.remove_entry(&id));
        let Some((id, (_, request))) = open else {
            return Verdict::Passes;
        };
        let result = match (&request, message.result) {
            (Request::Done, _) => return Verdict::Dropped,
            (Request::OwnList(generation), _) => {
                self.take_own_page(message, *generation, step);
                return Verdict::Dropped;
            }
            (Request::List(asked), None) => return self.without_tools(message, &asked.revision),
            (_, Some(result)) => result.get(),
            (_, None) => return Verdict::Passes,
        };
        let log = &mut step.log;
        let new = match request {
            Request::List(mut asked) => {
                if let Some(meta) = asked.meta.take()
                    && self.needs_whole_list(result, &asked, log)
                {
                    self.expect(id, Request::List(asked));
                    self.listing(meta, step).pages.push(text.to_owned());
                    return Verdict::Dropped;
                }
                let mend = || pages::mend_page(result, &asked.revision);
                let mended = self.log_page(self.kit.adapts().then(mend).flatten(), log);
                let page = mended.as_deref().unwrap_or(result);
                self.convert_page(page, &asked, log).or(mended)
            }
            Request::Page(revision) => self.log_page(pages::mend_page(result, &revision), log),
            Request::Call(call) => self.mend_result(&call, result, log),
            Request::TaskState => self.mend_task(result, log),
            Request::Initialize => {
                let [revision] = json::named_members(result, ["protocolVersion"]);
                if let Some(Ok(revision)) = revision.map(serde_json::from_str::<String>) {
                    self.revision = revision.into();
                }
                self.log_page(pages::mend_handshake(result, REVISIONS[1]), log)
            }
            Request::Discover => self.log_page(pages::mend_handshake(result, REVISIONS[0]), log),
            Request::OwnList(_) | Request::Other | Request::Done => None,
        };
        Verdict::replacing(text, result, new)
    }

    /// Whether `result` is a part of a list, and has a tool that a name in `hide` may misspell.
    fn needs_whole_list(
        &mut self,
        result: &str,
        asked: &ListRequest,
        log: &mut Vec<String>,
    ) -> bool {
        let page = self.learn(result, asked.generation, log);
        let part = page.filter(|page| !asked.is_first_page || page.cursor.is_some());
        let tools = part.into_iter().flat_map(|page| page.tools);
        tools.filter_map(|(_, entry)| entry).any(|entry| {
            let advertised = self.kit.advertised(&entry.true_name);
            self.catalog.may_be_suspect([&advertised, &entry.true_name])
        })
    }

    fn log_page(&mut self, mended: Option<MendedPage>, log: &mut Vec<String>) -> Option<String> {
        let MendedPage { text, findings } = mended?;
        for finding in findings {
            self.has_added_capability |= finding.pointer.starts_with("/capabilities");
            let (field, rule) = (&finding.pointer, finding.rule.name);
            let line = format!("`{field}` in a result of the server's was put right [{rule}]");
            self.kit.warn(log, line);
        }
        Some(text)
    }

    /// A client asks a server without tools for them only because the engine has declared the capability.
    fn without_tools(&self, reply: &Envelope<'_>, revision: &str) -> Verdict {
        let error = reply
            .error
            .and_then(|error| serde_json::from_str::<Value>(error.get()).ok());
        let is_unknown = error.is_some_and(|error| error["code"] == rpc::METHOD_NOT_FOUND);
        let Some(id) = reply.id.filter(|_| is_unknown && self.has_added_capability) else {
            return Verdict::Passes;
        };
        let empty = json!({"tools": []}).to_string();
        let page = pages::mend_page(&empty, revision).map_or(empty, |page| page.text);
        Verdict::Becomes(rpc::result_reply(id, page))
    }

    /// The `result` of a `tools/list` as the client is to get it, if that is another.
    fn convert_page(
        &mut self,
        result: &str,
        asked: &ListRequest,
        log: &mut Vec<String>,
    ) -> Option<String> {
        let Page {
            list,
            tools,
            cursor,
        } = self.learn(result, asked.generation, log)?;
        if cursor.is_none() {
            let whole = asked.is_first_page.then_some(asked.generation);
            self.catalog.conclude(&self.kit, whole, log);
            self.kit.say_if_needless(log);
        }
        let (mut kept, mut edits) = (Vec::new(), Vec::new());
        for (text, entry) in &tools {
            if let Some(entry) = entry
                && let Fate::Listed(_, new) = &entry.fate
                && self.catalog.suspicion(&entry.true_name).is_none()
            {
                kept.push(*text);
                edits.extend(new.clone().map(|new| (*text, new)));
            }
        }
        let new = edit_list(list, tools.len(), &kept, edits)?;
        Some(json::splice(result, [(list, new)]))
    }

    /// Reads the `result` of a `tools/list`, and adds its tools to the catalog.
    pub(super) fn learn<'a>(
        &mut self,
        result: &'a str,
        generation: u64,
        log: &mut Vec<String>,
    ) -> Option<Page<'a>> {
        let [list, cursor] = json::named_members(result, ["tools", "nextCursor"]);
        let (list, texts) = (list?, json::items(list?)?);
        let mut taken = HashSet::new();
        let mut learn = |text| {
            let entry = self.kit.entry(text, log);
            if let Fate::Listed(tool, _) = &entry.fate
                && let Some(reason) = self.kit.name_clash(tool, &mut taken)
            {
                self.kit
                    .warn(log, format!("`{}` was left out: {reason}", entry.true_name));
                return None;
            }
            let is_shadowed = matches!(entry.fate, Fate::LeftOut(_))
                && taken.contains(&self.kit.advertised(&entry.true_name));
            if !self.kit.only_converts() && !is_shadowed {
                self.catalog.insert(&self.kit, &entry, generation);
            }
            Some(entry)
        };
        let tools = texts.into_iter().map(|text| (text, learn(text))).collect();
        let cursor = cursor.filter(|cursor| *cursor != "null");
        Some(Page {
            list,
            tools,
            cursor,
        })
    }

    /// Logs a line that is no message. Text without a line end may stand before a reply, which then goes on.
    fn take_stray(&mut self, text: &str, step: &mut Step) {
        let is_nearly_a_message = text.starts_with("{\"") && text.contains("\"jsonrpc\"");
        let mut starts = text.match_indices("{\"").take(STARTS_TRIED);
        let reply = starts.find_map(|(at, _)| {
            let message = Envelope::read(&text[at..]).ok()?;
            let id = message.reply_id().filter(|id| self.open.contains_key(id))?;
            Some((text.split_at(at), message, id))
        });
        let mut stray = text;
        if let Some(((before, reply), message, id)) = reply {
            stray = before;
            if self.relay(reply, &[(reply, message)], step) {
                step.to_client.push(reply.to_owned());
            }
            // The line may only have logged a reply that is still to come. A page that waits for a list stays open.
            if !self.open.contains_key(&id) {
                self.expect(id, Request::Done);
            }
        } else if is_nearly_a_message {
            return self.pass_unreadable(text, step);
        }
        if !stray.trim().is_empty() {
            step.log
                .push(format!("the server wrote: {}", stray.trim_end()));
        }
    }
}

/// The `list` of `length` items, with only those that are `kept`, and with `edits` made to them, if that is another.
fn edit_list(
    list: &str,
    length: usize,
    kept: &[&str],
    edits: Vec<(&str, String)>,
) -> Option<String> {
    if kept.len() == length {
        return (!edits.is_empty()).then(|| json::splice(list, edits));
    }
    let edits: HashMap<_, _> = edits
        .iter()
        .map(|(old, new)| (old.as_ptr(), new.as_str()))
        .collect();
    let items: Vec<_> = kept
        .iter()
        .map(|old| *edits.get(&old.as_ptr()).unwrap_or(old))
        .collect();
    Some(format!("[{}]", items.join(",")))
}
