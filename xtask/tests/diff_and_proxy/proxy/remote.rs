//! `tooldef proxy --url`, between the test and a mock server.

use super::{DRAFT_07, MODERN, Session, reply, request, tool};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use tooldef_test_support::Sandbox;
use tooldef_test_support::mock::http::{Request, Response, Server};

mod failures;
mod headers;
mod sessions;

const PROGRESS: &str = r#"{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1,"progress":1}}"#;

fn connect(url: &str, flags: &[&str]) -> Session {
    let sandbox = Sandbox::new();
    Session::of(
        sandbox.command([&["proxy", "--url", url], flags].concat()),
        sandbox,
    )
}

/// A proxy that has been through `initialize`.
fn greeted(server: &Server, flags: &[&str]) -> Session {
    let mut proxy = connect(&server.url, flags);
    proxy.send(request(0, "initialize"));
    assert_eq!(proxy.message()["result"]["serverInfo"]["name"], "mock");
    proxy.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
    proxy
}

/// A server that numbers its sessions from 1, has no stream of its own, and leaves other requests to `answer`.
fn with_sessions(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Server {
    let sessions = AtomicUsize::new(1);
    Server::start(move |request| match request.method() {
        "initialize" => {
            let session = sessions.fetch_add(1, Ordering::SeqCst).to_string();
            request
                .serve(Value::Null)
                .header("mcp-session-id", &session)
        }
        _ if request.verb == "GET" && request.header("last-event-id").is_none() => {
            Response::new(405, "text/plain", "")
        }
        method if request.verb == "DELETE" || method.starts_with("notifications/") => {
            request.serve(Value::Null)
        }
        _ => answer(request),
    })
}

fn call(id: usize, name: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name}})
}

fn stateless(mut request: Value) -> Value {
    request["params"]["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    request
}

fn cancellation(id: usize) -> String {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
        .to_string()
}

fn done(request: &Request) -> Response {
    Response::json(200, request.reply(json!({"content": []})))
}

fn sent(server: &Server, method: &str) -> Vec<Request> {
    let mut requests = server.requests();
    requests.retain(|request| request.method() == method);
    requests
}

/// Waits for something that is sure to happen. The limit only keeps a failure from hanging.
#[track_caller]
fn eventually(has_happened: impl Fn() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Session {
    fn message(&mut self) -> Value {
        serde_json::from_str(&self.receive()).unwrap()
    }

    fn exchange(&mut self, request: Value) -> Value {
        self.send(request.to_string());
        self.message()
    }
}

#[test]
fn a_list_is_converted_within_a_session_that_is_then_ended() {
    let server =
        with_sessions(|_| Response::events(format!("data: {}\n\n", reply(1, &tool(DRAFT_07)))));
    let mut proxy = greeted(&server, &["-H", "X-Key: abc"]);
    proxy.send(request(1, "tools/list"));
    let end = proxy.close();
    assert!(end.status.success(), "{}", end.stderr);
    assert_eq!(
        String::from_utf8(end.stdout).unwrap(),
        reply(1, &tool(MODERN)) + "\n"
    );
    let requests = server.requests();
    assert_eq!(requests[1].method(), "notifications/initialized");
    assert!(requests.iter().any(|request| request.verb == "DELETE"));
    for request in &requests[1..] {
        let headers =
            ["mcp-session-id", "mcp-protocol-version", "x-key"].map(|name| request.header(name));
        assert_eq!(headers, ["1", "2025-06-18", "abc"].map(Some));
    }
}

#[test]
fn a_stdio_client_is_not_told_to_remove_its_way_to_the_server() {
    let server =
        with_sessions(|_| Response::events(format!("data: {}\n\n", reply(1, &tool(MODERN)))));
    let mut proxy = greeted(&server, &[]);
    proxy.send(request(1, "tools/list"));
    let said = proxy.close().stderr;
    assert!(
        said.contains("a client that speaks HTTP") && !said.contains("removed"),
        "{said}"
    );
}

#[test]
fn remote_tools_are_adapted_or_hidden_and_their_calls_mapped_back() {
    let server = Server::start(|request| {
        let region = json!({"type": "string", "x-mcp-header": "Region"});
        let schema = json!({"type": "object", "properties": {"the region": region}});
        let tools = ["maps.find", "drop"].map(|name| json!({"name": name, "inputSchema": schema}));
        match request.method() {
            "tools/call" => done(request),
            _ => request.serve(json!({"tools": tools})),
        }
    });
    let mut proxy = connect(&server.url, &["--client", "claude", "--hide", "drop"]);
    let list = proxy.exchange(stateless(
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    ));
    let [tool] = &list["result"]["tools"].as_array().unwrap()[..] else {
        panic!("{list}");
    };
    let name = tool["name"].as_str().unwrap();
    let argument = tool["inputSchema"]["properties"]
        .as_object()
        .unwrap()
        .keys()
        .next()
        .unwrap();
    assert!(!name.contains('.') && !argument.contains(' '), "{tool}");
    let mut request = stateless(call(2, name));
    request["params"]["arguments"] = json!({argument: "eu"});
    assert_eq!(
        proxy.exchange(request)["result"],
        json!({"content": [], "resultType": "complete"})
    );
    assert!(proxy.exchange(stateless(call(3, "drop")))["error"].is_object());
    let [call] = &sent(&server, "tools/call")[..] else {
        panic!("{:?}", server.requests());
    };
    assert_eq!(
        call.body["params"]["arguments"],
        json!({"the region": "eu"})
    );
    assert_eq!(
        ["mcp-name", "mcp-param-region"].map(|name| call.header(name)),
        ["maps.find", "eu"].map(Some)
    );
}

#[test]
fn a_message_keeps_its_text_both_ways_and_arrives_as_one_line() {
    let odd = format!(
        r#"[1e999,123456789012345678901234567890,"\ud83d",{}{}]"#,
        "[".repeat(200),
        "]".repeat(200)
    );
    let response = format!("{{\"id\":\"\\u0061\",\r\n\"result\":{odd}}}\n");
    let server = with_sessions(move |_| Response::json(200, &response));
    let mut proxy = greeted(&server, &[]);
    let line = format!(r#"{{"jsonrpc":"2.0","method":"x","params":{odd},"id":"a"}}"#);
    proxy.send(&line);
    assert_eq!(
        proxy.receive(),
        format!("{{\"id\":\"\\u0061\",  \"result\":{odd}}}")
    );
    assert!(server.requests().iter().any(|request| request.text == line));
    proxy.send("not JSON");
    assert_eq!(proxy.message()["error"]["code"], -32700);
}

#[test]
fn calls_run_at_once_and_those_past_the_limit_wait_their_turn() {
    const AT_ONCE: usize = 20;
    const CALLS: usize = 240;
    let meeting = Barrier::new(AT_ONCE);
    let server = with_sessions(move |request| {
        meeting.wait();
        done(request)
    });
    let mut proxy = greeted(&server, &[]);
    for id in 0..CALLS {
        proxy.send(call(id, "a").to_string());
    }
    let replies = (0..CALLS).map(|_| proxy.message());
    let ids: BTreeSet<_> = replies
        .filter(|reply| reply["result"].is_object())
        .map(|reply| reply["id"].as_u64())
        .collect();
    assert_eq!(ids.len(), CALLS);
}

#[test]
fn a_call_that_is_cancelled_while_it_waits_its_turn_is_never_sent() {
    const AT_ONCE: usize = 200;
    let server = with_sessions(|_| Response::events(": working\n\n").left_open());
    let mut proxy = greeted(&server, &[]);
    for id in 0..AT_ONCE {
        proxy.send(call(id, "a").to_string());
        eventually(|| sent(&server, "tools/call").len() > id);
    }
    let was_sent = |id: usize| {
        let calls = sent(&server, "tools/call");
        calls.iter().any(|call| call.body["id"] == id)
    };
    let (cancelled, next) = (AT_ONCE, AT_ONCE + 1);
    proxy.send(call(cancelled, "a").to_string());
    proxy.send(call(next, "a").to_string());
    proxy.send(cancellation(cancelled));
    proxy.send(cancellation(0));
    eventually(|| was_sent(next));
    assert!(!was_sent(cancelled));
}

#[test]
fn a_client_may_write_all_its_requests_before_it_reads() {
    const CALLS: usize = 20;
    let padding = "x".repeat(100_000);
    let server =
        with_sessions(|request| Response::json(200, request.reply(request.body["params"].clone())));
    let mut proxy = greeted(&server, &[]);
    for id in 0..CALLS {
        proxy.send(call(id, &padding).to_string());
        eventually(|| sent(&server, "tools/call").len() > id);
    }
    let stdout = String::from_utf8(proxy.close().stdout).unwrap();
    assert_eq!(stdout.matches(&padding).count(), CALLS);
}

#[test]
fn a_cancelled_call_loses_its_stream_and_gets_no_reply_in_either_era() {
    for has_initialize in [true, false] {
        let server =
            with_sessions(|_| Response::events(format!("data: {PROGRESS}\n\n")).left_open());
        let (mut proxy, request) = match has_initialize {
            true => (greeted(&server, &[]), call(7, "a")),
            false => (connect(&server.url, &[]), stateless(call(7, "a"))),
        };
        proxy.send(request.to_string());
        assert_eq!(proxy.receive(), PROGRESS);
        proxy.send(cancellation(7));
        eventually(|| server.abandoned().len() == 1);
        assert_eq!(proxy.close().stdout, b"");
        assert_eq!(
            sent(&server, "notifications/cancelled").len(),
            usize::from(has_initialize)
        );
    }
}

#[test]
fn the_servers_own_stream_is_reopened_and_its_requests_are_answered() {
    let streams = AtomicUsize::new(0);
    let server = Server::start(move |received| match &*received.verb {
        "GET" if streams.fetch_add(1, Ordering::SeqCst) == 0 => Response::none(),
        "GET" => Response::events(format!("data: {}\n\n", request(0, "roots/list"))).left_open(),
        _ => received.serve(Value::Null),
    });
    let mut proxy = greeted(&server, &[]);
    assert_eq!(proxy.message()["method"], "roots/list");
    let answer = json!({"jsonrpc": "2.0", "id": 0, "result": {"roots": []}});
    proxy.send(answer.to_string());
    assert!(proxy.close().status.success());
    assert!(
        server
            .requests()
            .iter()
            .any(|request| request.body == answer)
    );
}

#[test]
fn a_reply_may_spell_the_id_in_another_way() {
    let server = Server::start(|_| Response::json(200, r#"{"jsonrpc":"2.0","id":1,"result":{}}"#));
    let mut proxy = connect(&server.url, &[]);
    proxy.send(request("1.0", "ping"));
    assert_eq!(proxy.message()["result"], json!({}));
}

#[test]
fn a_wrong_command_line_is_refused_before_anything_is_sent() {
    let server = Server::start(done);
    let cases: [(&[&str], &str); 4] = [
        (&["--url", "no-scheme"], "the URL is not valid"),
        (&["--url", &server.url, "--", "node"], "cannot be used with"),
        (
            &["--url", &server.url, "-H", "X-Key: ${NOT_SET_HERE}"],
            "`NOT_SET_HERE` is not set",
        ),
        (
            &[
                "--url",
                &server.url,
                "-H",
                "Authorization:",
                "Bearer",
                "s3cr3t",
            ],
            "--header",
        ),
    ];
    for (flags, cause) in cases {
        Sandbox::new()
            .run([&["proxy"], flags].concat())
            .exits(2)
            .says(cause)
            .never_says("s3cr3t");
    }
    assert!(server.requests().is_empty());
}
