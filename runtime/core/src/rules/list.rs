//! Checks a server's tools together, and the tools of all of a user's servers.

use crate::clients::Client;
use crate::clients::claude_strict::ParameterCounts;
use crate::clients::harm::{Fault, Finding, Findings};
use crate::table;
use crate::text::quote;
use serde_json::Value;
use std::collections::HashMap;

/// What `clients` refuse in each of `tools`, and in the list as a whole, in the order of the tools.
pub fn check_list(tools: &[Value], clients: &[Client]) -> Vec<Finding> {
    let mut request = ModelRequest::new(tools.len(), "the server lists", clients);
    request.add_server(None, tools)
}

/// [`check_list`] for each of the servers that one host runs, given with the names that the host knows them by.
///
/// Their tools share one request, so they are counted together, and each name is judged with its server's in front.
pub fn check_servers(servers: &[(&str, &[Value])], clients: &[Client]) -> Vec<Vec<Finding>> {
    let total = servers.iter().map(|(_, tools)| tools.len()).sum();
    let mut request = ModelRequest::new(total, "the servers together list", clients);
    let check = |&(name, tools)| request.add_server(Some(name), tools);
    servers.iter().map(check).collect()
}

/// A request to a model, as tools are added to it.
struct ModelRequest<'a> {
    clients: &'a [Client],
    /// How many tools it will hold, for messages.
    total: String,
    tools: usize,
    parameters: ParameterCounts,
}

impl<'a> ModelRequest<'a> {
    fn new(total: usize, who_lists: &str, clients: &'a [Client]) -> Self {
        Self {
            clients,
            total: format!("{who_lists} {total} tools"),
            tools: 0,
            parameters: ParameterCounts::default(),
        }
    }

    fn add_server(&mut self, server: Option<&str>, tools: &[Value]) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut first_named = HashMap::new();
        for (index, tool) in tools.iter().enumerate() {
            let name = tool["name"].as_str();
            let mut found = Findings::new(name, index, self.clients);
            let (first, this) = (*first_named.entry(name).or_insert(index + 1), index + 1);
            if let Some(name) = name.filter(|_| first != this) {
                let message = format!("tools {first} and {this} are both named {}", quote(name));
                found.report(&table::DUPLICATE_NAME, Fault::at("/name"), message);
            }
            self.count(tool, &mut found);
            super::tool::check(tool, server, &mut found);
            findings.extend(found.finish());
        }
        findings
    }

    /// Reports each limit that `tool` is the first to pass.
    fn count(&mut self, tool: &Value, found: &mut Findings<'_>) {
        let before = self.tools;
        self.tools += 1;
        let fault = Fault::at("").with_count(self.tools);
        if found.limits(&table::TOO_MANY_TOOLS, fault).max() == Some(before) {
            let message = format!("{}, and this is the first past {before}", self.total);
            found.report(&table::TOO_MANY_TOOLS, fault, message);
        }

        if found.wants(&table::STRICT_REQUEST_LIMIT) && self.parameters.excess().is_none() {
            let own = ParameterCounts::of(&tool["inputSchema"]);
            // A tool that is past a limit by itself has a finding of its own, and is never sent as strict.
            if own.excess().is_none() {
                self.parameters.add(own);
            }
            if let Some(excess) = self.parameters.excess() {
                let message = format!("the tools up to this one have {excess}");
                let fault = Fault::at("/inputSchema").mild_if(true);
                found.report(&table::STRICT_REQUEST_LIMIT, fault, message);
            }
        }
    }
}
