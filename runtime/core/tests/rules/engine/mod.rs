//! The patch kit's engine, with the test as both the client and the server.

mod calls;
mod exchange;
mod mends;
mod results;

use serde_json::{Value, json};
use std::sync::Arc;
use tooldef_core::patch::{Engine, Host, Kit, Options, Step};
use tooldef_core::rules::Client;

fn options(clients: &[Client]) -> Options {
    Options {
        clients: clients.to_vec(),
        host: Host::Proxy,
        ..Options::default()
    }
}

fn engine(options: Options) -> Engine {
    Engine::new(Arc::new(Kit::new(options).unwrap()), "own")
}

fn request(id: impl Into<Value>, method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params}).to_string()
}

fn call(id: usize, name: &str, arguments: Value) -> String {
    request(
        id,
        "tools/call",
        json!({"name": name, "arguments": arguments}),
    )
}

fn reply(id: impl Into<Value>, result: &Value) -> String {
    json!({"jsonrpc": "2.0", "id": id.into(), "result": result}).to_string()
}

#[track_caller]
fn only(messages: &[String]) -> Value {
    assert_eq!(messages.len(), 1, "{messages:?}");
    serde_json::from_str(&messages[0]).unwrap()
}

/// The result that the client gets when the server answers its `request`, whose id is 1, with `result`; and the log.
fn answered(engine: &mut Engine, request: &str, result: &Value) -> (Value, Vec<String>) {
    let _ = engine.from_client(request);
    let Step {
        passes,
        to_client,
        log,
        ..
    } = engine.from_server(&reply(1, result));
    (
        if passes {
            result.clone()
        } else {
            only(&to_client)["result"].take()
        },
        log,
    )
}

/// The tools that the client is shown of the server's.
fn list(engine: &mut Engine, tools: &[Value]) -> Vec<Value> {
    let (page, _) = answered(
        engine,
        &request(1, "tools/list", json!({})),
        &json!({"tools": tools}),
    );
    page["tools"].as_array().unwrap().clone()
}

const CLIENTS: [Client; 3] = [Client::Spec, Client::Sdk, Client::ClaudeCode];

fn text(text: &str) -> Value {
    json!([{"type": "text", "text": text}])
}

fn returning(member: Value) -> Value {
    let mut tool = json!({"name": "t", "inputSchema": {"type": "object", "properties": {}}});
    if !member.is_null() {
        tool["outputSchema"] =
            json!({"type": "object", "properties": {"v": member}, "additionalProperties": false});
    }
    tool
}

fn with_data(data: Value) -> Value {
    json!({"content": text(&data.to_string()), "structuredContent": data})
}

fn greeting(revision: &str) -> Value {
    json!({"protocolVersion": revision, "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}})
}

/// An engine that has agreed on `revision` and listed `tool`, and the tool as it is advertised.
fn session(clients: &[Client], tool: &Value, revision: &str) -> (Engine, Value) {
    let mut engine = engine(options(clients));
    answered(
        &mut engine,
        &request(1, "initialize", json!({})),
        &greeting(revision),
    );
    let advertised = list(&mut engine, std::slice::from_ref(tool)).remove(0);
    (engine, advertised)
}

fn called(engine: &mut Engine, result: &Value) -> (Value, Vec<String>) {
    answered(engine, &call(1, "t", json!({})), result)
}

fn leaflet() -> String {
    "Loosen the roots, shake off the old soil and water well afterwards. ".repeat(30)
}
