//! How messages quote values, and say that one changed.

use super::prose::{self, CONTEXT};
use crate::input::json::exact;
use crate::output::clip;
use crate::solver::logic::canonical;
use jsonschema::json::cmp::equal;
use serde_json::Value;
use tooldef_core::schema::{Side, members};
use tooldef_core::text::stable_hash;

/// The characters of a value that a message shows.
const SHOWN: usize = 80;

/// The members of a list that a message shows.
const LISTED: usize = 6;

/// A member's value in the old version and in the new, where they have it.
pub(super) type Versions<'a> = [Option<&'a Value>; 2];

/// What messages call the whole of a schema.
pub(super) fn whole(side: Side) -> &'static str {
    match side {
        Side::Input => "the input",
        Side::Output => "the output",
    }
}

/// `value` as JSON that is the same for a list and for its snapshot, which sorts keys and writes `1.0` as `1`.
pub(super) fn spelled(value: &Value) -> String {
    exact(&canonical(value)).into_owned()
}

/// Whether a message may have left out part of a value or of a list.
pub(super) fn is_abridged(message: &str) -> bool {
    message.contains("...") || message.contains(" more")
}

/// Stands for `values` where a message cannot quote them.
pub(super) fn hash<'a>(values: impl IntoIterator<Item = &'a Value>) -> u32 {
    hash_of_list(&Vec::from_iter(values.into_iter().map(canonical)))
}

/// [`hash`] for the members of a [`list`].
pub(super) fn hash_of_list<'a>(texts: impl IntoIterator<Item = &'a String>) -> u32 {
    let texts: Vec<_> = texts.into_iter().map(|text| exact(text)).collect();
    stable_hash(&texts.join(","))
}

pub(super) fn quote(value: &Value) -> String {
    match value {
        Value::String(text) => Value::from(clip(text, SHOWN)).to_string(),
        _ => clip(&spelled(value), SHOWN),
    }
}

/// "a, b, c and 4 more".
pub(super) fn list<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    let mut texts = texts.into_iter();
    let shown: Vec<_> = texts
        .by_ref()
        .take(LISTED)
        .map(|text| clip(&exact(text), SHOWN))
        .collect();
    match texts.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// "`maximum` changed from 100 to 50", "`pattern` "^a" was added".
pub(super) fn changed(name: &str, [old, new]: Versions<'_>) -> String {
    // A model reads a description, so no word of one is left out.
    let quote = |value: &Value| match name {
        "description" => value.to_string(),
        _ => quote(value),
    };
    let is_long = |text: &str| text.chars().nth(SHOWN).is_some();
    match (old, new) {
        (None, Some(new)) => format!("`{name}` {} was added", quote(new)),
        (Some(old), None) => format!("`{name}` {} was removed", quote(old)),
        (Some(Value::String(old)), Some(Value::String(new)))
            if old != new && (is_long(old) || is_long(new)) =>
        {
            format!("`{name}` changed: {}", prose::word_diff(old, new))
        }
        (Some(old @ Value::String(_)), Some(new)) | (Some(old), Some(new @ Value::String(_)))
            if old != new =>
        {
            format!("`{name}` changed from {} to {}", quote(old), quote(new))
        }
        (Some(old), Some(new)) if old != new => {
            let [old, new] =
                differing_parts(&spelled(old), &spelled(new)).map(|part| clip(&part, SHOWN));
            format!("`{name}` changed from {old} to {new}")
        }
        _ => format!("`{name}` changed"),
    }
}

/// Two long texts without most of what they share at either end.
fn differing_parts(old: &str, new: &str) -> [String; 2] {
    let texts: [Vec<_>; 2] = [old.chars().collect(), new.chars().collect()];
    let [old, new] = &texts;
    if old.len().max(new.len()) <= SHOWN {
        return texts.map(String::from_iter);
    }
    let (start, end) = prose::shared_ends(old, new);
    let (start, end) = (start.saturating_sub(CONTEXT), end.saturating_sub(CONTEXT));
    let mark = |cut: usize| if cut > 0 { "..." } else { "" };
    texts.map(|text| {
        let part = String::from_iter(&text[start..text.len() - end]);
        format!("{}{part}{}", mark(start), mark(end))
    })
}

/// Whether both are missing or equal. A snapshot writes `1.0` as `1`, so that is no difference.
pub(super) fn are_same(values: Versions<'_>) -> bool {
    match values {
        [Some(old), Some(new)] => equal(old, new),
        [old, new] => old == new,
    }
}

/// The names in `new`, and then those only in `old`.
pub(super) fn names<'a>(old: &'a Value, new: &'a Value) -> impl Iterator<Item = &'a str> {
    let gone = members(old).filter(|(name, _)| new.get(name).is_none());
    members(new).chain(gone).map(|(name, _)| name)
}
