//! Gives an object the properties of all the branches of its unions, in place of those.
//!
//! The result accepts all that the union did, but for one thing: a property that only some branches declare has their
//! schema in the other branches too.

use super::parts::merge_parts;
use super::references::Definitions;
use super::unions::is_closed;
use super::{loosen, restate};
use crate::schema::edit::{self, keywords, object_under, set, take, take_list};
use crate::schema::read;
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// Replaces the unions of an object by the properties of all their branches, and says which go together.
pub(super) fn flatten(schema: &mut Value, definitions: &Definitions, levels: usize) {
    for keyword in ["oneOf", "anyOf"] {
        let mut branches = take_list(schema, keyword);
        for branch in &mut branches {
            open_up(branch, definitions, levels);
        }
        branches.retain(|branch| {
            *branch != json!({"not": {}}) && read::admits_kind(branch, &json!({}))
        });
        if !branches.is_empty() {
            restate::alternatives(schema, &branches, keyword == "oneOf");
            declare_from(schema, &branches);
        }
    }
}

/// Brings all the properties that `branch` declares, however deep in its combinators, into its `properties`.
pub(super) fn open_up(branch: &mut Value, definitions: &Definitions, levels: usize) {
    keywords(branch);
    merge_parts(branch, definitions, true);
    match levels.checked_sub(1) {
        Some(levels) => flatten(branch, definitions, levels),
        None => set(branch, "additionalProperties", true),
    }
    for keyword in ["if", "dependentSchemas"] {
        loosen::drop_keyword(branch, keyword, definitions);
    }
    loosen::rest_as_additional(branch);
}

/// Whether `schema` says in so many words that an object may have members which it does not declare, or asks
/// something that only makes sense of such members.
pub(super) fn invites_others(schema: &Value) -> bool {
    let declared = read::properties(schema).count() as u64;
    let speaks_of_others = schema.get("propertyNames").is_some()
        || read::count(&schema["minProperties"]).is_some_and(|least| least > declared);
    match schema.get("additionalProperties") {
        _ if schema.get("patternProperties").is_some() => true,
        Some(rest) => rest != false,
        None => speaks_of_others,
    }
}

/// Gives `schema` the properties of its `branches`, of which a value fits at least one.
pub(super) fn declare_from(schema: &mut Value, branches: &[Value]) {
    let (mut names, mut variants) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for branch in branches {
        let undeclared =
            read::required(branch).filter(|name| branch["properties"].get(name).is_none());
        let declared = read::properties(branch).map(|(name, property)| (name, property.clone()));
        for (name, property) in declared.chain(undeclared.map(|name| (name, json!({})))) {
            names.push(name);
            variants.entry(name).or_default().push(property);
        }
    }
    let inviting = Vec::from_iter(branches.iter().filter(|branch| invites_others(branch)));
    let takes_more = !is_closed(schema);
    for name in names {
        if takes_more && schema["properties"].get(name).is_none() {
            let mut known = variants.remove(name).unwrap_or_default();
            if inviting
                .iter()
                .any(|it| it["properties"].get(name).is_none())
            {
                known.push(json!({}));
            }
            object_under(schema, "properties").insert(name.to_owned(), either(known));
        }
    }
    let mut always: Vec<_> = branches.iter().take(1).flat_map(read::required).collect();
    for branch in branches {
        let required: HashSet<_> = read::required(branch).collect();
        always.retain(|name| required.contains(name));
    }
    edit::extend(schema, "required", always.into_iter().map(Value::from));
    if schema.get("additionalProperties").is_none() {
        if !inviting.is_empty() {
            set(schema, "additionalProperties", true);
        } else if branches.iter().all(is_closed) {
            set(schema, "additionalProperties", false);
        }
    }
}

/// The schema of a value that fits one of `variants`.
fn either(variants: Vec<Value>) -> Value {
    let mut variants = edit::distinct(variants);
    if variants.iter().any(|variant| variant != false) {
        variants.retain(|variant| variant != false);
    }
    if variants.len() == 1 {
        return variants.swap_remove(0);
    }
    let is_names =
        |variant: &Value| read::listed(variant).is_some_and(|all| all.iter().all(Value::is_string));
    let mut bare = variants.clone();
    let descriptions = bare.iter_mut().filter_map(|it| take(it, "description"));
    let descriptions = Value::from(edit::distinct(descriptions.collect()));
    let description = Vec::from_iter(read::strings(&descriptions)).join("\n");
    let mut bare = edit::distinct(bare);
    let mut joined = if variants.iter().all(is_names) {
        let names = variants.iter().filter_map(read::listed).flatten().cloned();
        json!({"type": "string", "enum": edit::distinct(names.collect())})
    } else if bare.len() == 1 {
        bare.swap_remove(0)
    } else {
        return json!({"anyOf": variants});
    };
    restate::append(&mut joined, &description);
    joined
}
