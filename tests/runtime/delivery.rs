//! Every request gets its reply: beside a busy handler, when it cannot be read, and after stdin has closed.

use crate::kit::*;
use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::Duration;
use tooldef_test_support::clients::{self, Listening};
use tooldef_test_support::programs::program;
use tooldef_test_support::projects::succeed;
use tooldef_tests::wire::{STATELESS, Wire};

fn start(name: &str, flags: &[&str]) -> Wire {
    let mut command = Command::new(program(name));
    Wire::start(command.args(flags).stderr(Stdio::null()), "2025-11-25")
}

fn work(id: u32, mode: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": "work", "arguments": {"mode": mode}}})
}

fn cancellation(id: u32) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

#[test]
fn pings_calls_and_cancellations_go_on_beside_a_handler_that_never_awaits() {
    let mut wire = start("load-server", &[]);
    for (id, mode) in [
        (1, "block_until_cancelled"),
        (2, "sleep_then_block_until_cancelled"),
    ] {
        // The pauses let the other worker fall asleep, which is when nobody reads the input.
        std::thread::sleep(Duration::from_millis(200));
        wire.send(&work(id, mode));
        std::thread::sleep(Duration::from_millis(200));
        assert_eq!(wire.request("ping", json!({}))["id"], "request");
        assert_eq!(
            wire.call("work", json!({"mode": "progress"}))["isError"],
            false
        );
        wire.send(&cancellation(id));
        let counted = wire.call("await_count", json!({"waiting": id, "cancelled": id}));
        assert_eq!(counted["isError"], false);
    }
}

/// Arguments that no parser in the server takes, each with words of the reason that it is refused for.
pub fn unreadable_arguments(size_limit: usize) -> Vec<(Vec<u8>, &'static str)> {
    let values = [
        (br#""cut \ud83d""#.to_vec(), "hex escape"),
        (br#""\ude00 \"id\":9,\\""#.to_vec(), "surrogate in"),
        (b"\"\xff\"".to_vec(), "invalid unicode"),
        (b"1e999".to_vec(), "out of range"),
        (b"NaN".to_vec(), "expected value"),
        (
            ["[".repeat(126), "]".repeat(126)].concat().into(),
            "recursion limit",
        ),
        (
            ["[".repeat(100_000), "]".repeat(100_000)].concat().into(),
            "recursion limit",
        ),
        (
            format!("\"{}\"", "x".repeat(size_limit + 500_000)).into(),
            "larger than the limit",
        ),
    ];
    let arguments = |value: Vec<u8>| [&br#"{"id":9,"text":"#[..], &value, b"}"].concat();
    values
        .map(|(value, cause)| (arguments(value), cause))
        .into()
}

#[test]
fn a_request_that_cannot_be_read_gets_one_reply_with_its_id() {
    let mut wire = start("echo-server", &[]);
    for (arguments, cause) in unreadable_arguments(16 << 20) {
        wire.send_bytes(br#"{"method":"tools/call","params":{"name":"echo","arguments":"#);
        wire.send_bytes(&arguments);
        wire.send_line("},\"jsonrpc\":\"2.0\", \"id\" : \"a, \\\"b\\\"\" }\n");
        let reply = wire.receive();
        assert_eq!(reply["id"], "a, \"b\"", "{reply}");
        assert!(
            reply["error"]["message"].as_str().unwrap().contains(cause),
            "{reply}"
        );
    }
    for (line, id) in [
        (r#"{"jsonrpc":"1.0","id":1,"method":"ping"}"#, json!(1)),
        (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, json!(1.5)),
        (r#"{"jsonrpc":"2.0","id":2}"#, json!(2)),
        (
            r#"{"jsonrpc":"2.0","id":3,"method":"ping","params":{"a"#,
            json!(3),
        ),
        (
            r#"[{"jsonrpc":"2.0","id":4,"method":"ping"},{"method":"a"}]"#,
            json!(4),
        ),
    ] {
        wire.send_line(&format!("{line}\n"));
        let reply = wire.receive();
        assert!(reply["id"] == id && reply["error"].is_object(), "{reply}");
    }
    wire.send_line(
        "not JSON\n\n{\"jsonrpc\":\"2.0\",\"method\":\"a\",\"params\":{\"id\":1e999}}\n",
    );
    wire.send_line(r#"{"jsonrpc":"2.0","id":"unended","method":"ping"}"#);
    let pong = json!({"jsonrpc": "2.0", "id": "unended", "result": {}});
    assert_eq!(wire.finish(), (vec![pong], true));
}

#[test]
fn a_handler_is_not_left_waiting_for_an_answer_that_cannot_come() {
    let mut wire = start("load-server", &[]);
    wire.send(&work(1, "list_roots"));
    let question = wire.receive();
    let id = &question["id"];
    wire.send_line(&format!(
        "{{\"jsonrpc\":\"2.0\",\"result\":{{\"roots\":[1e999]}},\"id\":{id}}}\n"
    ));
    assert!(
        wire.receive()["result"]
            .to_string()
            .contains("out of range")
    );

    wire.send(&work(2, "list_roots"));
    let (messages, is_success) = wire.finish();
    // The question and the reply are written by two tasks, in either order.
    let is_failure = |reply: &Value| reply["id"] == 2 && reply["result"]["isError"] == true;
    assert!(
        messages.iter().any(is_failure) && is_success,
        "{messages:?}"
    );
}

#[test]
fn a_slow_call_is_answered_after_stdin_closes() {
    let mut wire = start("load-server", &[]);
    wire.send(&work(1, "slow"));
    wire.send(&work(2, "until_cancelled"));
    wire.send(&cancellation(2));
    let (messages, is_success) = wire.finish();
    assert!(messages.len() == 1 && is_success, "{messages:?}");
    assert_eq!(messages[0]["result"]["isError"], false);
}

#[test]
fn a_slow_reader_gets_its_whole_reply_after_stdin_closes() {
    let mut wire = start("echo-server", &[]);
    let arguments = json!({"text": "x".repeat(1 << 20)});
    wire.send(&json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "echo", "arguments": arguments}}));
    wire.close();
    // rmcp's service loop waits for five seconds.
    std::thread::sleep(Duration::from_secs(6));
    let (messages, is_success) = wire.finish();
    assert!(messages[0]["result"]["structuredContent"] == arguments && is_success);
}

#[test]
fn past_the_drain_limit_a_call_is_answered_with_an_error_and_the_server_fails() {
    let mut wire = start("load-server", &["--impatient"]);
    wire.send(&work(1, "until_cancelled"));
    let (messages, is_success) = wire.finish();
    assert!(messages.len() == 1 && !is_success, "{messages:?}");
    assert_eq!(messages[0]["id"], 1);
    assert!(
        messages[0]["error"]
            .to_string()
            .contains("100ms after stdin closed")
    );
}

#[test]
fn a_subscription_does_not_keep_the_server_running() {
    let mut wire = Wire::start(&mut Command::new(program("load-server")), STATELESS);
    let filter = json!({"notifications": {"toolsListChanged": true}});
    let acknowledged = wire.request("subscriptions/listen", filter);
    assert_eq!(
        acknowledged["method"],
        "notifications/subscriptions/acknowledged"
    );
    assert_eq!(wire.finish(), (vec![], true));
}

/// What the TypeScript SDK sees in a situation of `delivery.mjs`. The server is a program or a URL.
fn typescript(situation: &str, server: impl AsRef<OsStr>) -> Value {
    let mut node = Command::new("node");
    node.arg(clients::path("delivery.mjs"));
    serde_json::from_str(&succeed(node.arg(situation).arg(server))).unwrap()
}

#[test]
#[ignore = "needs Node and Python"]
fn real_clients_are_answered_on_both_transports() {
    let listening = Listening::start(Command::new(program("load-server")).arg("--http"));
    for server in [program("load-server").as_os_str(), listening.url.as_ref()] {
        let mut python = Command::new(clients::path(".venv/bin/python"));
        let through = succeed(python.arg(clients::path("busy.py")).arg(server));
        assert_eq!(through.trim(), r#"["ping", "cancellation"]"#);
        let errors = typescript("unreadable", server);
        let causes = ["hex escape", "recursion limit", "larger than the limit"];
        for (index, cause) in causes.iter().enumerate() {
            assert!(errors[index].as_str().unwrap().contains(cause), "{errors}");
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn the_typescript_client_gets_a_late_reply() {
    assert_eq!(typescript("late", program("load-server"))["isError"], false);
}
