//! Baselines, and `allow` by server and pointer.

use crate::settings::{server, serving};
use serde_json::{Value, json};
use tooldef_test_support::{Run, Sandbox, shared};

/// A tool with an error at each of its `arguments`.
fn faulty(name: &str, arguments: &[&str]) -> Value {
    let mut tool = json!({"name": name, "inputSchema": {"type": "object", "properties": {}}});
    for argument in arguments {
        tool["inputSchema"]["properties"][argument] = json!({"type": "text"});
    }
    tool
}

fn lint(sandbox: &Sandbox, tools: &Value, flags: &str) -> Run {
    sandbox.write_json("t.json", &json!({"tools": tools}));
    sandbox.run(format!("lint t.json {flags}").split_whitespace())
}

/// `value` with its keys and arrays in reverse order, at every depth.
fn reversed(value: &Value) -> Value {
    match value {
        Value::Array(members) => members.iter().rev().map(reversed).collect(),
        Value::Object(members) => {
            let members = members.iter().rev();
            members
                .map(|(key, member)| (key.clone(), reversed(member)))
                .collect()
        }
        scalar => scalar.clone(),
    }
}

#[test]
fn only_new_findings_fail_and_mended_ones_are_reported() {
    let sandbox = Sandbox::new();
    let old = json!([faulty("a", &["x"]), faulty("b", &["x"])]);
    lint(&sandbox, &old, "").exits(1);
    lint(&sandbox, &old, "--write-baseline b.json")
        .exits(0)
        .says("b.json: recorded");
    let run = lint(&sandbox, &old, "--baseline b.json --deny-warnings").exits(0);
    run.says("no new findings")
        .says("in the baseline")
        .says("can use 0 of 2")
        .never_says("unused");

    let new = json!([faulty("a", &["x", "y"]), faulty("b", &[])]);
    let report = lint(&sandbox, &new, "--baseline b.json --format json")
        .exits(1)
        .json();
    for finding in report["findings"].as_array().unwrap() {
        assert!(
            finding["pointer"]
                .as_str()
                .unwrap()
                .starts_with("/inputSchema/properties/y")
        );
    }
    assert_eq!(
        [&report["unused"][0]["kind"], &report["unused"][0]["tool"]],
        ["baseline", "b"]
    );
    for format in ["text", "github", "markdown"] {
        let flags = format!("--baseline b.json --format {format}");
        lint(&sandbox, &json!([faulty("a", &["x"])]), &flags)
            .exits(0)
            .says("unused `baseline` entry");
    }
}

#[track_caller]
fn assert_survives_reordering(tools: &Value) {
    let sandbox = Sandbox::new();
    lint(&sandbox, tools, "--client all --write-baseline b.json").exits(0);
    let run = lint(
        &sandbox,
        &reversed(tools),
        "--client all --deny-warnings --baseline b.json",
    );
    run.exits(0).never_says("unused");
    lint(
        &sandbox,
        &reversed(tools),
        "--client all --write-baseline again.json",
    )
    .exits(0);
    assert_eq!(sandbox.read("b.json"), sandbox.read("again.json"));
}

#[test]
fn a_baseline_survives_any_reordering() {
    let mut union = faulty("union", &[]);
    union["inputSchema"]["properties"]["0"] =
        json!({"anyOf": [{"type": "array"}, {"type": "null"}]});
    union["inputSchema"]["required"] = json!(["0", "undeclared"]);
    let mut tools = vec![
        union,
        json!({"title": "nameless"}),
        faulty("twin", &["x"]),
        faulty("twin", &[]),
    ];
    tools.extend((0..130).map(|number| faulty(&format!("t{number}"), &[])));
    assert_survives_reordering(&json!(tools));
}

#[test]
#[ignore = "needs ../shared"]
fn the_baselines_of_real_servers_survive_reordering() {
    let files = std::fs::read_dir(shared("corpus"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|end| end == "json"))
        .collect();
    assert!(!files.is_empty());
    for file in files {
        let list: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        assert_survives_reordering(&list["tools"]);
    }
}

#[test]
fn one_entry_excuses_one_finding_and_none_that_has_become_graver() {
    let sandbox = Sandbox::new();
    lint(
        &sandbox,
        &json!([faulty("a", &[]), faulty("a", &[])]),
        "--write-baseline b.json",
    )
    .exits(0);
    lint(
        &sandbox,
        &json!(vec![faulty("a", &[]); 3]),
        "--baseline b.json",
    )
    .exits(1);

    let mut untyped = faulty("a", &[]);
    untyped["inputSchema"]["properties"]["x"] = json!({});
    lint(&sandbox, &json!([untyped]), "--write-baseline b.json")
        .exits(0)
        .says("warning[missing-type]");
    lint(
        &sandbox,
        &json!([untyped]),
        "--baseline b.json --client all",
    )
    .says("error[missing-type]");
}

#[test]
fn the_setting_holds_for_check_and_each_server_has_its_own_entries() {
    let sandbox = Sandbox::new();
    let servers = |a: &[&str], b: &[&str]| {
        let tables = serving(&sandbox, "a", json!([faulty("t", a)]))
            + &serving(&sandbox, "b", json!([faulty("t", b)]));
        sandbox.write(
            "tooldef.toml",
            format!("lint.baseline = 'b.json'\n{tables}"),
        );
        sandbox.run(["snapshot"]).exits(0);
    };
    servers(&["x"], &["y"]);
    sandbox
        .run(["check"])
        .exits(2)
        .says("tooldef lint --write-baseline b.json");
    sandbox.run(["check", "--no-lint"]).exits(0);
    sandbox.run(["lint", "--write-baseline", "b.json"]).exits(0);
    sandbox
        .run(["lint", "--write-baseline", "b.json", "--server", "a"])
        .exits(0);
    for command in [
        &["check"][..],
        &["lint", "--server", "b"],
        &["lint", "tool-snapshots/a"],
    ] {
        sandbox.run(command).exits(0).never_says("unused");
    }
    servers(&["x"], &["x", "y"]);
    sandbox
        .run(["check"])
        .exits(1)
        .says("the lint has findings");
}

#[test]
fn nothing_but_a_baseline_is_read_or_replaced() {
    let (sandbox, tools) = (Sandbox::new(), json!([faulty("a", &["x"])]));
    let cases = [
        (r#"{"format": 2, "entries": 1}"#, "has format 2"),
        (r#"{"tools": []}"#, "not a baseline"),
        (
            r#"{"format": 1, "findings": [{"tool": "a"}]}"#,
            "missing field",
        ),
        ("# Notes", "not valid JSON"),
    ];
    for (content, cause) in cases {
        sandbox.write("b.json", content);
        for flag in ["--baseline b.json", "--write-baseline b.json"] {
            lint(&sandbox, &tools, flag)
                .exits(2)
                .says("b.json: ")
                .says(cause);
        }
        assert_eq!(sandbox.read("b.json"), content);
    }
    let conflict =
        "{\"format\": 1,\n<<<<<<< a\n\"findings\": []\n=======\n\"findings\": [ ]\n>>>>>>> b\n}";
    sandbox.write("b.json", conflict);
    lint(&sandbox, &tools, "--baseline b.json")
        .exits(2)
        .says("merge conflict");
    lint(&sandbox, &tools, "--write-baseline b.json").exits(0);

    let before = sandbox.read("b.json");
    sandbox.write(
        "tooldef.toml",
        server(&sandbox, "a", &["t"]) + "[servers.b]\ncommand = './gone'",
    );
    sandbox.run(["lint", "--write-baseline", "b.json"]).exits(2);
    assert_eq!(sandbox.read("b.json"), before);
}

#[test]
fn allow_can_name_a_server_and_a_pointer_and_an_unused_entry_is_reported() {
    let sandbox = Sandbox::new();
    let tools = json!([faulty("t", &["x", "xy"])]);
    let rule =
        lint(&sandbox, &tools, "--client spec --format json").json()["findings"][0]["rule"].take();
    let settings = format!(
        "lint.clients = ['spec']
        lint.allow = [
            {{ rule = {rule}, server = 'a' }},
            {{ rule = {rule}, server = 'b', pointer = '/inputSchema/properties/x' }},
            {{ rule = {rule}, tool = 'gone' }},
            'strict-optional',
        ]\n"
    );
    sandbox.write(
        "tooldef.toml",
        settings + &serving(&sandbox, "a", tools.clone()) + &serving(&sandbox, "b", tools),
    );
    let report = sandbox.run(["lint", "--format", "json"]).exits(1).json();
    let [finding] = report["findings"].as_array().unwrap().as_slice() else {
        panic!("{report:#}");
    };
    assert_eq!(
        [&finding["server"], &finding["pointer"]],
        ["b", "/inputSchema/properties/xy/type"]
    );
    assert_eq!(report["unused"].as_array().unwrap().len(), 1);
    assert_eq!(report["unused"][0]["tool"], "gone");
    // The server that is not read may need the entries.
    sandbox
        .run(["lint", "--server", "a"])
        .exits(0)
        .never_says("unused");
}

#[test]
fn an_entry_for_another_client_is_not_called_unused() {
    let sandbox = Sandbox::new();
    // The name is too long for OpenAI, and not for the specification, which has a limit too.
    let mut long = faulty(&"a".repeat(100), &[]);
    long["inputSchema"]["properties"]["x"] = json!({});
    let tools = json!([long]);
    lint(&sandbox, &tools, "--write-baseline new/b.json").exits(0);
    for client in ["spec", "sdk", "claude", "cursor", "gemini", "all"] {
        lint(
            &sandbox,
            &tools,
            &format!("--baseline new/b.json --client {client}"),
        )
        .never_says("unused");
    }
    lint(&sandbox, &json!([]), "--baseline new/b.json --client spec").says("unused");
}

#[test]
fn writing_over_a_conflict_keeps_what_both_branches_have_for_other_servers() {
    let sandbox = Sandbox::new();
    let servers = server(&sandbox, "a", &["t"]) + &server(&sandbox, "b", &["t"]);
    sandbox.write("tooldef.toml", servers);
    let entry = |tool| json!({"server": "b", "tool": tool, "pointer": "", "rule": "r", "severity": "error"});
    let [both, ours, theirs] = ["both", "ours", "theirs"].map(entry);
    let conflict = format!("<<<<<<< a\n{ours}\n=======\n{theirs}\n>>>>>>> b");
    let text = format!("{{\"format\": 1, \"findings\": [{both},\n{conflict}\n]}}");
    sandbox.write("b.json", text);
    sandbox
        .run(["lint", "--server", "a", "--write-baseline", "b.json"])
        .exits(0);
    let written: Value = serde_json::from_str(&sandbox.read("b.json")).unwrap();
    assert_eq!(written["findings"], json!([both, ours, theirs]));
}
