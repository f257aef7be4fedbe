//! Large and hostile schemas end, and never in a false `compatible`.

use super::schemas::holding;
use super::{INPUT, changes, gravest, has_witness, lines, schema_changes};
use serde_json::{Value, json};

/// The changes between two schemas, which the test's own validator could not judge.
fn unchecked(schema: impl Fn(u8) -> Value) -> Vec<Value> {
    let list = |most| json!([{"name": "t", INPUT: schema(most)}]);
    changes(&list(9), &list(5))
}

/// `levels` definitions, each made by `link` of a reference to the next, and a last that has a maximum.
fn chain(levels: usize, most: u8, link: impl Fn(Value) -> Value) -> Value {
    let to = |level| json!({"$ref": format!("#/$defs/d{level}")});
    let mut definitions: Value = (0..levels)
        .map(|level| (format!("d{level}"), link(to(level + 1))))
        .collect();
    definitions[format!("d{levels}")] = json!({"maximum": most});
    json!({"properties": {"x": to(0)}, "$defs": definitions})
}

#[test]
fn references_that_double_sixty_times_end_in_a_break_or_a_named_limit() {
    let links: [fn(Value) -> Value; 4] = [
        |next| json!({"properties": {"a": next, "b": next}}),
        |next| json!({"type": "object", "properties": {"a": next, "b": next}, "required": ["a", "b"]}),
        |next| json!({"allOf": [next, next]}),
        |next| json!({"anyOf": [next, next]}),
    ];
    for link in links {
        let found = unchecked(|most| chain(60, most, link));
        assert!(
            has_witness(&found)
                || gravest(&found) == "unknown" && lines(&found)[0].contains("limit"),
            "{found:#?}"
        );
    }
}

#[test]
fn a_very_long_chain_of_references_meets_the_limit_on_depth() {
    let links: [fn(Value) -> Value; 2] = [|next| next, |next| json!({"items": next})];
    for link in links {
        let found = unchecked(|most| chain(5_000, most, link));
        assert!(
            gravest(&found) == "unknown" && lines(&found)[0].contains("limit"),
            "{found:#?}"
        );
    }
}

#[test]
fn a_reference_that_loops_in_place_is_unknown() {
    assert_eq!(
        gravest(&unchecked(
            |most| json!({"allOf": [{"$ref": "#"}], "maxProperties": most})
        )),
        "unknown"
    );
}

#[test]
fn patterns_that_backtrack_or_explode_end() {
    for pattern in [
        "^(a+)+\\1b$",
        "^(a|a)*(?<=b)$",
        "a[ab]{40}$",
        "^(a{999}){999}$",
    ] {
        let found = unchecked(|most| {
            holding(
                &json!({"type": "string", "pattern": pattern, "minLength": 60, "maxLength": u64::from(most) * 2_000}),
            )
        });
        assert!(
            found.len() == 1 && gravest(&found) != "compatible",
            "{found:#?}"
        );
    }
}

#[test]
fn sizes_that_no_witness_could_have_meet_a_limit() {
    for keyword in ["maxLength", "maxItems", "maxProperties"] {
        let found = unchecked(|most| holding(&json!({keyword: u64::from(most) << 40})));
        assert!(
            gravest(&found) == "unknown" && lines(&found)[0].contains("limit"),
            "{found:#?}"
        );
    }
}

#[test]
fn each_of_thousands_of_edits_gets_its_verdict() {
    let wide = |even: u8, odd: u8| {
        let names = || (0..3_000).map(|index| format!("p{index}"));
        let properties: Value = names()
            .zip([even, odd].into_iter().cycle())
            .map(|(name, most)| (name, json!({"type": "integer", "maximum": most})))
            .collect();
        json!({"type": "object", "properties": properties, "required": names().collect::<Value>(), "additionalProperties": false})
    };
    let found = changes(
        &json!([{"name": "t", INPUT: wide(5, 5)}]),
        &json!([{"name": "t", INPUT: wide(4, 6)}]),
    );
    let count = |verdict| {
        found
            .iter()
            .filter(|change| change["verdict"] == verdict)
            .count()
    };
    assert_eq!(
        (count("breaking"), count("compatible"), found.len()),
        (1_500, 1_500, 3_000)
    );
    assert!(has_witness(&found));
}

#[test]
fn one_variant_among_hundreds_is_found() {
    let union = |most: u16| {
        let variant = |index: u16| json!({"type": "object", "required": ["kind"], "properties": {"kind": {"const": index}, "n": {"maximum": index.min(most)}}});
        json!({"oneOf": (0..500).map(variant).collect::<Value>()})
    };
    let found = schema_changes(INPUT, &[(union(499), union(498)), (union(498), union(499))]);
    assert_eq!(
        lines(&found[0]),
        [
            "breaking /inputSchema/oneOf/499/properties/n/maximum: argument `n`: `maximum` changed from 499 to 498"
        ]
    );
    assert_eq!(gravest(&found[1]), "compatible");
}
