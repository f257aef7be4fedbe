//! Takes a result apart, into its texts, its values and their words.

use crate::schema::document::elements;
use crate::schema::read;
use serde_json::Value;

/// The texts of the text blocks.
pub(crate) fn texts(result: &Value) -> impl Iterator<Item = &str> {
    let blocks = elements(&result["content"]).iter();
    blocks
        .filter(|block| block["type"] == "text")
        .filter_map(|block| block["text"].as_str())
}

/// `value` and every value inside it, in document order.
pub(super) fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        let part = pending.pop()?;
        match part {
            Value::Array(items) => pending.extend(items.iter().rev()),
            Value::Object(members) => pending.extend(members.values().rev()),
            _ => {}
        }
        Some(part)
    })
}

/// The strings and numbers in `value`, as text.
pub(super) fn scalars(value: &Value) -> Vec<String> {
    let as_text = |part: &Value| match read::whole_float(part) {
        Some(whole) => Some(whole.to_string()),
        None if part.is_number() => Some(part.to_string()),
        None => part.as_str().map(str::to_owned),
    };
    parts(value).filter_map(as_text).collect()
}

/// Words are compared, and not whole values, as prose may quote, escape or wrap a value, or put a unit after it.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let parts = words.flat_map(|word| {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
        [&word[..word.len() - unit.len()], unit]
    });
    parts.filter(|part| !part.is_empty()).map(str::to_lowercase)
}
