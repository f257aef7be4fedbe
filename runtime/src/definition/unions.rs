//! Rewrites unions into one flat `anyOf` whose branches each stand alone.

use super::marks::{self, has_only, inherit, is_annotation, keywords, or_set, push, set, take};
use serde_json::{Map, Value, json};
use std::collections::HashSet;
use tooldef_core::schema::{members, read};

/// The most branches that the enums flattened into one struct may multiply into.
const MAX_BRANCHES: usize = 4096;

/// Gives each schema one type and one union, which is what the later passes read.
pub(super) fn separate(schema: &mut Value) {
    if schema.get("oneOf").is_some() && schema.get("anyOf").is_some() {
        for keyword in ["oneOf", "anyOf"] {
            let branches = take(schema, keyword);
            push(schema, "allOf", json!({ keyword: branches }));
        }
    }
    if !schema["type"].is_array() || read::branches(schema).is_some() {
        return;
    }
    let types: Vec<_> = read::types(schema).map(str::to_owned).collect();
    let (outer, constraints): (Map<_, _>, Map<_, _>) = std::mem::take(keywords(schema))
        .into_iter()
        .partition(|(keyword, _)| is_annotation(keyword) || keyword == "$defs");
    let branches = types.into_iter().filter_map(|name| {
        let mut branch = Value::Object(constraints.clone());
        set(&mut branch, "type", name.as_str());
        let kind = json!({ "type": name });
        if let Some(members) = read::listed(&branch) {
            let members: Vec<_> = members
                .iter()
                .filter(|member| read::admits_kind(&kind, member))
                .cloned()
                .collect();
            members.first()?;
            take(&mut branch, "const");
            set(&mut branch, "enum", members);
        }
        Some(if name == "null" { kind } else { branch })
    });
    *schema = outer.into();
    set(schema, "anyOf", branches.collect::<Value>());
}

/// Normalises the union of one schema, after those inside it.
pub(super) fn normalise(schema: &mut Value) {
    let variants = take(schema, marks::ENUM);
    if schema["oneOf"]
        .as_array()
        .is_some_and(|branches| variants.is_some() || are_disjoint(branches))
        && let Some(branches) = take(schema, "oneOf")
    {
        set(schema, "anyOf", branches);
    }
    if schema["type"] == "object" {
        distribute(schema);
    }
    if let Some(Value::Array(branches)) = schema.get_mut("anyOf") {
        *branches = join_names(
            std::mem::take(branches)
                .into_iter()
                .flat_map(splice)
                .collect(),
        );
        // schemars puts the variants without docs first.
        let order: Vec<_> = variants.iter().flat_map(read::strings).collect();
        let place = |name: &Value| order.iter().position(|variant| name == variant);
        for branch in branches {
            marks::elements_mut(branch, "enum")
                .sort_by_cached_key(|name| place(name).unwrap_or(usize::MAX));
        }
    }
    collapse(schema);
}

/// Whether no value fits two branches, so that `anyOf` means the same as `oneOf`.
fn are_disjoint(branches: &[Value]) -> bool {
    let tag = branches
        .iter()
        .find_map(|branch| read::tags(branch).next())
        .map(|(name, _)| name);
    let mut seen = HashSet::new();
    branches.iter().all(
        |branch| match (branch["type"].as_str(), read::listed(branch), tag) {
            (Some("object"), None, Some(tag)) => read::tags(branch)
                .any(|(name, value)| name == tag && seen.insert(format!("tag {value}"))),
            (Some("object"), None, None) => {
                let is_wrapper = branch["additionalProperties"] == false
                    && read::properties(branch).count() == 1;
                is_wrapper
                    && read::required(branch)
                        .next()
                        .is_some_and(|name| seen.insert(format!("key {name}")))
            }
            (Some("string"), Some(members), _) => {
                members.iter().all(|member| seen.insert(member.to_string()))
            }
            _ => false,
        },
    )
}

/// Whether `schema` is an `anyOf` and constrains nothing else.
pub(super) fn is_bare_union(schema: &Value) -> bool {
    schema["anyOf"].is_array() && has_only(schema, &["anyOf", "$defs"])
}

/// The branches that take the place of `branch` in its parent.
fn splice(mut branch: Value) -> Vec<Value> {
    if !is_bare_union(&branch) || branch.get(marks::PROBE).is_some() {
        return vec![branch];
    }
    let Some(Value::Array(mut inner)) = take(&mut branch, "anyOf") else {
        return vec![branch];
    };
    for option in &mut inner {
        inherit(option, &branch, false);
    }
    inner
}

fn is_names(branch: &Value) -> bool {
    branch["type"] == "string" && branch["enum"].is_array() && has_only(branch, &["type", "enum"])
}

/// Joins the branches of unit variants into one, with their docs as notes, and drops repeated branches.
fn join_names(branches: Vec<Value>) -> Vec<Value> {
    let several = branches.iter().filter(|branch| is_names(branch)).count() > 1;
    let alone = branches.len() == 1;
    let mut joined: Vec<Value> = Vec::new();
    let (mut names_at, mut has_null) = (None, false);
    for mut branch in branches {
        if branch["type"] == "null" && std::mem::replace(&mut has_null, true) {
            continue;
        }
        if !(is_names(&branch) && (several || alone)) {
            joined.push(branch);
            continue;
        }
        let at = *names_at.get_or_insert_with(|| {
            joined.push(json!({"type": "string", "enum": []}));
            joined.len() - 1
        });
        let names: Vec<_> = read::strings(&branch["enum"]).map(str::to_owned).collect();
        let deprecated = take(&mut branch, "deprecated").map(|_| Value::from("Deprecated."));
        let docs = [
            take(&mut branch, "title"),
            take(&mut branch, "description"),
            deprecated,
        ];
        let docs: Vec<_> = docs
            .iter()
            .flatten()
            .filter_map(Value::as_str)
            .flat_map(str::split_whitespace)
            .collect();
        if !docs.is_empty() {
            push(
                &mut joined[at],
                marks::NOTES,
                format!("- `{}`: {}", names.join("`, `"), docs.join(" ")),
            );
        }
        for name in names {
            push(&mut joined[at], "enum", name);
        }
        take(&mut branch, marks::PROBE);
        inherit(&mut joined[at], &branch, false);
    }
    joined
}

/// Replaces a union of one branch with that branch. A reference stays wrapped, away from the annotations.
pub(super) fn collapse(schema: &mut Value) {
    if is_bare_union(schema)
        && let Some([only]) =
            read::branches(schema).filter(|_| schema["anyOf"][0].get("$ref").is_none())
    {
        let mut only = only.clone();
        inherit(&mut only, schema, true);
        if let Some(definitions) = take(schema, "$defs") {
            set(&mut only, "$defs", definitions);
        }
        *schema = only;
    }
}

/// What [`merge`] understands of an object's schema.
const OBJECT_KEYWORDS: [&str; 6] = [
    "type",
    "properties",
    "required",
    "patternProperties",
    "additionalProperties",
    "unevaluatedProperties",
];

/// Gives each branch of an object's flattened enums the shared properties, so that each can be closed on its own.
fn distribute(schema: &mut Value) {
    let mut shared = schema.clone();
    let mut choices = Vec::new();
    choices.extend(take(&mut shared, "anyOf").map(|branches| json!({ "anyOf": branches })));
    // An enum of unit variants inside an internally tagged one.
    if shared["enum"][0].is_string() {
        choices.push(json!({"type": "string", "enum": take(&mut shared, "enum")}));
    }
    if let Some(Value::Array(parts)) = take(&mut shared, "allOf") {
        choices.extend(parts);
    }
    let mut outer = Value::Object(Map::new());
    keywords(&mut shared).retain(|keyword, value| {
        let stays_outside =
            (is_annotation(keyword) && keyword != marks::SYNONYMS) || keyword == "$defs";
        if stays_outside {
            set(&mut outer, keyword, value.take());
        }
        !stays_outside
    });
    if !has_only(&shared, &OBJECT_KEYWORDS) {
        return;
    }
    if let Some(rest) = take(&mut shared, "unevaluatedProperties") {
        or_set(&mut shared, "additionalProperties", rest);
    }

    let mut branches = vec![shared];
    for choice in choices {
        let options: Vec<_> = splice(choice)
            .into_iter()
            .flat_map(splice)
            .flat_map(as_objects)
            .collect();
        if !options
            .iter()
            .all(|option| has_only(option, &OBJECT_KEYWORDS))
            || branches.len() * options.len() > MAX_BRANCHES
        {
            return;
        }
        branches = branches
            .iter()
            .flat_map(|branch| options.iter().map(|option| merge(branch, option)))
            .collect();
    }
    set(&mut outer, "anyOf", branches);
    *schema = outer;
}

/// What serde writes for `branch` among a struct's fields.
fn as_objects(mut branch: Value) -> Vec<Value> {
    if is_names(&branch) {
        let synonyms = take(&mut branch, marks::SYNONYMS).unwrap_or_default();
        let notes = take(&mut branch, marks::NOTES).unwrap_or_default();
        let variant = |name: &str| {
            let mut object = json!({"type": "object", "properties": {name: {"type": "null"}}, "required": [name]});
            for (alias, _) in members(&synonyms).filter(|(_, member)| *member == name) {
                push(&mut object["properties"][name], marks::ALIASES, alias);
            }
            if let Some(docs) =
                read::strings(&notes).find_map(|note| note.strip_prefix(&format!("- `{name}`: ")))
            {
                set(&mut object, "description", docs);
            }
            inherit(&mut object, &branch, false);
            object
        };
        return read::strings(&branch["enum"]).map(variant).collect();
    }
    match branch["type"].as_str() {
        Some("null") => vec![json!({})],
        Some("object") | None => vec![branch],
        Some(_) => Vec::new(),
    }
}

fn merge(shared: &Value, option: &Value) -> Value {
    let mut merged = shared.clone();
    for keyword in ["properties", "patternProperties"] {
        for (name, schema) in members(&option[keyword]) {
            let own = keywords(or_set(&mut merged, keyword, json!({})));
            let both = own
                .get(name)
                .filter(|own| *own != schema)
                .map(|own| json!({"allOf": [own, schema]}));
            own.insert(name.to_owned(), both.unwrap_or_else(|| schema.clone()));
        }
    }
    for name in read::required(option) {
        push(&mut merged, "required", name);
    }
    for keyword in ["additionalProperties", "unevaluatedProperties"] {
        // The branch being closed says nothing of the shared properties, which serde has taken before.
        if let Some(rest) = option.get(keyword).filter(|rest| **rest != false) {
            set(&mut merged, "additionalProperties", rest.clone());
        }
    }
    inherit(&mut merged, option, false);
    take(&mut merged, marks::PROBE);
    merged
}
