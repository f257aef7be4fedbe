//! The examples in the manual and in `--help`, run as they are written.

use crate::against::commit;
use crate::hosts::without_properties;
use crate::{list, stored, tool};
use serde_json::json;
use std::os::unix::fs::symlink;
use std::process::Command;
use tooldef_test_support::mock::{self, PROGRAM, Script, http};
use tooldef_test_support::{Run, Sandbox, root};

const CLI: &str = include_str!("../../../docs/cli.md");
pub const CI: &str = include_str!("../../../docs/ci.md");
const HOSTS: &str = include_str!("../../../docs/hosts.md");
const LINT: &str = include_str!("../../../docs/lint.md");

/// The code blocks of `page` whose language starts with `language`.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let blocks = page
        .split("```")
        .skip(1)
        .step_by(2)
        .filter(move |block| block.starts_with(language));
    blocks.map(|block| block.split_once('\n').unwrap().1)
}

/// The block whose first line is a comment with this file's name.
pub fn file<'a>(page: &'a str, name: &str) -> &'a str {
    blocks(page, "")
        .find(|block| block.lines().next().unwrap().split(' ').nth(1) == Some(name))
        .unwrap()
}

/// A server whose tools only read, and answer every call.
fn callable(names: &[&str]) -> Script {
    let mut list = list(names);
    for tool in list["tools"].as_array_mut().unwrap() {
        tool["annotations"] = json!({"readOnlyHint": true});
    }
    let result = json!({"content": [{"type": "text", "text": "21 °C"}]});
    Script::new().serves(list).reply("tools/call", result)
}

/// A project in which `tooldef` is installed, and `node server.js` is a server.
pub fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    Script::new()
        .serves(list(&["a"]))
        .save(&sandbox, "server.js");
    sandbox.write_json("tools.json", &list(&["a"]));
    sandbox.write(".gitignore", "/bin\n/target\n");
    std::fs::create_dir(sandbox.path("bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_tooldef"), sandbox.path("bin/tooldef")).unwrap();
    symlink(&*PROGRAM, sandbox.path("bin/node")).unwrap();
    sandbox
}

pub fn shell(sandbox: &Sandbox, script: &str) -> Run {
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = Command::new("sh");
    command
        .args(["-exc", script])
        .current_dir(sandbox.path(""))
        .env("PATH", path);
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "test");
        command.env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    command.env("GIT_CONFIG_GLOBAL", "/dev/null");
    command.env_remove("CARGO_MANIFEST_DIR");
    command.env("GITHUB_STEP_SUMMARY", sandbox.path("bin/summary"));
    Run::of(command.env("TOKEN", "t0k3n"), b"")
}

fn publish(sandbox: &Sandbox) {
    commit(sandbox);
    shell(sandbox, "git update-ref refs/remotes/origin/main HEAD").exits(0);
}

#[test]
#[ignore = "needs Git"]
fn the_commands_and_settings_of_the_reference_work() {
    let server = http::Server::start(|request| request.serve(list(&["a"])));
    // The commands that install the program have tests of their own.
    let (reference, _) = CLI.split_once("## Installing").unwrap();
    let page = reference.replace("http://localhost:3000/mcp", &server.url);
    let sandbox = project();
    sandbox.write("tooldef.toml", file(&page, "tooldef.toml"));
    for block in blocks(&page, "sh") {
        shell(&sandbox, &format!("{block}date >> history")).exits(0);
        publish(&sandbox);
    }
    assert_eq!(stored(&sandbox, "tool-snapshots/staging"), [tool("a")]);
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.header("authorization") == Some("Bearer t0k3n"))
    );
}

#[test]
fn a_server_in_another_language_is_checked_as_described() {
    let sandbox = project();
    callable(&["a"]).save(&sandbox, "server.js");
    sandbox.write("tooldef.toml", file(CI, "tooldef.toml"));
    shell(
        &sandbox,
        blocks(CI, "sh")
            .find(|block| block.starts_with("tooldef"))
            .unwrap(),
    )
    .exits(0);
    assert_eq!(stored(&sandbox, "tool-snapshots/my-server")[0]["name"], "a");
}

#[test]
#[ignore = "needs Git, and builds tooldef again"]
fn an_xtask_in_another_workspace_works_as_described() {
    let sandbox = project();
    for name in [
        "Cargo.toml",
        ".cargo/config.toml",
        "xtask/Cargo.toml",
        "xtask/src/main.rs",
    ] {
        sandbox.write(
            name,
            file(CI, name).replace("../../tooldef", root().to_str().unwrap()),
        );
    }
    sandbox.write(
        "my-server/Cargo.toml",
        "[package]\nname = 'my-server'\nedition = '2024'",
    );
    sandbox.write("my-server/src/main.rs", mock::SOURCE);
    // The checkout's versions are downloaded already, and a lasting target folder makes a second run quick.
    std::fs::copy(root().join("Cargo.lock"), sandbox.path("Cargo.lock")).unwrap();
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/own-xtask");
    let run = |script: &str| {
        shell(
            &sandbox,
            &format!("export CARGO_TARGET_DIR='{target}' CARGO_PROFILE_DEV_DEBUG=false\n{script}"),
        )
    };
    let serve = |name: &str| callable(&[name]).save(&sandbox, "script");
    let steps: Vec<_> = file(CI, ".github/workflows/tools.yml")
        .lines()
        .filter_map(|line| Some(line.split_once("run: ")?.1))
        .collect();
    let record = blocks(CI, "sh")
        .find(|block| block.starts_with("cargo"))
        .unwrap();

    serve("a");
    run(record).exits(0);
    publish(&sandbox);
    sandbox.write("README.md", "A pull request that changes no tool.");
    commit(&sandbox);
    run(&steps.join("\n")).exits(0);

    serve("renamed");
    run(steps[0]).exits(1).says("cargo xtask snapshot");
    run(record).exits(0);
    commit(&sandbox);
    run(steps[1]).exits(1).says("::error ");
}

#[test]
#[ignore = "needs Git"]
fn the_help_of_snapshot_and_check_has_examples_that_work() {
    let sandbox = project();
    sandbox.write("tooldef.toml", file(CI, "tooldef.toml"));
    for command in ["snapshot", "check"] {
        let help = sandbox.run([command, "--help"]).exits(0).stdout;
        shell(&sandbox, help.split_once("Examples:").unwrap().1).exits(0);
        publish(&sandbox);
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(["--help"]).exits(0).stdout;
    let rows = help
        .split_once("Commands:\n")
        .unwrap()
        .1
        .lines()
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = rows
        .filter_map(|row| row.split(' ').nth(2))
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() >= 7, "{help}");
    for command in commands {
        let help = sandbox
            .run([command, "--help"])
            .exits(0)
            .says("Example")
            .stdout;
        assert!(
            help.split_once("Example")
                .unwrap()
                .1
                .contains(&format!("tooldef {command}")),
            "{help}"
        );
    }
}

#[test]
#[ignore = "needs Git"]
fn a_team_gets_through_a_baseline_a_break_and_its_acceptance() {
    let sandbox = project();
    let serve = |names: &[&str]| callable(names).save(&sandbox, "server.js");
    let workflow = file(CI, ".github/workflows/tools.yml").replace("cargo xtask", "tooldef");
    let steps = workflow
        .lines()
        .filter_map(|line| Some(line.split_once("run: ")?.1));
    let steps = steps.collect::<Vec<_>>().join("\n");
    let step = |word: &str| blocks(CI, "sh").find(|block| block.contains(word)).unwrap();

    serve(&["old name", "a", "b"]);
    sandbox.write("tooldef.toml", file(CI, "tooldef.toml"));
    shell(&sandbox, step("tooldef snapshot")).exits(1);
    shell(&sandbox, step("--write-baseline")).exits(0);
    let settings = sandbox.read("tooldef.toml") + file(CI, "In");
    sandbox.write("tooldef.toml", &settings);
    shell(&sandbox, "tooldef check").exits(0);
    commit(&sandbox);

    serve(&["old name", "b"]);
    shell(&sandbox, "tooldef snapshot").exits(0);
    commit(&sandbox);
    let log = shell(&sandbox, &steps).exits(1).stdout;
    let entry = log
        .split("\n\n")
        .find(|block| block.starts_with("[[accept]]"))
        .unwrap();
    let entry: Vec<_> = entry
        .lines()
        .take_while(|line| !line.starts_with("::"))
        .collect();
    sandbox.write(
        "tooldef.toml",
        settings
            + &entry
                .join("\n")
                .replace("TODO: why this is meant", "Nobody calls it."),
    );
    shell(&sandbox, &steps).exits(0);
    assert!(sandbox.read("bin/summary").starts_with("### Check passed"));
}

#[test]
fn the_examples_of_baselines_and_reviews_work() {
    let sandbox = project();
    let search = |most: u8| {
        let limit = json!({"type": "integer", "maximum": most});
        json!([{"name": "search", "inputSchema": {"type": "object", "properties": {"limit": limit}}}])
    };
    sandbox.write_json("old.json", &search(100));
    sandbox.write_json("tools.json", &search(50));
    sandbox.write(
        "tooldef.toml",
        blocks(CI, "toml")
            .filter(|block| block.contains("[[accept]]") || block.contains("[budget]"))
            .collect::<String>(),
    );
    shell(
        &sandbox,
        "tooldef diff old.json tools.json; tooldef snapshot tools.json",
    )
    .exits(0)
    .says("accepted");
    shell(
        &sandbox,
        blocks(CI, "sh")
            .find(|block| block.contains("report.md"))
            .unwrap(),
    )
    .exits(0);
    assert!(sandbox.read("report.md").starts_with("### Check passed"));

    sandbox.write_json("tools.json", &list(&["old name"]));
    shell(&sandbox, blocks(LINT, "sh").next().unwrap())
        .exits(0)
        .says("in the baseline");
}

#[test]
fn the_report_on_a_host_ends_as_the_manual_shows() {
    let sandbox = project();
    sandbox.write("mcp.json", blocks(HOSTS, "json").next().unwrap());
    Script::new()
        .serves(list(&["a"]))
        .save(&sandbox, "notes.js");
    let tools = json!({"tools": [tool("a"), without_properties("find_place")]});
    Script::new().serves(tools).save(&sandbox, "maps.js");
    let session = blocks(HOSTS, "console").next().unwrap();
    let (command, ending) = session["$ ".len()..].split_once("\n...\n").unwrap();
    let run = shell(&sandbox, command).exits(1);
    assert!(run.stdout.ends_with(ending), "{run}");
}
