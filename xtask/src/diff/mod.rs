//! Classifies the changes between two tool lists.
//!
//! `tool` compares a tool's plain fields, and `schema` its schemas: it lists their edits, and asks the solver for a value
//! that each edit harms.

mod accept;
mod change;
mod prose;
pub(crate) mod report;
mod schema;
mod tool;
mod usable;
mod words;

pub(crate) use accept::Acceptances;
pub(crate) use change::{Change, Verdict};

use crate::solver::{logic, with_deep_stack};
use change::TOOL_REMOVED;
use serde_json::Value;
use std::collections::{HashMap, VecDeque};
use tooldef_core::rules::Client;

/// Whether no change breaks, or may break, a caller, but for those that are accepted.
pub(crate) fn all_compatible(changes: &[Change]) -> bool {
    !changes.iter().any(|change| change.fails(false))
}

/// Every difference between two lists of tool objects but the order of tools and keys, each tool's gravest first.
/// A tool that one of `clients` can no longer use is broken.
pub(crate) fn compare(old: &[Value], new: &[Value], clients: &[Client]) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    with_deep_stack(|| compare_lists(old, new, clients))
}

fn compare_lists(old: &[Value], new: &[Value], clients: &[Client]) -> Vec<Change> {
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
    let mut record = |tool: &Value, mut change: Change| {
        change.tool = name(tool).to_owned();
        changes.push(change);
    };
    for tool in removed.into_iter().map(|index| &old[index]) {
        let message = match added.get(&without_name(tool)) {
            Some(twin) => &format!("{TOOL_REMOVED}, or renamed to `{twin}`"),
            None => TOOL_REMOVED,
        };
        record(tool, Change::new("", Verdict::Breaking, message));
    }
    let losses = usable::losses(old, new, clients);
    for (index, tool) in new.iter().enumerate() {
        let mut found = match earlier[index] {
            Some(earlier) => [losses(earlier, index), tool::compare(&old[earlier], tool)].concat(),
            None => vec![Change::new("", Verdict::Compatible, "the tool is new")],
        };
        found.sort_by_key(|change| std::cmp::Reverse(change.verdict));
        for change in found {
            record(tool, change);
        }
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
