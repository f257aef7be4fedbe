//! A call that works directly works adapted, and means the same.

use super::forms::{adapt, restored};
use serde_json::{Value, json};
use tooldef_core::adapt::{Adapter, checker};
use tooldef_core::json::Digits;
use tooldef_core::rules::{self, Client};
use tooldef_test_support::tools::{input, output, with};

fn object(properties: Value, more: Value) -> Value {
    with(json!({"type": "object", "properties": properties}), more)
}

/// What the server gets for `sent`, which must fit the advertised schema, and pass the check of the true one.
fn received(client: Client, schema: &Value, sent: Value) -> Value {
    let adapted = adapt(&[client], &input(schema.clone()));
    let advertised = &adapted.tool["inputSchema"];
    assert!(
        jsonschema::is_valid(advertised, &sent),
        "{sent} for {advertised}"
    );
    let arguments = restored(&adapted, sent);
    assert!(
        checker(schema.clone()).unwrap().is_valid(&arguments),
        "{arguments}"
    );
    arguments
}

#[test]
fn nullable_allows_null_whatever_stands_beside_it() {
    for property in [
        json!({"type": "string"}),
        json!({"type": "string", "enum": ["a"]}),
        json!({"allOf": [{"$ref": "#/$defs/Word"}]}),
        json!({"$ref": "#/$defs/Word"}),
    ] {
        let schema = object(
            json!({"a": with(property, json!({"nullable": true}))}),
            json!({"required": ["a"], "$defs": {"Word": {"type": "string"}}}),
        );
        let truth = checker(schema.clone()).unwrap();
        assert!(truth.is_valid(&json!({"a": null})), "{schema}");
        assert!(!truth.is_valid(&json!({"a": 1})), "{schema}");
        for sent in [json!({"a": null}), json!({"a": "a"})] {
            assert_eq!(received(Client::OpenAiStrict, &schema, sent.clone()), sent);
        }
    }
}

#[test]
fn null_and_absence_stay_apart_unless_null_is_the_default() {
    let schema = object(
        json!({"assignee": {"type": ["string", "null"]}, "note": {"type": ["string", "null"], "default": null}}),
        json!({}),
    );
    let call = |assignee| {
        received(
            Client::OpenAiStrict,
            &schema,
            json!({"assignee": assignee, "note": null}),
        )
    };
    assert_eq!(call(json!(null)), json!({"assignee": null}));
    assert_eq!(call(json!({"omit": "yes"})), json!({}));
    assert_eq!(call(json!("ada")), json!({"assignee": "ada"}));
}

#[test]
fn null_reaches_a_branch_that_requires_it() {
    let due = json!({"type": ["string", "null"], "default": null});
    let set = object(
        json!({"k": {"const": "set"}, "due": due}),
        json!({"required": ["k", "due"]}),
    );
    let get = object(
        json!({"k": {"const": "get"}}),
        json!({"required": ["k"], "additionalProperties": false}),
    );
    let schema = json!({"type": "object", "oneOf": [set, get]});
    let call = |sent| received(Client::OpenAiStrict, &schema, sent);
    assert_eq!(
        call(json!({"k": "set", "due": null})),
        json!({"k": "set", "due": null})
    );
    assert_eq!(
        call(json!({"k": "get", "due": {"omit": "yes"}})),
        json!({"k": "get"})
    );
}

#[test]
fn a_value_that_looks_like_the_form_for_absence_is_sent_as_text() {
    let own = object(
        json!({"omit": {"type": "string"}}),
        json!({"type": ["object", "null"], "required": ["omit"]}),
    );
    let call = |sent| {
        received(
            Client::OpenAiStrict,
            &object(json!({"a": own}), json!({})),
            json!({"a": sent}),
        )
    };
    assert_eq!(
        call(json!(r#"{"omit": "yes"}"#)),
        json!({"a": {"omit": "yes"}})
    );
    assert_eq!(call(json!("null")), json!({"a": null}));
    assert_eq!(call(json!({"omit": "yes"})), json!({}));
}

#[test]
fn the_form_for_absence_stays_within_the_limit_on_depth() {
    let deep = (0..10).fold(json!({"type": ["string", "null"]}), |inner, _| {
        object(json!({"a": inner}), json!({}))
    });
    assert!(
        adapt(&[Client::OpenAiStrict], &input(deep))
            .tool
            .to_string()
            .contains("JSON text")
    );
}

#[test]
fn a_header_annotation_stays_only_where_it_is_still_valid() {
    let header = |name| json!({"type": "string", "x-mcp-header": name});
    let schema = object(
        json!({"region": header("Region"), "zone": header("Zone")}),
        json!({"required": ["zone"]}),
    );
    let adapted = adapt(&[Client::OpenAiStrict], &input(schema));
    assert!(rules::check_tool(&adapted.tool, &[Client::Spec, Client::Sdk]).is_empty());
    assert_eq!(
        adapted.tool["inputSchema"]["properties"]["zone"],
        header("Zone")
    );
}

#[test]
fn an_undeclared_member_is_not_taken_for_a_renamed_one() {
    for rest in [json!(true), json!({})] {
        let schema = object(
            json!({"page.size": {"type": "integer"}}),
            json!({"additionalProperties": rest}),
        );
        let sent = json!({"page_size": 1});
        assert_eq!(received(Client::Gemini, &schema, sent.clone()), sent);
    }
}

#[test]
fn an_object_that_needs_undeclared_members_has_a_place_for_them() {
    for demand in [
        json!({"minProperties": 1}),
        json!({"propertyNames": {"maxLength": 3}}),
    ] {
        let schema = with(json!({"type": "object"}), demand);
        let sent = json!({"additional_properties": r#"{"x": 1}"#});
        assert_eq!(
            received(Client::ClaudeStrict, &schema, sent),
            json!({"x": 1})
        );
    }
    let schema = object(
        json!({"a": {"type": "string"}}),
        json!({"dependentRequired": {"a": ["b"]}}),
    );
    let sent = json!({"a": "x", "b": "2"});
    assert_eq!(
        received(Client::ClaudeStrict, &schema, sent),
        json!({"a": "x", "b": 2})
    );
}

#[test]
fn a_valid_call_that_the_advertised_schema_does_not_offer_is_passed_on() {
    let untyped = json!({"properties": {"b": {"type": "string"}}});
    let schema = object(json!({"a": untyped}), json!({}));
    let adapted = adapt(&[Client::OpenAiStrict], &input(schema.clone()));
    let sent = json!({"a": 1, "undeclared": null});
    assert_eq!(restored(&adapted, sent.clone()), sent);
    assert!(checker(schema).unwrap().is_valid(&sent));
}

#[test]
fn a_union_is_explained_by_what_its_branches_ask() {
    let problem = |schema: Value, value: Value| {
        let faults = checker(schema).unwrap().faults(&value);
        faults.iter().next().unwrap().problem.clone()
    };
    let either = json!({"type": "object", "anyOf": [{"required": ["id"]}, {"required": ["url"]}]});
    assert_eq!(
        problem(either, json!({"ur": 1})),
        "expected an object with `id`, or an object with `url`, got an object with `ur`"
    );
    let patterns = json!({"type": "string", "anyOf": [{"pattern": "^a"}, {"pattern": "^b"}]});
    assert_eq!(
        problem(patterns, json!("c")),
        r#"expected a match of the pattern `^a`, got "c""#
    );
}

#[test]
fn wide_integers_keep_their_digits_in_text_or_are_refused() {
    const WIDE: &str = "100000000000000000001";
    let mut digits = Digits::new();
    let properties = format!(
        r#"{{"any": {{}}, "id": {{"enum": [{WIDE}]}}, "n": {{"type": "integer", "exclusiveMaximum": {WIDE}}}}}"#
    );
    let tool = input(object(digits.parse(&properties).unwrap(), json!({})));
    let adapter = Adapter::new(&[Client::Gemini]).unwrap();
    let adapted = adapter.adapt_exactly(&tool, &digits).unwrap();
    let advertised = &adapted.tool["inputSchema"]["properties"];
    assert_eq!(advertised["id"]["enum"], json!([WIDE]));
    assert_eq!(
        advertised["n"]["description"],
        format!("Must be less than {WIDE}.")
    );

    let mut sent = json!({"any": "[100000000000000000002]", "id": WIDE});
    assert_eq!(
        adapted
            .mapping
            .restore(&mut sent.clone(), None)
            .unwrap_err()
            .pointer,
        "/any"
    );
    adapted
        .mapping
        .restore(&mut sent, Some(&mut digits))
        .unwrap();
    assert_eq!(
        digits.restore(&sent.to_string()),
        format!(r#"{{"any":[100000000000000000002],"id":{WIDE}}}"#)
    );
}

#[test]
fn an_opened_output_schema_takes_further_members_and_all_that_it_took() {
    let closed = |name: &str| {
        object(
            json!({name: {"type": "integer"}}),
            json!({"additionalProperties": false}),
        )
    };
    let schema = object(
        json!({
            "either": {"oneOf": [closed("x"), closed("y")]},
            "same": {"$ref": "#/properties/either/oneOf/0"},
            "other": {"not": closed("x")},
            "note": {"type": "string", "nullable": true},
        }),
        json!({"unevaluatedProperties": false}),
    );
    let adapted = adapt(&[Client::Sdk], &output(schema));
    assert!(adapted.is_opened && adapted.changes.is_empty());
    let fits = |result| jsonschema::is_valid(&adapted.tool["outputSchema"], &result);
    assert!(fits(json!({"either": {"x": 1}, "other": {"y": 1}})));
    assert!(fits(
        json!({"more": 1, "same": {"x": 1, "more": 1}, "note": null})
    ));
    assert!(!fits(json!({"same": {"x": "one"}})));
}
