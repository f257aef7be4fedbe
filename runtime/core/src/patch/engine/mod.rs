//! One connection between a client and a server, as a state machine.

mod cache;
mod calls;
mod catalog;
mod client;
mod hide;
mod lister;
mod pages;
mod results;
mod server;

pub(super) use cache::Cache;
pub use hide::IdleHide;

use super::{Kit, TaskCalls};
use crate::rpc::{self, Envelope, Id};
use crate::rules::REVISIONS;
use catalog::Catalog;
use lister::Lister;
use results::Call;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

/// The bytes of one message that a host need hold, and of all the calls that wait for a list.
pub const MESSAGE_BYTES: usize = 64 << 20;

/// How many unanswered requests are remembered. Past that, the older half is forgotten.
const MAX_OPEN: usize = 100_000;

const LIST: &str = "tools/list";
const CALL: &str = "tools/call";
const LIST_CHANGED: &str = "notifications/tools/list_changed";
const CANCELLED: &str = "notifications/cancelled";
const INITIALIZE: &str = "initialize";
const DISCOVER: &str = "server/discover";
const TASK_RESULT: &str = "tasks/result";
const TASK_STATE: &str = "tasks/get";
const TASK_CHANGED: &str = "notifications/tasks";
const OTHER_LISTS: [&str; 3] = ["prompts/list", "resources/list", "resources/templates/list"];

/// Patches the messages of one connection. Give it each side's messages in the order in which they arrive.
///
/// A client may call a tool that it has not listed on this connection. The engine then holds the call, and lists the
/// tools itself. While it [`is_listing`](Self::is_listing), the host sets a time limit, and ends the wait with
/// [`give_up`](Self::give_up).
#[derive(Debug)]
pub struct Engine {
    kit: Arc<Kit>,
    /// What the ids of its own requests start with.
    name: String,
    /// The requests without a reply, each with its place in their order.
    open: HashMap<Id, (usize, Request)>,
    requests: usize,
    catalog: Catalog,
    lister: Option<Lister>,
    tasks: TaskCalls<Call>,
    /// The revision that `initialize` has agreed on.
    revision: Arc<str>,
    /// Whether the engine has declared the `tools` capability for the server, which may have no tools.
    has_added_capability: bool,
}

/// What a host is to do about a message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "the host has to send these messages"]
pub struct Step {
    /// Whether the message goes on as it came, before those below.
    pub passes: bool,
    /// Messages for the server, in order. One that stands for a given text keeps the white space around it.
    pub to_server: Vec<String>,
    /// Messages for the client, likewise.
    pub to_client: Vec<String>,
    /// Lines for the user. They quote the server, so escape them before they reach a terminal.
    pub log: Vec<String>,
}

/// What a reply will be the answer to.
#[derive(Debug)]
enum Request {
    List(ListRequest),
    /// A page of tools that the engine has asked for, at this generation of the catalog.
    OwnList(u64),
    /// A page of something else, at this revision.
    Page(Arc<str>),
    /// A call, or the result of its task.
    Call(Call),
    TaskState,
    Initialize,
    Discover,
    Other,
    /// Nobody waits for the reply any more, and the client must not get it.
    Done,
}

/// The client's request for a page of tools.
#[derive(Debug)]
struct ListRequest {
    /// That of the catalog when it was made.
    generation: u64,
    is_first_page: bool,
    revision: Arc<str>,
    /// The `_meta` for a listing of the engine's own, until the page has waited for one.
    meta: Option<Value>,
}

impl Kit {
    /// The methods that an engine has to see, from either side. It has to see the replies to the client's requests of
    /// these too, and to its own. A host may pass every other message on by itself.
    pub fn methods(&self) -> Vec<&'static str> {
        let mut methods = vec![LIST];
        if !self.only_converts() {
            methods.extend([CALL, CANCELLED, LIST_CHANGED]);
        }
        if self.adapts() {
            methods.extend([INITIALIZE, TASK_RESULT, TASK_STATE, TASK_CHANGED]);
            methods.extend(OTHER_LISTS);
        }
        if self.adapts() || self.options.answers_discover {
            methods.push(DISCOVER);
        }
        methods
    }
}

impl Engine {
    /// An engine whose own requests have string ids that start with `name`, which no id of the client's may.
    pub fn new(kit: Arc<Kit>, name: impl Into<String>) -> Self {
        Self {
            catalog: Catalog::new(&kit),
            kit,
            name: name.into(),
            open: HashMap::new(),
            requests: 0,
            lister: None,
            tasks: TaskCalls::default(),
            revision: REVISIONS[1].into(),
            has_added_capability: false,
        }
    }

    /// Whether calls wait for a list that the engine has asked for.
    pub fn is_listing(&self) -> bool {
        self.lister.is_some()
    }

    /// Whether the server owes a reply to any request that the engine has seen.
    pub fn awaits_replies(&self) -> bool {
        let mut requests = self.open.values();
        requests.any(|(_, request)| !matches!(request, Request::Done))
    }

    fn expect(&mut self, id: Id, request: Request) {
        if self.open.len() >= MAX_OPEN {
            let oldest_kept = self.requests - MAX_OPEN / 2;
            self.open.retain(|_, (place, _)| *place >= oldest_kept);
        }
        self.requests += 1;
        self.open.insert(id, (self.requests, request));
    }
}

/// The messages in `text`, each with its own text.
fn read(text: &str) -> serde_json::Result<Vec<(&str, Envelope<'_>)>> {
    rpc::read(without_mark(text))
}

/// `text` without a byte order mark, which some programs on Windows write first.
fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// The id of a message that cannot be read whole, as JSON, if it stands at the start of `head` or the end of `tail`.
fn id_at_an_end(head: &str, tail: &str) -> Option<String> {
    /// How many members are tried at each end.
    const MEMBERS: usize = 4;
    let starts = head.match_indices(',').take(MEMBERS);
    let starts = starts.map(|(at, _)| format!("{}}}", without_mark(&head[..at])));
    let ends = tail.rmatch_indices(',').take(MEMBERS);
    let ends = ends.map(|(at, _)| format!("{{{}", &tail[at + 1..]));
    let mut parts = starts.chain(ends);
    parts.find_map(|part| Some(Envelope::read(&part).ok()?.id?.get().to_owned()))
}

fn size_limit() -> String {
    format!("{} MiB", MESSAGE_BYTES >> 20)
}
