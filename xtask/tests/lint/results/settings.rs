//! What settings and baselines change in `tooldef test`.

use super::{calls, found, run, scripted};
use serde_json::{Value, json};
use tooldef_test_support::Sandbox;
use tooldef_test_support::mock::PROGRAM;

#[test]
fn the_settings_give_real_arguments_to_a_tool_whose_calls_all_fail() {
    let sandbox = Sandbox::new();
    run(&sandbox, "test", "sound_not_found")
        .exits(1)
        .says("no call of `sound_not_found` succeeded");
    for given in [
        "values = { id = 'real' }",
        "cases = [{ id = 'real' }]",
        r#"cases = '{"id": "real"}'"#,
    ] {
        sandbox.write(
            "tooldef.toml",
            format!("[test.tools.sound_not_found]\n{given}"),
        );
        let run = run(&sandbox, "test --format json", "sound_not_found").exits(1);
        assert_eq!(
            found(&run),
            json!([["sound_not_found", "result-schema", {"id": "real"}]])
        );
    }
    sandbox.write(
        "tooldef.toml",
        "test.tools.bad_maximum.values.note = 'kept'",
    );
    run(&sandbox, "test", "bad_maximum").exits(1);
    assert!(calls(&sandbox).iter().all(|call| call[1]["note"] == "kept"));
    for given in ["values.limit = 0", "cases = [{ limit = 0 }]"] {
        sandbox.write("tooldef.toml", format!("test.tools.bad_maximum.{given}"));
        run(&sandbox, "test", "bad_maximum")
            .exits(2)
            .says("tooldef.toml")
            .says("/limit");
        assert_eq!(calls(&sandbox).len(), 0);
    }
}

#[test]
fn a_baseline_excuses_known_results_and_shares_its_file_with_lint() {
    let (sandbox, old) = (Sandbox::new(), "bad_member bad_tuple bad_print");
    run(&sandbox, "lint --client all --write-baseline b.json", old).exits(0);
    let of_lint = sandbox.read("b.json");
    assert!(of_lint.contains("bad_tuple"));
    run(&sandbox, "test --write-baseline b.json", old)
        .exits(0)
        .says("recorded 4 findings");
    let of_both = sandbox.read("b.json");
    for again in ["lint --client all", "test", "test --skip bad_member"] {
        run(&sandbox, &format!("{again} --write-baseline b.json"), old).exits(0);
        assert_eq!(sandbox.read("b.json"), of_both, "{again}");
    }

    sandbox.write("tooldef.toml", "lint.baseline = 'b.json'");
    for words in [
        "test --seed 3",
        "test --skip bad_member",
        "lint --client all",
    ] {
        run(&sandbox, words, old)
            .exits(0)
            .says("no new findings")
            .never_says("unused");
    }
    let new = run(
        &sandbox,
        "test --format json",
        "bad_tuple bad_print bad_missing",
    )
    .exits(1);
    assert_eq!(
        found(&new),
        json!([["bad_missing", "missing-structured-content", {}]])
    );
    let unused = new.json()["unused"].take();
    assert_eq!(unused.as_array().unwrap().len(), 1);
    assert_eq!(unused[0]["tool"], "bad_member");
}

#[test]
fn a_baselined_field_hides_no_other_that_breaks_the_same_keyword() {
    let text = json!({"$ref": "#/$defs/text"});
    let output = json!({
        "type": "object",
        "properties": {"a": text, "b": text},
        "required": ["a", "b"],
        "$defs": {"text": {"type": "string"}},
    });
    for (known, worse) in [
        (json!({"a": 1, "b": ""}), json!({"a": 1, "b": 1})),
        (json!({"b": ""}), json!({})),
    ] {
        let sandbox = Sandbox::new();
        let test = |data: &Value, flag| {
            let content = json!([{"type": "text", "text": data.to_string()}]);
            let result = json!({"content": content, "structuredContent": data});
            let script = scripted(json!({"type": "object"}), output.clone());
            script.reply("tools/call", result).save(&sandbox, "script");
            sandbox.run(["test", flag, "b.json", "--", &PROGRAM, "script"])
        };
        test(&known, "--write-baseline").exits(0);
        test(&known, "--baseline").exits(0);
        test(&worse, "--baseline")
            .exits(1)
            .says("/structuredContent/b");
    }
}

#[test]
fn a_baseline_outlasts_the_keys_of_a_map() {
    let sandbox = Sandbox::new();
    let output = json!({"type": "object", "additionalProperties": {"properties": {"v": {"type": "string"}}}});
    for (key, flag) in [("id-a", "--write-baseline"), ("id-b", "--baseline")] {
        let result = json!({"content": [], "structuredContent": {key: {"v": null}}});
        let script = scripted(json!({"type": "object"}), output.clone());
        script.reply("tools/call", result).save(&sandbox, "script");
        sandbox
            .run(["test", flag, "b.json", "--", &PROGRAM])
            .exits(0);
    }
    assert!(sandbox.read("b.json").contains("/structuredContent/*/v"));
}

#[test]
fn an_allow_entry_for_results_is_unused_only_if_its_tool_was_called() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tooldef.toml",
        "lint.allow = ['output-dialect', { rule = 'result-schema', tool = 'write_note' }, 'text-differs']",
    );
    let report = run(&sandbox, "test --format json", "write sound_link")
        .exits(0)
        .json();
    assert_eq!(report["unused"].as_array().unwrap().len(), 1);
    assert_eq!(report["unused"][0]["rule"], "text-differs");
    run(&sandbox, "test --tool write_note", "write bad_text")
        .exits(0)
        .says("2 allowed")
        .never_says("unused");
}
