//! The headers in which a request of revision 2026-07-28 repeats parts of its body.

use super::{call, connect, done, sent, stateless};
use serde_json::json;
use tooldef_test_support::mock::http::{Response, Server};

#[test]
fn the_methods_of_events_name_their_event_in_a_header() {
    let server = Server::start(done);
    let mut proxy = connect(&server.url, &[]);
    for verb in ["poll", "stream", "subscribe", "unsubscribe"] {
        let method = format!("events/{verb}");
        proxy.exchange(stateless(
            json!({"jsonrpc": "2.0", "id": 1.0, "method": method, "params": {"name": "tide"}}),
        ));
        assert_eq!(sent(&server, &method)[0].header("mcp-name"), Some("tide"));
    }
}

#[test]
fn a_request_of_2026_07_28_is_repeated_in_headers_even_for_a_tool_that_was_never_listed() {
    let server = Server::start(|request| {
        match (request.method(), request.header("mcp-param-region")) {
            ("tools/list", _) => {
                let region = json!({"type": "string", "x-mcp-header": "Region"});
                request.serve(json!({"tools": [{"name": "é", "inputSchema": {"properties": {"region": region}}}]}))
            }
            (_, Some("eu")) => done(request),
            _ => Response::json(
                400,
                json!({"id": 1, "error": {"code": -32020, "message": "Header mismatch"}}),
            ),
        }
    });
    let mut request = stateless(call(1, "é"));
    request["params"]["arguments"] = json!({"region": "eu"});
    assert!(connect(&server.url, &[]).exchange(request)["result"].is_object());
    let last = server.requests().pop().unwrap();
    let headers = ["mcp-protocol-version", "mcp-method", "mcp-name"].map(|name| last.header(name));
    assert_eq!(
        headers,
        ["2026-07-28", "tools/call", "=?base64?w6k=?="].map(Some)
    );
}
