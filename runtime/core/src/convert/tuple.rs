//! The portable forms of a tuple: exact in 2020-12, and only looser to a client that reads them as draft-07.
//!
//! Such a client ignores `prefixItems` and holds every element against `items`, so `items` has to admit the members
//! too. What it can then no longer say moves to `maxItems`, or to `unevaluatedItems` in an `allOf`.

use super::covers::{accepts_all, constrains, covers};
use crate::schema::document::{elements, members};
use crate::schema::walk;
use serde_json::{Map, Value, json};
use std::collections::HashSet;

/// The union copies its members, so tuples within tuples would double at each level. Past this many it is `{}`.
const MAX_COPIED_LEVELS: usize = 3;

/// How many of a union's choices a member is compared with, if it equals none. This keeps the work linear.
const MAX_COMPARED: usize = 64;

/// Whether `schema` has `prefixItems`, and an `items` that admits every one of those members.
pub fn is_portable_tuple(schema: &Value) -> bool {
    let (Some(members), Some(items)) = (schema["prefixItems"].as_array(), schema.get("items"))
    else {
        return false;
    };
    let exact: HashSet<&Value> = choices(items).iter().chain([items]).collect();
    let admits = |member: &Value| {
        member == false
            || exact.contains(member)
            || (choices(items).iter().take(MAX_COMPARED))
                .any(|choice| accepts_all(choice) || covers(choice, member))
    };
    walk::is_schema(items)
        && members
            .iter()
            .all(|member| admits(member) || choices(member).iter().all(admits))
}

/// The members of a bare `anyOf`, or else `schema` alone.
fn choices(schema: &Value) -> &[Value] {
    let is_other = |(keyword, _): (&str, _)| keyword != "anyOf" && constrains(keyword);
    match schema["anyOf"].as_array() {
        Some(choices) if !members(schema).any(is_other) => choices,
        _ => std::slice::from_ref(schema),
    }
}

/// Whether `child`, which `parent` holds under `keyword`, has the shape that carries a portable tuple's typed tail.
pub(super) fn is_tail(parent: &Value, keyword: &str, child: &Value) -> bool {
    let Some(skipped) = child["prefixItems"].as_array() else {
        return false;
    };
    keyword == "allOf"
        && members(child).count() == 2
        && child.get("unevaluatedItems").is_some()
        && skipped.len() == elements(&parent["prefixItems"]).len()
        && skipped.iter().all(accepts_all)
        && is_portable_tuple(parent)
}

/// Gives the portable form to a textbook 2020-12 tuple, whose `items` judges only what follows its members.
pub(crate) fn widen(keywords: &mut Map<String, Value>) {
    let tail = keywords["items"].take();
    let members = elements(&keywords["prefixItems"]);
    let length = members.len();
    keywords["items"] = union(members.iter().chain([&tail]));
    if tail == false {
        let most = keywords.get("maxItems").and_then(Value::as_f64);
        if most.is_none_or(|most| most > length as f64) {
            keywords.insert("maxItems".to_owned(), length.into());
        }
    } else if let Value::Array(all) = keywords.entry("allOf").or_insert(json!([])) {
        all.push(json!({"prefixItems": vec![json!({}); length], "unevaluatedItems": tail}));
    }
}

/// The `items` that admits each of `choices`.
pub(crate) fn union<'a>(choices: impl Iterator<Item = &'a Value>) -> Value {
    let mut seen = HashSet::new();
    let choices: Vec<&Value> = choices
        .filter(|choice| *choice != false && seen.insert(*choice))
        .collect();
    if choices
        .iter()
        .any(|choice| accepts_all(choice) || nests(choice, MAX_COPIED_LEVELS))
    {
        return json!({});
    }
    match choices[..] {
        [] => json!(false),
        [only] => only.clone(),
        _ => json!({"anyOf": choices}),
    }
}

/// Whether `schema` holds `levels` tuples, one within the other.
fn nests(schema: &Value, levels: usize) -> bool {
    // A tail's `prefixItems` has no `items` beside it, and is not a level of its own.
    let is_tuple = schema.get("prefixItems").is_some() && schema.get("items").is_some();
    let levels = levels - usize::from(is_tuple);
    levels == 0
        || walk::children(schema)
            .iter()
            .any(|(_, child)| nests(child, levels))
}
