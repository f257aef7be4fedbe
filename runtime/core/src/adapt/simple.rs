//! Has a single schema speak for a value, so that the value's form on the wire can be changed in one place.

use super::flatten::flatten;
use super::loosen;
use super::parts::{distribute, judges_beside, merge_parts};
use super::references::Definitions;
use crate::schema::keywords as table;
use crate::schema::read::{self, MAX_HOPS};
use serde_json::Value;

/// These judge a value, or its parts, a second time. They would see a form on the wire that is not meant for them.
const SECOND_JUDGES: [&str; 10] = [
    "not",
    "if",
    "then",
    "else",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "contains",
    "patternProperties",
    "unevaluatedItems",
];

/// Whether one schema alone judges each part of the value: by its type, or as a bare union or reference.
pub(super) fn is_simple(schema: &Value) -> bool {
    let is_crowded =
        |keyword: &&str| schema.get(keyword).is_some() && judges_beside(schema, keyword);
    !read::has_any(schema, &SECOND_JUDGES)
        && !read::has_any(schema, &["allOf", "oneOf", "unevaluatedProperties"])
        && !["anyOf", "$ref"].iter().any(is_crowded)
        && !lists_containers(schema)
}

fn lists_containers(schema: &Value) -> bool {
    let listed = read::listed(schema).unwrap_or_default();
    listed
        .iter()
        .any(|member| member.is_object() || member.is_array())
}

/// Makes `schema` [simple](is_simple).
pub(super) fn simplify(schema: &mut Value, definitions: &Definitions, is_root: bool) {
    merge_parts(schema, definitions, is_root);
    if is_root || read::has_any(schema, &["properties", "unevaluatedProperties"]) {
        flatten(schema, definitions, MAX_HOPS);
    }
    for keyword in SECOND_JUDGES {
        loosen::drop_keyword(schema, keyword, definitions);
    }
    loosen::rest_as_additional(schema);
    if lists_containers(schema) {
        loosen::drop_keyword(schema, "const", definitions);
        loosen::drop_keyword(schema, "enum", definitions);
    }
    loosen::relax_one_of(schema, definitions);
    distribute(schema, |keyword| table::find(keyword).may_judge());
}
