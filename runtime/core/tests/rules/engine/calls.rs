//! No call skips the mapping, changes its meaning or reaches a hidden tool.

use super::{call, engine, list, only, options, reply, request};
use serde_json::{Value, json};
use std::sync::Arc;
use tooldef_core::patch::{Engine, Kit, Options, Step};
use tooldef_core::rules::Client;

const CHANGED: &str = r#"{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}"#;

fn tool(name: &str, properties: Value) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": properties}})
}

/// Gemini knows its argument as `dry_run`.
fn deploy() -> Value {
    tool("deploy", json!({"dry-run": {"type": "boolean"}}))
}

fn dry_run() -> String {
    call(7, "deploy", json!({"dry_run": true}))
}

/// Answers the engine's own request in `step` with `page`.
fn serve(engine: &mut Engine, step: &Step, page: Value) -> Step {
    let request = only(&step.to_server);
    assert_eq!(request["method"], "tools/list");
    let next = engine.from_server(&reply(request["id"].clone(), &page));
    assert!(!next.passes);
    next
}

#[track_caller]
fn assert_mapped(step: &Step) {
    assert_eq!(
        only(&step.to_server)["params"]["arguments"],
        json!({"dry-run": true})
    );
}

#[test]
fn a_list_that_changes_while_it_is_read_is_read_again_and_the_call_is_mapped() {
    for changes in [1, usize::MAX] {
        let mut engine = engine(options(&[Client::Gemini]));
        let (mut step, mut attempts) = (engine.from_client(&dry_run()), 0);
        while engine.is_listing() {
            step = serve(
                &mut engine,
                &step,
                json!({"tools": [deploy()], "nextCursor": "2"}),
            );
            if attempts < changes {
                assert!(engine.from_server(CHANGED).passes);
            }
            attempts += 1;
            step = serve(&mut engine, &step, json!({"tools": []}));
        }
        assert_eq!(attempts, changes.min(2) + 1);
        assert_mapped(&step);
    }
}

#[test]
fn empty_cursors_are_followed_to_the_tool() {
    let mut engine = engine(options(&[Client::Gemini]));
    let mut step = engine.from_client(&dry_run());
    for name in ["a", "b"] {
        step = serve(
            &mut engine,
            &step,
            json!({"tools": [tool(name, json!({}))], "nextCursor": ""}),
        );
    }
    assert_mapped(&serve(&mut engine, &step, json!({"tools": [deploy()]})));
}

#[test]
fn a_tool_that_has_left_the_list_is_still_mapped() {
    let mut engine = engine(options(&[Client::Gemini]));
    list(&mut engine, &[deploy()]);
    let _ = engine.from_server(CHANGED);
    let step = engine.from_client(&dry_run());
    assert_mapped(&serve(&mut engine, &step, json!({"tools": []})));
}

#[test]
fn a_list_that_never_ends_or_never_comes_lets_no_call_through() {
    let mut engine = engine(options(&[Client::Gemini]));
    let mut step = engine.from_client(&dry_run());
    for _ in 0..2 {
        step = serve(
            &mut engine,
            &step,
            json!({"tools": [], "nextCursor": "again"}),
        );
    }
    assert!(step.to_server.is_empty() && step.to_client[0].contains("repeats the cursor"));

    let asked = engine.from_client(&dry_run());
    let refused = engine.give_up("time is up");
    assert!(refused.to_server.is_empty() && refused.to_client[0].contains("time is up"));
    assert_eq!(
        serve(&mut engine, &asked, json!({"tools": [deploy()]})),
        Step::default()
    );
}

#[test]
fn wide_integers_keep_their_digits_and_their_places() {
    let integer = json!({"type": "integer"});
    let ids = json!({"type": "array", "items": integer, "uniqueItems": true});
    let properties = json!({"lvl-x": {"enum": [1, 2]}, "from-id": integer, "to-id": integer, "ids": ids, "any": {}});
    let mut engine = engine(options(&[Client::Gemini]));
    list(&mut engine, &[tool("t", properties)]);
    let [a, b, c] = [1, 2, 3].map(|last| format!("10000000000000000000{last}"));
    let sent =
        format!(r#"{{"lvl_x":"1","from_id":{a},"to_id":{b},"ids":[{b},{a}],"any":"[{c},{a}]"}}"#);
    let step = engine.from_client(&call(2, "t", json!("here")).replace("\"here\"", &sent));
    let meant =
        format!(r#"{{"lvl-x":1,"from-id":{a},"to-id":{b},"ids":[{b},{a}],"any":[{c},{a}]}}"#);
    assert!(step.to_server[0].contains(&meant), "{step:?}");
}

#[test]
fn arguments_as_models_send_them_are_repaired_and_that_is_logged_once() {
    let mut engine = engine(options(&[Client::Claude]));
    list(
        &mut engine,
        &[tool(
            "t",
            json!({"options": {"type": "object"}, "n": {"type": "number"}}),
        )],
    );
    let sent =
        call(2, "t", json!({"options": "{}", "n": 0})).replace(":0", ":0.10000000000000000001");
    for lines in [1, 0] {
        let step = engine.from_client(&sent);
        assert_eq!(
            (step.to_server, step.log.len()),
            (vec![sent.replace("\"{}\"", "{}")], lines)
        );
    }
}

fn hiding(name: &str) -> Engine {
    engine(Options {
        hide: vec![name.to_owned()],
        ..options(&[])
    })
}

#[test]
fn a_misspelt_hide_hides_the_tool_that_it_is_close_to() {
    let tools = ["delete_note", "search"].map(|name| tool(name, json!({})));
    let delete = call(2, "delete_note", json!({}));
    let mut listed = hiding("delete_notes");
    assert_eq!(list(&mut listed, &tools), tools[1..]);
    let mut unlisted = hiding("delete_notes");
    assert!(unlisted.from_client(&call(3, "search", json!({}))).passes);
    let asked = unlisted.from_client(&delete);
    for step in [
        listed.from_client(&delete),
        serve(&mut unlisted, &asked, json!({"tools": tools})),
    ] {
        assert!(!step.passes && step.to_server.is_empty());
        assert!(step.to_client[0].contains("did you mean `delete_note`?"));
    }
}

#[test]
fn a_hide_that_matches_on_a_later_page_costs_no_other_tool() {
    let mut engine = hiding("delete_notes");
    let delete = call(2, "delete_note", json!({}));
    let step = engine.from_client(&delete);
    let step = serve(
        &mut engine,
        &step,
        json!({"tools": [tool("delete_note", json!({}))], "nextCursor": "2"}),
    );
    let step = serve(
        &mut engine,
        &step,
        json!({"tools": [tool("delete_notes", json!({}))]}),
    );
    assert_eq!((step.to_server, step.log), (vec![delete], vec![]));
}

#[test]
fn a_page_behind_stray_output_still_arrives_after_waiting_for_the_whole_list() {
    let mut engine = engine(Options {
        hide: vec!["delete_notes".to_owned()],
        ..options(&[Client::Sdk])
    });
    let _ = engine.from_client(&request(1, "tools/list", json!({})));
    let page = json!({"tools": [tool("delete_note", json!({}))], "nextCursor": "2"});
    let step = engine.from_server(&format!("sending {}", reply(1, &page)));
    let step = serve(&mut engine, &step, page);
    let step = serve(&mut engine, &step, json!({"tools": []}));
    assert_eq!(only(&step.to_client)["result"]["tools"], json!([]));
}

#[test]
fn a_message_that_cannot_be_checked_is_answered_under_its_id() {
    let mut engine = hiding("wipe");
    let lenient =
        r#"{"method":"tools/call","params":{"name":"wipe","arguments":{"a":NaN,"id":1}},"id":5}"#;
    for step in [
        engine.from_client(lenient),
        engine.refuse_oversized(&lenient[..30], &lenient[50..]),
    ] {
        assert!(!step.passes);
        assert_eq!(only(&step.to_client)["id"], 5);
    }
}

#[test]
fn engines_of_one_kit_keep_their_callers_tools_apart() {
    let kit = Arc::new(Kit::new(options(&[Client::Gemini])).unwrap());
    let [mut first, mut second] = [(); 2].map(|()| Engine::new(kit.clone(), "own"));
    list(&mut first, &[deploy()]);
    list(
        &mut second,
        &[tool("deploy", json!({"dry_run": {"type": "boolean"}}))],
    );
    assert_mapped(&first.from_client(&dry_run()));
    assert!(second.from_client(&dry_run()).passes);
}

#[test]
fn a_reply_is_matched_however_its_id_is_spelt() {
    let mut engine = hiding("deploy");
    for (asked, answered) in [("1.0", "1"), (r#""\u00e9""#, "\"é\"")] {
        let _ = engine
            .from_client(&request(0, "tools/list", json!({})).replace(":0", &format!(":{asked}")));
        let page = reply(0, &json!({"tools": [deploy()]})).replace(":0", &format!(":{answered}"));
        assert_eq!(
            only(&engine.from_server(&page).to_client)["result"]["tools"],
            json!([])
        );
    }
}

#[test]
fn a_page_waits_until_the_whole_list_tells_whether_its_tool_is_a_suspect() {
    let first = json!({"tools": [tool("delete_note", json!({}))], "nextCursor": "2"});
    for (later, shown) in [
        ("search", json!([])),
        ("delete_notes", first["tools"].clone()),
    ] {
        let mut engine = hiding("delete_notes");
        assert!(
            engine
                .from_client(&request(1, "tools/list", json!({})))
                .passes
        );
        let step = engine.from_server(&reply(1, &first));
        assert!(!step.passes && step.to_client.is_empty());
        let step = serve(&mut engine, &step, first.clone());
        let step = serve(
            &mut engine,
            &step,
            json!({"tools": [tool(later, json!({}))]}),
        );
        assert_eq!(
            only(&step.to_client)["result"],
            json!({"tools": shown, "nextCursor": "2"})
        );
        assert!(!engine.awaits_replies());
    }
}

#[test]
fn only_a_result_that_is_no_concern_of_the_engine_passes_unread() {
    let layouts = [
        r#"{"jsonrpc":"2.0","id":1,"result":{"id":2}}"#,
        "{\"result\":{\"a\":0,\"id\":2},\"jsonrpc\":\"2.0\",\"id\":1}\r\n",
    ];
    let others = [
        r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#,
        r#"{"method":"ping","jsonrpc":"2.0","id":1}"#,
        r#"{"result":{"a":0,"id":1},"jsonrpc":"2.0","id":2}"#,
        r#"{"result":0,"id":2,"more":{"a":0,"id":1}}"#,
    ];
    for line in layouts.map(str::as_bytes) {
        let mut plain = engine(Options::default());
        assert!(plain.from_client(&call(1, "a", json!({}))).passes);
        for other in others {
            assert_eq!(plain.pass_unread(other.as_bytes()), None, "{other}");
        }
        assert!(plain.pass_unread(line).unwrap().passes);
        assert!(!plain.awaits_replies());

        let _ = plain.from_client(&request(1, "tools/list", json!({})));
        assert_eq!(plain.pass_unread(line), None);
    }
}
