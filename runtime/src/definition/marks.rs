//! Private keywords that carry what a shape knows through the schema passes. None reaches a client.
//!
//! The passes run in this order: `annotate` (with `variants` and `untagged`), `scalars`, `unions`, `objects`, `samples`
//! and the last steps of `build`. The marks stay in the schema that the server enforces, where `call` reads them.
//!
//! | Mark | Written by | Read by |
//! |---|---|---|
//! | [`ALIASES`] | `annotate`, `unions` | `untagged`, `Contract::build`, the core's `repair` |
//! | [`SYNONYMS`] | `annotate` | `unions`, the core's `repair` |
//! | [`NEEDS`] | `annotate` | `build`, for a note and for `dependentRequired` |
//! | [`GROUPS`] | `annotate` | `Contract::build`, `call::probe`, the core's `repair` |
//! | [`OWN_READER`] | `annotate` | The core's `repair` |
//! | [`ALSO_TAKES`] | `annotate` | `Contract::build`, the core's `repair` |
//! | [`PROBE`] | `annotate` | `untagged`, `unions`, `call::probe` |
//! | [`KEY_PROBE`] | `annotate` | `call::probe` |
//! | [`UNTAGGED`] | `annotate` | `Contract::build`, `call::backtracking` |
//! | [`KEEP_NULL`], [`NEVER_NULL`] | `annotate` | `objects` |
//! | [`FORMAT_HOLDS`] | `annotate` | `scalars` |
//! | [`FOREIGN`] | `annotate` | `scalars`, `call::wide_integers` |
//! | [`F32`] | `scalars` | `samples`, `build` |
//! | [`TYPE_BOUNDS`] | `scalars` | `compact` |
//! | [`ENUM`] | `variants` | `unions`, which removes it |
//! | [`NOTES`] | `scalars`, `unions` | `build`, which removes it |

use serde_json::Value;
use tooldef_core::schema::keywords::{self, Role};
use tooldef_core::schema::members;

pub(crate) use tooldef_core::repair::marks::{ALIASES, ALSO_TAKES, GROUPS, OWN_READER, SYNONYMS};
pub(crate) use tooldef_core::schema::edit::{keywords, set, take};

const PREFIX: &str = "tooldef:";

/// On a property of a flattened `Option`: the properties that must come with it.
pub(crate) const NEEDS: &str = "tooldef:needs";
/// The probe that tells whether serde can read a value here.
pub(crate) const PROBE: &str = "tooldef:probe";
/// On the values of a map: the probe that tells whether serde can read their key.
pub(crate) const KEY_PROBE: &str = "tooldef:keyProbe";
/// On an object or an array: it is an untagged variant. The value tells whether serde passes over unknown members.
pub(crate) const UNTAGGED: &str = "tooldef:untagged";
/// On an optional property: null means something other than absence.
pub(crate) const KEEP_NULL: &str = "tooldef:keepNull";
/// On an optional property: serde leaves it out rather than write null.
pub(crate) const NEVER_NULL: &str = "tooldef:neverNull";
/// Every value that is written passes the `format` here.
pub(crate) const FORMAT_HOLDS: &str = "tooldef:formatHolds";
/// The integer is inside a type of which only the schema is known. The mark stays only where a string may replace it.
pub(crate) const FOREIGN: &str = "tooldef:foreign";
/// The number is an `f32`.
pub(crate) const F32: &str = "tooldef:f32";
/// The `minimum` and `maximum` that an integer has only for its type, as an object of them.
pub(crate) const TYPE_BOUNDS: &str = "tooldef:typeBounds";
/// The union here is a Rust enum's, whose variants have these names, in order.
pub(crate) const ENUM: &str = "tooldef:enum";
/// Lines to append to the description.
pub(crate) const NOTES: &str = "tooldef:notes";

pub(crate) fn is_mark(keyword: &str) -> bool {
    keyword.starts_with(PREFIX)
}

/// Whether `keyword` has no say in which values are valid.
pub(crate) fn is_annotation(keyword: &str) -> bool {
    keywords::find(keyword).role == Role::Annotation
        || keyword.starts_with("x-")
        || is_mark(keyword)
}

/// The keywords of `schema` that judge values.
pub(super) fn constraints(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    members(schema).filter(|(keyword, _)| !is_annotation(keyword))
}

/// Whether `schema` is an object in which only the `allowed` keywords judge values.
pub(super) fn has_only(schema: &Value, allowed: &[&str]) -> bool {
    schema.is_object() && constraints(schema).all(|(keyword, _)| allowed.contains(&keyword))
}

/// The value of `keyword`, which is set to `default` if it has none.
pub(super) fn or_set<'a>(schema: &'a mut Value, keyword: &str, default: Value) -> &'a mut Value {
    keywords(schema).entry(keyword).or_insert(default)
}

pub(super) fn properties_mut(schema: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    properties.into_iter().flatten()
}

/// The elements of the array under `keyword`, if there is one.
pub(super) fn elements_mut<'a>(schema: &'a mut Value, keyword: &str) -> &'a mut [Value] {
    let array = schema.get_mut(keyword).and_then(Value::as_array_mut);
    array.map(Vec::as_mut_slice).unwrap_or_default()
}

/// Adds `value` to the array under `keyword`, unless it is there.
pub(crate) fn push(schema: &mut Value, keyword: &str, value: impl Into<Value>) {
    let value = value.into();
    if let Value::Array(values) = or_set(schema, keyword, Value::Array(Vec::new()))
        && !values.contains(&value)
    {
        values.push(value);
    }
}

/// Adds the annotations of `from` to `to`. Where both have one, the one of `from` wins if it is `outer`.
pub(crate) fn inherit(to: &mut Value, from: &Value, outer: bool) {
    for (keyword, value) in members(from).filter(|(keyword, _)| is_annotation(keyword)) {
        match (keywords(to).get_mut(keyword), value) {
            (Some(Value::Array(own)), Value::Array(more)) if is_mark(keyword) => {
                own.extend(more.iter().cloned())
            }
            (Some(Value::Object(own)), Value::Object(more)) if is_mark(keyword) => {
                own.extend(more.clone())
            }
            (Some(_), _) if !outer => {}
            _ => set(to, keyword, value.clone()),
        }
    }
}
