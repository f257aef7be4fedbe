//! The remedies that keep every value's form on the wire, and let at least the same values pass.

use super::marks;
use super::references::Definitions;
use super::{flatten, restate, unions};
use crate::convert::portable::add_exactly;
use crate::convert::tuple;
use crate::schema::document::{elements, members};
use crate::schema::edit::{self, keywords, object_under, set, take, take_list};
use crate::schema::read::{self, MAX_HOPS};
use crate::schema::{keywords as table, walk};
use serde_json::{Map, Value, json};

/// Drops `keyword`, with those that would mean something else without it. It says whether it restated anything.
pub(super) fn drop_keyword(schema: &mut Value, keyword: &str, definitions: &Definitions) -> bool {
    if schema.get(keyword).is_none() {
        return false;
    }
    let together: &[&str] = match keyword {
        "if" | "then" | "else" => &["if", "then", "else"],
        "contains" | "minContains" | "maxContains" => &["contains", "minContains", "maxContains"],
        _ => &[keyword],
    };
    if keyword == "prefixItems" {
        widen_items(schema);
    }
    let mut dropped = marks::original(&edit::take_all(schema, together).into());
    match keyword {
        "patternProperties" => set(schema, "additionalProperties", true),
        "prefixItems" | "items" | "contains" => drop(take(schema, "unevaluatedItems")),
        "if" | "then" | "else" | "dependentSchemas" | "dependencies" => {
            declare_conditional(schema, &dropped, definitions);
        }
        "dependentRequired" => {
            let needs = members(&dropped[keyword]).map(|(_, names)| json!({"required": names}));
            let branches: Vec<_> = needs.chain([json!({})]).collect();
            flatten::declare_from(schema, &branches);
        }
        _ => {}
    }
    definitions.attach(&mut dropped);
    if keywords(&mut dropped).len() == 1 {
        return restate::keyword(schema, keyword, &dropped[keyword]);
    }
    restate::append(schema, &format!("Must fit the schema {dropped}."));
    true
}

/// Declares the properties that only the `dropped` conditions name, so that the model can still send them.
fn declare_conditional(schema: &mut Value, dropped: &Value, definitions: &Definitions) {
    let mut branches = vec![json!({})];
    for (step, condition) in walk::children(dropped) {
        let mut branch = condition.clone();
        flatten::open_up(&mut branch, definitions, MAX_HOPS);
        if step.keyword == "if" {
            // A value need not fit what `if` asks of it.
            let names = read::properties(&branch).map(|(name, _)| name);
            let names: Vec<_> = names.chain(read::required(&branch)).collect();
            branch = json!({"required": names});
        }
        branches.push(branch);
    }
    flatten::declare_from(schema, &branches);
}

/// Gives an array an `items` that admits every element, those of a tuple included.
pub(super) fn widen_items(schema: &mut Value) {
    let members = elements(&schema["prefixItems"]);
    let tail = schema.get("items").cloned().unwrap_or(json!({}));
    let length = members.len();
    let is_bounded = read::count(&schema["maxItems"]).is_some_and(|most| most <= length as u64);
    let tail = if is_bounded { false.into() } else { tail };
    let items = match tuple::union(members.iter().chain([&tail])) {
        Value::Bool(_) => json!({}),
        _ if tuple::is_portable_tuple(schema) && schema["items"] != json!({}) => {
            schema["items"].clone()
        }
        items => items,
    };
    set(schema, "items", items);
    if tail == false && !is_bounded {
        set(schema, "maxItems", length);
    }
}

/// Writes `anyOf` for `oneOf`.
pub(super) fn relax_one_of(schema: &mut Value, definitions: &Definitions) {
    if schema.get("anyOf").is_some() {
        drop_keyword(schema, "oneOf", definitions);
    } else if schema.get("oneOf").is_some() {
        let branches = take_list(schema, "oneOf");
        if !unions::are_distinct(&branches, &|schema| definitions.target(schema), &|_| true) {
            restate::append(schema, "Must fit exactly one of the alternatives.");
        }
        set(schema, "anyOf", branches);
    }
}

/// Whether no value fits `schema`. zod-to-json-schema writes such a branch for `undefined`.
pub(super) fn is_impossible(schema: &Value) -> bool {
    schema == false || schema["not"] == json!({})
}

/// Drops the branches of an `anyOf` that no value fits. A last branch takes the union's place.
pub(super) fn drop_impossible(schema: &mut Value) {
    let mut branches = take_list(schema, "anyOf");
    branches.retain(|branch| !is_impossible(branch));
    match &mut branches[..] {
        [only] if !marks::has_any(only) => add_exactly(schema, only.take()),
        _ => set(schema, "anyOf", branches),
    }
}

/// Writes `additionalProperties` for `unevaluatedProperties`, once nothing but `properties` evaluates a member.
pub(super) fn rest_as_additional(schema: &mut Value) {
    if let Some(rest) = take(schema, "unevaluatedProperties") {
        keywords(schema)
            .entry("additionalProperties")
            .or_insert(rest);
    }
}

/// Writes a union for a list of types. Each keyword goes to the type that it is about.
pub(super) fn split_types(schema: &mut Value) {
    let types: Vec<_> = read::types(schema).map(str::to_owned).collect();
    take(schema, "type");
    let (judging, rest): (Map<_, _>, Map<_, _>) = std::mem::take(keywords(schema))
        .into_iter()
        .partition(|(keyword, _)| table::find(keyword).may_judge() || marks::is_mark(keyword));
    *schema = rest.into();
    let mut branches = Vec::new();
    for name in types {
        let mut branch = json!({"type": name});
        for (keyword, value) in &judging {
            let is_number_format =
                keyword == "format" && matches!(name.as_str(), "integer" | "number");
            let is_for_null = name == "null" && marks::is_mark(keyword);
            if (!table::find(keyword).is_idle_in(&branch) || is_number_format) && !is_for_null {
                set(&mut branch, keyword, value.clone());
            }
        }
        if let Some(listed) = read::listed(&branch) {
            let mut own = listed.to_vec();
            own.retain(|member| read::admits_kind(&branch, member));
            take(&mut branch, "const");
            match &own[..] {
                [] => continue,
                [Value::Null] => drop(take(&mut branch, "enum")),
                _ => set(&mut branch, "enum", own),
            }
        }
        branches.push(branch);
    }
    match branches.len() {
        0 => set(schema, "not", json!({})),
        1 => keywords(schema).extend(std::mem::take(keywords(&mut branches[0]))),
        _ => set(schema, "anyOf", branches),
    }
}

/// The type that a schema without `type` is plainly written for.
pub(super) fn implied_type(schema: &Value) -> Option<Value> {
    if let Some(listed) = read::listed(schema).filter(|listed| !listed.is_empty()) {
        let names = listed.iter().map(|member| read::type_of(member).into());
        return match &edit::distinct(names.collect())[..] {
            [only] => Some(only.clone()),
            names => Some(names.into()),
        };
    }
    if members(&schema["properties"]).next().is_some() {
        Some("object".into())
    } else if read::has_any(schema, &["items", "prefixItems"]) {
        Some("array".into())
    } else {
        None
    }
}

/// Declares each name that is only in `required`.
pub(super) fn declare_required(schema: &mut Value) {
    let undeclared = read::required(schema).filter(|name| schema["properties"].get(name).is_none());
    let undeclared: Vec<_> = undeclared.map(str::to_owned).collect();
    let rest = match &schema["additionalProperties"] {
        rest if rest.is_object() && schema.get("patternProperties").is_none() => rest.clone(),
        _ => json!({}),
    };
    for name in undeclared {
        object_under(schema, "properties").insert(name, rest.clone());
    }
}
