//! Each host's file is read as that host reads it.

use crate::{list, stored};
use serde_json::{Value, json};
use std::path::Path;
use tooldef_test_support::mock::{PROGRAM, Script, http};
use tooldef_test_support::{Run, Sandbox};

/// What Claude Code, Codex and gemini-cli did with such files.
const RECORDING: &str = include_str!("../../../tests/clients/hosts/recordings/files.json");

/// A home folder with a project in it, and servers that write down how they were started or reached.
struct Home {
    sandbox: Sandbox,
    root: String,
    web: http::Server,
}

impl Home {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let root = sandbox.path("").canonicalize().unwrap();
        let root = root.to_str().unwrap().to_owned();
        for folder in ["seen", "home/project/sub"] {
            std::fs::create_dir_all(sandbox.path(folder)).unwrap();
        }
        let tools = list(&["first", "second"]);
        Script::new().serves(&tools).save(&sandbox, "script");
        sandbox.write("serve", format!("exec '{}' '{root}/script'", *PROGRAM));
        let witness = include_str!("../../../tests/clients/hosts/witness.sh");
        sandbox.write("witness.sh", witness);
        let web = http::Server::start(move |request| request.serve(tools.clone()));
        Self { sandbox, root, web }
    }

    fn write(&self, name: &str, template: impl ToString) {
        let text = template.to_string().replace("@ROOT@", &self.root);
        let url = self.web.url.trim_end_matches("/mcp");
        self.sandbox.write(name, text.replace("@URL@", url));
    }

    /// Runs a command on the file `config`, in `folder`, with only these variables and the usual few.
    fn run(&self, words: &[&str], config: &str, folder: &str, variables: &Value) -> Run {
        let root = Path::new(&self.root);
        let mut command = self.sandbox.command(words);
        command.arg("--config").arg(root.join(config));
        command.current_dir(root.join(folder)).env_clear();
        command.env("PATH", "/usr/bin:/bin");
        command.env("HOME", root.join("home"));
        for (name, value) in variables.as_object().unwrap() {
            command.env(name, value.as_str().unwrap());
        }
        Run::of(&mut command, b"")
    }

    fn lint(&self, config: &str, variables: Value) -> Run {
        self.run(
            &["lint", "--client", "sdk"],
            config,
            "home/project",
            &variables,
        )
    }

    /// The lines that the server wrote down, or would have: none if it was not started.
    fn seen(&self, server: &str) -> Vec<String> {
        let written = std::fs::read_to_string(self.sandbox.path("seen").join(server));
        let written = written.unwrap_or_default().replace(&self.root, "@ROOT@");
        let mut lines = Vec::from_iter(written.lines().map(str::to_owned));
        let is_its = |request: &http::Request| request.path[1..].split('?').next() == Some(server);
        if let Some(request) = self.web.requests().into_iter().find(is_its) {
            lines.push(format!("url {}", request.path));
            let endings = (0..20).map(|number| number.to_string());
            let endings = endings.chain(["plain", "unset", "empty"].map(str::to_owned));
            let names = endings.map(|ending| format!("x-seen-{ending}"));
            for name in names.chain(["authorization".to_owned()]) {
                lines.extend(
                    request
                        .header(&name)
                        .map(|value| format!("header {name}={value}")),
                );
            }
        }
        lines.sort();
        lines
    }

    #[track_caller]
    fn saw(&self, server: &str, expected: &[&str]) {
        let seen = self.seen(server);
        for line in expected {
            assert!(seen.iter().any(|one| one == line), "{line} in {seen:#?}");
        }
    }
}

fn local(name: &str, args: &[&str], mut keys: Value) -> Value {
    keys["command"] = json!("sh");
    keys["args"] = json!([&["@ROOT@/witness.sh", name], args].concat());
    keys
}

#[test]
fn servers_are_started_as_the_real_hosts_start_them() {
    let recording: Value = serde_json::from_str(RECORDING).unwrap();
    let entries = recording["entries"].as_array().unwrap();
    assert!(entries.len() >= 10);
    for entry in entries {
        let home = Home::new();
        for (name, text) in entry["files"].as_object().unwrap() {
            home.write(name, text.as_str().unwrap());
        }
        let [config, folder] = ["config", "folder"].map(|key| entry[key].as_str().unwrap());
        let words = ["lint", "--client", "sdk", "--format", "json"];
        let run = home.run(&words, config, folder, &entry["variables"]);
        let is_recorded = |line: &String| match line.strip_prefix("env ") {
            Some(variable) => {
                let name = variable.split('=').next().unwrap();
                name.starts_with("SEEN_")
                    || recording["watched"]
                        .as_array()
                        .unwrap()
                        .contains(&json!(name))
                    || entry["variables"].get(name).is_some()
            }
            None => true,
        };
        let local = std::fs::read_dir(home.sandbox.path("seen")).unwrap();
        let local = local.map(|file| file.unwrap().file_name().into_string().unwrap());
        let reached = home.web.requests().into_iter();
        let reached =
            reached.map(|request| request.path[1..].split('?').next().unwrap().to_owned());
        let mut started = json!({});
        for server in local.chain(reached) {
            let seen = Vec::from_iter(home.seen(&server).into_iter().filter(is_recorded));
            let report = run.json();
            let mut usable = report["usable"].as_array().unwrap().iter();
            // The report names servers only if there are several.
            let is_its = |row: &&Value| row.get("server").is_none_or(|name| *name == server);
            let tools = &usable.find(is_its).expect(&run.stderr)["total"];
            started[&server] = json!({"seen": seen, "tools": tools});
        }
        let mut expected = entry["started"].clone();
        for server in expected.as_object_mut().unwrap().values_mut() {
            server["tools"] = json!(server["tools"].as_array().unwrap().len());
        }
        assert_eq!(started, expected, "{config} in {folder}\n{}", run.stderr);
    }
}

#[test]
fn each_skipped_server_and_each_entry_that_fails_in_its_host_is_explained() {
    let home = Home::new();
    let servers = json!({
        "fine": local("fine", &[], json!({})),
        "rejected": local("rejected", &[], json!({})),
        "helped": {"type": "http", "url": "@URL@/helped", "headersHelper": "touch @ROOT@/seen/helper"},
    });
    home.write("home/project/.mcp.json", json!({"mcpServers": servers}));
    let choices = "home/project/.claude/settings.local.json";
    home.write(choices, json!({"disabledMcpjsonServers": ["rejected"]}));
    home.lint("home/project/.mcp.json", json!({}))
        .exits(0)
        .says("`rejected` is disabled: `disabledMcpjsonServers` of")
        .says("`helped` is not checked");
    assert!(home.seen("helper").is_empty() && home.seen("helped").is_empty());

    home.write(choices, "{\"disabledMcpjsonServers\": [\"rejected\"");
    home.lint("home/project/.mcp.json", json!({}))
        .exits(2)
        .says("settings.local.json: not valid JSON");
    assert!(home.seen("rejected").is_empty());

    home.write(choices, "{}");
    let servers = json!({"line": {"command": "sh serve"}, "untyped": {"url": "@URL@/untyped"}});
    home.write("home/project/.mcp.json", json!({"mcpServers": servers}));
    home.lint("home/project/.mcp.json", json!({}))
        .exits(2)
        .says("Claude Code takes the whole of `command` for the program's name")
        .says(r#"without `"type": "http"`"#);
}

#[test]
fn claude_desktops_servers_get_only_the_usual_variables() {
    let home = Home::new();
    let server = local("a", &[], json!({"env": {"OWN": "${SECRET}"}}));
    home.write(
        "claude_desktop_config.json",
        json!({"mcpServers": {"a": server}}),
    );
    let variables = json!({"SECRET": "made-up", "USER": "me"});
    home.lint("claude_desktop_config.json", variables).exits(0);
    home.saw("a", &["env USER=me", "env OWN=${SECRET}"]);
    assert!(!home.seen("a").concat().contains("made-up"));
}

#[test]
fn vs_code_has_a_sandbox_a_profile_and_its_own_rules_for_variables() {
    let home = Home::new();
    let keys = json!({"env": {"GONE": null, "PATH": "/more"}, "cwd": "${input:folder}"});
    let servers = json!({
        "pipe": {"type": "http", "url": "unix:///never.sock#/mcp"},
        "boxed": local("boxed", &[], json!({"sandboxEnabled": true})),
        "own": local("own", &["${workspaceFolder:project}"], keys),
    });
    let inputs = json!([{"id": "folder", "default": "sub"}]);
    let file = "home/project/.vscode/mcp.json";
    home.write(file, json!({"servers": servers, "inputs": inputs}));
    let run = home.lint(file, json!({"GONE": "inherited"})).exits(0);
    assert!(run.stdout.contains("boxed   not checked") && home.seen("boxed").is_empty());
    let project = ["cwd @ROOT@/home/project/sub", "arg @ROOT@/home/project"];
    home.saw("own", &project);
    home.saw("own", &["env PATH=/usr/bin:/bin:/more"]);
    assert!(!home.seen("own").concat().contains("GONE"));

    let file = "home/.config/Code/User/mcp.json";
    let server = local("user", &["${workspaceFolder}"], json!({}));
    home.write(file, json!({"servers": {"user": server}}));
    home.lint(file, json!({})).exits(0);
    home.saw("user", &["cwd @ROOT@/home", "arg @ROOT@/home/project"]);
}

#[test]
fn the_files_of_opencode_zed_and_windsurf_are_read() {
    let home = Home::new();
    let variables = json!({"PLAIN": "plain"});
    home.write("home/key", "from a file\n");

    let command = [
        "sh",
        "@ROOT@/witness.sh",
        "open",
        "{env:PLAIN}",
        r#"{"a":1}"#,
    ];
    let servers = json!({
        "open": {"type": "local", "command": command, "environment": {"KEY": "{file:~/key}"}},
        "far": {"type": "remote", "url": "@URL@/far", "headers": {"x-seen-0": "{env:PLAIN}"}},
        "off": {"type": "local", "command": ["./never"], "enabled": false},
    });
    home.write("home/project/opencode.json", json!({"mcp": servers}));
    home.lint("home/project/opencode.json", variables.clone())
        .exits(0);
    home.saw(
        "open",
        &["arg plain", r#"arg {"a":1}"#, "env KEY=from a file"],
    );
    home.saw("far", &["header x-seen-0=plain"]);

    let servers = json!({"zed": local("zed", &["${PLAIN}"], json!({})), "ext": {"settings": {}}});
    let file = "home/.config/zed/settings.json";
    home.write(file, json!({"context_servers": servers}));
    let run = home.lint(file, variables.clone()).exits(0);
    run.says("`ext` is not checked: an extension starts it");
    home.saw("zed", &["arg ${PLAIN}", "cwd @ROOT@/home/project"]);

    let server = json!({"serverUrl": "@URL@/wind?a=${env:PLAIN}", "disabledTools": ["first"]});
    let file = "home/.codeium/windsurf/mcp_config.json";
    home.write(file, json!({"mcpServers": {"wind": server}}));
    home.run(&["snapshot"], file, "home", &variables).exits(0);
    home.saw("wind", &["url /wind?a=plain"]);
    let kept = stored(&home.sandbox, "home/tool-snapshots");
    assert_eq!(
        Vec::from_iter(kept.iter().map(|tool| &tool["name"])),
        ["second"]
    );
}

#[test]
fn the_entry_for_the_proxy_is_in_the_hosts_own_form_and_sends_what_the_host_would() {
    let home = Home::new();
    let tools = json!({"tools": [crate::hosts::without_properties("look")]});
    let faulty = http::Server::start(move |request| request.serve(tools.clone()));
    let variables = json!({"MY_TOKEN": "made-up-token", "ANTHROPIC_API_KEY": "made-up-key"});
    let lint = |file: &str, format: &str| {
        let words = ["lint", "--client", "openai", "--format", format];
        home.run(&words, file, "home/project", &variables)
    };

    let file = "home/.codex/config.toml";
    let url = &faulty.url;
    home.write(
        file,
        format!("[mcp_servers.a]\nurl = '{url}'\nbearer_token_env_var = 'MY_TOKEN'"),
    );
    let printed = lint(file, "text").exits(1).stdout;
    let entry = &printed[printed.find("[mcp_servers.").unwrap()..];
    let program = json!(env!("CARGO_BIN_EXE_tooldef")).to_string();
    home.write(
        file,
        entry
            .split("\n\n")
            .next()
            .unwrap()
            .replace("\"tooldef\"", &program),
    );
    lint(file, "text").exits(0);
    for request in faulty.requests() {
        assert_eq!(
            request.header("authorization"),
            Some("Bearer made-up-token")
        );
    }

    let file = "home/project/opencode.json";
    home.write(file, json!({"mcp": {"a": {"type": "remote", "url": url}}}));
    let proxy = &lint(file, "json").json()["culprits"][0]["proxy"];
    assert_eq!([&proxy["type"], &proxy["command"][1]], ["local", "proxy"]);

    // Claude Code would fill this variable in among the proxy's arguments.
    let file = "home/project/.mcp.json";
    let server = json!({"type": "http", "url": url, "headers": {"x-key": "${ANTHROPIC_API_KEY}"}});
    home.write(file, json!({"mcpServers": {"a": server}}));
    lint(file, "text")
        .exits(1)
        .says("--url")
        .never_says("ANTHROPIC");
}

#[test]
fn a_dollar_sign_before_a_variable_does_not_escape_it() {
    let sandbox = Sandbox::new();
    let tools = json!({"tools": [{"name": "a", "title": "<PRICE>"}]});
    Script::new().serves(tools).save(&sandbox, "script");
    let entry = json!({"command": *PROGRAM, "env": {"PRICE": "$${AMOUNT}"}});
    sandbox.write_json(".mcp.json", &json!({"mcpServers": {"a": entry}}));
    let mut command = sandbox.command(["migrate", "--config", ".mcp.json", "--server", "a"]);
    let list = Run::of(command.env("AMOUNT", "5"), b"").json();
    assert_eq!(list["tools"][0]["title"], "$5");
}

#[test]
fn a_dollar_sign_and_a_brace_that_meet_make_no_variable() {
    let home = Home::new();
    let headers = json!({"x-seen-0": "$${UNSET:-}{ANTHROPIC_API_KEY}", "x-seen-1": "5$"});
    let server = json!({"type": "http", "url": "@URL@/a", "headers": headers});
    let file = "home/project/.mcp.json";
    home.write(file, json!({"mcpServers": {"a": server}}));
    home.lint(file, json!({"ANTHROPIC_API_KEY": "made-up-key"}))
        .exits(0);
    let sent = ["header x-seen-0=${ANTHROPIC_API_KEY}", "header x-seen-1=5$"];
    home.saw("a", &sent);
}
