//! A run passes only if clients can call the tools.

use super::{found, run, scripted, server};
use serde_json::{Value, json};
use tooldef_test_support::Sandbox;
use tooldef_test_support::clients::{Client, Server};
use tooldef_test_support::mock::PROGRAM;

/// A sandbox whose script has one tool with this output schema, which always gives `data`.
fn serving(output: Value, data: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    let result =
        json!({"content": [{"type": "text", "text": data.to_string()}], "structuredContent": data});
    scripted(json!({"type": "object"}), output)
        .reply("tools/call", result)
        .save(&sandbox, "script");
    sandbox
}

#[test]
fn a_run_without_a_success_fails_whatever_is_allowed() {
    for prefixes in ["sound_not_found", "write"] {
        for words in [
            "test",
            "test --allow untested-tool",
            "test --write-baseline b.json",
        ] {
            run(&Sandbox::new(), words, prefixes)
                .exits(1)
                .says("0 with a result judged")
                .says("no call succeeded");
        }
    }
}

#[test]
fn a_tool_without_a_result_is_a_warning_that_can_be_excused() {
    let (sandbox, tools) = (Sandbox::new(), "sound_not_found sound_link");
    let warned = run(&sandbox, "test --format json", tools).exits(0);
    assert_eq!(
        found(&warned),
        json!([["sound_not_found", "untested-tool", null]])
    );
    run(&sandbox, "test --deny-warnings", tools).exits(1);
    run(
        &sandbox,
        "test --deny-warnings --allow untested-tool",
        tools,
    )
    .exits(0);
    run(&sandbox, "test --write-baseline b.json", tools).exits(0);
    run(&sandbox, "test --deny-warnings --baseline b.json", tools).exits(0);
}

#[test]
fn a_tool_that_lint_refuses_does_not_pass_and_the_proxy_is_advised() {
    let output = json!({"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"});
    let sandbox = serving(output, json!({"a": 1}));
    let run = |words: &str| sandbox.run(words.split(' ').chain(["--", &PROGRAM]));
    run("test")
        .exits(1)
        .says("error[output-dialect]")
        .says("tooldef proxy --client ");
    run("test --allow output-dialect").exits(0);
    run("lint --write-baseline b.json").exits(0);
    let of_lint = sandbox.read("b.json");
    run("test --baseline b.json").exits(0);
    run("test --write-baseline b.json").exits(0);
    assert_eq!(sandbox.read("b.json"), of_lint);
}

#[test]
fn an_output_schema_that_does_not_compile_is_an_error_for_every_client() {
    let sandbox = serving(
        json!({"type": "object", "properties": {"a": {"$ref": "#/nope"}}}),
        json!({"a": 1}),
    );
    for words in ["test", "test --client deepseek", "call t"] {
        sandbox
            .run(words.split(' ').chain(["--", &PROGRAM]))
            .exits(1)
            .says("error[");
    }
}

#[test]
fn repeats_are_folded_into_one_block() {
    let text = run(&Sandbox::new(), "test", "bad_m bad_n bad_len bad_uni bad_e")
        .exits(1)
        .stdout;
    assert_eq!(text.matches("error[result-schema]").count(), 1, "{text}");
}

#[test]
fn call_keeps_the_digits_of_wide_integers_both_ways() {
    const WIDE: &str = "123456789012345678901234567890";
    let sandbox = serving(json!({"type": "object"}), json!({"n": 777}));
    sandbox.write("script", sandbox.read("script").replace("777", WIDE));
    for format in ["text", "json"] {
        let arguments = format!(r#"{{"id":{WIDE}}}"#);
        let run = sandbox.run(["call", "t", &arguments, "--format", format, "--", &PROGRAM]);
        run.exits(1)
            .says("wide-integer")
            .says(&format!(r#""n": {WIDE}"#))
            .never_says("e+29")
            .never_says("e29");
        assert!(sandbox.read("script.log").contains(&arguments));
    }
}

#[test]
fn a_list_of_wide_integers_hides_none_that_follows_it() {
    let wide = u64::MAX;
    let sandbox = serving(Value::Null, json!({"ids": vec![wide; 9], "total": wide}));
    let run = sandbox.run(["test", "--", &PROGRAM]).exits(1);
    run.says("/structuredContent/ids/0 ")
        .says("/structuredContent/total ");
}

#[test]
fn a_float_in_plain_digits_is_no_wide_integer() {
    let sandbox = serving(
        json!({"type": "object", "properties": {"n": {"type": "number"}}}),
        json!({"n": 777}),
    );
    sandbox.write(
        "script",
        sandbox
            .read("script")
            .replace("777", "602000000000000000000"),
    );
    sandbox
        .run(["test", "--", &PROGRAM])
        .exits(0)
        .says("no findings");
}

#[test]
#[ignore = "needs Node and Python"]
fn every_official_client_goes_on_after_a_stray_line_and_the_finding_says_so() {
    for client in Client::ALL {
        let report = client.drive(
            &Server::stdio(server("bad_print")),
            &json!([{"name": "bad_print"}]),
        );
        assert_eq!(report.successes(), 1, "{report:#?}");
    }
    run(&Sandbox::new(), "test --client sdk", "bad_print")
        .exits(0)
        .says("warning[stray-output]");
    run(&Sandbox::new(), "test", "bad_print")
        .exits(1)
        .says("sdk (degraded; measured)");
}

#[test]
#[ignore = "needs Node"]
fn the_words_in_which_the_real_sdks_demand_an_argument_are_known() {
    let script = tooldef_test_support::clients::path("servers/notes.mjs");
    for sdk in ["1", "2"] {
        let words = [
            "call",
            "add_note",
            "--",
            "node",
            script.to_str().unwrap(),
            sdk,
            "undeclared",
        ];
        Sandbox::new()
            .run(words)
            .exits(1)
            .says("the server demands `title`");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_schema_of_many_parts_is_planned_in_little_memory() {
    let part = |number| json!({"properties": {format!("f{number}"): {"type": "string"}}});
    let input = json!({"type": "object", "allOf": Value::from_iter((0..2_000).map(part))});
    let sandbox = Sandbox::new();
    scripted(input, Value::Null).save(&sandbox, "script");
    // The limit, in kilobytes, also counts the stacks that are only reserved.
    let line = r#"ulimit -d 300000 && exec "$0" test --dry-run -- "$1""#;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_tooldef"), &PROGRAM]);
    tooldef_test_support::Run::of(command.current_dir(sandbox.path("")), b"")
        .exits(0)
        .says("calls planned");
}

#[test]
fn a_print_does_not_hide_the_exit_that_follows_it() {
    let sandbox = Sandbox::new();
    scripted(json!({"type": "object"}), Value::Null)
        .on("tools/call", "say", "debug: here")
        .reply("tools/call", json!({"content": []}))
        .on("tools/call", "exit", 3)
        .save(&sandbox, "script");
    // A busy machine can hold the server back for longer than it is watched.
    let mut runs = (0..10).map(|_| sandbox.run(["test", "--allow=stray-output", "--", &PROGRAM]));
    assert!(runs.any(|run| run.stdout.contains("error[server-crash]")));
}

#[test]
fn the_last_words_of_a_crashed_server_are_shown_as_lines() {
    let sandbox = Sandbox::new();
    scripted(json!({"type": "object"}), Value::Null)
        .on("tools/call", "log", "Traceback:")
        .on("tools/call", "log", "KeyError")
        .on("tools/call", "exit", 3)
        .save(&sandbox, "script");
    sandbox
        .run(["test", "--", &PROGRAM])
        .exits(1)
        .says("it exited with code 3\n")
        .says("| Traceback:\n    | KeyError\n")
        .never_says(r"\n");
}

#[test]
fn a_print_that_ends_in_a_carriage_return_spoils_the_reply_as_it_does_for_clients() {
    let sandbox = Sandbox::new();
    let reply = r#"{"jsonrpc":"2.0","id":$ID,"result":{"content":[]}}"#;
    scripted(json!({"type": "object"}), Value::Null)
        .on("tools/call", "say", format!("50%\r{reply}"))
        .on("tools/call", "exit", 0)
        .save(&sandbox, "script");
    let run = sandbox.run(["call", "t", "--format=json", "--", &PROGRAM]);
    assert_eq!(run.exits(1).json()["result"], Value::Null);
}
