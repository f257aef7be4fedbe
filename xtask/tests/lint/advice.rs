//! The commands that reports suggest: they name the right source, mend what they say, and hold no secret.

use serde_json::{Value, json};
use tooldef_test_support::mock::{PROGRAM, Script, http};
use tooldef_test_support::{Run, Sandbox};

fn list(input: Value) -> Value {
    json!({"tools": [{"name": "tag", "description": "Tags.", "inputSchema": input}]})
}

fn without_items() -> Value {
    list(json!({"type": "object", "properties": {"tags": {"type": "array"}}}))
}

/// Only `openai-strict` refuses it, and `gemini` refuses the form that it gets for that client alone.
fn with_optional_argument() -> Value {
    list(
        json!({"type": "object", "properties": {"all": {"type": "boolean"}}, "additionalProperties": false}),
    )
}

/// The words after `tooldef` of each command that the report suggests.
fn commands(run: &Run) -> Vec<Vec<String>> {
    let lines = run
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("  tooldef "));
    lines.map(|line| shlex::split(line).unwrap()).collect()
}

fn lint_host(sandbox: &Sandbox, entry: Value, clients: &str) -> Run {
    sandbox.write_json("host.json", &json!({"mcpServers": {"a": entry}}));
    sandbox.run(["lint", "--config", "host.json", "--client", clients])
}

#[test]
fn each_server_of_the_settings_gets_the_proxy_command_that_reaches_it() {
    let sandbox = Sandbox::new();
    Script::new()
        .serves(without_items())
        .save(&sandbox, "script");
    let remote = http::Server::start(|request| request.serve(without_items()));
    let (program, url) = (PROGRAM.as_str(), remote.url.as_str());
    let settings = format!(
        "[servers.a]\ncommand = [{program:?}, 'script']\n\
         [servers.b]\nurl = '{url}'\nheaders = {{ X-Key = 'h-s3cr3t' }}\n"
    );
    sandbox.write("tooldef.toml", settings);
    let proxy = ["proxy", "--client", "openai,vscode"];
    let expected = [
        [&proxy[..], &["--", program, "script"]].concat(),
        [
            &proxy[..],
            &["--url", url, "--header", "X-Key: [redacted X-Key]"],
        ]
        .concat(),
    ];
    assert_eq!(commands(&sandbox.run(["lint"]).exits(1)), expected);
    assert_eq!(
        commands(&sandbox.run(["lint", "--server", "a"])),
        expected[..1]
    );
}

#[test]
fn the_command_for_each_file_leaves_no_chosen_client_with_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write_json("a.json", &with_optional_argument());
    sandbox.write_json("b.json", &without_items());
    let lint = ["lint", "--client", "openai-strict,gemini"];
    let commands = commands(
        &sandbox
            .run([&lint[..], &["a.json", "b.json"]].concat())
            .exits(1),
    );
    assert_eq!(commands.len(), 2);
    for command in commands {
        let mended = sandbox.run(command).exits(0).stdout;
        sandbox
            .pipe([&lint[..], &["-"]].concat(), mended)
            .exits(0)
            .says("1 tool");
    }
}

#[test]
fn a_tool_that_is_only_left_out_is_said_to_be() {
    let lint = |input| {
        Sandbox::new()
            .pipe(["lint", "-"], list(input).to_string())
            .exits(1)
    };
    lint(json!({"type": "string"})).says("That leaves out 1 tool");
    lint(json!({"properties": {}}))
        .says("To mend")
        .never_says("leaves out");
}

#[test]
fn a_hosts_entry_suits_all_the_chosen_clients_or_their_conflict_is_named() {
    let sandbox = Sandbox::new();
    let entry = || json!({"command": *PROGRAM, "args": ["script"]});
    Script::new()
        .serves(with_optional_argument())
        .save(&sandbox, "script");
    lint_host(&sandbox, entry(), "openai-strict,gemini")
        .says("The proxy mends this.")
        .says(r#""--client", "openai-strict", "--client", "gemini""#);
    let input = json!({"type": "object", "properties": {"a-b": {"type": "string"}}});
    Script::new().serves(list(input)).save(&sandbox, "script");
    lint_host(&sandbox, entry(), "openai-strict,google-genai").says("cannot be served together");
}

#[test]
fn a_hosts_server_without_tools_is_not_said_to_be_usable() {
    let sandbox = Sandbox::new();
    Script::new()
        .serves(json!({"tools": []}))
        .save(&sandbox, "script");
    lint_host(
        &sandbox,
        json!({"command": *PROGRAM, "args": ["script"]}),
        "sdk",
    )
    .exits(0)
    .says("warning: a lists no tools")
    .says("a       0      no tools\n");
}

#[test]
fn a_header_is_repeated_only_if_it_just_names_a_variable() {
    let sandbox = Sandbox::new();
    let remote = http::Server::start(|request| request.serve(without_items()));
    let (plain, mixed) = (
        "Authorization: Bearer ${PART}",
        "Cookie: id=s3cr3t; part=${PART}",
    );
    let mut lint = sandbox.command(["lint", "--url", &remote.url, "-H", plain, "-H", mixed]);
    Run::of(lint.env("PART", "other-s3cr3t"), b"")
        .exits(1)
        .says(plain)
        .never_says("s3cr3t");
    let entry = json!({"url": remote.url, "headers": {"Cookie": "id=s3cr3t; part=${env:PART}"}});
    lint_host(&sandbox, entry, "openai")
        .says("--header")
        .never_says("s3cr3t");
}
