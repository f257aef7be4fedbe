//! The portable rewrites on random schemas, with a validator as the judge.

use crate::tools::{input, make_portable, output, rules};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tooldef_core::rules::Client;

const NAMES: [&str; 3] = ["a", "b", "$ref"];
const REFERENCES: [&str; 8] = [
    "#/$defs/A",
    "#/$defs/A",
    "#/$defs/B",
    "#/definitions/A",
    "#anchor",
    "urn:example:c",
    "#",
    "#/properties/a",
];

fn value(rng: &mut StdRng, depth: usize) -> Value {
    let count = rng.random_range(0..4);
    match rng.random_range(0..if depth == 0 { 3 } else { 7 }) {
        0 => Value::Null,
        1 => json!("x".repeat(count)),
        2 => json!(count),
        3 | 4 => (0..count).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..count)
            .map(|_| (*NAMES.choose(rng).unwrap(), value(rng, depth - 1)))
            .collect(),
    }
}

fn schema(rng: &mut StdRng, depth: usize) -> Value {
    if rng.random_bool(0.15) {
        json!(rng.random_bool(0.6))
    } else {
        object(rng, depth)
    }
}

fn object(rng: &mut StdRng, depth: usize) -> Value {
    let mut object = json!({});
    for _ in 0..rng.random_range(1..4) {
        let mut pick =
            |words: &'static str| *words.split(' ').collect::<Vec<_>>().choose(rng).unwrap();
        let keyword = match depth {
            0 => pick("$ref type minimum maxLength maxItems required format"),
            _ => pick(
                "$ref $ref $ref type type minimum maxItems minContains required properties properties patternProperties \
                additionalProperties unevaluatedProperties items prefixItems prefixItems unevaluatedItems contains \
                allOf allOf anyOf oneOf not if then else",
            ),
        };
        object[keyword] = match keyword {
            "$ref" => json!(REFERENCES.choose(rng)),
            "type" => json!(pick("array array object object integer string")),
            "format" => json!("uint8"),
            "required" => json!([NAMES.choose(rng)]),
            "properties" | "patternProperties" => {
                json!({*NAMES.choose(rng).unwrap(): schema(rng, depth - 1)})
            }
            "allOf" | "anyOf" | "oneOf" | "prefixItems" => (0..rng.random_range(1..3))
                .map(|_| schema(rng, depth - 1))
                .collect(),
            bound if bound.starts_with('m') => json!(rng.random_range(0..3)),
            _ => schema(rng, depth - 1),
        };
    }
    object
}

fn root(rng: &mut StdRng) -> Value {
    let mut root = object(rng, 1);
    root["properties"] = json!({"a": object(rng, 2), "b": schema(rng, 1)});
    root["$defs"] = json!({"A": object(rng, 1), "B": object(rng, 2)});
    root["$defs"]["B"]["$anchor"] = json!("anchor");
    // Inside another resource, the same reference means another schema.
    root["$defs"]["C"] = json!({"$id": "urn:example:c", "items": {"$ref": "#/$defs/A"}, "$defs": {"A": {"type": "integer"}}});
    root["definitions"] = json!({"A": schema(rng, 1)});
    root
}

#[test]
fn every_value_keeps_its_verdict_and_a_second_pass_changes_nothing() {
    let mut rng = StdRng::seed_from_u64(5);
    let (mut verdicts, mut without_references) = ([0; 2], 0);
    for round in 0..2000 {
        let before = root(&mut rng);
        let (mut tool, side) = match round % 2 {
            0 => (input(before.clone()), "inputSchema"),
            _ => (output(before.clone()), "outputSchema"),
        };
        if rules(&tool, &[Client::Spec]).contains(&"endless-ref") {
            continue;
        }
        make_portable(&mut tool);
        let after = &tool[side];
        let mut again = tool.clone();
        assert!(
            !make_portable(&mut again),
            "{before}\n{after}\n{}",
            again[side]
        );
        without_references += usize::from(!after.to_string().contains("\"$ref\":\"#"));
        let [old, new] =
            [&before, after].map(|schema| jsonschema::draft202012::new(schema).unwrap());
        for _ in 0..40 {
            let value = match value(&mut rng, 3) {
                any if side == "outputSchema" && rng.random_bool(0.3) => any,
                inner => json!({*NAMES[..2].choose(&mut rng).unwrap(): inner}),
            };
            assert_eq!(
                old.is_valid(&value),
                new.is_valid(&value),
                "{value}\n{before}\n{after}"
            );
            verdicts[usize::from(old.is_valid(&value))] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 10_000), "{verdicts:?}");
    assert!(without_references > 300, "{without_references}");
}
