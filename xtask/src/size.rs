//! How large a tool list is. A model reads all of it with every request.

use crate::settings::Budget;
use crate::source::ToolList;
use serde::Serialize;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::fmt;
use tooldef_core::json::byte_size;

/// How many of the largest tools a report names.
const LARGEST_SHOWN: usize = 3;

pub(crate) struct ListSize<'a> {
    server: &'a str,
    bytes: usize,
    /// The name and the bytes of every tool, the largest first.
    tools: Vec<(&'a str, usize)>,
}

/// The bytes of two versions of a list.
#[derive(Serialize)]
pub(crate) struct SizeChange {
    old: usize,
    new: usize,
    change: i64,
}

impl<'a> ListSize<'a> {
    pub(crate) fn of(list: &'a ToolList) -> Self {
        let size = |tool: &'a Value| (tool["name"].as_str().unwrap_or_default(), byte_size(tool));
        let mut tools: Vec<_> = list.tools.iter().map(size).collect();
        tools.sort_by_key(|&(name, bytes)| (Reverse(bytes), name));
        Self {
            server: &list.name,
            // The brackets of the array, and a comma between each two tools.
            bytes: tools.iter().map(|(_, bytes)| bytes).sum::<usize>() + tools.len().max(1) + 1,
            tools,
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        let largest = self.tools.iter().take(LARGEST_SHOWN);
        let largest = largest.map(|(tool, bytes)| json!({"tool": tool, "bytes": bytes}));
        json!({"server": self.server, "bytes": self.bytes, "largest": Value::from_iter(largest)})
    }

    /// A sentence for each limit of `budget` that is passed.
    pub(crate) fn over(&self, budget: Budget) -> Vec<String> {
        let (server, bytes, mut excesses) = (self.server, self.bytes, Vec::new());
        if let Some(most) = budget.list_bytes.filter(|most| bytes > *most) {
            excesses.push(format!(
                "`{server}` has {bytes} bytes of tools, and `list-bytes` allows {most}"
            ));
        }
        if let Some(most) = budget.tool_bytes {
            for (tool, bytes) in self.tools.iter().filter(|(_, bytes)| *bytes > most) {
                excesses.push(format!(
                    "`{tool}` of `{server}` has {bytes} bytes, and `tool-bytes` allows {most}"
                ));
            }
        }
        excesses
    }
}

impl fmt::Display for ListSize<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "size: {} bytes", self.bytes)?;
        if self.tools.len() > 1 {
            let named = |(tool, bytes): &(&str, usize)| format!("`{tool}` {bytes}");
            let largest: Vec<_> = self.tools.iter().take(LARGEST_SHOWN).map(named).collect();
            write!(f, "; largest: {}", largest.join(", "))?;
        }
        Ok(())
    }
}

impl SizeChange {
    pub(crate) fn between(old: &ToolList, new: &ToolList) -> Self {
        let (old, new) = (byte_size(&old.tools), byte_size(&new.tools));
        let change = new as i64 - old as i64;
        Self { old, new, change }
    }
}

impl fmt::Display for SizeChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = 100.0 * self.change as f64 / self.old as f64;
        write!(
            f,
            "size: {} bytes, from {} ({percent:+.0}%)",
            self.new, self.old
        )
    }
}
