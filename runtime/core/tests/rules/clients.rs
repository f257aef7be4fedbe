//! The facts of single clients that no judge can confirm, and what adapting makes of them.

use crate::tools::{holding, input, refusals, with};
use serde_json::{Value, json};
use tooldef_core::adapt::Adapter;
use tooldef_core::rules::{Client, Effect, RULES, StartUp, check_tool};

/// The rule and the effect of each finding for `client`, in a tool whose one argument has `schema`.
fn found(client: Client, schema: Value) -> Vec<(&'static str, Effect)> {
    let findings = check_tool(&input(holding(schema)), &[client]);
    findings
        .iter()
        .map(|finding| (finding.rule.name, finding.harms[0].effect))
        .collect()
}

fn text(keywords: Value) -> Value {
    with(json!({"type": "string"}), keywords)
}

/// The schema of the argument `a` once `root` is adapted to `client`, which must then have no finding.
fn adapted(client: Client, root: Value) -> Value {
    let tool = Adapter::new(&[client])
        .unwrap()
        .adapt(&input(root))
        .unwrap()
        .tool;
    assert!(check_tool(&tool, &[client]).is_empty(), "{tool}");
    tool["inputSchema"]["properties"]["a"].clone()
}

#[test]
fn claude_strict_refuses_the_parts_and_ranges_that_its_manual_does() {
    let (string, integer) = (text(json!({})), json!({"type": "integer"}));
    let closed_with = |name: &str| json!({"type": "object", "properties": {name: string}, "additionalProperties": false});
    for parts in [
        json!([{"anyOf": [string, integer]}, string]),
        json!([{"allOf": [string]}, string]),
        json!([string, integer]),
        json!([closed_with("x"), closed_with("y")]),
    ] {
        let schema = json!({"allOf": parts});
        assert_eq!(
            found(Client::ClaudeStrict, schema.clone()),
            [("strict-all-of", Effect::Request)]
        );
        assert!(
            adapted(Client::ClaudeStrict, holding(schema))
                .get("allOf")
                .is_none()
        );
    }
    assert_eq!(
        found(
            Client::ClaudeStrict,
            json!({"allOf": [{"anyOf": [string]}]})
        ),
        []
    );
    let counting = |pattern| found(Client::ClaudeStrict, text(json!({"pattern": pattern})));
    assert_eq!(
        counting("^a{1,5000}$"),
        [("long-repetition", Effect::Request)]
    );
    assert_eq!(counting(r"^a{1,255}\{5000}[{5000}]$"), []);
}

#[test]
fn openai_refuses_a_pattern_that_python_cannot_compile_and_that_stops_no_server() {
    let is_refused = |pattern| !found(Client::OpenAi, text(json!({"pattern": pattern}))).is_empty();
    for pattern in ["(?<y>a)", r"\u{1F600}", "^[^]*$", r"[\w-.]", r"\h", "(a"] {
        assert!(is_refused(pattern), "{pattern}");
        assert!(refusals(&input(holding(text(json!({"pattern": pattern}))))).is_empty());
    }
    for pattern in [
        "(?i)a", r"\Aa\Z", r"a\-b", r"[\w-]\_", r"[-\w]\_", r"[\w\-.]", "a{,3}",
    ] {
        assert!(!is_refused(pattern), "{pattern}");
    }
}

#[test]
fn llama_cpp_still_refuses_only_the_repetitions_that_it_has_to_write_out() {
    let list = |keywords| {
        with(
            json!({"type": "array", "items": {"type": "string"}}),
            keywords,
        )
    };
    for (schema, effect) in [
        (text(json!({"pattern": "a"})), Effect::OldBuilds),
        (text(json!({"pattern": r"^\d$"})), Effect::OldBuilds),
        (text(json!({"maxLength": 2000})), Effect::OldBuilds),
        (text(json!({"maxLength": 5000})), Effect::OldBuilds),
        (text(json!({"pattern": "^a{1,5000}$"})), Effect::OldBuilds),
        (list(json!({"maxItems": 5000})), Effect::OldBuilds),
        (text(json!({"minLength": 2001})), Effect::Request),
        (text(json!({"pattern": "^a{2001,}$"})), Effect::Request),
        (list(json!({"maxItems": 1500})), Effect::Request),
    ] {
        let effects: Vec<_> = found(Client::LlamaCpp, schema.clone())
            .iter()
            .map(|found| found.1)
            .collect();
        assert_eq!(effects, [effect], "{schema}");
    }
}

#[test]
fn an_optional_default_hurts_old_builds_of_claude_and_moves_into_the_description() {
    let schema = json!({"type": "integer", "default": 4});
    assert_eq!(found(Client::Claude, schema.clone()), []);
    let optional = with(holding(schema), json!({"required": []}));
    let findings = check_tool(&input(optional.clone()), Client::DEFAULT);
    assert!(findings.len() == 1 && findings[0].hurts_only_old_builds());
    assert_eq!(
        adapted(Client::Claude, optional),
        json!({"type": "integer", "description": "Default: 4."})
    );
}

#[test]
fn copilot_studio_gets_no_exclusive_bound_reference_or_list_of_types() {
    let positive = json!({"type": "number", "exclusiveMinimum": 0});
    assert_eq!(
        found(Client::CopilotStudio, positive.clone()),
        [("unsupported-keyword", Effect::List)]
    );
    let root = with(
        holding(json!({"$ref": "#/$defs/A"})),
        json!({"$defs": {"A": positive}}),
    );
    let restated = json!({"type": "number", "description": "Must be greater than 0."});
    assert_eq!(adapted(Client::CopilotStudio, root), restated);
    let nullable = holding(json!({"type": ["string", "null"]}));
    assert!(adapted(Client::CopilotStudio, nullable)["anyOf"].is_array());
}

#[test]
fn vllm_keeps_a_map_without_its_property_names() {
    let map = json!({"type": "object", "additionalProperties": {"type": "string"}});
    let named = with(map.clone(), json!({"propertyNames": {"type": "string"}}));
    assert_eq!(
        found(Client::Vllm, named.clone()),
        [("unsupported-keyword", Effect::Request)]
    );
    assert_eq!(adapted(Client::Vllm, holding(named)), map);
}

#[test]
fn vllm_gets_no_length_limit_beside_a_pattern_that_it_may_give_up_on() {
    let host = text(json!({"pattern": r"^(?:[a-z]+\.)+[a-z]{2,}$", "maxLength": 253}));
    assert_eq!(
        found(Client::Vllm, host.clone()),
        [("unsupported-keyword", Effect::Degraded)]
    );
    assert_eq!(
        adapted(Client::Vllm, holding(host))["description"],
        "Maximum length: 253."
    );
}

#[test]
fn the_rules_that_can_stop_a_server_do_not_grow() {
    const RELEASED: &str = "malformed-tool oversized-schema tool-name-characters tool-name-length empty-description \
        output-dialect dialect-ambiguous items-array boolean-bound required-not-list unknown-type invalid-schema \
        input-root-type root-combinator boolean-property argument-name array-without-items type-list huge-bound \
        header-annotation output-root-type tuple-tail nullable-without-type ajv-refusal pattern-lookaround \
        pattern-not-ecma pattern-unicode-class pattern-not-python unresolved-ref endless-ref";
    for rule in RULES
        .iter()
        .filter(|rule| rule.start_up != StartUp::Continues)
    {
        assert!(
            RELEASED.split(' ').any(|name| name == rule.name),
            "{} must say `start_up: Continues`",
            rule.name
        );
    }
}

#[test]
fn every_rule_hurts_some_client() {
    for rule in RULES.iter() {
        assert!(
            rule.harms().next().is_some(),
            "{} has a line in no client's facts",
            rule.name
        );
    }
}
