//! Edits single keywords of a schema, and keeps the others in their order.

use serde_json::{Map, Value, json};

/// The keywords of `schema`. A boolean schema first becomes the object that means the same.
pub fn keywords(schema: &mut Value) -> &mut Map<String, Value> {
    match schema {
        Value::Object(keywords) => keywords,
        other => {
            *other = if *other == false {
                json!({"not": {}})
            } else {
                json!({})
            };
            keywords(other)
        }
    }
}

/// Sets a keyword. A new one goes last.
pub fn set(schema: &mut Value, keyword: &str, value: impl Into<Value>) {
    keywords(schema).insert(keyword.to_owned(), value.into());
}

/// Removes a keyword, and keeps the others in order.
pub fn take(schema: &mut Value, keyword: &str) -> Option<Value> {
    schema.as_object_mut()?.shift_remove(keyword)
}

/// Removes those of `keywords` that `schema` has, and gives them in that order.
pub(crate) fn take_all(schema: &mut Value, keywords: &[&str]) -> Map<String, Value> {
    let taken = |keyword: &&str| Some(((*keyword).to_owned(), take(schema, keyword)?));
    keywords.iter().filter_map(taken).collect()
}

/// Removes a keyword that holds an array, and gives its elements.
pub(crate) fn take_list(schema: &mut Value, keyword: &str) -> Vec<Value> {
    match take(schema, keyword) {
        Some(Value::Array(list)) => list,
        _ => Vec::new(),
    }
}

/// The object under `keyword`, which is added if it is missing.
pub(crate) fn object_under<'a>(schema: &'a mut Value, keyword: &str) -> &'a mut Map<String, Value> {
    keywords(keywords(schema).entry(keyword).or_insert(json!({})))
}

/// Adds those of `more` that it lacks to the array under `keyword`.
pub(crate) fn extend(schema: &mut Value, keyword: &str, more: impl IntoIterator<Item = Value>) {
    let mut all = schema[keyword].as_array().cloned().unwrap_or_default();
    all.extend(more);
    if !all.is_empty() {
        set(schema, keyword, distinct(all));
    }
}

/// `values` without repeats, in order.
pub(crate) fn distinct(mut values: Vec<Value>) -> Vec<Value> {
    let mut seen = std::collections::HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    values
}
