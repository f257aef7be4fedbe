//! `tooldef test` and `tooldef call`, against a server with a fault of each kind.

mod compare;
#[cfg(unix)]
mod manual;
mod reach;
mod settings;
mod verdicts;

use serde_json::{Value, json};
use std::collections::BTreeSet;
use tooldef_core::rules::{self, Evidence, Received, ResultChecker, table::RESULT_RULES};
use tooldef_test_support::clients::{Client, Server};
use tooldef_test_support::mock::{PROGRAM, Script};
use tooldef_test_support::{Run, Sandbox, program};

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
fn a_server_that_cannot_be_prepared_hides_no_other() {
    let sandbox = Sandbox::new();
    let settings = format!(
        "[servers.a]\ncommand = ['${{UNSET_HERE}}']\n[servers.b]\ncommand = {:?}\n",
        server("bad_missing")
    );
    sandbox.write("tooldef.toml", settings);
    let report = sandbox.run(["test", "--format", "json"]).exits(2).json();
    assert_eq!(report["errors"][0]["server"], "a");
    assert_eq!(report["findings"][0]["server"], "b");
    sandbox
        .run(["call", "bad_missing"])
        .exits(2)
        .says("--server NAME");
}

#[test]
fn a_header_for_a_stdio_server_is_refused() {
    run(&Sandbox::new(), "test -H a:b", "sound")
        .exits(2)
        .says("is for an HTTP server");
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
fn a_tool_that_may_write_is_called_only_when_it_is_named() {
    let sandbox = Sandbox::new();
    run(&sandbox, "test", "write")
        .exits(1)
        .says("`write_note`")
        .says("--tool NAME");
    assert_eq!(calls(&sandbox).len(), 0);
    let report = run(
        &sandbox,
        "test --format json --skip sound_link",
        "write sound_link",
    )
    .json();
    assert!(
        report["tools"]
            .as_array()
            .unwrap()
            .iter()
            .all(|tool| tool["skipped"] == true && tool["calls"] == 0)
    );
    run(&sandbox, "test --tool write_note", "write").exits(1);
    run(&sandbox, "test --tool write_not", "write sound_link")
        .exits(2)
        .says("did you mean `write_note`?");
    assert_eq!(calls(&sandbox).len(), 0);
    sandbox.write("tooldef.toml", "test.include = ['write_note']");
    run(&sandbox, "test", "write").exits(1);
    sandbox.write("tooldef.toml", "test.skip = ['sound_lnk']");
    run(&sandbox, "test", "sound_link")
        .exits(2)
        .says("did you mean `sound_link`?");
}

#[test]
fn a_dry_run_shows_the_calls_that_the_same_seed_then_makes() {
    let sandbox = Sandbox::new();
    let report = run(
        &sandbox,
        "test --dry-run --seed 7 --format json",
        "sound_echo",
    )
    .exits(0)
    .json();
    assert_eq!(calls(&sandbox).len(), 0);
    let planned = report["tools"][0]["planned"].as_array().unwrap().iter();
    let planned: Vec<_> = planned
        .map(|arguments| json!(["sound_echo", arguments]))
        .collect();
    run(&sandbox, "test --seed 7", "sound_echo").exits(0);
    assert_eq!(calls(&sandbox), planned);
    run(&sandbox, "test --seed 8", "sound_echo").exits(0);
    assert_ne!(calls(&sandbox), planned);
}

#[test]
fn calls_are_bounded_and_what_is_left_out_is_counted() {
    let sandbox = Sandbox::new();
    run(&sandbox, "test --calls 4", "bad_among_many").says("left no room for");
    assert_eq!(calls(&sandbox).len(), 4);
}

#[test]
fn warnings_allowed_rules_and_formats_are_those_of_lint() {
    let sandbox = Sandbox::new();
    run(&sandbox, "test", "bad_prose")
        .exits(0)
        .says("warning[text-incomplete]");
    run(&sandbox, "test --deny-warnings", "bad_prose").exits(1);
    run(
        &sandbox,
        "test --allow result-schema",
        "bad_null_field bad_member",
    )
    .exits(1)
    .never_says("result-schema");
    run(&sandbox, "test --format github", "bad_member")
        .exits(1)
        .says("::error title=result-schema in bad_member");
    run(&sandbox, "test --format markdown", "bad_member")
        .exits(1)
        .says("bad_member");
    sandbox.write("tools.json", "[]");
    sandbox
        .run(["test", "tools.json"])
        .exits(2)
        .says("no tools to call");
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

#[cfg(target_os = "linux")]
#[test]
fn the_servers_of_a_project_do_not_run_at_the_same_time() {
    let sandbox = Sandbox::new();
    let command = [vec!["flock", "--nonblock", "lock"], server("sound_link")].concat();
    sandbox.write(
        "tooldef.toml",
        format!("servers.a.command = {command:?}\nservers.b.command = {command:?}"),
    );
    sandbox.run(["test"]).exits(0).says("b: 1 call");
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
fn call_prints_one_result_and_judges_it() {
    let sandbox = Sandbox::new();
    let sound = run(&sandbox, r#"call bad_member {"unit":"c"}"#, "bad_member").exits(0);
    assert_eq!(sound.json()["structuredContent"], json!({"v": "fine"}));
    let faulty = run(&sandbox, "call write_note {} --format json", "write").exits(1);
    assert_eq!(found(&faulty), json!([["write_note", "result-schema", {}]]));
    assert_eq!(faulty.json()["tools"][0]["reached"], true);
    assert_eq!(
        faulty.json()["result"]["structuredContent"],
        json!({"v": null})
    );
    run(&sandbox, r#"call bad_crash {"limit":500}"#, "bad_crash")
        .exits(1)
        .says("server-crash");
    run(&sandbox, r#"call bad_member {"unit":7}"#, "bad_member")
        .exits(0)
        .says("do not fit the input schema");
    for (words, cause) in [
        ("call bad_membr {}", "did you mean"),
        ("call bad_member {unit:c}", "quote a JSON object"),
        ("call bad_member []", "not an object"),
    ] {
        run(&sandbox, words, "bad_member").exits(2).says(cause);
        assert_eq!(calls(&sandbox).len(), 0);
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
