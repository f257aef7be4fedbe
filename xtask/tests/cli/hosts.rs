//! `--config` on the file in which a host names its servers.

use crate::{contents, list, stored, tool};
use serde_json::{Value, json};
use tooldef_test_support::mock::{PROGRAM, Script, http};
use tooldef_test_support::{Run, Sandbox};

/// The entry of a server that has `tools`.
pub fn entry(sandbox: &Sandbox, script: &str, tools: Value) -> Value {
    Script::new()
        .serves(json!({"tools": tools}))
        .save(sandbox, script);
    json!({"command": *PROGRAM, "args": [script]})
}

/// A tool for which OpenAI refuses the whole request.
pub fn without_properties(name: &str) -> Value {
    let root = json!({"type": "object", "allOf": [{"properties": {"a": {"type": "string"}}}]});
    json!({"name": name, "description": "Looks.", "inputSchema": root})
}

fn lint(sandbox: &Sandbox, servers: &Value, flags: &str) -> Run {
    sandbox.write_json(
        "host.json",
        &json!({"mcpServers": servers, "theme": "dark"}),
    );
    let before = sandbox.read("host.json");
    let run = sandbox.run(format!("lint --config host.json {flags}").split_whitespace());
    assert_eq!(sandbox.read("host.json"), before);
    run
}

fn row(run: &Run, server: &str) -> String {
    let line = run.stdout.lines().rfind(|line| line.starts_with(server));
    line.unwrap()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_advice_promises_no_more_than_the_proxy_does() {
    let sandbox = Sandbox::new();
    let mut old = tool("old");
    old["outputSchema"] =
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "type": "object"});
    let servers = json!({"a": entry(&sandbox, "a", json!([old]))});
    lint(&sandbox, &servers, "--client claude")
        .says("costs claude all of its tools")
        .says("mends this.");

    // The proxy does not translate between revisions.
    let mut greeting = tooldef_test_support::mock::greeting();
    greeting["protocolVersion"] = "1999-01-01".into();
    Script::new()
        .reply(tooldef_test_support::mock::INITIALIZE, greeting)
        .reply(tooldef_test_support::mock::LIST, json!({"tools": [old]}))
        .save(&sandbox, "a");
    lint(&sandbox, &servers, "--client claude").says("does not mend this.");
    sandbox
        .run(["lint", "--", &PROGRAM, "a"])
        .exits(1)
        .never_says("To mend");
}

#[test]
fn a_baseline_of_a_shared_limit_survives_reordering_the_servers() {
    let sandbox = Sandbox::new();
    let tools: Value = (0..70).map(|n| tool(&format!("t{n}"))).collect();
    let server = entry(&sandbox, "script", tools);
    lint(
        &sandbox,
        &json!({"a": server, "b": server}),
        "--write-baseline b.json",
    )
    .says("too-many-tools");
    for flags in ["", "--server b"] {
        let flags = format!("--baseline b.json --deny-warnings {flags}");
        lint(&sandbox, &json!({"b": server, "a": server}), &flags)
            .exits(0)
            .never_says("unused");
    }
}

#[test]
fn the_table_names_the_culprit_and_the_printed_entry_mends_it() {
    let sandbox = Sandbox::new();
    let mut servers = json!({
        "My notes": entry(&sandbox, "notes", json!([tool("note")])),
        "maps": entry(&sandbox, "maps", json!([tool("go"), without_properties("look")])),
        "off": {"command": "./never", "disabled": true},
    });
    let run = lint(&sandbox, &servers, "--client sdk,openai").exits(1);
    assert_eq!(row(&run, "My notes"), "My notes 1 all 0, due to maps");
    assert_eq!(row(&run, "maps"), "maps 2 all 0 of 2");
    assert!(run.stdout.trim_end().ends_with("disabled"));
    let run = run.says("`maps` costs openai the tools of every server");

    let printed = &run.stdout[run.stdout.find("\"maps\": {").unwrap()..];
    let printed: Value =
        serde_json::from_str(&format!("{{{}}}}}", printed.split_once("\n}").unwrap().0)).unwrap();
    let report = lint(&sandbox, &servers, "--client sdk,openai --format json").json();
    assert_eq!(
        report["culprits"],
        json!([{"server": "maps", "clients": ["openai"], "proxy": printed["maps"]}])
    );
    assert_eq!(
        report["usable"][1],
        json!({"server": "My notes", "client": "openai", "tools": 0, "total": 1})
    );

    servers["maps"] = printed["maps"].clone();
    servers["maps"]["command"] = json!(env!("CARGO_BIN_EXE_tooldef"));
    let run = lint(&sandbox, &servers, "--client sdk,openai").exits(0);
    assert_eq!(
        [row(&run, "My notes"), row(&run, "maps")],
        ["My notes 1 all all", "maps 2 all all"]
    );
}

#[test]
fn the_entry_for_the_proxy_holds_no_secret() {
    let sandbox = Sandbox::new();
    let tools = json!([without_properties("look")]);
    let mut local = entry(&sandbox, "local", tools.clone());
    local["args"] = json!([
        "local",
        "--api-key",
        "arg-s3cr3t",
        "--token",
        "${env:UNSET_HERE}"
    ]);
    local["env"] = json!({"KEY": "env-s3cr3t"});
    let remote = http::Server::start(move |request| request.serve(json!({"tools": tools})));
    let headers = json!({"X-Key": "h-s3cr3t", "X-Id": "id ${env:UNSET_HERE}"});
    let url = format!("{}?key=url-s3cr3t", remote.url);
    let servers =
        json!({"local": local, "remote": {"type": "http", "url": url, "headers": headers}});
    for format in ["text", "json", "github", "markdown"] {
        let run = lint(&sandbox, &servers, &format!("--format {format}")).exits(1);
        run.says(r#""${env:UNSET_HERE}""#)
            .says("X-Id: id ${env:UNSET_HERE}")
            .says("--url")
            .never_says("s3cr3t");
    }
    assert_eq!(remote.requests()[0].header("x-key"), Some("h-s3cr3t"));
}

#[test]
fn a_faulty_entry_costs_only_its_own_server() {
    let sandbox = Sandbox::new();
    let servers = json!({
        "gone": {"command": "./gone"},
        "empty": {},
        "odd": {"command": "a", "args": "s3cr3t"},
        "asks": {"command": "a", "env": {"KEY": "${input:api-key}"}},
        "fine": entry(&sandbox, "fine", json!([tool("a")])),
    });
    let run = lint(&sandbox, &servers, "--client sdk").exits(2);
    assert_eq!(
        [row(&run, "gone"), row(&run, "fine")],
        ["gone failed", "fine 1 all"]
    );
    let run = run
        .says("server `empty`: its entry needs a `command`")
        .says("server `odd`: its `args` must be");
    run.says("`TOOLDEF_INPUT_API_KEY`").never_says("s3cr3t");
    lint(&sandbox, &servers, "--server fine").exits(0);
    lint(&sandbox, &json!({}), "")
        .exits(2)
        .says("host.json: it names no servers");
    sandbox.write("host.json", "{\"mcpServers\": {\n\"a\": {} \"b\": {}}}");
    sandbox
        .run(["lint", "--config", "host.json"])
        .exits(2)
        .says("not valid JSON at line 2");
}

#[test]
fn the_variables_and_comments_of_each_host_are_read() {
    let sandbox = Sandbox::new();
    let titled = json!({"tools": [{"name": "a", "title": "<A>|<B>|<C>|<D>|<E>|<F>"}]});
    Script::new().serves(titled).save(&sandbox, "app/script");
    sandbox.write("app/.env", "# Mine\nA=lost\nF=\"a file\"\n");
    let editor = format!(
        r#"// Mine
        {{"inputs": [{{"id": "mode", "default": "fast"}}], /* too */ "servers": {{"one/two": {{
            "type": "stdio", "command": {}, "args": ["${{workspaceFolder}}${{/}}script"], "envFile": "${{workspaceFolder}}/.env",
            "env": {{"A": "${{env:GIVEN}}", "B": "${{input:mode}}", "C": "${{UNSET_HERE:-c}}", "D": "${{UNSET_HERE}}", "E": 80, "G": null,}},
        }}}}}}"#,
        json!(*PROGRAM)
    );
    sandbox.write("app/.vscode/mcp.json", editor);
    let env = json!({"A": "${GIVEN}", "B": "b", "C": "c", "D": "d", "E": "e", "F": "f"});
    let servers = json!({"mcpServers": {"a": {"command": *PROGRAM, "env": env}}});
    sandbox.write_json("app/claude_desktop_config.json", &servers);
    sandbox.write_json("app/.mcp.json", &servers);
    let cases = [
        (".vscode/mcp.json", "set|fast|c|${UNSET_HERE}|80|a file"),
        ("claude_desktop_config.json", "${GIVEN}|b|c|d|e|f"),
        (".mcp.json", "set|b|c|d|e|f"),
    ];
    for (file, title) in cases {
        let mut command = sandbox.command(["snapshot", "--config", &format!("app/{file}")]);
        Run::of(command.env("GIVEN", "set"), b"").exits(0);
        assert_eq!(stored(&sandbox, "tool-snapshots")[0]["title"], title);
        std::fs::remove_dir_all(sandbox.path("tool-snapshots")).unwrap();
    }
}

#[test]
fn only_vs_code_reads_a_tilde_as_the_home_folder() {
    let sandbox = Sandbox::new();
    let mut server = entry(&sandbox, "home/script", json!([tool("a")]));
    server["args"] = json!(["~/script"]);
    for (table, code) in [("servers", 0), ("mcpServers", 2)] {
        sandbox.write_json("host.json", &json!({table: {"a": server}}));
        let mut command = sandbox.command(["lint", "--config", "host.json"]);
        command.env("HOME", sandbox.path("home"));
        Run::of(command.env("USERPROFILE", sandbox.path("home")), b"").exits(code);
    }
}

#[test]
fn an_empty_variable_is_set() {
    let sandbox = Sandbox::new();
    let mut server = entry(&sandbox, "script", json!([tool("a")]));
    server["args"] = json!(["script${EMPTY}${EMPTY:-lost}"]);
    sandbox.write_json(".mcp.json", &json!({"mcpServers": {"a": server}}));
    let mut command = sandbox.command(["lint", "--config", ".mcp.json"]);
    Run::of(command.env("EMPTY", ""), b"").exits(0);
}

#[test]
fn snapshots_of_a_host_stay_in_their_folder_and_leave_the_others_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tooldef.toml",
        crate::settings::server(&sandbox, "own", &["a"]),
    );
    sandbox.run(["snapshot"]).exits(0);
    let server = entry(&sandbox, "script", list(&["b"])["tools"].take());
    sandbox.write_json(
        "host.json",
        &json!({"mcpServers": {"../x": server, "X": server, "x": server}}),
    );
    sandbox.run(["snapshot", "--config", "host.json"]).exits(0);
    let before = contents(&sandbox.path("tool-snapshots"));
    assert_eq!(stored(&sandbox, "tool-snapshots").len(), 4);
    sandbox.run(["snapshot"]).exits(0);
    assert_eq!(contents(&sandbox.path("tool-snapshots")), before);
    sandbox.run(["check", "--config", "host.json"]).exits(0);
}

#[test]
fn the_servers_run_side_by_side() {
    // Neither server answers until the other has been asked too.
    let asked = std::sync::Arc::new(std::sync::atomic::AtomicU8::new(0));
    let start = |bit: u8| {
        let asked = asked.clone();
        http::Server::start(move |request| {
            let order = std::sync::atomic::Ordering::SeqCst;
            crate::eventually(|| asked.fetch_or(bit, order) == 0b11);
            request.serve(list(&["a"]))
        })
    };
    let (first, second) = (start(0b01), start(0b10));
    let servers = json!({"first": {"url": first.url}, "second": {"url": second.url}});
    lint(&Sandbox::new(), &servers, "").exits(0);
}

#[test]
fn tools_are_counted_across_servers_and_names_are_measured_with_their_prefix() {
    let sandbox = Sandbox::new();
    let many: Value = (0..70).map(|number| tool(&format!("t{number}"))).collect();
    let many = entry(&sandbox, "many", many);
    let named = entry(&sandbox, "named", json!([tool(&"n".repeat(40))]));
    let long_name = "s".repeat(30);
    let servers = json!({"first": many, "second": many, "s": named, &long_name: named});
    let found = |flags: &str| {
        let report = lint(
            &sandbox,
            &servers,
            &format!("--client vscode,cursor --format json {flags}"),
        )
        .json();
        let findings = report["findings"].as_array().unwrap().iter();
        findings
            .map(|finding| json!([finding["server"], finding["rule"]]))
            .collect::<Value>()
    };
    assert_eq!(
        found(""),
        json!([
            ["second", "too-many-tools"],
            [long_name, "tool-name-with-server"]
        ])
    );
    assert_eq!(found("--server second --server s"), json!([]));
}

#[test]
fn a_credential_in_a_json_argument_is_not_in_the_entry_for_the_proxy() {
    let sandbox = Sandbox::new();
    let mut server = entry(&sandbox, "script", json!([without_properties("look")]));
    let config = json!({"region": "north", "login": {"apiKey": "made-up-key"}});
    server["args"] = json!(["script", "--config", config.to_string()]);
    lint(&sandbox, &json!({"a": server}), "--client openai")
        .exits(1)
        .says("north")
        .says("[redacted apiKey]")
        .never_says("made-up-key");
}

#[test]
fn a_credential_of_the_environment_is_not_shown_where_an_argument_repeats_it() {
    let sandbox = Sandbox::new();
    let mut server = entry(&sandbox, "script", json!([without_properties("look")]));
    server["args"] = json!(["script", "--as", "made-up-key"]);
    server["env"] = json!({"API_KEY": "made-up-key"});
    for format in ["text", "json", "markdown"] {
        let flags = format!("--client openai --format {format}");
        lint(&sandbox, &json!({"a": server}), &flags)
            .exits(1)
            .says("redacted API_KEY")
            .never_says("made-up-key");
    }
}
