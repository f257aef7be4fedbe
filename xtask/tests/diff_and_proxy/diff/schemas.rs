//! Verdicts, witnesses and messages for changes to schemas.

use super::{INPUT, OUTPUT, gravest, has_witness, lines, schema_changes};
use serde_json::{Value, json};

const DRAFT_04: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT_07: &str = "http://json-schema.org/draft-07/schema#";

/// An object with one required member, `x`.
pub fn holding(schema: &Value) -> Value {
    json!({"type": "object", "properties": {"x": schema}, "required": ["x"]})
}

/// The pairs in `cases`, an array of `[old, new]`, as the schemas of `x`.
fn held(cases: &Value) -> Vec<(Value, Value)> {
    cases
        .as_array()
        .unwrap()
        .iter()
        .map(|case| (holding(&case[0]), holding(&case[1])))
        .collect()
}

/// Asserts the verdict of each pair as an input and as an output. Breaks must have a witness.
#[track_caller]
fn assert_verdicts(pairs: &[(Value, Value)], as_input: &str, as_output: &str) {
    for (side, wanted) in [(INPUT, as_input), (OUTPUT, as_output)] {
        for ((old, new), changes) in pairs.iter().zip(schema_changes(side, pairs)) {
            let context = format!("{side}\n{old}\n{new}\n{:#?}", lines(&changes));
            assert!(!changes.is_empty(), "{context}");
            assert_eq!(
                (gravest(&changes), has_witness(&changes)),
                (wanted, wanted == "breaking"),
                "{context}"
            );
        }
    }
}

#[track_caller]
fn assert_both_ways(pairs: Vec<(Value, Value)>, forwards: &str, backwards: &str) {
    assert_verdicts(&pairs, forwards, backwards);
    let reversed: Vec<_> = pairs.into_iter().map(|(old, new)| (new, old)).collect();
    assert_verdicts(&reversed, backwards, forwards);
}

fn report(side: &str, old: Value, new: Value) -> Vec<String> {
    lines(&schema_changes(side, &[(old, new)])[0])
}

fn variant(kind: &str, name: &str, schema: Value) -> Value {
    json!({"type": "object", "properties": {"kind": {"const": kind}, name: schema}, "required": ["kind", name]})
}

#[test]
fn narrowing_breaks_inputs_and_widening_breaks_outputs() {
    let cases = json!([
        [{"type": "number", "minimum": 0}, {"type": "number", "exclusiveMinimum": 0}],
        [{"type": "number", "minimum": 0.001, "maximum": 0.003}, {"type": "number", "minimum": 0.001, "exclusiveMaximum": 0.003}],
        [{"type": "integer", "maximum": 9007199254740993_u64}, {"type": "integer", "maximum": 9007199254740992_u64}],
        [{"type": "number"}, {"type": "number", "maximum": 1e300}],
        [{"type": "integer"}, {"type": "integer", "minimum": -1e30}],
        [{"multipleOf": 0.5}, {"multipleOf": 2}],
        [{"const": 1e300}, {"const": 1e300, "maximum": 1e299}],
        [{"type": "integer", "minimum": -1}, {"type": "integer", "minimum": -1e-300}],
        [{"type": "string"}, {"type": "string", "maxLength": 100_000}],
        [{"type": "string", "pattern": "^[A-Z]{2}\\d+$"}, {"type": "string", "pattern": "^[A-Z]{2}\\d+$", "maxLength": 2_000}],
        [{"pattern": "^\\w+(-\\w+)*$"}, {"pattern": "^[a-z]+(-[a-z]+){0,3}$"}],
        [{"pattern": "^\\p{L}+$"}, {"pattern": "^[a-zA-Z]+$"}],
        [{"pattern": "^(?=.*\\d).{8,}$"}, {"pattern": "^(?=.*\\d)(?=.*[A-Z]).{8,}$"}],
        [{"type": "string", "format": "email"}, {"type": "string", "format": "email", "maxLength": 40}],
        [{"type": "string", "pattern": "^[ab]$"}, {"enum": ["a"]}],
        [{"type": "boolean"}, {"const": true}],
        [{"enum": [[1], {"a": [2]}]}, {"enum": [[1]]}],
        [{"type": "array", "uniqueItems": true, "items": {"type": "string"}}, {"type": "array", "uniqueItems": true, "items": {"type": "string"}, "maxItems": 200}],
        [{"items": {"type": "object"}}, {"items": {"type": "object"}, "uniqueItems": true}],
        [{"prefixItems": [{"type": "string"}]}, {"prefixItems": [{"type": "string"}], "items": false}],
        [{"contains": {"type": "null"}}, {"contains": {"type": "null"}, "minContains": 2}],
        [{"contains": {"type": "null"}}, {"contains": {"type": "null"}, "maxContains": 2}],
        [{"type": "object"}, {"type": "object", "propertyNames": {"maxLength": 8}}],
        [{"type": "object"}, {"type": "object", "maxProperties": 30}],
        [{}, {"patternProperties": {"^x-": {"type": "string"}}}],
        [{}, {"dependentRequired": {"a": ["b"]}}],
        [{}, {"if": {"required": ["a"]}, "then": {"required": ["b"]}}],
        [{"type": "string"}, {"type": "string", "not": {"const": "root"}}],
        [{"anyOf": [{"type": "integer"}, {"minimum": 5}]}, {"oneOf": [{"type": "integer"}, {"minimum": 5}]}],
        [{"allOf": [{"properties": {"a": {}}}]}, {"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": false}],
        [{"additionalProperties": {"type": "number"}}, {"additionalProperties": {"type": "integer"}}],
    ]);
    assert_both_ways(held(&cases), "breaking", "compatible");
}

#[test]
fn respellings_are_compatible() {
    let (file, url) = (
        variant("file", "path", json!({})),
        variant("url", "url", json!({})),
    );
    let cases = json!([
        [{"type": "integer", "minimum": 1, "maximum": 3}, {"enum": [3, 2, 1.0]}],
        [{"type": "boolean"}, {"enum": [true, false]}],
        [{"type": "integer"}, {"type": "number", "multipleOf": 1}],
        [{"allOf": [{"multipleOf": 0.4}, {"multipleOf": 1.5}]}, {"multipleOf": 6}],
        [{"type": "number", "multipleOf": 0.1, "minimum": -0.25, "maximum": -0.05}, {"enum": [-0.2, -0.1]}],
        [{"enum": [0.3, 1e300]}, {"enum": [0.3, 1e300], "multipleOf": 0.1}],
        [{"type": "integer", "format": "uint32"}, {"type": "integer"}],
        [{"type": "integer"}, {"type": "integer", "anyOf": [{"maximum": 0}, {"minimum": 1}]}],
        [{"pattern": "^\\d\\d?$"}, {"pattern": "^[0-9]+$", "maxLength": 2}],
        [{"type": "string", "pattern": "^(on|off)$"}, {"enum": ["off", "on"]}],
        [{"type": "string", "minLength": 2, "maxLength": 4}, {"allOf": [{"type": "string"}, {"minLength": 2}, {"maxLength": 4}]}],
        [{"oneOf": [file, url]}, {"anyOf": [url, file]}],
        [true, {}],
        [{"type": "array"}, {"type": "array", "items": {}, "minItems": 0}],
        [{"properties": {"a": {}}, "additionalProperties": false}, {"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": false}],
    ]);
    assert_both_ways(held(&cases), "compatible", "compatible");
}

#[test]
fn each_schema_is_read_in_its_own_dialect() {
    let labelled = |label: &str, schema: Value| {
        let mut root = holding(&schema);
        root["$schema"] = label.into();
        root["definitions"] = json!({"text": {"type": "string"}});
        root
    };
    let modern = |schema| labelled("https://json-schema.org/draft/2020-12/schema", schema);
    let (text, number) = (json!({"type": "string"}), json!({"type": "number"}));
    let tuple = json!({"items": [text], "additionalItems": number});
    let capped = json!({"$ref": "#/definitions/text", "maxLength": 3});
    let portable = json!({"prefixItems": [text], "items": {"anyOf": [text, number]}, "allOf": [{"prefixItems": [{}], "unevaluatedItems": number}]});
    let same = vec![
        (
            labelled(DRAFT_07, tuple.clone()),
            modern(json!({"prefixItems": [text], "items": number})),
        ),
        (labelled(DRAFT_07, tuple.clone()), modern(portable)),
        (labelled(DRAFT_07, tuple.clone()), modern(tuple.clone())),
        (
            labelled(DRAFT_07, tuple.clone()),
            labelled("https://json-schema.org/draft/2019-09/schema", tuple),
        ),
        (labelled(DRAFT_07, capped.clone()), modern(text)),
        (
            labelled(DRAFT_07, json!({"dependencies": {"a": ["b"]}})),
            modern(json!({"dependentRequired": {"a": ["b"]}})),
        ),
        (
            labelled(DRAFT_04, json!({"minimum": 0, "exclusiveMinimum": true})),
            modern(json!({"exclusiveMinimum": 0})),
        ),
    ];
    assert_both_ways(same, "compatible", "compatible");
    assert_both_ways(
        vec![(labelled(DRAFT_07, capped.clone()), modern(capped))],
        "breaking",
        "compatible",
    );
}

#[test]
fn what_validators_disagree_on_or_cannot_be_read_is_unknown() {
    let cases = json!([
        [{"type": "string"}, {"type": "string", "format": "email"}],
        [{"type": "string", "nullable": true}, {"type": "string"}],
        [{}, {"$ref": "other.json"}],
        [{}, {"type": "text"}],
    ]);
    assert_both_ways(held(&cases), "unknown", "compatible");

    let foreign = |step: u8, title: &str| json!({"$schema": "http://json-schema.org/draft-03/schema#", "divisibleBy": step, "title": title});
    assert_verdicts(&[(foreign(2, "a"), foreign(3, "a"))], "unknown", "unknown");
    assert_verdicts(
        &[(foreign(2, "a"), foreign(2, "b"))],
        "compatible",
        "compatible",
    );
}

#[test]
fn a_witness_is_whole_deep_inside_references_unions_and_demanding_siblings() {
    let schema = |most: u8| {
        let siblings = json!({
            "id": {"type": "string", "format": "uuid"},
            "mail": {"type": "string", "format": "email", "pattern": "^(?!\\.)(?!.*\\.\\.)[\\w.]+@corp\\.example$"},
            "at": {"type": "string", "format": "date-time"},
            "sha": {"type": "string", "pattern": "^[0-9a-f]{40}$"},
            "twice": {"type": "string", "pattern": "^(\\d)\\1$", "examples": ["77"]},
            "ratio": {"type": "number", "exclusiveMinimum": 0.25, "exclusiveMaximum": 0.26},
            "port": {"type": "integer", "minimum": 1000, "multipleOf": 7},
            "tags": {"type": "array", "items": {"enum": ["a", "b", "c"]}, "minItems": 3, "uniqueItems": true},
            "env": {"type": "object", "minProperties": 2, "propertyNames": {"pattern": "^[A-Z]+$"}},
            "tree": {"$ref": "#node"},
        });
        let leaf = variant(
            "leaf",
            "sizes",
            json!({"type": "array", "items": {"type": "integer", "maximum": most}}),
        );
        let branch = variant(
            "branch",
            "children",
            json!({"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/Node"}}),
        );
        let required: Vec<_> = siblings.as_object().unwrap().keys().collect();
        json!({"type": "object", "properties": siblings, "required": required, "$defs": {"Node": {"$anchor": "node", "oneOf": [branch, leaf]}}})
    };
    let changes = schema_changes(INPUT, &[(schema(9), schema(5))]).remove(0);
    assert_eq!(
        lines(&changes),
        [
            "breaking /inputSchema/$defs/Node/oneOf/1/properties/sizes/items/maximum: argument `tree.children[].sizes[]`: `maximum` changed from 9 to 5"
        ]
    );
    let strict = jsonschema::options()
        .should_validate_formats(true)
        .build(&schema(9))
        .unwrap();
    assert!(strict.is_valid(&changes[0]["witness"]));
}

#[test]
fn each_edit_has_its_own_verdict_and_pointer() {
    let old = json!({"type": "object", "required": ["a"], "properties": {
        "a": {"type": "string", "description": "Old"}, "b": {"enum": ["x", "y"]}, "c/d": {"type": "number", "maximum": 5}, "e": {}}});
    let new = json!({"type": "object", "required": ["b", "g"], "additionalProperties": false, "properties": {
        "a": {"type": ["string", "null"], "description": "New"}, "b": {"enum": ["y", "z"]}, "c/d": {"type": "integer", "maximum": 9}, "f": {}, "g": {}}});
    assert_eq!(
        report(INPUT, old, new),
        [
            "breaking /inputSchema/properties/b: argument `b` is now required",
            r#"breaking /inputSchema/properties/b/enum: argument `b` can no longer be "x""#,
            "breaking /inputSchema/properties/c~1d/type: argument `c/d`: the type changed from number to integer",
            "breaking /inputSchema/properties/g: argument `g` is new and required",
            "breaking /inputSchema/properties/e: argument `e` was removed",
            "breaking /inputSchema/additionalProperties: the input is now closed to undeclared names",
            "compatible /inputSchema/properties/a: argument `a` is now optional",
            "compatible /inputSchema/properties/a/type: argument `a`: the type changed from string to string or null",
            r#"compatible /inputSchema/properties/a/description: argument `a`: `description` changed from "Old" to "New""#,
            r#"compatible /inputSchema/properties/b/enum: argument `b` can now also be "z""#,
            "compatible /inputSchema/properties/c~1d/maximum: argument `c/d`: `maximum` changed from 5 to 9",
            "compatible /inputSchema/properties/f: argument `f` is new and optional",
        ]
    );
}

#[test]
fn a_new_optional_argument_is_compatible_at_any_depth_but_hides_no_break() {
    let with = |mut schema: Value, name: &str| {
        schema["properties"][name] = json!({"type": "integer"});
        schema
    };
    let (file, url) = (
        variant("file", "path", json!({})),
        variant("url", "url", json!({})),
    );
    let mut pairs = held(&json!([
        [{"items": {"oneOf": [file, url]}}, {"items": {"oneOf": [file, with(url.clone(), "retries")]}}],
        [{"additionalProperties": {"anyOf": [file, {"type": "null"}]}}, {"additionalProperties": {"anyOf": [with(file.clone(), "mode"), {"type": "null"}]}}],
    ]));
    let when = |then: Value| json!({"if": {"required": ["a"]}, "then": then});
    pairs.push((when(file.clone()), when(with(file.clone(), "mode"))));
    let list = json!({"type": "object", "properties": {"next": {"$ref": "#"}}});
    pairs.push((list.clone(), with(list, "size")));
    assert_verdicts(&pairs, "compatible", "compatible");

    let map = json!({"additionalProperties": {"type": "string"}});
    let conditional =
        json!({"if": {"required": ["a"]}, "then": {"properties": {"n": {"type": "string"}}}});
    let mut pairs = held(&json!([
        [map, with(map.clone(), "n")],
        [conditional, with(json!({}), "n")]
    ]));
    let shared = |first: Value, second: Value, definition| json!({"properties": {"a": first, "b": second}, "$defs": {"D": definition}});
    let reference = json!({"$ref": "#/$defs/D"});
    pairs.push((
        shared(
            json!({}),
            json!({"properties": {"n": {"type": "string"}}}),
            json!({}),
        ),
        shared(reference.clone(), reference, with(json!({}), "n")),
    ));
    for changes in schema_changes(INPUT, &pairs) {
        assert!(has_witness(&changes), "{changes:#?}");
    }
}

#[test]
fn a_declared_name_that_is_gone_breaks_wherever_it_was_declared() {
    let (file, url) = (
        variant("file", "path", json!({})),
        variant("url", "url", json!({})),
    );
    let mut moded = file.clone();
    moded["properties"]["mode"] = json!({});
    let cases = json!([
        [{"items": {"anyOf": [url, moded]}}, {"items": {"anyOf": [file, url]}}],
        [{"allOf": [{"properties": {"mode": {}}}]}, {}],
        [{"if": {"required": ["a"]}, "then": {"properties": {"mode": {}}}}, {}],
    ]);
    for side in [INPUT, OUTPUT] {
        for changes in schema_changes(side, &held(&cases)) {
            let first = &lines(&changes)[0];
            assert!(
                first.starts_with("breaking") && first.ends_with("mode` was removed"),
                "{changes:#?}"
            );
        }
    }
}

#[test]
fn a_loosened_branch_of_one_of_breaks_the_values_that_now_fit_two() {
    let schema = |most: u8| {
        holding(&json!({"type": "integer", "oneOf": [{"maximum": most}, {"minimum": 10}]}))
    };
    assert_eq!(
        report(INPUT, schema(5), schema(20))[0],
        "breaking /inputSchema/properties/x/oneOf: argument `x`: a value that was valid now fits more than one branch of `oneOf`"
    );
}

#[test]
fn saying_that_arguments_are_an_object_breaks_no_caller() {
    assert_verdicts(
        &[(json!({}), json!({"type": "object"}))],
        "compatible",
        "compatible",
    );
}

#[test]
fn a_described_constant_is_followed_when_its_siblings_change() {
    let constants = |values: &[(&str, &str)]| {
        let branches: Value = values
            .iter()
            .map(|(value, text)| json!({"const": value, "description": text}))
            .collect();
        holding(&json!({"type": "string", "oneOf": branches}))
    };
    assert_eq!(
        report(
            INPUT,
            constants(&[("a", "A"), ("b", "B")]),
            constants(&[("b", "Bee"), ("c", "C")])
        ),
        [
            r#"breaking /inputSchema/properties/x: argument `x` can no longer be "a""#,
            r#"compatible /inputSchema/properties/x: argument `x` can now also be "c""#,
            r#"compatible /inputSchema/properties/x/oneOf/0/description: argument `x`: `description` changed from "B" to "Bee""#,
        ]
    );
}

#[test]
fn an_object_that_is_split_into_variants_loses_only_the_tags_that_none_has() {
    let mut merged = variant("file", "path", json!({}));
    merged["properties"]["kind"] = json!({"enum": ["file", "folder", "link"]});
    let split = json!({"oneOf": [variant("file", "path", json!({})), variant("folder", "path", json!({}))]});
    assert_eq!(
        report(INPUT, merged.clone(), split.clone()),
        [r#"breaking /inputSchema/properties/kind: argument `kind` can no longer be "link""#]
    );
    assert_eq!(
        report(OUTPUT, split, merged),
        [r#"breaking /outputSchema/properties/kind: field `kind` can now also be "link""#]
    );
}

#[test]
fn an_unknown_verdict_gives_its_true_reason() {
    let names = |most: u16| json!({"type": "string", "pattern": format!(r"^[\p{{L}}\p{{N}} ]{{1,{most}}}$")});
    let cases = json!([
        [{"format": "uuid"}, {"format": "uuid", "minLength": 36}, "it breaks where `format` is not enforced"],
        [{"format": "date"}, {"format": "date", "maxLength": 10}, "it breaks where `format` is not enforced"],
        [{"minLength": 36}, {"format": "uuid", "minLength": 36}, "it breaks only where `format` is enforced"],
        [names(256), names(255), "a pattern reached its limit on size or work"],
        [{"pattern": r"^(a)\1{2,}$"}, {"pattern": r"^(a)\1+$"}, "a pattern uses syntax that cannot be compared"],
    ]);
    for (index, changes) in schema_changes(INPUT, &held(&cases)).iter().enumerate() {
        let (line, reason) = (&lines(changes)[0], cases[index][2].as_str().unwrap());
        assert!(
            line.starts_with("unknown") && line.ends_with(reason),
            "{line}"
        );
    }
}

#[test]
fn each_name_that_is_required_without_being_declared_is_reported() {
    let old = json!({"type": "object"});
    let new = json!({"type": "object", "required": ["a", "b"]});
    assert_eq!(
        report(INPUT, old, new),
        ["a", "b"].map(|name| format!(
            "breaking /inputSchema/required: argument `{name}` is now required"
        ))
    );
}
