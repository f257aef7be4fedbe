//! The rules about a tool's own fields, its roots and the list.

use crate::tools::{DRAFT_07, holding, input, output, places, plain, rules, with};
use serde_json::{Value, json};
use std::collections::HashSet;
use tooldef_core::rules::{Client, RULES, Severity, check_list, check_tool};

fn named(name: &str) -> Value {
    with(plain(), json!({"name": name}))
}

#[test]
fn rule_names_are_unique_kebab_case_and_each_rule_has_a_source() {
    let mut names = HashSet::new();
    for rule in RULES.iter() {
        assert!(names.insert(rule.name), "{}", rule.name);
        assert!(
            rule.name
                .chars()
                .all(|c| c.is_ascii_lowercase() || c == '-'),
            "{}",
            rule.name
        );
        assert!(!rule.all_sources().is_empty(), "{}", rule.name);
    }
}

#[test]
fn each_client_has_its_own_alphabet_for_tool_names() {
    for (name, clients) in [
        ("a.b", "claude,openai,openai-strict"),
        ("a:b", "spec,claude,openai,openai-strict"),
        ("a b", "spec,claude,openai,openai-strict,gemini"),
        ("été", "spec,claude,openai,openai-strict,gemini"),
        ("3d", "gemini"),
    ] {
        assert_eq!(
            places(&named(name), "tool-name-characters"),
            [format!("/name {clients}")],
            "{name}"
        );
    }
    assert_eq!(rules(&named("_get-3D"), crate::tools::EIGHT), [""; 0]);
}

#[test]
fn name_limits_fall_on_the_exact_character() {
    let hurt = |length, rule| places(&named(&"n".repeat(length)), rule);
    assert_eq!(hurt(59, "tool-name-with-server"), [""; 0]);
    assert_eq!(hurt(60, "tool-name-with-server"), ["/name cursor"]);
    assert_eq!(hurt(64, "tool-name-length"), [""; 0]);
    for length in [65, 128] {
        assert_eq!(
            hurt(length, "tool-name-length"),
            ["/name claude,openai,openai-strict,vscode"]
        );
    }
    for length in [0, 129] {
        assert_eq!(
            hurt(length, "tool-name-length"),
            ["/name spec,claude,openai,openai-strict,gemini,vscode"]
        );
    }
}

#[test]
fn only_top_level_arguments_have_limits_on_their_names() {
    let object = |name: &str| json!({"type": "object", "properties": {name: {"type": "string"}}});
    let long = "n".repeat(65);
    for (name, token, clients) in [
        ("a/b", "a~1b", "claude,gemini"),
        ("", "", "claude,gemini"),
        (&long, &long, "claude,gemini"),
        ("dry-run", "dry-run", "gemini"),
        ("2fa", "2fa", "gemini"),
    ] {
        assert_eq!(
            places(&input(object(name)), "argument-name"),
            [format!("/inputSchema/properties/{token} {clients}")]
        );
        assert_eq!(
            places(&input(holding(object(name))), "argument-name"),
            [""; 0]
        );
        assert_eq!(places(&output(object(name)), "argument-name"), [""; 0]);
    }
}

#[test]
fn malformed_tools_are_findings_and_never_panics() {
    for tool in [
        json!(null),
        json!("t"),
        json!([]),
        json!({}),
        json!({"name": 1, "inputSchema": true}),
    ] {
        let findings = check_list(&[plain(), tool], &[Client::Cursor]);
        assert_eq!(
            (findings[0].tool.as_str(), findings[0].rule.name),
            ("#2", "malformed-tool")
        );
    }
    for (more, pointer) in [
        (json!({"description": null}), "/description"),
        (json!({"outputSchema": null}), "/outputSchema"),
        (
            json!({"annotations": {"readOnlyHint": "yes"}}),
            "/annotations/readOnlyHint",
        ),
        (json!({"icons": [{"sizes": ["any"]}]}), "/icons/0/src"),
    ] {
        assert_eq!(
            places(&with(plain(), more), "malformed-tool"),
            [format!("{pointer} spec,sdk")]
        );
    }
}

#[test]
fn descriptions_may_be_neither_empty_nor_cut() {
    let described = |length| with(plain(), json!({"description": "é".repeat(length)}));
    assert_eq!(
        places(&described(0), "empty-description"),
        ["/description claude"]
    );
    assert_eq!(rules(&described(4096), crate::tools::EIGHT), [""; 0]);
    assert_eq!(
        places(&described(4097), "long-description"),
        ["/description claude"]
    );
    let argument = |length| {
        input(holding(
            json!({"type": "string", "description": "x".repeat(length)}),
        ))
    };
    assert_eq!(rules(&argument(1024), crate::tools::EIGHT), [""; 0]);
    assert_eq!(
        places(&argument(1025), "long-description"),
        ["/inputSchema/properties/a/description vscode"]
    );
    assert_eq!(
        places(&argument(5000), "large-input"),
        ["/inputSchema openai"]
    );
}

#[test]
fn the_list_has_rules_of_its_own() {
    let mut tools: Vec<_> = (0..513).map(|n| named(&format!("t{n}"))).collect();
    assert!(check_list(&tools[..128], crate::tools::EIGHT).is_empty());
    tools.push(named("t7"));
    let findings = check_list(&tools, crate::tools::EIGHT);
    let found: Vec<_> = findings
        .iter()
        .map(|finding| (finding.index, finding.rule.name, finding.severity()))
        .collect();
    let expected = [
        (128, "too-many-tools", Severity::Error),
        (512, "too-many-tools", Severity::Error),
        (513, "duplicate-name", Severity::Error),
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_old_label_hurts_on_the_output_and_the_new_one_on_the_input() {
    let labelled = |label: &str| {
        with(
            holding(json!({"type": "string"})),
            json!({"$schema": label}),
        )
    };
    let current = "https://json-schema.org/draft/2020-12/schema";
    for label in [
        DRAFT_07,
        "https://json-schema.org/draft/2019-09/schema",
        "http://json-schema.org/schema#",
        "2020-12",
    ] {
        assert_eq!(
            places(&output(labelled(label)), "output-dialect"),
            ["/outputSchema/$schema sdk,claude"]
        );
    }
    for label in [current, "http://json-schema.org/draft/2020-12/schema#"] {
        assert_eq!(
            rules(&output(labelled(label)), crate::tools::EIGHT),
            [""; 0]
        );
    }
    assert_eq!(
        rules(&input(labelled(DRAFT_07)), crate::tools::EIGHT),
        [""; 0]
    );
    assert_eq!(
        places(&input(labelled(current)), "input-dialect"),
        ["/inputSchema/$schema gemini,vscode"]
    );
}

#[test]
fn roots_must_be_plain_objects() {
    let all = "spec,sdk,claude,openai,openai-strict,vscode";
    assert_eq!(
        places(&input(json!({})), "input-root-type"),
        [format!("/inputSchema {all}")]
    );
    assert_eq!(
        places(&input(json!({"type": ["object"]})), "input-root-type"),
        [format!("/inputSchema/type {all}")]
    );
    assert_eq!(
        places(&output(json!({"anyOf": [{}]})), "output-root-type"),
        ["/outputSchema sdk"]
    );
    assert_eq!(
        places(&input(json!({"type": "object"})), "root-without-properties"),
        ["/inputSchema openai,openai-strict"]
    );
    let root = json!({"type": "object", "allOf": [{}], "not": false});
    let expected = [
        "/inputSchema/allOf claude,openai,openai-strict,vscode",
        "/inputSchema/not openai,openai-strict,vscode",
    ];
    assert_eq!(places(&input(root.clone()), "root-combinator"), expected);
    assert_eq!(rules(&output(root), crate::tools::EIGHT), [""; 0]);
}

#[test]
fn a_boolean_schema_loses_the_list_only_at_the_top_level() {
    assert_eq!(
        places(&output(holding(json!(false))), "boolean-property"),
        ["/outputSchema/properties/a sdk,claude"]
    );
    assert_eq!(
        rules(&input(holding(holding(json!(true)))), Client::DEFAULT),
        [""; 0]
    );
}

#[test]
fn severity_follows_the_chosen_clients() {
    let free = input(holding(json!({"description": "Anything."})));
    assert_eq!(
        check_tool(&free, Client::DEFAULT)[0].severity(),
        Severity::Warning
    );
    assert_eq!(
        check_tool(&free, crate::tools::EIGHT)[0].severity(),
        Severity::Error
    );
    assert!(check_tool(&free, &[Client::Sdk]).is_empty());
}

#[test]
fn start_up_refuses_errors_and_ambiguity_but_not_warnings_or_a_name_that_compiles() {
    let refused = |tool: Value| {
        crate::tools::refusals(&tool)
            .iter()
            .map(|finding| finding.rule.name)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        refused(input(holding(json!({"type": "array"})))),
        ["array-without-items"]
    );
    assert_eq!(
        refused(output(holding(json!({"dependencies": {"a": ["b"]}})))),
        ["dialect-ambiguous"]
    );
    assert_eq!(refused(input(holding(json!({})))), [""; 0]);
    assert_eq!(refused(named(&"n".repeat(64))), [""; 0]);
}

#[test]
fn a_huge_name_is_not_repeated_for_each_finding() {
    let huge = "n".repeat(1 << 20);
    let arrays: Value = (0..300)
        .map(|n| (format!("p{n}"), json!({"type": "array"})))
        .collect();
    let root = json!({"type": "object", "properties": arrays});
    let findings = check_tool(
        &with(input(root.clone()), json!({"name": huge})),
        Client::DEFAULT,
    );
    assert!(findings.len() > 300 && findings.iter().all(|finding| finding.tool.len() < 1024));
    let below_huge = input(json!({"type": "object", "properties": {huge: root}}));
    assert_eq!(rules(&below_huge, Client::DEFAULT), ["oversized-schema"]);
}

#[test]
fn moonshot_refuses_a_name_that_starts_with_a_digit() {
    let found = |name: &str| rules(&with(plain(), json!({"name": name})), &[Client::Moonshot]);
    assert_eq!(found("21st_builder"), ["tool-name-characters"]);
    assert_eq!(found("m_21st_builder"), [""; 0]);
}
