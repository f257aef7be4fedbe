//! What the client gets in place of a faulty result, and of a sound one.

use super::{
    CLIENTS, answered, call, called, engine, leaflet, list, only, options, reply, request,
    returning, session, text, with_data,
};
use serde_json::{Value, json};
use std::sync::Arc;
use tooldef_core::patch::{Engine, Kit, Options};
use tooldef_core::rules::{Client, REVISIONS};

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
