//! Servers built on the official SDKs, with an official client as the judge.

use crate::harness::{self, Client, Listening, Server};
use crate::stored;
use crate::support::Sandbox;
use serde_json::json;

/// Snapshots `source`, and compares the result with what a client lists from `server`.
fn agrees_with_a_client(source: &[&str], server: &Server) -> usize {
    let sandbox = Sandbox::new();
    let run = sandbox
        .run([&["snapshot", "--dir", "out"], source].concat())
        .exits(0);
    assert_eq!(run.stderr, "");
    let mut listed = Client::Ts1.drive(server, &json!([])).tools;
    listed.sort_by_key(|tool| tool["name"].to_string());
    assert_eq!(stored(&sandbox, "out"), listed);
    listed.len()
}

#[test]
#[ignore = "needs Node"]
fn a_typescript_server_is_snapshotted_over_stdio() {
    let (script, served) = (harness::filesystem_server(), tempfile::tempdir().unwrap());
    let source = [
        "--",
        "node",
        script.to_str().unwrap(),
        served.path().to_str().unwrap(),
    ];
    assert_eq!(
        agrees_with_a_client(&source, &Server::stdio(&source[1..])),
        14
    );
}

#[test]
#[ignore = "needs Node"]
fn a_typescript_server_is_snapshotted_over_http() {
    let server = Listening::fixture("servers/plain.mjs");
    assert!(agrees_with_a_client(&["--url", &server.url], &Server::url(&server.url)) > 0);
}
