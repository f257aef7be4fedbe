//! What becomes of tool lists, and what is said about them.

use super::{DRAFT_07, MODERN, Session, reply, request, tool};
use serde_json::{Value, json};

#[test]
fn each_page_is_converted_each_time_and_nothing_is_said() {
    let mut session = Session::start(&[]);
    let page = |label| reply(1, &tool(label)).replace("]}", r#"],"nextCursor":"2"}"#);
    for _ in 0..2 {
        assert_eq!(session.list(&page(DRAFT_07)), page(MODERN));
        assert_eq!(
            session.list(&reply(1, &tool(DRAFT_07))),
            reply(1, &tool(MODERN))
        );
    }
    assert_eq!(session.close().stderr, "");
}

#[test]
fn a_batch_is_converted_in_place() {
    let mut session = Session::start(&[]);
    session.send(format!(
        "[{},{}]",
        request(1, "tools/call"),
        request("\"a\"", "tools/list")
    ));
    let batch = |label| {
        format!(
            "[{} , {}]",
            reply(1, &tool(DRAFT_07)),
            reply("\"a\"", &tool(label))
        )
    };
    assert_eq!(session.relay(&batch(DRAFT_07)), batch(MODERN));
}

#[test]
fn all_that_needs_no_change_keeps_its_bytes() {
    let line = |label: &str, definitions: &str| {
        let meta = r#""_meta": {"n": [123456789012345678901234567890, 1.50, 1E3, 1e999, -0]}"#;
        let bounds = r#""maximum": 100000000000000000000000000001, "minimum": 100000000000000000000000000000"#;
        let schema = format!(
            r#"{{{label},"{definitions}":{{"N": {{ {bounds} }}}},"title":"caf\u00e9 \ud83d","default":0.10}}"#
        );
        let changed = format!(
            r#"{{ "name": "b", "description": "\/ \ud83d", {meta}, "outputSchema": {schema} }}"#
        );
        let untouched =
            format!(r#"{{ "name" : "a", {meta}, "inputSchema": {{ "type": "object" }} }}"#);
        format!(
            r#" {{ "id": 1, "result": {{ {meta}, "tools": [ {untouched} , 7, {changed} ] }} }} {}"#,
            '\r'
        )
    };
    assert_eq!(
        Session::start(&[]).list(&line(DRAFT_07, "definitions")),
        line(MODERN, "$defs")
    );
}

#[test]
fn numbers_keep_their_digits_when_their_keyword_moves() {
    let schema = format!(
        r#"{{{DRAFT_07},"properties":{{"a":{{"items":[{{"const":12345678901234567890123}},{{"const":1.10}}],"additionalItems":false}}}}}}"#
    );
    let converted = Session::start(&[]).list(&reply(
        1,
        &format!(r#"{{"name":"t","inputSchema":{schema}}}"#),
    ));
    assert!(converted.contains("prefixItems"));
    assert_eq!(
        converted
            .matches(r#"{"const":12345678901234567890123},{"const":1.10}"#)
            .count(),
        2,
        "{converted}"
    );
}

#[test]
fn a_tool_that_cannot_be_converted_is_named_once_and_costs_no_other() {
    let foreign = tool(r#""$schema":"urn:other\u001b[2J""#).replace("\"t\"", "\"foreign\"");
    let deep = format!(
        r#"{{"name":"deep","inputSchema":{{{DRAFT_07},"default":{}{}}}}}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    let line = |label| reply(1, &format!("{foreign},{deep},{}", tool(label)));
    let mut session = Session::start(&[]);
    for _ in 0..2 {
        assert!(session.list(&line(DRAFT_07)) == line(MODERN));
    }
    let stderr = session.close().stderr;
    let lines: Vec<_> = stderr.lines().collect();
    assert!(lines.len() == 2 && !stderr.contains('\x1b'), "{stderr}");
    assert!(
        lines[0].contains("`foreign` was not converted")
            && lines[1].contains("`deep`")
            && lines[1].contains("limit"),
        "{stderr}"
    );
}

#[test]
fn having_nothing_to_convert_is_said_once_and_only_of_a_whole_list() {
    let current = reply(1, &tool(MODERN));
    let mut session = Session::start(&[]);
    for _ in 0..3 {
        assert_eq!(session.list(&current), current);
    }
    assert_eq!(
        session.close().stderr.matches("nothing to convert").count(),
        1
    );

    let mut session = Session::start(&[]);
    session.list(&current.replace("]}", r#"],"nextCursor":"2"}"#));
    session.list(&reply(1, &tool(DRAFT_07)));
    assert_eq!(session.close().stderr, "");
}

#[test]
fn the_conversion_flags_apply() {
    let convert = |flags: &[&str], schema: Value| {
        let line = Session::start(flags).list(&reply(
            1,
            &json!({"name": "t", "inputSchema": schema}).to_string(),
        ));
        serde_json::from_str::<Value>(&line).unwrap()["result"]["tools"][0]["inputSchema"].take()
    };
    let schema = json!({"type": "object", "properties": {"a": {"$ref": "#/$defs/A", "maxLength": 1}}, "$defs": {"A": {"type": "string"}}});
    assert_eq!(convert(&[], schema.clone()), schema);
    assert_eq!(
        convert(&["--label", "both"], schema.clone())["$schema"],
        "https://json-schema.org/draft/2020-12/schema"
    );
    assert_eq!(
        convert(&["--from", "draft-07"], schema.clone())["properties"]["a"].get("maxLength"),
        None
    );
    assert_eq!(
        convert(&["--portable"], schema)["properties"]["a"],
        json!({"type": "string", "maxLength": 1})
    );
}
