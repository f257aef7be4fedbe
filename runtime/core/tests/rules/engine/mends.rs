//! The engine mends what the rule table says that it does, and nothing else.

use super::{answered, call, engine, list, only, options, reply, request};
use crate::probes::probes;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;
use tooldef_core::patch::{Engine, Kit, Options};
use tooldef_core::rules::{
    Client, Exchange, Finding, Mend, REVISIONS, RULES, Received, ResultChecker, Severity,
    check_exchange, check_list, table,
};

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

fn names(findings: impl IntoIterator<Item = Finding>) -> BTreeSet<&'static str> {
    findings
        .into_iter()
        .map(|finding| finding.rule.name)
        .collect()
}

fn result_faults(tool: &Value, result: &Value, revision: &str) -> BTreeSet<&'static str> {
    let message = &result.to_string();
    let found = ResultChecker::new(tool, &CLIENTS).check(Received {
        result,
        message,
        revision,
        is_from_stdio: true,
    });
    names(found.into_iter().map(|found| found.finding))
}

fn leaflet() -> String {
    "Loosen the roots, shake off the old soil and water well afterwards. ".repeat(30)
}

/// Each rule about a result, with the schema of `v` and a result that breaks it.
fn faulty_results() -> Vec<(&'static str, Value, Value)> {
    let (string, none) = (|| json!({"type": "string"}), || Value::Null);
    let image =
        |data| json!({"content": [{"type": "image", "data": data, "mimeType": "image/png"}]});
    let pair = json!({"type": "array", "prefixItems": [string()], "items": {"type": "integer"}});
    let answer = |v: Value| json!({"content": text(&leaflet()), "structuredContent": {"v": v}});
    vec![
        (
            "malformed-result",
            none(),
            json!({"structuredContent": null, "isError": null}),
        ),
        (
            "malformed-result",
            none(),
            image("data:image/png;base64,AA=="),
        ),
        ("malformed-result", none(), image("not base64!")),
        ("malformed-result", none(), json!({"content": "fine"})),
        (
            "malformed-result",
            none(),
            json!({"content": [], "structuredContent": [1]}),
        ),
        (
            "block-revision",
            none(),
            json!({"content": [{"type": "resource_link", "uri": "file:///a", "name": "a"}]}),
        ),
        (
            "missing-structured-content",
            string(),
            json!({"content": text(r#"{"v":"a"}"#)}),
        ),
        (
            "missing-structured-content",
            string(),
            json!({"content": text("fine")}),
        ),
        (
            "result-schema",
            string(),
            with_data(json!({"v": "a", "w": 1})),
        ),
        ("result-schema", string(), with_data(json!({"v": 1}))),
        ("result-dialect", pair, with_data(json!({"v": ["a", 1]}))),
        (
            "result-format",
            json!({"format": "date-time"}),
            with_data(json!({"v": "today"})),
        ),
        (
            "error-structured-content",
            string(),
            json!({"content": text("gone"), "isError": true, "structuredContent": {"v": 404}}),
        ),
        (
            "result-withheld",
            string(),
            json!({"content": text("Output validation error"), "isError": true}),
        ),
        (
            "text-differs",
            none(),
            json!({"content": text(r#"{"v":1}"#), "structuredContent": {"v": 2}}),
        ),
        (
            "text-missing",
            none(),
            json!({"content": [], "structuredContent": {"v": 2}}),
        ),
        (
            "text-incomplete",
            none(),
            json!({"content": text("Done."), "structuredContent": {"v": "Oslo"}}),
        ),
        ("data-incomplete", none(), answer(json!("markdown"))),
        ("data-incomplete", string(), answer(json!("markdown"))),
        (
            "wide-integer",
            json!({"type": "integer"}),
            with_data(json!({"v": 1_u64 << 53})),
        ),
        (
            "oversized-result",
            none(),
            json!({"content": text(&"a".repeat(50_001))}),
        ),
    ]
}

/// Each rule about what surrounds the tools, with a method and the fields of its result that break it.
fn faulty_pages() -> Vec<(&'static str, &'static str, Value)> {
    vec![
        (
            "malformed-handshake",
            "initialize",
            json!({"instructions": null, "serverInfo": {"name": "s", "version": 2}}),
        ),
        (
            "malformed-handshake",
            "initialize",
            json!({"capabilities": null}),
        ),
        (
            "unknown-protocol-version",
            "initialize",
            json!({"protocolVersion": "1.0"}),
        ),
        (
            "no-tools-capability",
            "initialize",
            json!({"capabilities": {"prompts": {}}}),
        ),
        (
            "malformed-cursor",
            "tools/list",
            json!({"nextCursor": null}),
        ),
        ("malformed-cursor", "tools/list", json!({"nextCursor": 2})),
        (
            "malformed-list-result",
            "tools/list",
            json!({"_meta": null}),
        ),
    ]
}

#[track_caller]
fn assert_as_the_table_says(rule: &str, before: &BTreeSet<&str>, after: &BTreeSet<&str>) {
    assert!(before.contains(rule), "{rule}: {before:?}");
    match RULES.iter().find(|row| row.name == rule).unwrap().mend {
        Mend::Never(_) => assert_eq!(after, before, "{rule}"),
        _ => assert!(after.is_empty(), "{rule}: {after:?}"),
    }
}

#[test]
fn each_fault_of_a_result_is_mended_if_the_table_says_so_and_logged_once() {
    for (rule, member, result) in faulty_results() {
        let (tool, revision) = (returning(member), REVISIONS[3]);
        let (mut engine, advertised) = session(&CLIENTS, &tool, revision);
        let (mended, log) = called(&mut engine, &result);
        let after = result_faults(&advertised, &mended, revision);
        assert_as_the_table_says(rule, &result_faults(&tool, &result, revision), &after);
        assert_eq!(log.is_empty(), mended == result, "{rule}: {log:?}");
        assert_eq!(called(&mut engine, &result), (mended, vec![]));
    }
}

#[test]
fn each_fault_around_the_tools_is_mended_if_the_table_says_so() {
    for (rule, method, fields) in faulty_pages() {
        let is_page = method == "tools/list";
        let sound = if is_page {
            json!({"tools": []})
        } else {
            greeting(REVISIONS[1])
        };
        let result = crate::tools::with(sound, fields);
        let (mended, _) = answered(
            &mut engine(options(&CLIENTS)),
            &request(1, method, json!({})),
            &result,
        );
        let [before, after] = [result, mended].map(|result| {
            let mut exchange = Exchange::default();
            match is_page {
                true => exchange.pages.push(result),
                false => exchange.handshake = Some(result),
            }
            names(check_exchange(&exchange, &CLIENTS))
        });
        assert_as_the_table_says(rule, &before, &after);
    }
}

#[test]
fn each_fault_of_a_definition_is_mended_if_the_table_says_so() {
    let (mut untrue, mut found, mut stayed) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let probes = probes();
    // One probe for each rule and client keeps this quick.
    for &client in Client::KNOWN {
        let mut tried = BTreeSet::new();
        for (probe, tools) in &probes {
            let mut before = check_list(tools, &[client]);
            before.retain(|finding| tried.insert(finding.rule.name) || !finding.is_mended());
            if before.is_empty() {
                continue;
            }
            let after = names(check_list(
                &list(&mut engine(options(&[client])), tools),
                &[client],
            ));
            for finding in before {
                let rule = finding.rule.name;
                if finding.is_mended() && after.contains(rule) {
                    untrue.insert(format!("{rule} stays for {client} in {probe}"));
                }
                if matches!(finding.rule.mend, Mend::Never(_)) {
                    found.insert(rule);
                    stayed.extend(after.get(rule).copied());
                }
            }
        }
    }
    assert_eq!((untrue, stayed), (BTreeSet::new(), found));
}

#[test]
fn every_rule_that_is_mended_in_a_message_has_a_test_here() {
    let results = faulty_results().into_iter().map(|(rule, ..)| rule);
    let pages = faulty_pages().into_iter().map(|(rule, ..)| rule);
    let others = ["stray-output", "probe-unanswered", "stateless-list-fails"];
    let tested: BTreeSet<_> = results
        .chain(pages)
        .chain(others)
        .chain(table::of_definitions().into_iter().map(|rule| rule.name))
        .collect();
    for rule in RULES
        .iter()
        .filter(|rule| !matches!(rule.mend, Mend::Never(_)))
    {
        assert!(tested.contains(rule.name), "{}", rule.name);
    }
}

#[test]
fn a_result_that_cannot_be_mended_keeps_its_data_and_the_log_names_the_way_out() {
    let tool = returning(json!({"type": "string"}));
    let (mut checked, _) = session(&[Client::Sdk], &tool, REVISIONS[1]);
    let _ = checked.from_client(&call(1, "t", json!({})));
    let wide = r#"{"v":100000000000000000001,"w":100000000000000000002}"#;
    let faulty = reply(
        1,
        &json!({"content": text("two ids"), "structuredContent": 0}),
    )
    .replace(":0", &format!(":{wide}"));
    let step = checked.from_server(&faulty);
    let error = &only(&step.to_client)["result"];
    assert_eq!(
        (&error["isError"], error.get("structuredContent")),
        (&json!(true), None)
    );
    assert!(
        error["content"][0]["text"]
            .as_str()
            .unwrap()
            .contains("ran, so any effects have happened")
    );
    assert_eq!(
        [&error["content"][1]["text"], &error["content"][2]["text"]],
        ["two ids", wide]
    );
    assert!(step.log[0].contains("`--drop-output-schema t`"));

    let result = with_data(json!({"v": 1}));
    for name in ["t", "*"] {
        let mut engine = engine(Options {
            drop_output_schema: vec![name.to_owned()],
            ..options(&[Client::Sdk])
        });
        assert_eq!(
            list(&mut engine, std::slice::from_ref(&tool)),
            [returning(Value::Null)]
        );
        assert_eq!(called(&mut engine, &result).0, result);
    }
    let (mut lenient, _) = session(&[Client::Codex], &tool, REVISIONS[1]);
    assert_eq!(called(&mut lenient, &result).0, result);
}

#[test]
fn an_answer_that_is_only_in_the_text_is_in_each_part_once() {
    let (mut engine, _) = session(&[Client::ClaudeCode], &returning(Value::Null), REVISIONS[1]);
    let (mended, _) = called(
        &mut engine,
        &json!({"content": text(&leaflet()), "structuredContent": {"format": "markdown"}}),
    );
    for part in ["content", "structuredContent"].map(|part| mended[part].to_string()) {
        assert_eq!(
            [leaflet().as_str(), "markdown"].map(|piece| part.matches(piece).count()),
            [1, 1]
        );
    }
}

#[test]
fn a_sound_result_a_question_and_a_task_keep_their_bytes() {
    let (mut engine, _) = session(
        &CLIENTS,
        &returning(json!({"type": "string"})),
        REVISIONS[1],
    );
    let task = json!({"task": {"taskId": "1", "status": "working"}});
    for result in [
        with_data(json!({"v": "a"})),
        json!({"resultType": "input_required"}),
        task,
    ] {
        assert!(engine.from_client(&call(1, "t", json!({}))).passes);
        assert!(engine.from_server(&reply(1, &result)).passes, "{result}");
    }
}

#[test]
fn without_a_client_nothing_is_mended() {
    for (_, member, result) in faulty_results() {
        let (mut engine, _) = session(&[], &returning(member), REVISIONS[1]);
        assert_eq!(called(&mut engine, &result), (result, vec![]));
        assert!(engine.from_server("[store] opened\n").passes);
    }
}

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

#[test]
fn what_test_finds_for_a_client_is_gone_once_it_is_mended_for_that_client() {
    let audio = json!({"content": [{"type": "audio", "data": "AA==", "mimeType": "audio/wav"}]});
    let mut cases = faulty_results();
    cases.push(("block-revision", Value::Null, audio));
    let revision = REVISIONS[REVISIONS.len() - 1];
    for &client in Client::KNOWN {
        for (rule, member, result) in &cases {
            let (mut engine, advertised) = session(&[client], &returning(member.clone()), revision);
            let (mended, _) = called(&mut engine, result);
            let found = ResultChecker::for_chosen(&advertised, &[client]).check(Received {
                result: &mended,
                message: &mended.to_string(),
                revision,
                is_from_stdio: true,
            });
            for finding in found.into_iter().map(|found| found.finding) {
                let is_left = finding.is_mended() && finding.severity() == Severity::Error;
                assert!(!is_left, "{rule} for {client}: {finding:?}");
            }
        }
    }
}

#[test]
fn a_result_is_mended_in_each_way_that_a_task_delivers_it() {
    let kit = Arc::new(Kit::new(options(&[Client::Sdk])).unwrap());
    let connect = || Engine::new(kit.clone(), "own");
    let mut session = connect();
    list(&mut session, &[returning(json!({"type": "string"}))]);
    called(
        &mut session,
        &json!({"task": {"taskId": "old", "status": "working"}}),
    );
    called(
        &mut session,
        &json!({"resultType": "task", "taskId": "new", "status": "working"}),
    );
    let (bare, sound) = (
        json!({"content": text(r#"{"v":"a"}"#)}),
        with_data(json!({"v": "a"})),
    );
    let state = |id, result| json!({"taskId": id, "status": "completed", "result": result});
    let asking = |method, id| request(1, method, json!({"taskId": id}));
    // A stateless server is asked on a new connection.
    for mut engine in [session, connect()] {
        let mut answer =
            |method, id, result: &Value| answered(&mut engine, &asking(method, id), result).0;
        assert_eq!(answer("tasks/result", "old", &bare), sound);
        assert_eq!(answer("tasks/result", "unknown", &bare), bare);
        assert_eq!(
            answer("tasks/get", "new", &state("new", &bare)),
            state("new", &sound)
        );
        let notice = |result| json!({"jsonrpc": "2.0", "method": "notifications/tasks", "params": state("new", result)});
        let step = engine.from_server(&notice(&bare).to_string());
        assert_eq!(only(&step.to_client), notice(&sound));
        assert!(engine.from_server(&notice(&sound).to_string()).passes);
    }
    for method in ["tasks/result", "tasks/get", "notifications/tasks"] {
        assert!(kit.methods().contains(&method));
    }
}
