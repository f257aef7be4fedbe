//! A faulty keyword is found wherever a schema can stand, and a look-alike is not.

use crate::tools::{holding, input, output, places, rules, with};
use serde_json::{Value, json};
use tooldef_core::rules::Client;

/// A faulty schema: the rule, the schema, the fault's pointer in it, and whom it hurts as input and as output.
fn faults() -> Vec<(
    &'static str,
    Value,
    &'static str,
    &'static str,
    &'static str,
)> {
    let openai = "openai,openai-strict";
    vec![
        (
            "items-array",
            json!({"items": [{}]}),
            "/items",
            "spec,claude,openai,openai-strict,gemini,vscode",
            "spec,sdk",
        ),
        (
            "tuple-tail",
            json!({"prefixItems": [{}], "items": false}),
            "/items",
            "",
            "sdk,cursor",
        ),
        (
            "tuple-tail",
            json!({"prefixItems": [{"type": "string"}], "items": {"type": "integer"}}),
            "/items",
            "",
            "sdk,cursor",
        ),
        (
            "boolean-bound",
            json!({"exclusiveMaximum": false}),
            "/exclusiveMaximum",
            "spec,claude,openai,openai-strict,gemini,vscode",
            "spec,sdk",
        ),
        (
            "required-not-list",
            json!({"required": true}),
            "/required",
            "spec,claude,openai,openai-strict,gemini,vscode",
            "spec,sdk",
        ),
        (
            "unknown-type",
            json!({"type": ["string", "int"]}),
            "/type",
            "spec,claude,openai,openai-strict,gemini,vscode",
            "spec,sdk",
        ),
        (
            "invalid-schema",
            json!({"minLength": "one"}),
            "/minLength",
            "spec,claude,openai,openai-strict,gemini,vscode",
            "spec,sdk",
        ),
        (
            "invalid-schema",
            json!({"properties": {"b": "string"}}),
            "/properties/b",
            "spec,claude,openai,openai-strict,gemini,vscode",
            "spec,sdk",
        ),
        (
            "array-without-items",
            json!({"type": ["array", "null"]}),
            "",
            "openai,openai-strict,gemini,vscode",
            "",
        ),
        (
            "pattern-lookaround",
            json!({"pattern": "(?<!a)b"}),
            "/pattern",
            openai,
            "",
        ),
        (
            "pattern-lookaround",
            json!({"patternProperties": {"(?=/)": {}}}),
            "/patternProperties/(?=~1)",
            openai,
            "",
        ),
        (
            "pattern-not-ecma",
            json!({"pattern": "a\\-b"}),
            "/pattern",
            "spec",
            "spec,sdk",
        ),
        (
            "pattern-unicode-class",
            json!({"pattern": "[\\P{L}]"}),
            "/pattern",
            openai,
            "sdk",
        ),
        (
            "pattern-not-python",
            json!({"pattern": "(?<n>a)"}),
            "/pattern",
            "",
            "sdk",
        ),
        (
            "output-format",
            json!({"type": "integer", "format": "uint8"}),
            "/format",
            "",
            "sdk",
        ),
        (
            "input-format",
            json!({"type": "string", "format": "uri"}),
            "/format",
            "openai-strict,gemini",
            "",
        ),
        (
            "input-format",
            json!({"type": "string", "format": "uuid"}),
            "/format",
            "gemini",
            "",
        ),
        (
            "type-list",
            json!({"type": ["string", "null"]}),
            "/type",
            "gemini",
            "",
        ),
        (
            "input-ref",
            json!({"$ref": "#"}),
            "/$ref",
            "claude,gemini",
            "",
        ),
        (
            "ref-sibling",
            json!({"$ref": "#", "description": "d", "title": "t"}),
            "/title",
            "gemini",
            "",
        ),
        (
            "unresolved-ref",
            json!({"$ref": "#/nothing"}),
            "/$ref",
            "spec,openai-strict",
            "spec,sdk,gemini,cursor",
        ),
        (
            "unresolved-ref",
            json!({"$ref": "other.json"}),
            "/$ref",
            "spec,openai-strict",
            "spec,sdk,gemini,cursor",
        ),
        (
            "enum-member",
            json!({"enum": ["a", ""]}),
            "/enum",
            "gemini",
            "",
        ),
        (
            "missing-type",
            holding(json!({"enum": ["a"]})),
            "/properties/a",
            "openai-strict,gemini",
            "",
        ),
        (
            "gemini-keyword",
            json!({"additionalProperties": {}}),
            "/additionalProperties",
            "gemini",
            "",
        ),
        (
            "empty-object",
            json!({"type": "object", "properties": {}}),
            "",
            "gemini",
            "",
        ),
        (
            "required-undeclared",
            json!({"type": "object", "properties": {}, "required": ["b"]}),
            "/required/0",
            "openai-strict,gemini,vscode",
            "",
        ),
        (
            "huge-bound",
            json!({"minimum": i64::MIN}),
            "/minimum",
            "claude",
            "",
        ),
        (
            "huge-bound",
            json!({"exclusiveMaximum": u64::MAX}),
            "/exclusiveMaximum",
            "claude",
            "",
        ),
        (
            "strict-optional",
            json!({"properties": {"b": {}}}),
            "/properties/b",
            "openai-strict",
            "",
        ),
        (
            "strict-open-object",
            json!({"type": "object"}),
            "",
            "openai-strict",
            "",
        ),
        (
            "strict-keyword",
            json!({"if": {}}),
            "/if",
            "openai-strict",
            "",
        ),
        (
            "nullable-without-type",
            json!({"nullable": true}),
            "/nullable",
            "",
            "sdk",
        ),
        ("ajv-refusal", json!({"enum": []}), "/enum", "", "sdk"),
        (
            "header-annotation",
            json!({"type": "number", "x-mcp-header": "N"}),
            "/x-mcp-header",
            "spec",
            "",
        ),
        (
            "dialect-ambiguous",
            json!({"dependencies": {"a": ["b"]}}),
            "/dependencies",
            "spec,sdk,claude,openai,openai-strict,gemini,vscode,cursor",
            "spec,sdk,claude,openai,openai-strict,gemini,vscode,cursor",
        ),
    ]
}

/// Roots that hold `schema`, each with its pointer there.
fn guises(schema: &Value) -> Vec<(Value, &'static str)> {
    let referring = |to: &str, more| with(holding(json!({"$ref": to})), more);
    vec![
        (holding(schema.clone()), "/properties/a"),
        (
            holding(json!({"items": holding(schema.clone())})),
            "/properties/a/items/properties/a",
        ),
        (
            holding(json!({"anyOf": [{"type": "null"}, schema]})),
            "/properties/a/anyOf/1",
        ),
        (
            holding(json!({"allOf": [{"not": schema}]})),
            "/properties/a/allOf/0/not",
        ),
        (
            holding(json!({"additionalProperties": schema})),
            "/properties/a/additionalProperties",
        ),
        (
            referring("#/$defs/a~1b", json!({"$defs": {"a/b": schema}})),
            "/$defs/a~1b",
        ),
        (
            referring("#/definitions/D", json!({"definitions": {"D": schema}})),
            "/definitions/D",
        ),
        (
            referring("#/components/C", json!({"components": {"C": schema}})),
            "/components/C",
        ),
    ]
}

#[test]
fn each_fault_is_found_in_every_guise_and_only_on_the_side_that_it_hurts() {
    for (rule, schema, below, as_input, as_output) in faults() {
        for (root, at) in guises(&schema) {
            for (tool, side, clients) in [
                (input(root.clone()), "input", as_input),
                (output(root), "output", as_output),
            ] {
                let found = places(&tool, rule);
                // Cursor looks only at the top-level arguments.
                let is_for_cursor = rule == "type-list" && side == "input" && at == "/properties/a";
                let clients = if is_for_cursor {
                    "gemini,cursor"
                } else {
                    clients
                };
                let expected = format!("/{side}Schema{at}{below} {clients}");
                let is_right = if clients.is_empty() {
                    found.is_empty()
                } else {
                    found.contains(&expected)
                };
                assert!(
                    is_right,
                    "{rule}: wanted {expected}, found {found:?} in {tool}"
                );
            }
        }
    }
}

#[test]
fn faults_in_data_are_not_faults() {
    for (_, schema, ..) in faults() {
        let data = json!({"type": "object", "default": schema, "examples": [schema], "const": schema, "x-note": schema});
        assert_eq!(
            rules(&output(holding(data.clone())), crate::tools::EIGHT),
            [""; 0]
        );
        assert_eq!(rules(&input(holding(data)), Client::DEFAULT), [""; 0]);
    }
}

#[test]
fn what_the_derive_writes_gives_no_finding_for_the_default_clients() {
    let safe = (1_i64 << 53) - 1;
    for schema in [
        json!({"anyOf": [{"type": "string"}, {"type": "null"}], "default": "a"}),
        json!({"type": "object", "additionalProperties": {"type": "string"}, "propertyNames": {"enum": ["a"]}}),
        json!({"type": "object", "patternProperties": {"^-?\\d+$": {"type": "string"}}, "additionalProperties": false}),
        json!({"type": "integer", "minimum": -safe, "maximum": safe}),
        json!({"type": "number", "minimum": f32::MIN, "maximum": f64::MAX}),
        json!({"type": "array", "items": {"type": "string", "format": "uri"}, "uniqueItems": true}),
        json!({"type": "string", "format": "uuid", "pattern": "^[\\w.-]+\\(?=[(?=]$"}),
        json!({"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "string"}, "maxItems": 1}),
    ] {
        assert_eq!(
            rules(&input(holding(schema.clone())), Client::DEFAULT),
            [""; 0],
            "{schema}"
        );
        assert_eq!(
            rules(&output(holding(schema.clone())), Client::DEFAULT),
            [""; 0],
            "{schema}"
        );
    }
}
