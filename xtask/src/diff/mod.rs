//! Classifies the changes between two tool lists.
//!
//! `tool` compares a tool's plain fields, and `schema` its schemas: it lists their edits, and asks `solve` for a value
//! that each edit harms. `logic` is the language of those questions.

mod logic;
pub(crate) mod report;
mod schema;
mod solve;
mod tool;
mod words;

use serde::Serialize;
use serde_json::Value;
use std::collections::{HashMap, VecDeque};

/// Room for `logic::MAX_DEPTH` levels of every recursion, in a debug build too. Only what is used takes memory.
const STACK_BYTES: usize = 64 << 20;

/// What a change does to the callers of the old tool, the least grave first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Compatible,
    Unknown,
    Breaking,
}

/// One difference between two tool lists.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Change {
    pub(crate) tool: String,
    /// Inside the new tool object or, for what is gone, inside the old one.
    pub(crate) pointer: String,
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
    /// Arguments that old accepts and new refuses, or a result that new accepts and old refuses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) witness: Option<Value>,
}

impl Change {
    /// A change that has no witness, and whose tool is not yet named.
    fn new(pointer: impl Into<String>, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            tool: String::new(),
            pointer: pointer.into(),
            verdict,
            message: message.into(),
            witness: None,
        }
    }
}

/// Whether no change breaks, or may break, a caller.
pub(crate) fn all_compatible(changes: &[Change]) -> bool {
    changes
        .iter()
        .all(|change| change.verdict == Verdict::Compatible)
}

/// Every difference between two lists of tool objects but the order of tools and keys, each tool's gravest first.
pub(crate) fn compare(old: &[Value], new: &[Value]) -> Vec<Change> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        match thread.spawn_scoped(scope, || compare_lists(old, new)) {
            Ok(thread) => thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => compare_lists(old, new),
        }
    })
}

fn compare_lists(old: &[Value], new: &[Value]) -> Vec<Change> {
    // Tools that share a name pair up in their order.
    let mut unpaired: HashMap<_, VecDeque<_>> = HashMap::new();
    for (index, tool) in old.iter().enumerate() {
        unpaired.entry(name(tool)).or_default().push_back(index);
    }
    let earlier: Vec<_> = new
        .iter()
        .map(|tool| unpaired.get_mut(name(tool))?.pop_front())
        .collect();
    let mut removed: Vec<_> = unpaired.into_values().flatten().collect();
    removed.sort_unstable();

    let added = new
        .iter()
        .zip(&earlier)
        .filter(|(_, earlier)| earlier.is_none());
    let added: HashMap<_, _> = added
        .map(|(tool, _)| (without_name(tool), name(tool)))
        .collect();
    let mut changes = Vec::new();
    let mut record = |tool: &Value, found: Vec<Change>| {
        changes.extend(found.into_iter().map(|change| Change {
            tool: name(tool).to_owned(),
            ..change
        }));
    };
    for tool in removed.into_iter().map(|index| &old[index]) {
        let message = match added.get(&without_name(tool)) {
            Some(twin) => format!("the tool was removed, or renamed to `{twin}`"),
            None => "the tool was removed".to_owned(),
        };
        record(tool, vec![Change::new("", Verdict::Breaking, message)]);
    }
    for (tool, earlier) in new.iter().zip(earlier) {
        let mut found = match earlier {
            Some(index) => tool::compare(&old[index], tool),
            None => vec![Change::new("", Verdict::Compatible, "the tool is new")],
        };
        found.sort_by_key(|change| std::cmp::Reverse(change.verdict));
        record(tool, found);
    }
    changes
}

fn name(tool: &Value) -> &str {
    tool["name"].as_str().unwrap_or_default()
}

fn without_name(tool: &Value) -> String {
    let mut tool = tool.clone();
    tool.as_object_mut()
        .and_then(|fields| fields.shift_remove("name"));
    logic::canonical(&tool)
}
