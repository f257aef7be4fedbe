//! What a baseline keeps of a finding.

use crate::output;
use crate::source::ToolList;
use crate::unused::Unused;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashSet;
use tooldef_core::rules::{Finding, Severity, table};
use tooldef_core::schema::{pointer, walk};

/// A finding without what changes when tools or the members of a list are reordered, or a message is reworded.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct BaselineEntry {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) server: Option<String>,
    /// Empty for a tool without a name, and for a finding about the whole list.
    pub(super) tool: String,
    /// With `*` for each place in an array.
    pub(super) pointer: String,
    pub(super) rule: String,
    pub(super) severity: String,
}

impl BaselineEntry {
    /// The entry for a `finding` in the definitions of `list`. The servers of a host share their limits.
    pub(crate) fn of_definition(list: &ToolList, finding: &Finding, is_of_host: bool) -> Self {
        let (server, tools) = (&list.name, &list.tools);
        // These are reported at whichever tool passes the limit. The second is an error only for a tool by itself.
        let rule = finding.rule.name;
        if rule == table::TOO_MANY_TOOLS.name
            || rule == table::STRICT_REQUEST_LIMIT.name && finding.severity() == Severity::Warning
        {
            let mut entry = Self::new(server, "", "", finding);
            entry.server.take_if(|_| is_of_host);
            return entry;
        }
        let tool = tools.get(finding.index).unwrap_or(&Value::Null);
        let has_name = tool["name"].as_str().is_some_and(|name| !name.is_empty());
        let name = if has_name { &finding.tool } else { "" };
        let pointer = without_indices(tool, &finding.pointer);
        Self::new(server, name, &pointer, finding)
    }

    /// The entry for a `finding` in a result of `tool`.
    pub(crate) fn of_result(server: &str, tool: &Value, finding: &Finding) -> Self {
        let pointer = without_data(tool, &finding.pointer);
        Self::new(server, &finding.tool, &pointer, finding)
    }

    fn new(server: &str, tool: &str, pointer: &str, finding: &Finding) -> Self {
        Self {
            // The file has no credentials, so entries are compared without them.
            server: Some(output::redact(server).into_owned()),
            tool: output::redact(tool).into_owned(),
            pointer: output::redact(pointer).into_owned(),
            rule: finding.rule.name.to_owned(),
            severity: finding.severity().name().to_owned(),
        }
    }

    pub(crate) fn as_unused(&self) -> Unused {
        Unused {
            kind: "baseline",
            server: self.server.clone(),
            tool: Some(self.tool.clone()),
            pointer: Some(self.pointer.clone()),
            rule: Some(self.rule.clone()),
            fix: "write the baseline again",
        }
    }
}

/// The `pointer` into `tool`, with `*` for each place in an array.
fn without_indices(tool: &Value, pointer: &str) -> String {
    let (mut general, mut value) = (String::new(), tool);
    for token in pointer::tokens(pointer) {
        if value.is_array() {
            pointer::push(&mut general, "*");
            value = &value[token.parse().unwrap_or(usize::MAX)];
        } else {
            pointer::push(&mut general, &token);
            value = &value[&token];
        }
    }
    general
}

/// The `pointer` into a result of `tool`, with `*` for each place in an array and each key of a map. Those differ from
/// run to run.
fn without_data(tool: &Value, pointer: &str) -> String {
    let mut declared = HashSet::from(["structuredContent"]);
    declared.extend(walk::property_names(&tool["outputSchema"]));
    let is_structured = pointer.starts_with("/structuredContent");
    let mut general = String::new();
    for token in pointer::tokens(pointer) {
        let is_data = if is_structured {
            !declared.contains(token.as_str())
        } else {
            token.parse::<usize>().is_ok()
        };
        pointer::push(&mut general, if is_data { "*" } else { &token });
    }
    general
}
