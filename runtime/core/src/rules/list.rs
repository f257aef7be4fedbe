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
    let mut findings = check_request(&[(None, tools)], "the server lists", clients);
    findings.pop().unwrap_or_default()
}

/// [`check_list`] for each of the servers that one host runs, given with the names that the host knows them by.
///
/// Their tools share one request, so they are counted together, and each name is judged with its server's in front.
pub fn check_servers(servers: &[(&str, &[Value])], clients: &[Client]) -> Vec<Vec<Finding>> {
    let servers = Vec::from_iter(servers.iter().map(|&(name, tools)| (Some(name), tools)));
    check_request(&servers, "the servers together list", clients)
}

/// The findings of each of the `servers` whose tools make up one request to a model.
fn check_request(
    servers: &[(Option<&str>, &[Value])],
    who_lists: &str,
    clients: &[Client],
) -> Vec<Vec<Finding>> {
    let total: usize = servers.iter().map(|(_, tools)| tools.len()).sum();
    let (mut earlier, mut parameters) = (0, ParameterCounts::default());
    let mut by_server = Vec::new();
    for &(server, tools) in servers {
        let (mut findings, mut first_named) = (Vec::new(), HashMap::new());
        for (index, tool) in tools.iter().enumerate() {
            let name = tool["name"].as_str();
            let mut found = Findings::new(name, index, clients);
            let (first, this) = (*first_named.entry(name).or_insert(index + 1), index + 1);
            if let Some(name) = name.filter(|_| first != this) {
                let message = format!("tools {first} and {this} are both named {}", quote(name));
                found.report(&table::DUPLICATE_NAME, Fault::at("/name"), message);
            }
            let fault = Fault::at("").with_count(earlier + 1);
            if found.limits(&table::TOO_MANY_TOOLS, fault).max() == Some(earlier) {
                let message =
                    format!("{who_lists} {total} tools, and this is the first past {earlier}");
                found.report(&table::TOO_MANY_TOOLS, fault, message);
            }
            earlier += 1;
            parameters.add_tool(tool, &mut found);
            super::tool::check(tool, server, &mut found);
            findings.extend(found.finish());
        }
        by_server.push(findings);
    }
    by_server
}
