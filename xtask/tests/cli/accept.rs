//! An `[[accept]]` entry accepts the changes that it was printed for, and no others.

use crate::list;
use crate::review::offered;
use serde_json::{Value, json};
use tooldef_test_support::{Run, Sandbox};

/// The `tools`, each with one argument.
fn with_argument(tools: &[&str], argument: &Value) -> Value {
    let tool = |name| json!({"name": name, "inputSchema": {"type": "object", "properties": {"x": argument}}});
    tools.iter().map(tool).collect()
}

fn diff(sandbox: &Sandbox, old: &Value, new: &Value) -> Run {
    sandbox.write_json("old.json", old);
    sandbox.write_json("new.json", new);
    sandbox.run(["diff", "old.json", "new.json", "--client", "spec"])
}

fn with_reason(entries: &str) -> String {
    entries.replace("TODO: why this is meant", "Agreed.")
}

#[test]
fn another_change_at_the_same_place_is_not_accepted() {
    let numbers = |range: std::ops::Range<u8>| json!({"enum": range.collect::<Vec<_>>()});
    let long =
        |end: &str| json!({"type": "string", "pattern": format!("^{}{end}$", "a".repeat(90))});
    let defined = |most: u8| json!({"not": {"$ref": "#/properties/x/$defs/n"}, "$defs": {"n": {"maximum": most}}});
    let cases = json!([
        [{"maximum": 100}, {"maximum": 50}, {"maximum": 1}],
        [{"default": 1}, {"default": 2}, {"default": 3}],
        // The messages of these do not tell the two changes apart.
        [{"type": "string"}, long("b"), long("c")],
        [numbers(10..30), {"enum": [28, 29]}, {"enum": [27, 29]}],
        [defined(1), defined(2), defined(3)],
    ]);
    for case in cases.as_array().unwrap() {
        let sandbox = Sandbox::new();
        let [old, meant, other] = [0, 1, 2].map(|index| with_argument(&["t"], &case[index]));
        let entries = offered(&diff(&sandbox, &old, &meant).exits(1));
        sandbox.write("tooldef.toml", with_reason(&entries));
        diff(&sandbox, &old, &meant).exits(0).never_says("unused");
        diff(&sandbox, &old, &other).exits(1);
        diff(&sandbox, &meant, &other).exits(1);
    }
}

#[test]
fn an_entry_that_quotes_hidden_characters_is_valid_toml() {
    let sandbox = Sandbox::new();
    let name = "葛\u{e0100}\u{200b}\u{7f}\n\\udb40";
    let old = with_argument(&[name], &json!({"enum": [name, "a"]}));
    let new = with_argument(&[name], &json!({"enum": ["a"]}));
    let run = diff(&sandbox, &old, &new).exits(1).never_says("\u{e0100}");
    sandbox.write("tooldef.toml", with_reason(&offered(&run)));
    diff(&sandbox, &old, &new).exits(0).never_says("unused");
}

#[test]
fn one_entry_accepts_its_group_in_diff_and_check_and_no_further_tool() {
    let sandbox = Sandbox::new();
    let lists = |tools: &[&str]| {
        [
            json!({"default": {"b": 1.0, "a": 1}}),
            json!({"default": {}}),
        ]
        .map(|argument| with_argument(tools, &argument))
    };
    let [old, new] = lists(&["a", "b", "c"]);
    let entries = offered(&diff(&sandbox, &old, &new).exits(1));
    assert_eq!(entries.matches("[[accept]]").count(), 1);
    sandbox.write("tooldef.toml", with_reason(&entries));
    diff(&sandbox, &old, &new).exits(0);
    sandbox.run(["snapshot", "old.json"]).exits(0);
    sandbox
        .run(["check", "--no-lint", "new.json"])
        .says("3 accepted");

    let [old, new] = lists(&["a", "b", "d"]);
    diff(&sandbox, &old, &new)
        .exits(1)
        .says("1 breaking, 2 accepted")
        .says("matches nothing: tool `c`");
}

#[test]
fn an_entry_without_a_real_reason_accepts_nothing() {
    let (sandbox, old, new) = (Sandbox::new(), list(&["a", "b"]), list(&["a"]));
    let entry = offered(&diff(&sandbox, &old, &new).exits(1));
    for reason in [
        "TODO: why this is meant",
        "why this is meant",
        "todo",
        "TBD.",
        "...",
    ] {
        sandbox.write(
            "tooldef.toml",
            entry.replace("TODO: why this is meant", reason),
        );
        diff(&sandbox, &old, &new)
            .exits(1)
            .says("once its `reason` says why");
    }
}

#[test]
fn an_entry_that_names_no_change_accepts_only_a_removed_tool_and_gets_a_replacement() {
    let sandbox = Sandbox::new();
    let entry = |tool: &str, pointer: &str| {
        format!("[[accept]]\ntool = '{tool}'\npointer = '{pointer}'\nreason = 'Agreed.'\n")
    };
    let removal = entry("gone", "");
    sandbox.write(
        "tooldef.toml",
        removal.clone() + &entry("t", "/inputSchema/properties/x/maximum"),
    );
    let old = with_argument(&["t", "gone"], &json!({"maximum": 100}));
    let new = with_argument(&["t"], &json!({"maximum": 50}));
    let run = diff(&sandbox, &old, &new)
        .exits(1)
        .says("1 breaking, 1 accepted")
        .says("it has no `change`");
    sandbox.write("tooldef.toml", removal + &offered(&run));
    diff(&sandbox, &old, &new).exits(0).never_says("unused");
}
