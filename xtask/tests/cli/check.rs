//! `tooldef check`.

use crate::{contents, list, tool};
use serde_json::{Value, json};
use tooldef_test_support::{Run, Sandbox};

/// A sandbox whose `tools.json` is snapshotted in `out`.
pub fn recorded(list: &Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json("tools.json", list);
    sandbox
        .run(["snapshot", "--dir", "out", "tools.json"])
        .exits(0);
    sandbox
}

/// Checks `list`, and that nothing was written.
#[track_caller]
pub fn check(sandbox: &Sandbox, list: &Value, flags: &[&str]) -> Run {
    sandbox.write_json("tools.json", list);
    let before = contents(&sandbox.path(""));
    let run = sandbox.run([&["check", "--dir", "out", "tools.json"], flags].concat());
    assert_eq!(contents(&sandbox.path("")), before);
    run
}

pub fn edited(pointer: &str, value: Value) -> Value {
    let mut list = list(&["a"]);
    *list["tools"][0].pointer_mut(pointer).unwrap() = value;
    list
}

#[test]
fn the_same_tools_pass_in_any_order_and_after_a_windows_checkout() {
    let sandbox = recorded(&list(&["a", "b"]));
    for file in ["out/a.json", "out/tooldef-snapshot.toml"] {
        sandbox.write(
            file,
            format!("\u{feff}{}", sandbox.read(file).replace('\n', "\r\n")),
        );
    }
    check(&sandbox, &list(&["b", "a"]), &[])
        .exits(0)
        .says("2 tools");
    let report = check(&sandbox, &list(&["b", "a"]), &["--format", "json"])
        .exits(0)
        .json();
    assert_eq!(
        [&report["ok"], &report["changes"], &report["accept"]],
        [&json!(true), &json!([]), &Value::Null]
    );
}

#[test]
fn any_drift_fails_with_its_verdict_and_the_command_that_accepts_it() {
    let sandbox = recorded(&list(&["a"]));
    let cases = [
        (edited("/description", json!("Reworded.")), "compatible"),
        (list(&["a", "b"]), "compatible"),
        (
            edited("/inputSchema/properties/id/type", json!("integer")),
            "breaking",
        ),
        (list(&[]), "breaking"),
    ];
    for (list, verdict) in cases {
        check(&sandbox, &list, &[])
            .exits(1)
            .says(verdict)
            .says("tooldef snapshot --dir out tools.json");
        let report = check(&sandbox, &list, &["--format", "json"])
            .exits(1)
            .json();
        assert_eq!(report["changes"][0]["verdict"], verdict);
        assert_eq!(report["accept"], "tooldef snapshot --dir out tools.json");
        check(&sandbox, &list, &["--format", "github"])
            .exits(1)
            .says("::error ");
    }
}

#[test]
fn check_fails_exactly_when_snapshot_would_write() {
    let (a, titled) = (tool("a"), json!({"name": "a", "title": "A"}));
    let lists = [
        json!([a]),
        json!([a, a]),
        json!([a, titled]),
        json!([titled, a]),
        json!([a, {"title": "nameless"}]),
        json!([a, null]),
        json!([{"name": "a", "x-id": u64::MAX}]),
        json!([{"name": "a", "x-id": u64::MAX - 1}]),
        json!([{"name": "a", "inputSchema": {"required": ["x", "y"], "minimum": 1}}]),
        json!([{"name": "a", "inputSchema": {"required": ["y", "x"], "minimum": 1}}]),
        json!([{"name": "a", "inputSchema": {"minimum": 1.0, "required": ["y", "x"]}}]),
    ];
    let lists = lists.map(|tools| json!({"tools": tools}));
    for pair in lists
        .windows(2)
        .map(|pair| (&pair[0], &pair[1]))
        .chain(lists.iter().zip(&lists))
    {
        let sandbox = recorded(pair.0);
        let before = contents(&sandbox.path("out"));
        let run = check(&sandbox, pair.1, &["--no-lint"]);
        sandbox
            .run(["snapshot", "--dir", "out", "tools.json"])
            .exits(0);
        run.exits(i32::from(before != contents(&sandbox.path("out"))));
    }
}

#[test]
fn a_lint_error_fails_although_nothing_drifted() {
    let dotted = list(&["files.read"]);
    let sandbox = recorded(&dotted);
    let report = check(&sandbox, &dotted, &["--format", "json"])
        .exits(1)
        .json();
    assert_eq!(
        [&report["findings"][0]["pointer"], &report["accept"]],
        [&json!("/name"), &Value::Null]
    );
    check(&sandbox, &dotted, &["--no-lint"]).exits(0);
    check(&sandbox, &dotted, &["--client", "spec"]).exits(0);
    sandbox.write(
        "tooldef.toml",
        format!(
            "lint.allow = [{{ rule = {}, tool = 'files.read' }}]",
            report["findings"][0]["rule"]
        ),
    );
    check(&sandbox, &dotted, &[]).exits(0);
}

#[test]
fn a_missing_snapshot_fails_and_a_damaged_one_is_named() {
    check(&Sandbox::new(), &list(&[]), &[])
        .exits(1)
        .says("no snapshot")
        .says("tooldef snapshot --dir out");
    let sandbox = recorded(&list(&["a"]));
    sandbox.write("out/a.json", "{\n<<<<<<< HEAD");
    check(&sandbox, &list(&["a"]), &[])
        .exits(2)
        .says("a.json: not valid JSON at line 2");
    std::fs::remove_file(sandbox.path("out/a.json")).unwrap();
    check(&sandbox, &list(&["a"]), &[])
        .exits(1)
        .says("a.json is missing");
}

#[test]
fn a_snapshot_is_not_checked_against_itself() {
    let run = recorded(&list(&["a"])).run(["check", "--dir", "out", "./out"]);
    run.exits(2).says("with itself");
}

#[test]
fn annotations_point_at_the_line_in_the_snapshot() {
    let sandbox = recorded(&list(&["a"]));
    let changed = edited("/description", json!("Reworded."));
    let run = sandbox.pipe(
        ["check", "--dir", "out", "--format", "github", "-"],
        changed.to_string(),
    );
    run.exits(1).says("file=out/a.json,line=3,");
    assert!(
        sandbox
            .read("out/a.json")
            .lines()
            .nth(2)
            .unwrap()
            .contains("description")
    );
}

#[test]
fn the_accepting_command_holds_no_secret() {
    let server =
        tooldef_test_support::mock::http::Server::start(|request| request.serve(list(&["a"])));
    let url = format!(
        "{}?key=q-s3cr3t",
        server.url.replace("//", "//me:p-s3cr3t@")
    );
    let run = Sandbox::new().run(["check", "--url", &url, "--header", "X-Key: h-s3cr3t"]);
    run.exits(1)
        .says("snapshot --header 'X-Key: ...' --url")
        .never_says("s3cr3t");
}

#[test]
fn one_page_of_a_longer_list_is_refused_and_removes_nothing() {
    let sandbox = recorded(&list(&["a", "b"]));
    let before = contents(&sandbox.path("out"));
    let mut page = list(&["a"]);
    page["nextCursor"] = json!("2");
    check(&sandbox, &page, &[]).exits(2).says("only one page");
    sandbox
        .run(["snapshot", "--dir", "out", "tools.json"])
        .exits(2)
        .says("only one page");
    assert_eq!(contents(&sandbox.path("out")), before);
    for lists in [["out", "tools.json"], ["tools.json", "out"]] {
        sandbox
            .run([&["diff"], &lists[..]].concat())
            .exits(2)
            .says("save all the pages");
    }
}

#[test]
fn integers_beyond_64_bits_are_stored_compared_and_shown_with_their_digits() {
    let pairs = [
        ["18446744073709551617", "18446744073709551618"],
        ["18446744073709551618", "18446744073709551617"],
        ["18446744073709551616", "18446744073709551615"],
        ["-9223372036854775809", "-9223372036854775808"],
        ["100000000000000000000000001", "100000000000000000000000000"],
    ];
    for [old, new] in pairs {
        let sandbox = Sandbox::new();
        let save = |number: &str| {
            let schema =
                format!(r#"{{"type": "object", "properties": {{"n": {{"enum": [{number}]}}}}}}"#);
            sandbox.write(
                "tools.json",
                format!(r#"[{{"name": "a", "inputSchema": {schema}}}]"#),
            );
        };
        save(old);
        sandbox.run(["snapshot", "tools.json"]).exits(0);
        assert!(sandbox.read("tool-snapshots/a.json").contains(old));
        sandbox.run(["check", "--no-lint", "tools.json"]).exits(0);
        save(new);
        for command in [&["check", "--no-lint"][..], &["diff", "tool-snapshots"]] {
            let run = |format: &str| {
                sandbox
                    .run([command, &["tools.json", "--format", format]].concat())
                    .exits(1)
            };
            run("text")
                .says(&format!("can no longer be {old}"))
                .says(&format!(r#"{{"n":{old}}}"#));
            run("json").says(&format!(r#""n": {old}"#));
        }
    }
}
