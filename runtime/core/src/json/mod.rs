//! Reads and writes JSON text without losing what a `Value` cannot hold.

mod digits;
mod verbatim;

pub use digits::{Digits, wide_integers};
pub(crate) use verbatim::Verbatim;

use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The length of `value` as compact JSON, which is counted and not kept.
pub fn byte_size(value: &(impl serde::Serialize + ?Sized)) -> usize {
    struct Count(usize);

    impl std::io::Write for Count {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    let mut count = Count(0);
    serde_json::to_writer(&mut count, value).map_or(usize::MAX, |()| count.0)
}

/// The texts of an array's items, as slices of `text`.
pub fn items(text: &str) -> Option<Vec<&str>> {
    let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
    Some(items.into_iter().map(RawValue::get).collect())
}

/// The names and texts of an object's members, in order.
pub fn members(text: &str) -> Option<Vec<(String, &str)>> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
    let members = members.into_iter().map(|(name, raw)| (name, raw.get()));
    let mut members: Vec<_> = members.collect();
    members.sort_by_key(|(_, text)| text.as_ptr());
    Some(members)
}

/// The texts of the members of an object that have these `names`.
pub fn named_members<'a, const N: usize>(text: &'a str, names: [&str; N]) -> [Option<&'a str>; N] {
    let members = members(text).unwrap_or_default();
    names.map(|wanted| Some(members.iter().find(|(name, _)| name == wanted)?.1))
}

/// `text` with each of its slices in `edits`, which are in order, replaced.
pub(crate) fn splice<'a>(
    text: &'a str,
    edits: impl IntoIterator<Item = (&'a str, String)>,
) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (slice, replacement) in edits {
        let start = slice.as_ptr().addr() - text.as_ptr().addr();
        out.push_str(&text[copied..start]);
        out.push_str(&replacement);
        copied = start + slice.len();
    }
    out + &text[copied..]
}

/// Whether `value` has a float anywhere that `is_wanted`.
pub(crate) fn has_float_that(value: &Value, is_wanted: fn(f64) -> bool) -> bool {
    match value {
        Value::Number(number) => number.is_f64() && number.as_f64().is_some_and(is_wanted),
        Value::Array(items) => items.iter().any(|item| has_float_that(item, is_wanted)),
        Value::Object(members) => members
            .values()
            .any(|member| has_float_that(member, is_wanted)),
        _ => false,
    }
}
