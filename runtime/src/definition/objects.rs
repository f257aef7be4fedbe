//! Closes the objects of an input and opens those of an output, and settles where null is advertised.

use super::marks::{self, or_set, set, take};
use super::unions;
use serde_json::Value;
use tooldef_core::schema::Side;
use tooldef_core::schema::read;
use tooldef_core::schema::walk::{self, Judges};

pub(super) fn normalise(schema: &mut Value, side: Side) {
    let stands_alone = ["allOf", "anyOf", "oneOf", "if", "$ref"]
        .iter()
        .all(|keyword| schema.get(keyword).is_none());
    if stands_alone && schema.get("properties").is_some() {
        if side == Side::Input {
            or_set(schema, "additionalProperties", false.into());
        } else if schema["additionalProperties"] == false
            && schema.get("patternProperties").is_none()
        {
            take(schema, "additionalProperties");
        }
    }

    let required: Vec<_> = read::required(schema).map(str::to_owned).collect();
    for (name, property) in marks::properties_mut(schema) {
        let null_means_absent = match side {
            Side::Input => {
                property.get(marks::KEEP_NULL).is_none() && property["default"].is_null()
            }
            Side::Output => property.get(marks::NEVER_NULL).is_some(),
        };
        if null_means_absent && !required.contains(name) {
            drop_null(property);
        }
    }

    // Under any other keyword, a branch describes only a part of its object, or closing it would change the verdict.
    let is_bare_union = unions::is_bare_union(schema);
    for (step, child) in walk::children_mut(schema) {
        if (step.judges != Judges::Same && step.keyword != "contains")
            || (is_bare_union && step.keyword == "anyOf")
        {
            normalise(child, side);
        }
    }
}

fn drop_null(property: &mut Value) {
    if let Some(Value::Array(branches)) = property.get_mut("anyOf")
        && branches.iter().any(|branch| branch["type"] != "null")
    {
        branches.retain(|branch| branch["type"] != "null");
        unions::collapse(property);
    }
}

/// Moves a reference away from its siblings, which draft-07 ignores and Gemini refuses.
pub(super) fn isolate_reference(schema: &mut Value) {
    let has_siblings = schema
        .as_object()
        .is_some_and(|keywords| keywords.len() > 1);
    // A constraint beside it was written by hand, for one dialect or the other; the start-up check reports that.
    if has_siblings
        && marks::has_only(schema, &["$ref", "$defs"])
        && let Some(reference) = take(schema, "$ref")
    {
        set(schema, "anyOf", serde_json::json!([{ "$ref": reference }]));
    }
}
