//! What the client gets of a faulty handshake, page or stream.

use super::{CLIENTS, answered, engine, greeting, only, options, reply, request};
use serde_json::json;
use tooldef_core::patch::Options;
use tooldef_core::rules::{Client, REVISIONS};

#[test]
fn a_page_of_the_stateless_revision_gets_the_most_cautious_values_and_a_number_stays_the_cursor() {
    let mut engine = engine(options(&[Client::ClaudeCode]));
    let meta = json!({"io.modelcontextprotocol/protocolVersion": REVISIONS[0]});
    let asked = request(1, "tools/list", json!({"_meta": meta}));
    let (mut page, _) = answered(&mut engine, &asked, &json!({"tools": [], "nextCursor": 2}));
    let cursor = page.as_object_mut().unwrap().remove("nextCursor").unwrap();
    assert_eq!(
        page,
        json!({"tools": [], "resultType": "complete", "ttlMs": 0, "cacheScope": "private"})
    );
    let next = engine.from_client(&request(
        2,
        "tools/list",
        json!({"cursor": cursor.as_str().unwrap()}),
    ));
    assert_eq!(only(&next.to_server)["params"], json!({"cursor": 2}));
}

#[test]
fn a_server_without_tools_lists_none_once_the_capability_is_declared_for_it() {
    let mut engine = engine(options(&[Client::Sdk]));
    let greeting = crate::tools::with(greeting(REVISIONS[1]), json!({"capabilities": {}}));
    answered(&mut engine, &request(1, "initialize", json!({})), &greeting);
    let _ = engine.from_client(&request(2, "tools/list", json!({})));
    let step =
        engine.from_server(r#"{"jsonrpc":"2.0","id":2,"error":{"code":-32601,"message":"no"}}"#);
    assert_eq!(only(&step.to_client)["result"], json!({"tools": []}));
}

#[test]
fn stray_output_goes_to_the_log_and_spoils_no_reply() {
    let mut engine = engine(options(&[Client::Sdk]));
    let ping = request(1, "ping", json!({}));
    let _ = engine.from_client(&ping);
    for line in [
        "[store] opened",
        r#"{"level":"info","id":1}"#,
        "[]",
        &format!("got {ping}"),
    ] {
        let step = engine.from_server(line);
        assert!(
            !step.passes && step.to_client.is_empty() && step.log[0].ends_with(line),
            "{step:?}"
        );
    }
    let pong = reply(1, &json!({}));
    let step = engine.from_server(&format!("sending {pong}"));
    assert_eq!((step.to_client, step.log.len()), (vec![pong.clone()], 1));
    assert!(
        !engine.from_server(&pong).passes,
        "the client has had that reply"
    );
}

#[test]
fn the_probe_is_answered_only_for_a_server_that_is_said_not_to_know_it() {
    let probe = request(1, "server/discover", json!({}));
    assert!(engine(options(&CLIENTS)).from_client(&probe).passes);
    let step = engine(Options {
        answers_discover: true,
        ..options(&[])
    })
    .from_client(&probe);
    assert!(!step.passes && step.to_server.is_empty());
    assert_eq!(only(&step.to_client)["error"]["code"], -32601);
}

#[test]
fn a_list_that_only_a_lenient_client_reads_passes_and_is_reported() {
    for clients in [&[][..], &CLIENTS] {
        let mut engine = engine(options(clients));
        let _ = engine.from_client(&request(1, "tools/list", json!({})));
        let step =
            engine.from_server(r#"{"jsonrpc":"2.0","id":1,"result":{"tools":[{"default":NaN}]}}"#);
        assert!(step.passes && step.log[0].contains("not valid JSON") && !engine.awaits_replies());
    }
}
