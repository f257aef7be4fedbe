//! The engine mends what the rule table says that it does, and nothing else.

use super::{
    CLIENTS, answered, called, engine, greeting, leaflet, list, options, request, returning,
    session, text, with_data,
};
use crate::probes::probes;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tooldef_core::rules::{
    Client, Exchange, Finding, Mend, REVISIONS, RULES, Received, ResultChecker, Severity,
    check_exchange, check_list, table,
};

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
fn without_a_client_nothing_is_mended() {
    for (_, member, result) in faulty_results() {
        let (mut engine, _) = session(&[], &returning(member), REVISIONS[1]);
        assert_eq!(called(&mut engine, &result), (result, vec![]));
        assert!(engine.from_server("[store] opened\n").passes);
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
