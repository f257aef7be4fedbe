//! Which calls `tooldef test` and `tooldef call` make, and how the flags shape a run.

use super::{calls, found, run, server};
use serde_json::json;
use tooldef_test_support::Sandbox;
use tooldef_test_support::mock::{DISCOVER, LIST, PROGRAM, Script};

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
fn call_finds_a_tool_that_its_setup_has_added_without_a_notice() {
    let sandbox = Sandbox::new();
    let list = |name| json!({"tools": [{"name": name, "inputSchema": {"type": "object"}}]});
    Script::new()
        .reply(
            DISCOVER,
            json!({"capabilities": {"tools": {"listChanged": true}}}),
        )
        .reply(r#""id":2,"#, list("unlock"))
        .reply(LIST, list("added"))
        .reply(
            "tools/call",
            json!({"resultType": "complete", "content": []}),
        )
        .save(&sandbox, "script");
    let words = "call added {} --setup unlock {} --protocol 2026-07-28 --";
    sandbox
        .run(words.split(' ').chain([PROGRAM.as_str()]))
        .exits(0);
}
