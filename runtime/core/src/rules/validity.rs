//! Reports each value that the 2020-12 metaschema refuses, under the rule that it breaks.

use super::fields::describe;
use crate::clients::harm::{Fault, Findings, Subschema};
use crate::schema::document::Document;
use crate::schema::read::{self, TYPES};
use crate::schema::validity::{self, Flaw, Invalid};
use crate::text::quote;
use crate::{names, table};
use serde_json::Value;

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    for node in Subschema::all(document) {
        for (keyword, value) in node.keywords() {
            for invalid in validity::invalid_within(keyword, value) {
                report(node.fault_in(keyword), &invalid, found);
            }
        }
        let has_members =
            read::properties(node.schema).next().is_some() || node.has("patternProperties");
        if node.has("propertyNames") && node.schema["additionalProperties"] == false && !has_members
        {
            let message = "`propertyNames` describes a map, but no key is allowed";
            found.report(&table::OBJECT_MUST_BE_EMPTY, node.fault(), message);
        }
    }
}

fn report(in_keyword: Fault<'_>, invalid: &Invalid<'_>, found: &mut Findings<'_>) {
    let (keyword, value, is) = (in_keyword.keyword, invalid.value, describe(invalid.value));
    let must_be = |what: &str, wanted: &str| {
        let message = format!("{what}`{keyword}` must be {wanted}, not {is}");
        (&table::INVALID_SCHEMA, message)
    };
    let mut fix = None;
    let (rule, message) = match (keyword, &invalid.flaw) {
        ("items", _) if value.is_array() => {
            let message = "`items` is an array, which 2020-12 does not allow";
            (&table::ITEMS_ARRAY, message.to_owned())
        }
        ("exclusiveMinimum" | "exclusiveMaximum", _) if value.is_boolean() => {
            if value == false {
                fix = Some("remove it: the bound beside it is inclusive already".to_owned());
            }
            let message = format!("`{keyword}` is `{value}`, not a number");
            (&table::BOOLEAN_BOUND, message)
        }
        ("required", Flaw::MustBe(_)) => {
            let message = format!("`required` is {is}, not a list of names");
            (&table::REQUIRED_NOT_LIST, message)
        }
        (_, Flaw::MustBe(wanted)) => must_be("", wanted),
        (_, Flaw::MemberMustBe(wanted)) => must_be("a member of ", wanted),
        (_, Flaw::NameIsNoString) => must_be("a name in ", "a string"),
        (_, Flaw::NameIsRepeated) => {
            let name = quote(value.as_str().unwrap_or_default());
            let message = format!("`{keyword}` lists {name} twice");
            (&table::INVALID_SCHEMA, message)
        }
        (_, Flaw::UnknownType) => {
            fix = meant_type(value).map(|meant| format!("write `\"{meant}\"`"));
            let message = format!("{is} is not the name of a type");
            (&table::UNKNOWN_TYPE, message)
        }
    };
    let fault = Fault {
        path: &invalid.below,
        value: in_keyword.value().pointer(&invalid.below),
        // Only a check against the metaschema notices a repeat.
        is_mild: matches!(invalid.flaw, Flaw::NameIsRepeated),
        ..in_keyword.with_fix(fix.as_deref())
    };
    found.report(rule, fault, message);
}

/// The type that another language's name stands for.
fn meant_type(name: &Value) -> Option<&'static str> {
    if name.is_null() {
        return Some("null");
    }
    match name.as_str()?.to_lowercase().as_str() {
        "float" | "double" | "decimal" => Some("number"),
        "long" | "int32" | "int64" => Some("integer"),
        "dict" | "map" => Some("object"),
        "none" => Some("null"),
        "text" => Some("string"),
        other if other == "list" || other.ends_with("[]") => Some("array"),
        other => names::closest(other, TYPES),
    }
}
