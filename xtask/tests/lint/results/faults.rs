//! The faults that `tooldef test` finds in results.

use super::{found, run, scripted, server};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tooldef_core::rules::{self, Evidence, Received, ResultChecker, table::RESULT_RULES};
use tooldef_test_support::clients::{Client, Server};
use tooldef_test_support::mock::PROGRAM;
use tooldef_test_support::{Sandbox, program};

#[test]
fn each_seeded_fault_is_found_once_with_its_smallest_arguments_and_no_sound_tool_is_blamed() {
    let run = run(
        &Sandbox::new(),
        "test --format json --allow untested-tool",
        "bad sound huge",
    )
    .exits(1);
    let expected = json!([
        ["bad_tuple", "tuple-tail", null],
        ["bad_member", "result-schema", {"unit": "k"}],
        ["bad_maximum", "result-schema", {"limit": 500}],
        ["bad_exclusive_minimum", "result-schema", {"n": -19}],
        ["bad_length", "result-schema", {"s": "aaa"}],
        ["bad_empty_list", "result-schema", {"ids": []}],
        ["bad_unicode", "result-schema", {"s": "é"}],
        ["bad_branch", "result-schema", {"from": {"kind": "url", "deep": false}}],
        ["bad_null", "result-schema", {"s": null}],
        ["bad_default", "result-schema", {"s": "usual"}],
        ["bad_omission", "result-schema", {"a": 1, "c": 1}],
        ["bad_nested_among_many", "result-schema", {"options": {"p3": "f"}}],
        ["bad_among_many", "result-schema", {"p7": "e"}],
        ["bad_missing", "missing-structured-content", {}],
        ["bad_tuple", "result-dialect", {}],
        ["bad_time", "result-format", {}],
        ["bad_email", "result-format", {}],
        ["bad_uri", "result-format", {}],
        ["bad_int32", "result-format", {}],
        ["bad_error", "error-structured-content", {}],
        ["bad_withheld", "result-withheld", {}],
        ["bad_demand", "undeclared-argument", {}],
        ["bad_text", "text-differs", {}],
        ["bad_data", "data-incomplete", {}],
        ["bad_leap_day", "result-format", {}],
        ["bad_wide", "wide-integer", {}],
        ["bad_block", "malformed-result", {}],
        ["bad_null_field", "malformed-result", {}],
        ["bad_no_content", "malformed-result", {}],
        ["bad_crash", "server-crash", {"limit": 500}],
        ["bad_print", "stray-output", {}],
        ["bad_late_print", "stray-output", {}],
        ["huge", "oversized-result", {}],
        ["bad_no_text", "text-missing", {}],
        ["bad_prose", "text-incomplete", {}],
        ["bad_long", "oversized-result", {}],
    ]);
    assert_eq!(found(&run), expected);
}

#[test]
fn choosing_only_a_host_does_not_hide_the_faults_of_results() {
    for words in [
        "test --client claude-code",
        "call bad_missing --client openai",
    ] {
        run(&Sandbox::new(), words, "bad_missing")
            .exits(1)
            .says("missing-structured-content");
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn a_real_client_fails_exactly_the_calls_that_are_said_to_hurt_the_sdks() {
    let prefixes = "bad sound huge";
    let report = run(&Sandbox::new(), "test --format json --client sdk", prefixes).json();
    let findings = report["findings"].as_array().unwrap().iter();
    let is_said_to_fail = |finding: &&Value| {
        finding["severity"] == "error"
            && finding["evidence"] == "measured"
            && finding["arguments"].is_object()
    };
    let findings: Vec<_> = findings.filter(is_said_to_fail).collect();
    let call = |name: &Value, arguments: &Value| json!({"name": name, "arguments": arguments});
    let mut calls: Vec<_> = findings
        .iter()
        .map(|finding| call(&finding["tool"], &finding["arguments"]))
        .collect();
    for tool in report["tools"].as_array().unwrap() {
        if findings
            .iter()
            .all(|finding| finding["tool"] != tool["name"])
        {
            calls.push(call(&tool["name"], &json!({})));
        }
    }
    // These end the connection, so each has one of its own.
    let (fatal, others) = calls
        .into_iter()
        .partition::<Vec<_>, _>(|call| call["name"] == "bad_crash" || call["name"] == "huge");
    let mut sessions = vec![(Client::Ts1, others.clone()), (Client::Python, others)];
    sessions.extend(fatal.into_iter().map(|call| (Client::Ts1, vec![call])));
    let mut failed = BTreeSet::new();
    for (client, calls) in sessions {
        let report = client.drive(&Server::stdio(server(prefixes)), &json!(calls));
        assert_eq!(report.calls.len(), calls.len(), "{report:#?}");
        let outcomes = calls.iter().zip(report.calls);
        failed.extend(
            outcomes
                .filter(|(_, outcome)| outcome.is_err())
                .map(|(call, _)| call["name"].to_string()),
        );
    }
    assert_eq!(
        failed,
        findings
            .iter()
            .map(|finding| finding["tool"].to_string())
            .collect()
    );

    // A real client waits a minute for a reply that is lost, which is too long for a test.
    let is_quick = |rule: &&&rules::Rule| !["no-reply", "stray-output"].contains(&rule.name);
    for rule in RESULT_RULES.iter().filter(is_quick) {
        let is_measured = rule
            .harms()
            .any(|harm| harm.client == rules::Client::Sdk && harm.evidence == Evidence::Measured);
        assert_eq!(
            findings.iter().any(|finding| finding["rule"] == rule.name),
            is_measured,
            "{}",
            rule.name
        );
    }
}

#[test]
fn a_hang_is_found_and_the_next_tool_gets_a_new_server() {
    let run = run(&Sandbox::new(), "test --format json --timeout 5", "slow").exits(1);
    assert_eq!(
        found(&run),
        json!([["slow_hang", "no-reply", {"wait": true}]])
    );
    assert_eq!(run.json()["tools"][1]["succeeded"], 1);
}

#[test]
fn a_tool_can_raise_claude_codes_limit_up_to_its_ceiling() {
    for (declared, characters, findings) in [
        (Value::Null, 50_001, 1),
        (json!(200_000), 200_000, 0),
        (json!(200_000), 200_001, 1),
        (json!(900_000), 500_001, 1),
    ] {
        let tool = json!({"name": "a", "_meta": {"anthropic/maxResultSizeChars": declared}});
        let result = json!({"content": [{"type": "text", "text": "a".repeat(characters)}]});
        let received = Received {
            result: &result,
            message: &result.to_string(),
            revision: "2025-11-25",
            is_from_stdio: true,
        };
        let found = ResultChecker::new(&tool, &[rules::Client::ClaudeCode]).check(received);
        assert_eq!(found.len(), findings, "{declared}, {characters}");
    }
}

#[test]
fn a_block_is_judged_by_the_negotiated_revision() {
    let run = run(
        &Sandbox::new(),
        "test --format json --protocol 2025-03-26",
        "sound_link",
    );
    assert_eq!(
        found(&run.exits(1)),
        json!([["sound_link", "block-revision", {}]])
    );
}

#[test]
fn a_result_that_the_servers_sdk_refuses_to_send_is_found_and_long_arguments_are_not_printed() {
    let sandbox = Sandbox::new();
    let input = json!({"type": "object", "properties": {"s": {"type": "string", "minLength": 50_000}}, "required": ["s"]});
    let error = json!({"code": -32602, "message": "Invalid tools/call result: [\n    no text\n]"});
    scripted(input, Value::Null)
        .refuse("tools/call", error)
        .save(&sandbox, "script");
    let test = |flag| sandbox.run(["test", flag, "--", &PROGRAM]).exits(1);
    let run = test("--format=text")
        .says("result-withheld")
        .says("[ no text ]");
    assert!(run.stdout.len() < 2_000, "{run}");
    assert!(
        test("--format=json").json()["findings"][0]["command"]
            .to_string()
            .len()
            > 50_000
    );
    sandbox
        .run(["call", "t", "--", &PROGRAM])
        .exits(2)
        .says("has no result");
}

#[test]
fn a_tool_that_fails_only_some_calls_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tooldef.toml",
        "test.tools.sound_not_found.cases = [{ id = 'real' }]",
    );
    run(&sandbox, "test", "sound_not_found").says("some calls failed");
    run(&sandbox, "test --verbose", "sound_not_found").says("the first, with {}, said: no such id");
}

#[test]
fn what_a_server_does_just_after_its_last_reply_is_found() {
    for words in ["test", "call bad_late_print"] {
        // A busy machine can hold the server back for longer than it is watched.
        let mut runs = (0..10).map(|_| run(&Sandbox::new(), words, "bad_late_print"));
        assert!(
            runs.any(|run| run.stdout.contains("error[stray-output]")),
            "{words}"
        );
    }
}

#[test]
fn every_derived_shape_passes_in_both_eras() {
    let (sandbox, server) = (Sandbox::new(), program("shapes-server").to_str().unwrap());
    for revision in ["2025-11-25", "2026-07-28"] {
        let words = [
            "test",
            "--format=json",
            "--allow=untested-tool",
            "--protocol",
            revision,
        ];
        let report = sandbox
            .run([&words[..], &["--tool=*", "--", server]].concat())
            .exits(0)
            .json();
        assert_eq!(report["findings"], json!([]));
        for tool in report["tools"].as_array().unwrap() {
            // Its types refuse values that its schema cannot rule out.
            assert!(tool["succeeded"] != 0 || tool["name"] == "parsed", "{tool}");
        }
    }
}
