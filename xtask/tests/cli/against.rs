//! `tooldef check --against`, which compares with a Git revision.

use crate::check::{check, edited, recorded};
use crate::list;
use crate::settings::server;
use serde_json::json;
use std::process::Command;
use tooldef_test_support::{Run, Sandbox};

/// Commits everything, in a repository that is made if need be.
pub fn commit(sandbox: &Sandbox) {
    let steps = [
        "init -q",
        "add -A",
        "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm change",
    ];
    for step in steps {
        Run::of(
            Command::new("git")
                .args(step.split(' '))
                .current_dir(sandbox.path("")),
            b"",
        )
        .exits(0);
    }
}

#[test]
#[ignore = "needs Git"]
fn against_a_revision_only_what_is_not_compatible_fails() {
    let sandbox = recorded(&list(&["a"]));
    commit(&sandbox);
    let against = ["--against", "HEAD"];
    check(&sandbox, &list(&["a", "b"]), &against)
        .exits(0)
        .says("compatible");

    // A break cannot hide behind an updated snapshot, or a removed one.
    let broken = edited("/inputSchema/properties/id/type", json!("integer"));
    check(&sandbox, &broken, &[]).exits(1);
    sandbox
        .run(["snapshot", "--dir", "out", "tools.json"])
        .exits(0);
    check(&sandbox, &broken, &[]).exits(0);
    check(&sandbox, &broken, &against)
        .exits(1)
        .says("breaking")
        .never_says("tooldef snapshot");
    std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    check(&sandbox, &broken, &against).exits(1).says("breaking");
}

#[test]
#[ignore = "needs Git"]
fn a_revision_is_found_however_the_folder_is_spelled() {
    let sandbox = recorded(&list(&["a"]));
    sandbox.write_json("inner/none.json", &list(&[]));
    commit(&sandbox);
    let absolute = sandbox.path("out");
    for (cwd, dir) in [
        ("inner", "../out/"),
        ("inner", absolute.to_str().unwrap()),
        ("", "./out"),
        ("out", "."),
    ] {
        let mut command = sandbox.command(["check", "--against", "HEAD", "--dir", dir]);
        Run::of(
            command
                .arg(sandbox.path("inner/none.json"))
                .current_dir(sandbox.path(cwd)),
            b"",
        )
        .exits(1)
        .says("breaking");
    }
}

#[test]
#[ignore = "needs Git"]
fn a_revision_that_cannot_be_compared_with_is_never_a_silent_pass() {
    let (sandbox, tools) = (Sandbox::new(), list(&["a"]));
    check(&sandbox, &tools, &["--against", "HEAD"])
        .exits(2)
        .says("--against HEAD: Git says");
    commit(&sandbox);
    check(&sandbox, &tools, &["--against", "origin/main"])
        .exits(2)
        .says("no such revision")
        .says("fetch-depth");
    check(&sandbox, &tools, &["--against=--output=x"])
        .exits(2)
        .says("no such revision");
    check(&sandbox, &tools, &["--against", "HEAD"])
        .exits(1)
        .says("no snapshot");
    sandbox
        .run(["snapshot", "--dir", "out", "tools.json"])
        .exits(0);
    check(&sandbox, &tools, &["--against", "HEAD"])
        .exits(0)
        .says("warning: out has no snapshot at HEAD");
}

#[test]
#[ignore = "needs Git"]
fn a_server_that_has_left_the_settings_is_a_break() {
    let sandbox = Sandbox::new();
    let first = server(&sandbox, "first", &["a"]);
    sandbox.write(
        "tooldef.toml",
        first.clone() + &server(&sandbox, "second", &["b"]),
    );
    sandbox.run(["snapshot"]).exits(0);
    sandbox.run(["check"]).exits(0);
    commit(&sandbox);
    sandbox.write("tooldef.toml", first);
    let is_break = |flags: &[&str]| {
        let report = sandbox
            .run([&["check", "--format", "json"], flags].concat())
            .exits(1)
            .json();
        let change = &report["changes"][0];
        assert_eq!(
            [&change["server"], &change["tool"], &change["verdict"]],
            ["second", "b", "breaking"]
        );
    };
    is_break(&[]);
    sandbox.run(["snapshot"]).exits(0);
    sandbox.run(["check"]).exits(0);
    is_break(&["--against", "HEAD"]);
}

#[test]
#[ignore = "needs Git"]
fn a_removed_tool_is_seen_after_the_snapshots_have_moved() {
    for keeps_the_old_folder in [true, false] {
        let sandbox = Sandbox::new();
        let servers = server(&sandbox, "one", &["a", "b"]) + &server(&sandbox, "two", &["c"]);
        sandbox.write("tooldef.toml", &servers);
        sandbox.run(["snapshot"]).exits(0);
        commit(&sandbox);
        let mut flags = vec![];
        if keeps_the_old_folder {
            sandbox.write("tooldef.toml", format!("dir = 'new/place'\n{servers}"));
        } else {
            std::fs::remove_dir_all(sandbox.path("tool-snapshots")).unwrap();
            flags = vec!["--dir", "new/place"];
        }
        let run = |words: &[&str]| sandbox.run([words, &flags].concat());
        run(&["snapshot"]).exits(0);
        run(&["check", "--against", "HEAD"])
            .exits(0)
            .says("one at HEAD: no changes");
        server(&sandbox, "one", &["a"]);
        run(&["snapshot"]).exits(0);
        run(&["check", "--against", "HEAD"])
            .exits(1)
            .says("in b: the tool was removed");
    }

    let sandbox = recorded(&list(&["a", "b"]));
    commit(&sandbox);
    std::fs::rename(sandbox.path("out"), sandbox.path("elsewhere")).unwrap();
    sandbox.write_json("tools.json", &list(&["a"]));
    let run = sandbox.run([
        "check",
        "--against",
        "HEAD",
        "--dir",
        "elsewhere",
        "tools.json",
    ]);
    run.exits(1).says("in b: the tool was removed");
}

#[test]
#[ignore = "needs Git"]
fn a_new_dir_flag_is_compared_with_the_old_folder_that_is_kept() {
    let sandbox = recorded(&list(&["a", "b"]));
    sandbox.write("tooldef.toml", server(&sandbox, "one", &["c"]));
    sandbox.run(["snapshot"]).exits(0);
    commit(&sandbox);
    let checked = |flags: &[&str]| {
        sandbox.run([&["snapshot"], flags].concat()).exits(0);
        sandbox.run([&["check", "--against", "HEAD"], flags].concat())
    };
    sandbox.write_json("tools.json", &list(&["a"]));
    checked(&["--dir", "new", "tools.json"])
        .exits(1)
        .says("in b: the tool was removed");
    server(&sandbox, "one", &["d"]);
    checked(&["--dir", "servers"])
        .exits(1)
        .says("in c: the tool was removed");
    sandbox.write_json("tools.json", &list(&["a", "x", "y"]));
    checked(&["--dir", "grown", "tools.json"]).exits(1);
    sandbox.write_json("tools.json", &list(&["x"]));
    checked(&["--dir", "another", "tools.json"]).exits(0);
}

#[test]
#[ignore = "needs Git"]
fn a_removed_tool_is_seen_after_the_case_of_its_servers_name_has_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("tooldef.toml", server(&sandbox, "Notes", &["a", "b"]));
    sandbox.run(["snapshot"]).exits(0);
    commit(&sandbox);
    for (tools, code) in [(&["a", "b"][..], 0), (&["a"], 1)] {
        sandbox.write("tooldef.toml", server(&sandbox, "notes", tools));
        sandbox.run(["snapshot"]).exits(0);
        sandbox.run(["check", "--against", "HEAD"]).exits(code);
    }
}
