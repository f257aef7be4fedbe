//! `tooldef test --compare`.

use super::{found, reach, scripted};
use serde_json::{Value, json};
use std::process::Command;
use tooldef_test_support::clients::{Listening, path};
use tooldef_test_support::mock::PROGRAM;
use tooldef_test_support::{Run, Sandbox};

fn compare(sandbox: &Sandbox, flags: &[&str], options: &str) -> Run {
    let old = format!("--compare='{}' --cellars sound", *PROGRAM);
    reach::run(
        sandbox,
        &[&[&old, "--format=json", "--skip=read_*"], flags].concat(),
        options,
    )
}

fn places(run: &Run) -> Value {
    let report = run.json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| json!([finding["tool"], finding["rule"], finding["pointer"]]))
        .collect()
}

#[test]
fn times_and_random_ids_are_no_change() {
    let run = compare(&Sandbox::new(), &[], "sound").exits(0);
    assert_eq!(found(&run), json!([]));
    assert_eq!(run.json()["tools"][0]["reached"], true);
}

#[test]
fn a_changed_value_and_a_lost_tool_are_found_once_each_and_can_be_baselined() {
    let sandbox = Sandbox::new();
    let expected = json!([
        ["get_bottle", "result-changed", "/structuredContent/vintage"],
        ["get_cellar", "result-changed", ""],
    ]);
    assert_eq!(
        places(&compare(&sandbox, &[], "sound changed").exits(1)),
        expected
    );
    compare(&sandbox, &["--write-baseline=b.json"], "sound changed").exits(0);
    compare(&sandbox, &["--baseline=b.json"], "sound changed").exits(0);
    reach::run(&sandbox, &["--baseline=b.json"], "sound changed").never_says("unused");
}

#[test]
fn the_hints_of_the_new_server_count_too() {
    let sandbox = Sandbox::new();
    for (file, is_read_only) in [("old", true), ("new", false)] {
        let tool = json!({"name": "t", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": is_read_only}});
        let script = tooldef_test_support::mock::Script::new().serves(json!({"tools": [tool]}));
        script
            .reply("tools/call", json!({"content": []}))
            .save(&sandbox, file);
    }
    let old = format!("'{}' old", *PROGRAM);
    sandbox
        .run(["test", "--compare", &old, "--", &PROGRAM, "new"])
        .exits(1);
    assert!(!sandbox.read("new.log").contains("tools/call"));
}

#[test]
fn json_text_is_compared_as_data_and_prose_as_it_is() {
    for (old, new, is_change) in [
        (r#"{"a": 1, "b": [2]}"#, r#"{"b":[2.0],"a":1}"#, false),
        (r#"{"a": 1}"#, r#"{"a": 1, "b": null}"#, true),
        (r#"{"a": [1, 2]}"#, r#"{"a": [2, 1]}"#, true),
        ("It is mild.", "It is cold.", true),
    ] {
        let sandbox = Sandbox::new();
        for (file, text) in [("old", old), ("new", new)] {
            let result = json!({"content": [{"type": "text", "text": text}]});
            let script = scripted(json!({"type": "object"}), Value::Null);
            script.reply("tools/call", result).save(&sandbox, file);
        }
        let old = format!("'{}' old", *PROGRAM);
        let run = sandbox.run(["test", "--compare", &old, "--", &PROGRAM, "new"]);
        assert_eq!(run.stdout.contains("result-changed"), is_change, "{run}");
        run.says("new, compared with ").says(" old: 1 call");
    }
}

/// The pointers of the changes between two servers that give `old` and `new`, as data and as its text.
fn changed_places(schema: Value, old: Value, new: Value) -> Value {
    let sandbox = Sandbox::new();
    for (file, data) in [("old", old), ("new", new)] {
        let text = json!({"type": "text", "text": data.to_string()});
        let result = json!({"content": [text], "structuredContent": data});
        let script = scripted(json!({"type": "object"}), schema.clone());
        script.reply("tools/call", result).save(&sandbox, file);
    }
    let old = format!("--compare='{}' old", *PROGRAM);
    let run = sandbox.run(["test", "--format=json", &old, "--", &PROGRAM, "new"]);
    let found = places(&run.exits(1));
    let found = found.as_array().unwrap().iter();
    found.map(|place| place[2].clone()).collect()
}

#[test]
fn names_that_differ_in_a_digit_are_places_of_their_own_and_ids_are_not() {
    let schema = json!({"type": "object", "properties": {"200": {}, "404": {}}});
    let data =
        |n| json!({"ipv4": n, "ipv6": n, "200": n, "404": n, "by": {"u1001": n, "u1002": n}});
    let expected = ["ipv4", "ipv6", "200", "404", "by/u1001"];
    assert_eq!(
        changed_places(schema, data(1), data(2)),
        json!(expected.map(|name| format!("/structuredContent/{name}")))
    );
}

#[test]
fn a_change_in_each_element_of_a_long_list_hides_no_other() {
    let data = |n| json!({"rows": vec![json!({"n": n}); 50], "total": n});
    assert_eq!(
        changed_places(Value::Null, data(1), data(2)),
        json!(["/structuredContent/rows/0/n", "/structuredContent/total"])
    );
}

#[test]
#[ignore = "needs Node"]
fn a_real_server_and_its_port_to_sdk_2_are_equal_but_for_a_planted_change() {
    let script = path("servers/notes.mjs");
    let script = script.to_str().unwrap();
    let sandbox = Sandbox::new();
    sandbox.write(
        "tooldef.toml",
        "test.setup = [{ tool = 'add_note', arguments.title = 'Ferns' }]",
    );
    let old = format!("node '{script}' 1");
    let test = |old: &str, new: &str| {
        sandbox.run([
            "test",
            "--format=json",
            "--compare",
            old,
            "--",
            "node",
            script,
            new,
        ])
    };
    let equal = test(&old, "2").exits(0);
    assert_eq!(found(&equal), json!([]));
    assert_eq!(equal.json()["tools"][2]["reached"], true);
    let expected = json!([["get_note", "result-changed", "/structuredContent/title"]]);
    assert_eq!(places(&test(&old, "2-changed").exits(1)), expected);

    let plain = path("servers/plain.mjs");
    let remote = Listening::start(Command::new("node").arg(&plain).arg("--http"));
    let words = [
        "test",
        "--client=sdk",
        "--allow=output-dialect",
        "--compare",
        &remote.url,
        "--",
        "node",
        plain.to_str().unwrap(),
    ];
    Sandbox::new()
        .run(words)
        .exits(0)
        .says("1 with a result judged");
}
