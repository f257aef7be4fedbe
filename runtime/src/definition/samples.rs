//! Makes the values in `default` and `examples` the same on every run, and fit for a model to copy.

use super::marks::{self, take};
use super::scalars::shorten_f32;
use serde_json::Value;
use tooldef_core::schema::read::{self, MAX_SAFE_INTEGER};

/// Tidies the samples of one schema, a part of `root`.
pub(super) fn normalise(root: &Value, schema: &mut Value) {
    let is_unfit = |sample: &Value| sample.is_null() || has_unsafe_integer(sample);
    if schema.get("default").is_some_and(is_unfit) {
        take(schema, "default");
    }
    if schema.get("default").is_none() && schema.get("examples").is_none() {
        return;
    }
    let guide = schema.clone();
    if let Some(default) = schema.get_mut("default") {
        tidy(root, &guide, default);
    }
    for example in marks::elements_mut(schema, "examples") {
        tidy(root, &guide, example);
    }
}

fn has_unsafe_integer(value: &Value) -> bool {
    match value {
        Value::Number(number) => number
            .as_i128()
            .is_some_and(|number| number.abs() > MAX_SAFE_INTEGER.into()),
        Value::Array(items) => items.iter().any(has_unsafe_integer),
        Value::Object(members) => members.values().any(has_unsafe_integer),
        _ => false,
    }
}

fn tidy(root: &Value, schema: &Value, value: &mut Value) {
    let fits =
        |option: &&Value| read::admits_kind(option, value) && read::has_outline(option, value);
    let Some(schema) = read::options(root, schema).into_iter().find(fits) else {
        return;
    };
    match value {
        Value::Number(_) if schema.get(marks::F32).is_some() => shorten_f32(value),
        Value::Array(items) => {
            for item in items.iter_mut() {
                tidy(root, &schema["items"], item);
            }
            if schema["uniqueItems"] == true {
                items.sort_by(|left, right| match (left.as_f64(), right.as_f64()) {
                    (Some(left), Some(right)) => left.total_cmp(&right),
                    (left_number, right_number) => (left_number.is_some(), left.to_string())
                        .cmp(&(right_number.is_some(), right.to_string())),
                });
            }
        }
        Value::Object(members) => {
            let declared =
                |name: &str| read::properties(schema).position(|(known, _)| known == name);
            let mut sorted: Vec<_> = std::mem::take(members).into_iter().collect();
            sorted.sort_by_cached_key(|(name, _)| {
                (declared(name).unwrap_or(usize::MAX), name.clone())
            });
            for (name, mut member) in sorted {
                let inner = read::member(schema, &name);
                if !member.is_null() || read::admits_null(root, inner) {
                    tidy(root, inner, &mut member);
                    members.insert(name, member);
                }
            }
        }
        _ => {}
    }
}
