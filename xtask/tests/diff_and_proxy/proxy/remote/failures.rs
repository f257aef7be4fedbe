//! What the client of a remote server hears when a request fails, and which requests are made again.

use super::{PROGRESS, call, connect, done, greeted, request, sent, stateless, with_sessions};
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};
use tooldef_test_support::mock::http::{Response, Server};

#[test]
fn a_call_that_may_have_run_gets_an_error_and_is_never_repeated() {
    type Loss = fn() -> Response;
    let losses: [Loss; 7] = [
        || Response::new(302, "text/plain", "").header("location", "/outcome"),
        Response::none,
        || Response::events(": working\n\n"),
        || Response::events("id: 1\nretry: 1\ndata:\n\n"),
        || Response::json(200, r#"{"jsonrpc":"2.0","id":1,"res"#).header("content-length", "100"),
        || Response::new(503, "text/plain", "upstream reset").header("retry-after", "0"),
        || Response::new(502, "text/html", "<html>"),
    ];
    for loss in losses {
        let server = with_sessions(
            move |request| match request.body["params"]["name"].as_str() {
                Some("lost") => loss(),
                Some(_) => done(request),
                None if request.method() == "ping" => done(request),
                None => Response::new(404, "text/plain", "No such stream"),
            },
        );
        let mut proxy = greeted(&server, &[]);
        let reply = proxy.exchange(call(1, "lost"));
        assert_eq!(reply["id"], 1);
        assert!(
            reply["error"]["message"]
                .as_str()
                .unwrap()
                .contains("may have run"),
            "{reply}"
        );
        assert!(proxy.exchange(call(2, "next"))["result"].is_object());
        assert_eq!(sent(&server, "tools/call").len(), 2);
    }
}

#[test]
fn a_call_is_resumed_after_a_break_and_made_again_after_a_429() {
    let posts = AtomicUsize::new(0);
    let server = with_sessions(move |request| match request.header("last-event-id") {
        Some("e1") => Response::events("data: {\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n\n"),
        _ if posts.fetch_add(1, Ordering::SeqCst) == 0 => {
            Response::json(429, "").header("retry-after", "0")
        }
        _ => Response::events(format!(
            "id: e1\nretry: 1\ndata: {PROGRESS}\n\nid: e2\ndata: {{\"jso"
        )),
    });
    let mut proxy = greeted(&server, &[]);
    assert_eq!(
        proxy.exchange(call(1, "a"))["method"],
        "notifications/progress"
    );
    assert_eq!(proxy.message()["result"], json!({}));
    assert_eq!(sent(&server, "tools/call").len(), 2);
}

#[test]
fn a_call_is_resumed_after_an_outage() {
    let tries = AtomicUsize::new(0);
    let server = with_sessions(move |request| match request.header("last-event-id") {
        Some(_) if tries.fetch_add(1, Ordering::SeqCst) < 3 => Response::new(502, "text/plain", ""),
        Some(_) => Response::events("data: {\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n\n"),
        None => Response::events("id: e1\nretry: 1\ndata:\n\n"),
    });
    assert_eq!(
        greeted(&server, &[]).exchange(call(1, "a"))["result"],
        json!({})
    );
    assert_eq!(sent(&server, "tools/call").len(), 1);
}

#[test]
fn a_call_that_is_answered_with_an_http_error_runs_once_and_keeps_that_error() {
    for (status, code, message) in [
        (404, -32002, "invoice 7 not found"),
        (400, -32602, "the yoga session is full"),
        (500, -32020, "application error"),
        (403, -32001, "not in this plan"),
    ] {
        let error = json!({"code": code, "message": message});
        let body = json!({"jsonrpc": "2.0", "id": 1, "error": error});
        let server = with_sessions(move |request| match request.method() {
            "tools/call" => Response::json(status, &body),
            _ => Response::json(200, request.reply(json!({"tools": []}))),
        });
        let mut proxy = greeted(&server, &[]);
        assert_eq!(proxy.exchange(call(1, "a"))["error"], error);
        assert_eq!(proxy.exchange(stateless(call(1, "a")))["error"], error);
        assert_eq!(sent(&server, "tools/call").len(), 2, "{status}");
        assert_eq!(sent(&server, "initialize").len(), 1, "{status}");
    }
}

#[test]
fn a_refusal_reaches_the_client_under_its_id_and_without_the_secret() {
    let error = json!({"code": -32022, "message": "no", "data": {"supported": ["2026-07-28"]}});
    let body = json!({"jsonrpc": "2.0", "id": null, "error": error});
    let server = Server::start(move |request| match request.method() {
        "initialize" => Response::json(400, &body),
        _ => Response::new(401, "text/plain", "bad token t0k3n-s3cr3t"),
    });
    let mut proxy = connect(
        &server.url,
        &["--header", "Authorization: Bearer t0k3n-s3cr3t"],
    );
    proxy.send(request(0, "initialize"));
    assert_eq!(
        proxy.message(),
        json!({"jsonrpc": "2.0", "id": 0, "error": error})
    );
    proxy.send(format!("[{},{}]", request(1, "ping"), request(2, "ping")));
    proxy.send(call(3, "a").to_string());
    let end = proxy.close();
    let stdout = String::from_utf8(end.stdout).unwrap();
    assert_eq!(stdout.matches("HTTP 401").count(), 3);
    assert!(end.stderr.contains("HTTP 401") && !stdout.contains("may have run"));
    assert!(!(stdout + &end.stderr).contains("s3cr3t"));
}
