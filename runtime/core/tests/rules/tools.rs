//! Reads the findings of a tool.

use serde_json::Value;
use tooldef_core::convert;
use tooldef_core::rules::{Client, Evidence, Finding, check_tool};
use tooldef_core::schema::Side;

pub use tooldef_test_support::tools::*;

/// The default clients, and the two subsets that most of the rules are about.
pub const EIGHT: &[Client] = Client::KNOWN.split_at(8).0;

/// Each place where `rule` fires for those, as "pointer clients". A host is not named for its SDK's harm.
pub fn places(tool: &Value, rule: &str) -> Vec<String> {
    let findings = check_tool(tool, EIGHT);
    let of_rule = findings.iter().filter(|finding| finding.rule.name == rule);
    of_rule
        .map(|finding| {
            let own = finding
                .harms
                .iter()
                .filter(|harm| harm.evidence != Evidence::Inferred);
            let clients: Vec<_> = own.map(|harm| harm.client.name()).collect();
            format!("{} {}", finding.pointer, clients.join(","))
        })
        .collect()
}

/// The rules that fire for `clients`.
pub fn rules(tool: &Value, clients: &[Client]) -> Vec<&'static str> {
    check_tool(tool, clients)
        .iter()
        .map(|finding| finding.rule.name)
        .collect()
}

/// The findings that keep a derived tool from being served.
pub fn refusals(tool: &Value) -> Vec<Finding> {
    let mut findings = check_tool(tool, Client::DEFAULT);
    findings.retain(Finding::stops_a_server);
    findings
}

/// Applies the portable rewrites to both schemas, without converting them first.
pub fn make_portable(tool: &mut Value) -> bool {
    let changed = Side::BOTH.map(|side| {
        let schema = tool.get_mut(side.field());
        schema.is_some_and(|schema| convert::make_portable(schema, side))
    });
    changed.contains(&true)
}
