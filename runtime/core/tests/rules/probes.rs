//! The probe tools, and the recordings of what hosts did with them.

use serde_json::Value;
use std::collections::HashSet;
use tooldef_core::rules::{Client, check_list, table};
use tooldef_test_support::clients;

/// The format of the files in `tests/clients/hosts/recordings`.
const FORMAT: u64 = 1;

pub fn recording(name: &str) -> Value {
    let path = clients::path(&format!("hosts/recordings/{name}.json"));
    let recording: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(recording["format"], FORMAT, "{name}");
    recording
}

pub fn entries(recording: &Value) -> &[Value] {
    recording["entries"].as_array().unwrap()
}

/// Each probe's name and tools.
pub fn probes() -> Vec<(String, Vec<Value>)> {
    let read = |entry: &Value| {
        let tools = entry["tools"].as_array().unwrap().clone();
        (entry["probe"].as_str().unwrap().to_owned(), tools)
    };
    entries(&recording("probes")).iter().map(read).collect()
}

#[test]
fn every_rule_about_definitions_has_a_probe() {
    let findings = probes()
        .into_iter()
        .flat_map(|(_, tools)| check_list(&tools, Client::KNOWN));
    let probed: HashSet<_> = findings.map(|finding| finding.rule.name).collect();
    let unprobed: Vec<_> = table::of_definitions()
        .into_iter()
        .map(|rule| rule.name)
        .filter(|name| !probed.contains(name))
        .collect();
    // That limit is tooldef's own, so no host has anything to say of it.
    assert_eq!(unprobed, ["oversized-schema"]);
}
