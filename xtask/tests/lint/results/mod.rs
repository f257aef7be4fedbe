//! `tooldef test` and `tooldef call`, against a server with a fault of each kind.

mod calls;
mod compare;
mod faults;
#[cfg(unix)]
mod manual;
mod reach;
mod settings;
mod verdicts;

use serde_json::{Value, json};
use tooldef_test_support::mock::{PROGRAM, Script};
use tooldef_test_support::{Run, Sandbox};

/// The command of a server with the seeded tools whose names start with one of `prefixes`.
fn server(prefixes: &str) -> Vec<&str> {
    let program = [PROGRAM.as_str(), "--faulty"];
    program.into_iter().chain(prefixes.split(' ')).collect()
}

fn run(sandbox: &Sandbox, words: &str, prefixes: &str) -> Run {
    sandbox.write("calls.jsonl", "");
    sandbox.run(words.split(' ').chain(["--"]).chain(server(prefixes)))
}

/// The name and the arguments of each call that the server has had.
fn calls(sandbox: &Sandbox) -> Vec<Value> {
    let log = sandbox.read("calls.jsonl");
    log.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The tool, rule and arguments of each finding.
fn found(run: &Run) -> Value {
    let report = run.json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| json!([finding["tool"], finding["rule"], finding["arguments"]]))
        .collect()
}

/// A server with one read-only tool, `t`, which has these schemas.
fn scripted(input: Value, output: Value) -> Script {
    let hints = json!({"readOnlyHint": true});
    let mut tool = json!({"name": "t", "inputSchema": input, "annotations": hints});
    if !output.is_null() {
        tool["outputSchema"] = output;
    }
    Script::new().serves(json!({"tools": [tool]}))
}
