//! Reads single keywords of a schema, whatever its state: a missing or malformed one reads as empty.

use super::document::{elements, members};
use super::pointer;
use serde_json::Value;

/// The largest integer that a JavaScript client reads exactly.
pub const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// The names that `type` can hold.
pub const TYPES: [&str; 7] = [
    "string", "integer", "number", "boolean", "array", "object", "null",
];

/// How many references in a row are followed. A longer chain is taken to be a cycle.
pub(crate) const MAX_HOPS: usize = 32;

/// How many unions, one within the other, [`options`] looks into.
const MAX_UNION_LEVELS: usize = 4;

/// Whether `value` has the outline of a schema: an object or a boolean.
pub fn is_schema(value: &Value) -> bool {
    value.is_object() || value.is_boolean()
}

/// The integer that a float such as `2.0` stands for, in the range where a float holds every integer.
pub fn whole_float(value: &Value) -> Option<i64> {
    let float = value.as_f64().filter(|_| value.is_f64())?;
    let is_whole = float.fract() == 0.0 && float.abs() <= (MAX_SAFE_INTEGER + 1) as f64;
    is_whole.then_some(float as i64)
}

/// The value of a keyword such as `minLength`, which may be written `2.0`.
pub fn count(value: &Value) -> Option<u64> {
    let whole = value
        .as_f64()
        .filter(|size| *size >= 0.0 && size.fract() == 0.0)?;
    Some(value.as_u64().unwrap_or(whole as u64))
}

/// Whether `schema` has one of `keywords`.
pub(crate) fn has_any(schema: &Value, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| schema.get(keyword).is_some())
}

/// The names in `type`.
pub fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let names = match &schema["type"] {
        Value::Array(names) => names.as_slice(),
        name => std::slice::from_ref(name),
    };
    names.iter().filter_map(Value::as_str)
}

/// The narrowest type of `value`.
pub fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// Whether `type` allows the JSON type of `value`. Any number counts as an integer here.
pub fn admits_kind(schema: &Value, value: &Value) -> bool {
    let admits = |name| match value {
        Value::Number(_) => name == "number" || name == "integer",
        _ => name == type_of(value),
    };
    schema.get("type").is_none() || types(schema).any(admits)
}

/// The values of `enum` or `const`.
pub fn listed(schema: &Value) -> Option<&[Value]> {
    let listed = schema["enum"].as_array().map(Vec::as_slice);
    listed.or_else(|| schema.get("const").map(std::slice::from_ref))
}

/// The branches of `anyOf` or `oneOf`.
pub fn branches(schema: &Value) -> Option<&[Value]> {
    schema["anyOf"]
        .as_array()
        .or(schema["oneOf"].as_array())
        .map(Vec::as_slice)
}

/// The names and schemas in `properties`.
pub fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    members(&schema["properties"])
}

/// The strings in an array.
pub fn strings(array: &Value) -> impl Iterator<Item = &str> {
    elements(array).iter().filter_map(Value::as_str)
}

/// The names in `required`.
pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    strings(&schema["required"])
}

/// The required properties that allow one value only, which tell the variants of an enum apart.
pub fn tags(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    required(schema).filter_map(|name| match listed(&schema["properties"][name])? {
        [tag] => Some((name, tag)),
        _ => None,
    })
}

/// What `schema` stands for, behind local references, unions of one branch, and an `if` that must hold.
pub fn resolve<'a>(root: &'a Value, mut schema: &'a Value) -> &'a Value {
    for _ in 0..MAX_HOPS {
        let target = schema["$ref"]
            .as_str()
            .and_then(|reference| pointer::resolve(root, reference));
        schema = match (target, branches(schema)) {
            (Some(target), _) => target,
            (None, None) if schema["else"] == false && schema.get("type").is_none() => {
                &schema["then"]
            }
            (None, Some([only])) if schema.get("type").is_none() => only,
            _ => break,
        };
    }
    schema
}

/// Whether `value` has the required properties of `schema`, and its tags.
pub fn has_outline(schema: &Value, value: &Value) -> bool {
    required(schema).all(|name| value.get(name).is_some())
        && tags(schema).all(|(name, tag)| value[name] == *tag)
}

/// The schema of an object's member. A derived map has one schema for its values, whatever its key patterns.
pub fn member<'a>(schema: &'a Value, name: &str) -> &'a Value {
    let patterned = || schema["patternProperties"].as_object()?.values().next();
    let rest = || Some(&schema["additionalProperties"]).filter(|rest| rest.is_object());
    schema["properties"]
        .get(name)
        .or_else(rest)
        .or_else(patterned)
        .unwrap_or(&Value::Null)
}

/// The schemas that `schema` offers a choice of, through references and nested unions; itself if it is no union.
pub fn options<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    fn collect<'a>(root: &'a Value, schema: &'a Value, depth: usize, found: &mut Vec<&'a Value>) {
        let schema = resolve(root, schema);
        match branches(schema).filter(|_| depth > 0 && schema.get("properties").is_none()) {
            Some(branches) => {
                for branch in branches {
                    collect(root, branch, depth - 1, found);
                }
            }
            None => found.push(schema),
        }
    }
    let mut found = Vec::new();
    collect(root, schema, MAX_UNION_LEVELS, &mut found);
    found
}

/// Whether `schema`, or one of its branches, allows null.
pub fn admits_null(root: &Value, schema: &Value) -> bool {
    let admits = |option: &Value| {
        admits_kind(option, &Value::Null)
            && listed(option).is_none_or(|values| values.contains(&Value::Null))
    };
    options(root, schema).into_iter().any(admits)
}
