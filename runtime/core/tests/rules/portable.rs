//! What the portable rewrites make of particular schemas.

use crate::tools::{DRAFT_07, holding, input, make_portable, output, plain, rules, with};
use serde_json::{Value, json};
use tooldef_core::convert::{Options, convert_tool};
use tooldef_core::rules::Client;

/// `tool` after the rewrites, which must change nothing the second time.
fn portable(tool: Value) -> Value {
    let mut once = tool.clone();
    assert_eq!(make_portable(&mut once), once != tool);
    assert!(!make_portable(&mut once.clone()), "{once}");
    once
}

fn defining(property: Value, definitions: Value) -> Value {
    with(holding(property), json!({"$defs": definitions}))
}

#[test]
fn a_stock_schemars_input_comes_out_clean_and_in_order() {
    let tool = portable(input(json!({
        "type": "object",
        "$defs": {
            "Pot": {"type": "object", "description": "A pot.", "properties": {"n": {"type": "integer", "format": "uint8"}}},
            "Unused": {"$ref": "#/nothing"},
        },
        "properties": {"z": {"$ref": "#/$defs/Pot", "description": "The new pot."}, "tags": {"type": "array"}, "any": true},
    })));
    let pot = json!({"description": "The new pot.", "type": "object", "properties": {"n": {"type": "integer"}}});
    let expected = json!({"type": "object", "properties": {"z": pot, "tags": {"type": "array", "items": {}}, "any": {}}});
    assert_eq!(tool["inputSchema"].to_string(), expected.to_string());
    assert_eq!(rules(&tool, Client::DEFAULT), ["missing-type"]);
}

#[test]
fn siblings_merge_where_they_can_and_otherwise_stay_apart() {
    let inlined = |property, target| {
        portable(output(defining(property, json!({"T": target}))))["outputSchema"].clone()
    };
    let merged = inlined(
        json!({"$ref": "#/$defs/T", "maxLength": 9, "minLength": 2}),
        json!({"maxLength": 5, "minLength": 1}),
    );
    assert_eq!(merged, holding(json!({"maxLength": 5, "minLength": 2})));
    let closed = holding(json!({}));
    let apart = inlined(
        json!({"$ref": "#/$defs/T", "properties": {"b": {}}}),
        closed.clone(),
    );
    assert_eq!(
        apart,
        holding(json!({"properties": {"b": {}}, "allOf": [closed]}))
    );
}

#[test]
fn a_cycle_stays_a_reference_and_the_rest_is_inlined() {
    let node = |name| json!({"type": "object", "properties": {"name": name, "next": {"$ref": "#/$defs/Node"}}});
    let root = json!({"$ref": "#/$defs/Node", "$defs": {"Node": node(json!({"$ref": "#name"})), "Name": {"$anchor": "name", "type": "string"}}});
    let node = node(json!({"type": "string"}));
    assert_eq!(
        portable(input(root))["inputSchema"],
        with(node.clone(), json!({"$defs": {"Node": node}}))
    );
}

#[test]
fn references_that_double_stay_references() {
    let level = |n: usize| {
        let next = json!({"$ref": format!("#/$defs/d{}", n + 1)});
        (
            format!("d{n}"),
            if n == 40 {
                json!({"type": "string"})
            } else {
                json!({"anyOf": [next, next]})
            },
        )
    };
    for first in [0, 20] {
        let used = defining(
            json!({"$ref": format!("#/$defs/d{first}")}),
            (first..=40).map(level).collect(),
        );
        let mut all = used.clone();
        all["$defs"]["unused"] = json!({});
        assert_eq!(portable(input(all)), input(used));
    }
}

#[test]
fn a_long_chain_is_not_nested_beyond_what_parsers_read() {
    let link = |n: usize| {
        (
            format!("d{n}"),
            holding(if n == 999 {
                json!({})
            } else {
                json!({"$ref": format!("#/$defs/d{}", n + 1)})
            }),
        )
    };
    let tool = output(defining(
        json!({"$ref": "#/$defs/d0"}),
        (0..1000).map(link).collect(),
    ));
    assert_eq!(portable(tool.clone()), tool);
}

#[test]
fn the_root_gets_its_type_its_properties_and_its_all_of() {
    assert_eq!(
        portable(input(json!({})))["inputSchema"],
        json!({"type": "object", "properties": {}})
    );
    let part = |name: &str| json!({"type": "object", "properties": {name: {}}, "required": [name]});
    let merged =
        json!({"type": "object", "properties": {"a": {}, "b": {}}, "required": ["a", "b"]});
    assert_eq!(
        portable(input(json!({"allOf": [part("a"), part("b")]})))["inputSchema"],
        merged
    );
    assert_eq!(
        portable(output(json!({"anyOf": [part("a"), part("b")]})))["outputSchema"]["type"],
        "object"
    );
}

#[test]
fn tuples_in_the_output_take_the_forms_that_draft_07_clients_accept() {
    for tail in [json!(false), json!({"type": "boolean"})] {
        let tool = output(holding(
            json!({"prefixItems": [{"type": "string"}, {"type": "integer"}], "items": tail}),
        ));
        assert!(rules(&tool, crate::tools::EIGHT).contains(&"tuple-tail"));
        assert_eq!(rules(&portable(tool), crate::tools::EIGHT), [""; 0]);
    }
}

#[test]
fn an_empty_description_goes() {
    let mut tool = with(plain(), json!({"description": ""}));
    let options = Options {
        portable: true,
        ..Options::default()
    };
    assert!(convert_tool(&mut tool, &options).changed);
    assert_eq!(tool, plain());
}

#[test]
fn what_a_rewrite_would_change_in_meaning_is_left_alone() {
    let definitions = json!({"T": {"$dynamicAnchor": "t"}});
    for tool in [
        json!(7),
        json!({"inputSchema": null}),
        input(with(holding(json!(true)), json!({"$schema": DRAFT_07}))),
        input(holding(
            json!({"allOf": [{"type": "array"}], "unevaluatedItems": false}),
        )),
        input(holding(
            json!({"type": "string", "format": "int64", "default": {"type": "array", "$ref": "#"}}),
        )),
        input(defining(json!({"$dynamicRef": "#t"}), definitions.clone())),
        input(defining(json!({"$ref": "other.json"}), definitions)),
        input(
            json!({"type": "object", "properties": {}, "allOf": [holding(json!({})), {"properties": {"b": {}}}]}),
        ),
        output(json!({"anyOf": [{"type": "object"}, {"type": "string"}]})),
    ] {
        assert_eq!(portable(tool.clone()), tool);
    }
}

#[test]
fn the_faults_of_single_providers_are_mended_in_an_input() {
    let number = json!({"type": "number"});
    let too_long_to_check = json!({"pattern": "[[:alpha:]]".repeat(10_000)});
    for (before, after) in [
        (too_long_to_check.clone(), too_long_to_check),
        (
            json!({"type": "string", "pattern": r"^[([\]]\\0[^\0]$"}),
            json!({"type": "string", "pattern": r"^[(\[\]]\\0[^\x00]$"}),
        ),
        (
            json!({"type": "string", "pattern": "^[[:alpha:]]$"}),
            json!({"type": "string", "pattern": "^[[:alpha:]]$"}),
        ),
        (
            json!({"type": "string", "properties": {"a": {}}, "required": ["a"]}),
            json!({"type": "string"}),
        ),
        (
            json!({"type": "string", "prefixItems": [number], "items": false}),
            json!({"type": "string", "prefixItems": [number]}),
        ),
        (
            json!({"type": "number", "anyOf": [{"minimum": 1}, {"type": "integer"}]}),
            json!({"anyOf": [{"type": "number", "minimum": 1}, {"type": "integer"}]}),
        ),
        (
            json!({"type": "array", "prefixItems": [number, number], "items": false}),
            json!({"type": "array", "prefixItems": [number, number], "items": number, "maxItems": 2}),
        ),
    ] {
        let mut tool = input(holding(before));
        make_portable(&mut tool);
        assert_eq!(tool, input(holding(after)));
    }
}
