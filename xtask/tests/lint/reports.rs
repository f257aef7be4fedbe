//! Flags, settings, exit codes and the three formats.

use serde_json::{Value, json};
use tooldef_test_support::Sandbox;

fn tool(name: &str, argument: Value) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": {"a": argument}}})
}

/// A tool that `spec` alone drops.
fn faulty(name: &str) -> Value {
    tool(name, json!({"type": "string", "x-mcp-header": ""}))
}

fn with_tools(tools: impl IntoIterator<Item = Value>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_json(
        "t.json",
        &json!({"tools": tools.into_iter().collect::<Value>()}),
    );
    sandbox
}

#[test]
fn json_has_the_documented_fields_for_the_chosen_clients() {
    let sandbox = with_tools([faulty("x"), tool("y", json!({"type": "string"}))]);
    let run = sandbox.run([
        "lint", "t.json", "--format", "json", "--client", "spec", "--client", "sdk",
    ]);
    let mut report = run.exits(1).json();
    assert!(
        report["findings"][0]["fix"]
            .take()
            .as_str()
            .unwrap()
            .contains("annotation")
    );
    let finding = json!({
        "tool": "x", "pointer": "/inputSchema/properties/a/x-mcp-header", "rule": "header-annotation", "severity": "error",
        "clients": ["spec"], "message": "the header's name is empty", "fix": null, "evidence": "documented",
    });
    let usable = json!([{"client": "spec", "tools": 1, "total": 2}, {"client": "sdk", "tools": 2, "total": 2}]);
    assert_eq!(report, json!({"findings": [finding], "usable": usable}));
}

#[test]
fn warnings_fail_only_when_denied_and_the_picky_clients_only_when_chosen() {
    let sandbox = with_tools([tool("x", json!({}))]);
    sandbox
        .run(["lint", "t.json"])
        .exits(0)
        .says("warning[missing-type]")
        .never_says("gemini");
    sandbox
        .run(["lint", "t.json", "--deny-warnings"])
        .exits(1)
        .says("1 warning (denied)");
    sandbox
        .run(["lint", "t.json", "--client", "all"])
        .exits(1)
        .says("error[missing-type]")
        .says("strict-optional");
    sandbox.write("tooldef.toml", "[lint]\ndeny-warnings = true");
    sandbox.run(["lint", "t.json"]).exits(1);
}

#[test]
fn settings_allow_a_rule_for_one_tool_or_all_and_flags_override_their_clients() {
    let sandbox = with_tools([faulty("first"), faulty("second")]);
    sandbox.write(
        "tooldef.toml",
        "[lint]\nallow = [{ rule = 'header-annotation', tool = 'first' }]",
    );
    sandbox
        .run(["lint", "t.json"])
        .exits(1)
        .says("in second\n")
        .says("1 allowed");
    sandbox
        .run(["lint", "t.json", "--allow", "header-annotation"])
        .exits(0)
        .says("2 allowed");
    sandbox.write("tooldef.toml", "[lint]\nallow = ['header-annotation']");
    sandbox
        .run(["lint", "t.json"])
        .exits(0)
        .says("spec    can use 0 of 2");
    sandbox.write("tooldef.toml", "[lint]\nclients = ['sdk']");
    sandbox.run(["lint", "t.json"]).exits(0);
    sandbox
        .run(["lint", "t.json", "--client", "spec"])
        .exits(1)
        .never_says("sdk");
}

#[test]
fn an_empty_list_does_not_read_as_an_all_clear() {
    let sandbox = with_tools([]);
    for (format, warning) in [
        ("text", "warning: t.json lists no tools"),
        (
            "github",
            "::warning title=tooldef::warning: t.json lists no tools",
        ),
        ("markdown", "**warning**: `t.json` lists no tools"),
    ] {
        sandbox
            .run(["lint", "t.json", "--format", format])
            .exits(0)
            .says(warning)
            .says("no tool was checked, as the list is empty")
            .never_says("can use");
    }
}

#[test]
fn a_misspelt_name_is_an_error_with_a_suggestion() {
    let sandbox = with_tools([faulty("x")]);
    sandbox
        .run(["lint", "t.json", "--client", "gemeni"])
        .exits(2)
        .says("gemini");
    sandbox
        .run(["explain", "type-lists"])
        .exits(2)
        .says("did you mean `type-list`");
    for (setting, meant) in [
        ("allow = ['typelist']", "`type-list`"),
        ("clients = ['cursr']", "`cursor`"),
    ] {
        sandbox.write("tooldef.toml", format!("[lint]\n{setting}"));
        sandbox
            .run(["lint", "t.json"])
            .exits(2)
            .says("tooldef.toml")
            .says(meant);
    }
}

#[test]
fn repeats_are_grouped_unless_all_are_asked_for() {
    let varied = |n| json!({"name": format!("v{n}"), "inputSchema": {"type": "object", "properties": {format!("p{n}"): {"type": "array"}}}});
    let sandbox = with_tools(
        (0..60)
            .map(|n| faulty(&format!("t{n}")))
            .chain((0..58).map(varied)),
    );
    let short = sandbox
        .run(["lint", "t.json"])
        .exits(1)
        .says("in t0, t1, t2 and 57 more")
        .says("and 53 more in 53 tools");
    assert!(short.stdout.lines().count() < 30, "{short}");
    short
        .says("spec    can use 58 of 118")
        .says("openai  can use 0 of 118");
    sandbox
        .run(["lint", "t.json", "--verbose"])
        .says("t59")
        .says("/p57 in v57");
}

#[test]
fn annotations_name_the_file_the_pointer_and_the_fix() {
    let run = with_tools([tool("w", json!({})), faulty("e")])
        .run(["lint", "t.json", "--format", "github"])
        .exits(1);
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(lines[0].starts_with("::error file=t.json,"), "{run}");
    assert!(
        lines[0]
            .contains("title=header-annotation in e::e /inputSchema/properties/a/x-mcp-header: "),
        "{run}"
    );
    assert!(
        lines[0].contains("%0Afix: ") && lines[1].starts_with("::warning "),
        "{run}"
    );
}

#[test]
fn a_servers_text_cannot_reach_the_terminal_or_the_runner() {
    let hostile = "\u{1b}[2J\n::notice::x\r##[error]\u{202e}";
    let argument = json!({"type": hostile, "pattern": format!("\\{hostile}"), "required": [hostile], "$ref": hostile});
    let schema = json!({"$schema": hostile, "type": "object", "properties": {hostile: argument}});
    let sandbox =
        with_tools([json!({"name": hostile, "inputSchema": schema, "outputSchema": schema})]);
    for format in ["text", "json", "github"] {
        let run = sandbox
            .run(["lint", "t.json", "--client", "all", "--format", format])
            .exits(1);
        assert!(
            !run.stdout
                .lines()
                .any(|line| line.trim_start().starts_with("::notice")),
            "{run}"
        );
        run.never_says("\u{1b}")
            .never_says("\r")
            .never_says("##[")
            .never_says("\u{202e}");
    }
}

#[test]
fn warnings_about_old_builds_alone_are_one_line_unless_they_fail_the_run() {
    let labelled = |name| {
        let mut tool = tool(name, json!({"type": "string"}));
        tool["inputSchema"]["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
        tool
    };
    let sandbox = with_tools(["x", "y"].map(labelled));
    let run = sandbox.run(["lint", "t.json"]).exits(0);
    let (before, _) = run
        .stdout
        .split_once("\n\nt.json: 2 tools, 0 errors, 2 warnings")
        .unwrap();
    assert_eq!(
        before,
        "warning: 2 findings for old builds only (input-dialect); --verbose shows more"
    );
    for flag in ["--verbose", "--deny-warnings"] {
        sandbox
            .run(["lint", "t.json", flag])
            .says("/inputSchema/$schema in x, y");
    }
}
