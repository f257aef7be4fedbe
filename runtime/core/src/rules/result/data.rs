//! Checks that `structuredContent` has what the text of a result says.

use super::words::{parts, scalars, texts, words};
use crate::schema::document::members;
use serde_json::Value;
use std::collections::HashSet;

/// The words of its own that any text may have, as a status line or a hint does.
const FREE_WORDS: usize = 15;

/// The further words that prose may spend on each value or name of the data that it restates.
const WORDS_FOR_EACH_PART: usize = 10;

/// A run of letters counts as one word for each this many bytes, as some scripts put no space between words.
const BYTES_OF_A_WORD: usize = 12;

/// Whether the text of a successful `result` holds an answer that its `structuredContent` lacks. Prose that restates the
/// data does not, nor does a short status line.
pub(super) fn answer_is_only_in_text(result: &Value) -> bool {
    let structured = &result["structuredContent"];
    if structured.is_null() || result["isError"] == true {
        return false;
    }
    let values = scalars(structured);
    let is_a_value: HashSet<_> = values.iter().map(String::as_str).collect();
    let mut said = Vec::new();
    for text in texts(result).filter(|text| !is_a_value.contains(text)) {
        // The escapes of JSON text would spoil the words after them.
        match serde_json::from_str::<Value>(text) {
            Ok(document) => said.extend(scalars(&document).iter().flat_map(|text| words(text))),
            Err(_) => said.extend(words(text)),
        }
    }
    let is_said: HashSet<_> = said.iter().collect();
    let (mut in_data, mut restated) = (HashSet::new(), 0);
    for part in values.iter().map(String::as_str).chain(names(structured)) {
        let (found, lacking): (Vec<_>, Vec<_>) =
            words(part).partition(|word| is_said.contains(word));
        restated += usize::from(!found.is_empty() && found.len() >= lacking.len());
        in_data.extend(found);
    }
    let own = || said.iter().filter(|word| !in_data.contains(*word));
    let length: usize = own().map(|word| word.len().div_ceil(BYTES_OF_A_WORD)).sum();
    // A figure is an answer however short it is, if the data has nothing that it could be derived from.
    let is_figure = |word: &String| word.starts_with(|c: char| c.is_ascii_digit());
    let is_bare_figure = restated == 0 && has_only_flags(structured) && own().all(is_figure);
    length > FREE_WORDS + restated * WORDS_FOR_EACH_PART || is_bare_figure && length > 0
}

fn has_only_flags(structured: &Value) -> bool {
    let members = structured.as_object();
    members.is_some_and(|members| members.values().all(Value::is_boolean))
}

/// The names of the members in `value`, at any depth.
fn names(value: &Value) -> HashSet<&str> {
    let members = parts(value).flat_map(members);
    members.map(|(name, _)| name).collect()
}
