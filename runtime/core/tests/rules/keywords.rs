//! The rules about single keywords whose verdict depends on the label, the place or a count.

use crate::tools::{DRAFT_04, DRAFT_07, holding, input, output, places, rules, with};
use serde_json::{Value, json};
use tooldef_core::rules::{Client, check_tool};

#[test]
fn an_old_label_excuses_old_syntax_except_with_those_who_ignore_it() {
    let labelled = |label, schema| with(holding(schema), json!({"$schema": label}));
    let tuple = labelled(
        DRAFT_07,
        json!({"type": "array", "items": [{"type": "string"}]}),
    );
    assert_eq!(
        places(&input(tuple.clone()), "items-array"),
        ["/inputSchema/properties/a/items claude,openai,openai-strict,gemini,vscode"]
    );
    assert_eq!(
        rules(&output(tuple), crate::tools::EIGHT),
        ["output-dialect", "dialect-ambiguous"]
    );

    let bound = |label| {
        output(labelled(
            label,
            json!({"minimum": 0, "exclusiveMinimum": true}),
        ))
    };
    assert_eq!(
        places(&bound(DRAFT_04), "boolean-bound"),
        ["/outputSchema/properties/a/exclusiveMinimum sdk"]
    );
    assert_eq!(
        places(&bound(DRAFT_07), "boolean-bound"),
        ["/outputSchema/properties/a/exclusiveMinimum spec,sdk"]
    );
}

#[test]
fn an_unknown_type_gets_the_name_that_was_meant() {
    for (written, meant) in [
        ("int", "integer"),
        ("String", "string"),
        ("float", "number"),
        ("string[]", "array"),
    ] {
        let findings = check_tool(&input(holding(json!({"type": written}))), &[Client::Spec]);
        assert_eq!(findings[0].fix, format!("write `\"{meant}\"`"));
    }
}

#[test]
fn a_header_must_be_a_unique_token_on_a_primitive_reached_through_properties() {
    let header = |name: Value| json!({"type": "string", "x-mcp-header": name});
    let count = |root| places(&input(root), "header-annotation").len();
    assert_eq!(count(holding(holding(header(json!("Region"))))), 0);
    for name in [json!(""), json!("a b"), json!(7)] {
        assert_eq!(count(holding(header(name))), 1);
    }
    assert_eq!(
        count(holding(json!({"items": holding(header(json!("A")))}))),
        1
    );
    assert_eq!(count(header(json!("A"))), 1);
    let twice = json!({"properties": {"a": header(json!("Zone")), "b": header(json!("ZONE"))}});
    assert_eq!(
        places(&input(twice), "header-annotation"),
        ["/inputSchema/properties/b/x-mcp-header spec"]
    );
}

#[test]
fn the_limits_of_strict_mode_fall_on_the_exact_count() {
    let count = |root| places(&input(root), "strict-limit").len();
    let nested = |levels| (0..levels).fold(json!({"type": "string"}), |inner, _| holding(inner));
    let wide =
        |n| json!({"properties": (0..n).map(|n| (format!("p{n}"), json!({}))).collect::<Value>()});
    let choices = |n, width| {
        holding(json!({"enum": (0..n).map(|n| format!("{n:0width$}")).collect::<Value>()}))
    };
    for (within, past) in [
        (nested(10), nested(11)),
        (wide(5000), wide(5001)),
        (choices(1000, 4), choices(1001, 4)),
        (choices(250, 61), choices(251, 61)),
        (choices(1, 60_000), choices(2, 60_000)),
    ] {
        assert_eq!((count(within), count(past)), (0, 1));
    }
}
