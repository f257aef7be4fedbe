//! The file in which a host, such as Claude Desktop or VS Code, names its servers. It is only ever read.
//!
//! A server is started only if its host would start it, and with what the host would give it. The file is the host's,
//! so an unknown key is no error, and a faulty entry costs only that server.

mod entry;
mod environment;
mod kind;
mod refusals;
mod variables;

pub(crate) use entry::{HostEntry, ToolFilter, WrittenTarget};
pub(crate) use kind::HostKind;

use super::{Server, Transport};
use crate::error::Error;
use refusals::Refusals;
use serde_json::{Map, Value};
use std::path::Path;
use variables::HostVariables;

/// Where hosts keep their servers.
const SERVER_TABLES: [&str; 5] = [
    "/mcpServers",
    "/servers",
    "/mcp/servers",
    "/mcp_servers",
    "/context_servers",
];

/// What a host's file says beyond its servers.
#[derive(Debug)]
pub(crate) struct Host {
    pub(crate) kind: HostKind,
    /// Every server of the file, in its order.
    pub(crate) entries: Vec<HostEntry>,
}

/// Why a server of the file is not started.
#[derive(Debug)]
pub(crate) enum Skip {
    /// The host does not start it either.
    Disabled(String),
    /// The host starts it in a way that tooldef cannot.
    NotChecked(String),
}

impl Skip {
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Disabled(_) => "disabled",
            Self::NotChecked(_) => "not checked",
        }
    }
}

impl Host {
    /// A sentence for each server that is not started, by its name.
    pub(crate) fn skipped(&self) -> impl Iterator<Item = (&str, String)> {
        self.entries.iter().filter_map(|entry| {
            let (name, skip) = (entry.name.as_str(), entry.skip.as_ref()?);
            let (Skip::Disabled(reason) | Skip::NotChecked(reason)) = skip;
            let sentence = format!("the server `{name}` is {}: {reason}", skip.label());
            Some((name, sentence))
        })
    }
}

pub(crate) fn is_host_file(document: &Value) -> bool {
    !server_entries(document).is_empty()
}

fn server_entries(document: &Value) -> Map<String, Value> {
    let mut tables = Vec::from_iter(SERVER_TABLES.iter().filter_map(|at| document.pointer(at)));
    tables.push(&kind::claude_project(document, &kind::current_folder())["mcpServers"]);
    if kind::is_opencode(document) {
        tables = vec![&document["mcp"]];
    }
    let tables = tables.into_iter().filter_map(Value::as_object);
    tables.flat_map(Map::clone).collect()
}

/// The servers that the host would start, in the file's order.
pub(super) fn parse(document: &Value, path: &Path) -> Result<(Host, Vec<Server>), Error> {
    let entries = server_entries(document);
    if entries.is_empty() {
        return Err(Error::new(
            "it names no servers; a host's file has an object such as `mcpServers` or `servers`, and tooldef's own settings are TOML",
        ));
    }
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let kind = HostKind::of(document, &path);
    let variables = HostVariables::new(kind, document, &path);
    let refusals = Refusals::read(kind, document, &path)?;
    let mut host = Host {
        kind,
        entries: Vec::new(),
    };
    let invalid = |error: &Error| Transport::Invalid(error.to_string());
    let mut servers = Vec::new();
    for (name, entry) in entries {
        let skip = refusals.skip(&name, &entry);
        let target = WrittenTarget::of(&entry, &variables);
        if skip.is_none() {
            let transport = match &target {
                Ok(target) => target
                    .transport(&entry, &variables)
                    .unwrap_or_else(|error| invalid(&error)),
                Err(error) => invalid(error),
            };
            let tools = ToolFilter::of(kind, &entry);
            servers.push(Server::of_host(&name, transport, tools));
        }
        host.entries.push(HostEntry {
            name,
            has_type: entry.get("type").is_some(),
            target: target.ok(),
            skip,
        });
    }
    if servers.is_empty() {
        let reasons = Vec::from_iter(host.skipped().map(|(_, sentence)| sentence));
        return Err(Error::new(format!(
            "none of its servers is started:\n{}",
            reasons.join("\n")
        )));
    }
    Ok((host, servers))
}
