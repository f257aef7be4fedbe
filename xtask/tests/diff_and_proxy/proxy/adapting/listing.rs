//! The proxy lists the tools itself for a call whose tool it has not seen.

use super::{GEMINI, SEARCH, Transcript, call, listed_session, plain, search};
use crate::proxy::{Session, reply, request};
use serde_json::{Value, json};
use tooldef_test_support::Sandbox;
use tooldef_test_support::mock::{self, LIST, Script};

#[test]
fn a_call_before_any_list_makes_the_proxy_read_every_page_in_the_callers_revision() {
    let script = Script::new()
        .reply("\"cursor\"", json!({"tools": [search()]}))
        .reply(LIST, json!({"tools": [plain("first")], "nextCursor": "2"}))
        .reply("tools/call", json!({"content": []}));
    let revision = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    let modern = |id, size| {
        let mut call: Value =
            serde_json::from_str(&call(id, SEARCH, json!({"page_size": size}))).unwrap();
        call["params"]["_meta"] = revision.clone();
        call["params"]["_meta"]["progressToken"] = id.into();
        call.to_string()
    };
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    let seen = Transcript::of(
        GEMINI,
        script,
        &[modern(1, 1), cancel.to_string(), modern(2, 0)],
    );
    let methods: Vec<_> = seen
        .received
        .iter()
        .map(|message| &message["method"])
        .collect();
    assert_eq!(
        methods,
        [LIST, LIST, "tools/call", "notifications/cancelled"]
    );
    assert_eq!(seen.received[0]["params"]["_meta"], revision);
    assert_eq!(seen.calls()[0]["_meta"]["progressToken"], 1);
    assert_eq!(seen.reply(2)["result"]["resultType"], "complete");
}

#[test]
fn a_call_that_cannot_be_checked_is_answered_and_not_sent() {
    let refusing = Script::new().refuse(LIST, json!({"code": -32000, "message": "busy"}));
    let seen = Transcript::of(GEMINI, refusing, &[call(1, SEARCH, json!({}))]);
    assert!(
        seen.reply(1)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("busy")
    );
    assert!(seen.calls().is_empty());
}

#[test]
fn held_calls_are_answered_when_the_server_dies_over_the_list() {
    // So many that refusing them takes longer than the proxy needs to end.
    const CALLS: usize = 2_000;
    let sandbox = Sandbox::new();
    Script::new().on(LIST, "exit", 3).save(&sandbox, "script");
    let command = sandbox.command([&["proxy"], GEMINI, &["--", &mock::PROGRAM]].concat());
    let mut session = Session::of(command, sandbox);
    let calls: Vec<_> = (0..CALLS).map(|id| call(id, SEARCH, json!({}))).collect();
    session.send(format!("[{}]", calls.join(",")));
    let end = session.wait();
    let replies: Vec<Value> = serde_json::from_slice(&end.stdout).unwrap();
    assert_eq!((replies.len(), end.status.code()), (CALLS, Some(3)));
}

#[test]
fn a_changed_list_is_read_again_while_the_servers_own_requests_go_on() {
    let mut session = listed_session();
    session.relay(r#"{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}"#);
    session.send(call(2, SEARCH, json!({"page_size": 0})));
    let own = loop {
        let ping = request(9, "ping");
        session.send(format!("repeat\nsay {ping}"));
        let heard: Vec<_> = std::iter::repeat_with(|| session.receive())
            .take_while(|line| *line != ping)
            .collect();
        if let Some(own) = heard.iter().find(|line| line.contains("tooldef-proxy-")) {
            break serde_json::from_str::<Value>(own).unwrap();
        }
    };
    assert_eq!(
        session.relay(&request(0, "roots/list")),
        request(0, "roots/list")
    );
    let mut stricter = search();
    stricter["inputSchema"]["properties"]["page-size"] =
        json!({"type": "integer", "exclusiveMinimum": 9});
    session.send(format!("say {}", reply(&own["id"], &stricter.to_string())));
    assert!(session.receive().contains('9'));
}
