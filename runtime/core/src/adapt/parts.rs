//! Merges the schemas that a value must all fit: the parts of an `allOf`, a `$ref`, or the keywords beside a union.
//!
//! Each result accepts all that the parts did.

use super::marks;
use super::references::Definitions;
use super::{restate, unions};
use crate::convert::portable::{add_exactly, merge};
use crate::schema::document::{elements, members};
use crate::schema::edit::{self, keywords, set, take, take_list};
use crate::schema::keywords as table;
use crate::schema::read;
use serde_json::{Map, Value, json};

/// The keywords of one family read each other, so they are all taken from one schema.
const FAMILIES: [&[&str]; 3] = [
    &["if", "then", "else"],
    &["contains", "minContains", "maxContains"],
    &["prefixItems", "items", "unevaluatedItems"],
];

/// How many schemas are merged into one. Each merge reads those before it, and references can repeat a part for ever.
const MAX_PARTS: usize = 256;

/// Whether a keyword other than `keyword` can refuse a value.
pub(super) fn judges_beside(schema: &Value, keyword: &str) -> bool {
    members(schema).any(|(other, _)| other != keyword && table::find(other).may_judge())
}

/// Whether merging the parts of `schema` would copy a recursive definition, whose copy may need the same again.
pub(super) fn would_unroll(schema: &Value, definitions: &Definitions) -> bool {
    fn applies_recursive(schema: &Value, definitions: &Definitions, hops: usize) -> bool {
        let lists = ["allOf", "anyOf", "oneOf"].map(|keyword| elements(&schema[keyword]));
        let mut parts = lists
            .into_iter()
            .flatten()
            .chain(definitions.target(schema));
        hops == 0
            || definitions.is_recursive(schema)
            || parts.any(|part| applies_recursive(part, definitions, hops - 1))
    }
    const MAX_LEVELS: usize = 6;
    let is_bare = |keyword| schema.get(keyword).is_some() && !judges_beside(schema, keyword);
    let is_one_part = is_bare("allOf")
        && matches!(elements(&schema["allOf"]), [only] if !judges_beside(only, "$ref"));
    let only_respells = is_one_part || ["$ref", "anyOf", "oneOf"].into_iter().any(is_bare);
    !only_respells && applies_recursive(schema, definitions, MAX_LEVELS)
}

/// Merges the `allOf` of `schema` into it, and its `$ref` if anything judges beside it or `must_copy`.
pub(super) fn merge_parts(schema: &mut Value, definitions: &Definitions, must_copy: bool) {
    let mut pending = Vec::new();
    for _ in 0..MAX_PARTS {
        pending.extend(take_list(schema, "allOf").into_iter().rev());
        if must_copy || !pending.is_empty() || judges_beside(schema, "$ref") {
            pending.extend(definitions.target(schema).cloned());
            take(schema, "$ref");
        }
        match pending.pop() {
            Some(part) => add(schema, part),
            None => return,
        }
    }
    pending.extend(take_list(schema, "allOf"));
    if !pending.is_empty() {
        restate::keyword(schema, "allOf", &pending.into());
        set(schema, "additionalProperties", true);
    }
}

/// Adds the keywords of `part` to `schema`. What the two cannot say together is restated.
fn add(schema: &mut Value, part: Value) {
    let Err(mut part) = merge(keywords(schema), part) else {
        return;
    };
    let mut left_over = Map::new();
    for family in FAMILIES {
        let only_items = |schema: &Value| {
            family
                .iter()
                .all(|it| *it == "items" || schema.get(it).is_none())
        };
        if read::has_any(schema, family) && !(only_items(schema) && only_items(&part)) {
            left_over.extend(edit::take_all(&mut part, family));
        }
    }
    for (keyword, theirs) in std::mem::take(keywords(&mut part)) {
        let row = table::find(&keyword);
        match (keyword.as_str(), schema.get_mut(&keyword), theirs) {
            (_, None, theirs) => set(schema, &keyword, theirs),
            (_, Some(ours), theirs) if *ours == theirs || !row.may_judge() => {}
            ("required" | "allOf", _, Value::Array(theirs)) => {
                edit::extend(schema, &keyword, theirs)
            }
            ("$ref", _, theirs) => edit::extend(schema, "allOf", [json!({"$ref": theirs})]),
            (
                "properties" | "patternProperties",
                Some(Value::Object(ours)),
                Value::Object(theirs),
            ) => {
                for (name, theirs) in theirs {
                    add_exactly(ours.entry(name).or_insert(json!({})), theirs);
                }
            }
            ("items" | "additionalProperties", Some(ours), theirs) => match (&*ours, theirs) {
                (Value::Bool(false), _) => {}
                (_, Value::Bool(false)) => *ours = false.into(),
                (_, theirs) => add_exactly(ours, theirs),
            },
            ("type", Some(ours), theirs) => {
                let common = common_types(&json!({"type": ours}), &json!({"type": theirs}));
                match &common[..] {
                    [] => {}
                    [only] => *ours = only.clone(),
                    _ => *ours = common.into(),
                }
            }
            (_, Some(ours), theirs) => match row.is_tighter(&theirs, ours) {
                Some(true) => *ours = theirs,
                Some(false) => {}
                None => drop(left_over.insert(keyword, theirs)),
            },
        }
    }
    if !left_over.is_empty() {
        let left_over = Value::from(left_over);
        // What is left over may declare properties that nothing else does.
        let may_declare = read::has_any(&left_over, &["anyOf", "oneOf", "if", "dependentSchemas"]);
        if may_declare && schema.get("properties").is_some() {
            take(schema, "unevaluatedProperties");
            set(schema, "additionalProperties", true);
        }
        restate::append(schema, &format!("Must fit the schema {left_over}."));
    }
}

fn common_types(one: &Value, other: &Value) -> Vec<Value> {
    let allows = |schema: &Value, name: &str| {
        read::types(schema)
            .any(|listed| listed == name || (listed == "number" && name == "integer"))
    };
    let names = read::types(one).chain(read::types(other));
    let common = names.filter(|name| allows(one, name) && allows(other, name));
    edit::distinct(common.map(Value::from).collect())
}

/// Moves the keywords beside an `anyOf` that `moves` picks into its branches.
pub(super) fn distribute(schema: &mut Value, moves: impl Fn(&str) -> bool) {
    if schema.get("anyOf").is_none() {
        return;
    }
    let (shared, staying): (Map<_, _>, Map<_, _>) = std::mem::take(keywords(schema))
        .into_iter()
        .partition(|(keyword, _)| keyword != "anyOf" && moves(keyword));
    *schema = staying.into();
    let (mut shared, Some(Value::Array(branches))) = (Value::from(shared), schema.get_mut("anyOf"))
    else {
        return;
    };
    let is_possible = |branch: &Value| {
        branch.get("type").is_none()
            || shared.get("type").is_none()
            || !common_types(branch, &shared).is_empty()
    };
    if branches.iter().any(is_possible) {
        branches.retain(is_possible);
    }
    // Words about the whole value are said once, and a default goes where it is valid.
    let description = take(&mut shared, "description");
    let default = take(&mut shared, "default");
    for branch in branches.iter_mut() {
        add(branch, shared.clone());
    }
    if let Some(default) = default {
        let at = branches.iter().position(|branch| {
            unions::admits_at_a_glance(branch, &default) && !marks::is_encoded(branch)
        });
        match at {
            Some(at) => set(&mut branches[at], "default", default),
            None => drop(restate::keyword(&mut branches[0], "default", &default)),
        }
    }
    if let Some(description) = description {
        let first = branches.iter().position(|branch| branch["type"] != "null");
        let first = &mut branches[first.unwrap_or_default()];
        let own = keywords(first).insert("description".to_owned(), description);
        let own = own.as_ref().and_then(Value::as_str);
        restate::append(first, own.unwrap_or_default());
    }
}
