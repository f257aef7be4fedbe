//! `--client` and `--hide`: what the client is shown, and what reaches the server.

mod listing;

use super::{Session, request};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tooldef_test_support::Sandbox;
use tooldef_test_support::clients::{self, Client, Server};
use tooldef_test_support::mock::{self, LIST, Script};

const GEMINI: &[&str] = &["--client", "gemini"];

/// Gemini refuses its name, and something of each argument.
fn search() -> Value {
    json!({"name": "notes/search", "inputSchema": {"type": "object", "required": ["page-size"], "properties": {
        "page-size": {"type": "integer", "exclusiveMinimum": 0},
        "level": {"type": "integer", "enum": [1, 2]},
        "labels": {"type": "object", "additionalProperties": {"type": "number"}},
    }, "additionalProperties": false}})
}

/// It is a function of the true name alone, so clients' saved permissions outlast a release.
const SEARCH: &str = "notes_search_133f41";

fn plain(name: &str) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": {"a": {"type": "string"}}}})
}

fn call(id: usize, name: &str, arguments: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name, "arguments": arguments}}).to_string()
}

fn serving(tools: &[Value]) -> Script {
    Script::new()
        .reply(LIST, json!({"tools": tools}))
        .reply("tools/call", json!({"content": []}))
}

/// What passed on each side of the proxy.
struct Transcript {
    replies: Vec<Value>,
    received: Vec<Value>,
    /// The lines that the server got, as they were written.
    log: String,
    stderr: String,
}

impl Transcript {
    fn of(flags: &[&str], script: Script, lines: &[String]) -> Self {
        let sandbox = Sandbox::new();
        script.save(&sandbox, "script");
        sandbox.write("script.log", "");
        let run = sandbox
            .pipe(
                [&["proxy"], flags, &["--", &mock::PROGRAM]].concat(),
                lines.join("\n") + "\n",
            )
            .exits(0);
        let log = sandbox.read("script.log");
        let parse = |text: &str| {
            text.lines()
                .filter_map(|line| serde_json::from_str(line).ok())
                .collect()
        };
        Self {
            replies: parse(&run.stdout),
            received: parse(&log),
            log,
            stderr: run.stderr,
        }
    }

    fn reply(&self, id: usize) -> &Value {
        let replies: Vec<_> = self
            .replies
            .iter()
            .filter(|reply| reply["id"] == id)
            .collect();
        assert_eq!(replies.len(), 1, "{:?}", self.replies);
        replies[0]
    }

    fn refusal(&self, id: usize) -> &str {
        let result = &self.reply(id)["result"];
        assert_eq!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap()
    }

    fn calls(&self) -> Vec<&Value> {
        let calls = self
            .received
            .iter()
            .filter(|message| message["method"] == "tools/call");
        calls.map(|call| &call["params"]).collect()
    }
}

#[test]
fn a_call_in_the_advertised_form_reaches_the_server_in_the_true_one() {
    let arguments = json!({"page_size": 5, "level": "2", "labels": "{\"a\": 1.5}"});
    let lines = [request(1, LIST), call(2, SEARCH, arguments)];
    let seen = Transcript::of(GEMINI, serving(&[search()]), &lines);
    let tool = &seen.reply(1)["result"]["tools"][0];
    assert_eq!(tool["name"], SEARCH);
    let names: Vec<_> = tool["inputSchema"]["properties"]
        .as_object()
        .unwrap()
        .keys()
        .collect();
    assert_eq!(names, ["page_size", "level", "labels"]);
    let meant = json!({"name": "notes/search", "arguments": {"page-size": 5, "level": 2, "labels": {"a": 1.5}}});
    assert_eq!(seen.calls(), [&meant]);
    assert_eq!(seen.reply(2)["result"], json!({"content": []}));
}

#[test]
fn a_dropped_constraint_is_still_enforced_under_either_name() {
    let lines = [
        call(1, SEARCH, json!({"page_size": 0})),
        call(200, "notes/search", json!({"page-size": 0})),
        call(3, SEARCH, json!({"page_size": 1, "labels": "{\"a\": "})),
        call(4, SEARCH, json!({"page_size": 1, "page-size": 2})),
        call(5, SEARCH, json!([])),
    ];
    let seen = Transcript::of(GEMINI, serving(&[search()]), &lines);
    assert!(seen.calls().is_empty());
    assert!(seen.refusal(1).contains("/page-size") && seen.refusal(200).contains("/page-size"));
    assert!(seen.refusal(3).contains("/labels: expected JSON text"));
    assert!(seen.refusal(4).contains("given twice"));
    assert!(seen.refusal(5).contains("must be an object"));
    assert_eq!(seen.replies.len(), 5, "the proxy's own list stays its own");
}

#[test]
fn nothing_that_the_true_schema_refuses_reaches_the_server() {
    let mut rng = StdRng::seed_from_u64(12);
    let values = [
        json!(0),
        json!(1),
        json!(2),
        json!(1.5),
        json!("1"),
        json!("3"),
        json!(null),
        json!("{}"),
        json!("{\"a\": 1}"),
        json!("{\"a\": \"b\"}"),
        json!("[1]"),
        json!({"a": 1}),
        json!({"a": null}),
    ];
    let mut lines = Vec::new();
    for id in 0..600 {
        let mut arguments = json!({"page_size": 1});
        for _ in 0..rng.random_range(0..3) {
            let name = *["page_size", "page-size", "level", "labels", "other"]
                .choose(&mut rng)
                .unwrap();
            arguments[name] = values.choose(&mut rng).unwrap().clone();
        }
        lines.push(call(id, SEARCH, arguments));
    }
    let truth = jsonschema::validator_for(&search()["inputSchema"]).unwrap();
    for clients in ["gemini", "gemini,openai-strict"] {
        let seen = Transcript::of(&["--client", clients], serving(&[search()]), &lines);
        assert!(
            (200..400).contains(&seen.calls().len()),
            "{}",
            seen.calls().len()
        );
        for call in seen.calls() {
            assert!(truth.is_valid(&call["arguments"]), "{call}");
        }
        for id in 0..lines.len() {
            seen.reply(id);
        }
    }
}

#[test]
fn what_needs_no_mapping_keeps_its_bytes() {
    let odd = r#"{ "id":1, "method":"tools/call", "params":{"name":"plain","arguments":{"a":"\ud83d","n":1e999}} }"#;
    let wide =
        call(2, SEARCH, json!({"page_size": 7})).replace(":7", ":123456789012345678901234567890");
    let unlisted = call(3, "unlisted", json!({"any": 1}));
    let seen = Transcript::of(
        GEMINI,
        serving(&[search(), plain("plain")]),
        &[odd.to_owned(), wide, unlisted.clone()],
    );
    assert!(
        seen.log.contains(odd) && seen.log.contains(&unlisted),
        "{}",
        seen.log
    );
    assert!(
        seen.log
            .contains(r#""page-size":123456789012345678901234567890"#),
        "{}",
        seen.log
    );
}

#[test]
fn a_hidden_tool_is_neither_listed_nor_called() {
    let twice = r#"{"id":4,"method":"tools/call","params":{"name":"b","name":"wipe"}}"#;
    let lines = [
        request(1, LIST),
        call(2, "wipe", json!({})),
        call(3, "b", json!({"a": 1})),
        twice.to_owned(),
    ];
    let seen = Transcript::of(
        &["--hide", "wipe", "--hide", "wpie"],
        serving(&[plain("wipe"), plain("b")]),
        &lines,
    );
    assert_eq!(seen.reply(1)["result"]["tools"], json!([plain("b")]));
    assert_eq!(seen.reply(2)["error"]["code"], -32602);
    assert_eq!(seen.reply(4)["error"]["code"], -32602);
    assert_eq!(seen.calls(), [&json!({"name": "b", "arguments": {"a": 1}})]);
    assert!(
        seen.stderr
            .contains("`--hide wpie` names no tool of this server; did you mean `wipe`?")
    );

    for hidden in [SEARCH, "notes/search"] {
        let lines = [SEARCH, "notes/search"].map(|name| call(1, name, json!({"page_size": 1})));
        let seen = Transcript::of(
            &["--client", "gemini", "--hide", hidden],
            serving(&[search()]),
            &lines,
        );
        assert!(
            seen.calls().is_empty() && seen.replies.len() == 2,
            "{}",
            seen.log
        );
    }
}

#[test]
fn a_tool_that_cannot_be_fitted_costs_no_other() {
    let unfit = json!({"name": "unfit", "inputSchema": {"type": "string"}});
    let lines = [
        request(1, LIST),
        call(2, "unfit", json!({})),
        call(3, "b", json!({})),
    ];
    let seen = Transcript::of(
        &["--client", "claude"],
        serving(&[unfit, plain("b"), plain("b")]),
        &lines,
    );
    assert_eq!(seen.reply(1)["result"]["tools"], json!([plain("b")]));
    assert!(
        seen.reply(2)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("input-root-type")
    );
    assert_eq!(seen.calls().len(), 1);
    assert!(
        seen.stderr.contains("`unfit` was left out: ") && seen.stderr.contains("the same name")
    );
}

#[test]
fn the_valid_parts_of_an_invalid_schema_are_enforced() {
    let sloppy = json!({"name": "t", "inputSchema": {"type": "object", "properties": {
        "a": {"type": "STRING", "required": true}, "b": {"type": "uuid", "$ref": "other.json"}}}});
    let lines = [
        call(1, "t", json!({})),
        call(2, "t", json!({"a": {}})),
        call(3, "t", json!({"a": "", "b": 1})),
    ];
    let seen = Transcript::of(&["--client", "sdk,spec"], serving(&[sloppy]), &lines);
    assert!(seen.refusal(1).contains("/a") && seen.refusal(2).contains("/a"));
    assert_eq!(seen.calls().len(), 1);
}

/// A proxy for Gemini in front of the puppet, which has listed `search`.
fn listed_session() -> Session {
    let mut session = Session::start(GEMINI);
    session.list(&super::reply(1, &search().to_string()));
    session
}

#[test]
fn each_call_of_a_batch_is_ruled_on() {
    let mut session = listed_session();
    let [good, bad] =
        [(2, 1), (3, 0)].map(|(id, size)| call(id, SEARCH, json!({"page_size": size})));
    session.send(format!("[{good}, {bad}, {}]", request(4, "ping")));
    let answers: Value = serde_json::from_str(&session.receive()).unwrap();
    assert_eq!((&answers[0]["id"], answers.get(1)), (&json!(3), None));
    session.send("repeat");
    session.receive();
    let true_call = call(2, "notes/search", json!({"page-size": 1}));
    assert_eq!(
        session.receive(),
        format!("[{true_call},{}]", request(4, "ping"))
    );
}

#[test]
fn clients_that_cannot_be_served_together_are_named_before_the_server_starts() {
    Sandbox::new()
        .run([
            "proxy",
            "--client",
            "google-genai,openai-strict",
            "--",
            "no-such-server",
        ])
        .exits(2)
        .says("`openai-strict` and `google-genai` cannot be served together");
}

#[test]
#[ignore = "needs Node and Python"]
fn real_clients_call_a_real_server_in_the_strict_form() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("a.txt", "one\ntwo");
    let proxy = [
        env!("CARGO_BIN_EXE_tooldef"),
        "proxy",
        "--client",
        "openai-strict",
        "--",
        "node",
    ];
    let command = proxy
        .map(Into::into)
        .into_iter()
        .chain([clients::filesystem_server(), sandbox.path("")]);
    let server = Server::stdio(command);
    let calls = json!([
        {"name": "read_text_file", "arguments": {"path": file, "head": 1, "tail": null}},
        {"name": "read_text_file", "arguments": {"path": {}, "head": null, "tail": null}},
    ]);
    for client in Client::ALL {
        let report = client.drive(&server, &calls);
        let [read, refused] = [0, 1].map(|index| report.calls[index].as_ref().unwrap());
        assert_eq!(read["structuredContent"], json!({"content": "one"}));
        assert!(
            refused["content"][0]["text"]
                .as_str()
                .unwrap()
                .contains("/path")
        );
    }
}
