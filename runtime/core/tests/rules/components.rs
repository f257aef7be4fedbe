//! A schema that a reference reaches under an unknown keyword is treated as one in `$defs` is.

use crate::tools::{input, output, rules};
use serde_json::{Value, json};
use tooldef_core::adapt::{Adapter, checker};
use tooldef_core::convert::{Options, Status, convert_tool};
use tooldef_core::rules::Client;

fn holding(component: Value) -> Value {
    json!({"type": "object", "properties": {"a": {"$ref": "#/components/A"}}, "components": {"A": component}})
}

fn advertised_output(component: Value) -> Value {
    let adapter = Adapter::new(&[Client::Sdk]).unwrap();
    let tool = adapter.adapt(&output(holding(component))).unwrap().tool;
    tool["outputSchema"].clone()
}

#[test]
fn old_syntax_there_is_converted() {
    let mut tool = input(holding(json!({"minimum": 0, "exclusiveMinimum": true})));
    let outcome = convert_tool(&mut tool, &Options::default());
    assert_eq!(outcome.status, Status::Mislabelled);
    assert_eq!(
        tool["inputSchema"]["$defs"]["A"],
        json!({"exclusiveMinimum": 0})
    );
}

#[test]
fn an_invalid_keyword_there_is_corrected() {
    let schema = advertised_output(json!({"type": "String"}));
    assert_eq!(schema["$defs"]["A"], json!({"type": "string"}));
}

#[test]
fn the_valid_parts_there_are_enforced() {
    let truth = checker(holding(json!({"type": "String", "pattern": "[a"}))).unwrap();
    assert!(truth.is_valid(&json!({"a": "a"})) && !truth.is_valid(&json!({"a": 1})));
}

#[test]
fn a_nullable_result_there_may_be_null() {
    let schema = advertised_output(json!({"type": "string", "nullable": true}));
    assert!(
        jsonschema::is_valid(&schema, &json!({"a": null})),
        "{schema}"
    );
}

#[test]
fn it_is_not_linted_as_a_root() {
    let conflicting = json!({"allOf": [{"type": "string"}, {"type": "integer"}]});
    for (component, rule) in [(json!({}), "missing-type"), (conflicting, "strict-all-of")] {
        let found = rules(&input(holding(component)), &[Client::ClaudeStrict]);
        assert!(found.contains(&rule), "{found:?}");
    }
}
