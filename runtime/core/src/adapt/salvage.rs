//! Makes valid 2020-12 of a schema that no validator reads, and keeps all in it that has a plain meaning.

use super::references::Definitions;
use super::restate;
use crate::convert::{self, Note, Options, Status, limits};
use crate::schema::check::{Checker, Unreadable};
use crate::schema::document::{Document, members};
use crate::schema::edit::{self, set, take};
use crate::schema::keywords::{self, Holds, Takes};
use crate::schema::{Side, read, validity, walk};
use serde_json::{Value, json};

/// The keywords beside `type` that can refuse null.
const REFUSE_NULL: [&str; 9] = [
    "$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "const",
];

/// The judge of an adapted tool's true arguments. It reads `schema` as adapting does: `nullable` allows null, and of a
/// schema that is not valid, the parts that are count.
pub fn checker(mut schema: Value) -> Result<Checker, Unreadable> {
    if limits::check(&schema).is_err() {
        return Checker::new(schema);
    }
    if !has_nullable(&schema)
        && let Ok(checker) = Checker::new(schema.clone())
    {
        return Ok(checker);
    }
    salvage(&mut schema, Side::Input, &mut Vec::new());
    gather(&mut schema, Side::Input);
    Checker::new(schema.clone()).or_else(|_| {
        walk::rewrite(&mut schema, &mut drop_broken_pattern);
        Checker::new(schema)
    })
}

fn drop_broken_pattern(schema: &mut Value) {
    let is_broken = |pattern| jsonschema::draft202012::new(&json!({"pattern": pattern})).is_err();
    if schema.get("pattern").is_some_and(is_broken) {
        take(schema, "pattern");
    }
}

fn has_nullable(schema: &Value) -> bool {
    let document = Document::new(schema, Side::Input);
    let mut below_root = document.nodes.iter().skip(1);
    below_root.any(|node| node.schema["nullable"] == true)
}

/// Gathers the definitions of a salvaged schema, and says in JSON Schema what `nullable` says below its root.
pub(super) fn gather(schema: &mut Value, side: Side) -> Definitions {
    let definitions = Definitions::gather(schema, side);
    if !has_nullable(schema) {
        return definitions;
    }
    for (_, child) in walk::children_mut(schema) {
        walk::rewrite(child, &mut spell_out_nullable);
    }
    Definitions::gather(schema, side)
}

/// Replaces OpenAPI's `"nullable": true`, which only some validators read, by keywords that allow null.
pub(super) fn spell_out_nullable(schema: &mut Value) {
    if schema["nullable"] != true {
        return;
    }
    take(schema, "nullable");
    if let Some(name) = schema.get_mut("type") {
        if name.is_string() && name != "null" {
            *name = json!([name]);
        }
        if name.is_array() {
            edit::extend(schema, "type", ["null".into()]);
        }
    }
    if schema["enum"].is_array() {
        edit::extend(schema, "enum", [Value::Null]);
    }
    let moved = edit::take_all(schema, &REFUSE_NULL);
    if !moved.is_empty() {
        set(schema, "anyOf", json!([moved, {"type": "null"}]));
    }
}

/// Makes `schema` valid in place, and notes each correction.
pub(super) fn salvage(schema: &mut Value, side: Side, changes: &mut Vec<Note>) {
    let at = format!("/{}", side.field());
    let document = Document::new(schema, side);
    let outermost = document.nodes.iter().filter(|node| node.parent.is_none());
    for place in Vec::from_iter(outermost.map(|node| document.local_pointer(node))) {
        if let Some(part) = schema.pointer_mut(&place) {
            salvage_keywords(part, &format!("{at}{place}"), changes);
        }
    }
    for place in broken_references(schema, side) {
        if let Some(holder) = schema.pointer_mut(&place) {
            take(holder, "$ref");
        }
        let message = "dropped a `$ref` that leads to no schema";
        changes.push(Note::new(format!("{at}{place}"), message));
    }
    let options = Options::default();
    let mut outcome = convert::convert_schema(schema, side, &options);
    if outcome.status == Status::Failed && take(schema, "$schema").is_some() {
        outcome = convert::convert_schema(schema, side, &options);
        outcome.changed = true;
    }
    if outcome.changed {
        changes.push(Note::new(at, "read the schema as 2020-12"));
    }
}

/// The places of the references that point at nothing, or lead back to themselves for the same value.
fn broken_references(schema: &Value, side: Side) -> Vec<String> {
    let document = Document::new(schema, side);
    let mut broken = Vec::from_iter(document.on_cycles(&document.applied_in_place()));
    broken.extend(document.find(|node| matches!(node.target, Some(Err(_)))));
    broken.sort();
    let place = |index: usize| document.local_pointer(&document.nodes[index]);
    broken.into_iter().map(place).collect()
}

fn salvage_keywords(schema: &mut Value, at: &str, changes: &mut Vec<Note>) {
    // Draft-03 says it on the property.
    let required = read::properties(schema).filter(|(_, property)| property["required"] == true);
    let required: Vec<Value> = required.map(|(name, _)| name.into()).collect();
    // An old draft's syntax is the converter's to rewrite.
    let corrections: Vec<_> = members(schema)
        .filter(|(keyword, value)| {
            !validity::invalid_within(keyword, value).is_empty()
                && !validity::is_old_syntax(keyword, value)
        })
        .map(|(keyword, value)| (keyword.to_owned(), meaning(keyword, value)))
        .collect();
    for (keyword, correction) in corrections {
        match correction {
            Some(value) => set(schema, &keyword, value),
            None => {
                let value = take(schema, &keyword).unwrap_or_default();
                if keyword == "type" {
                    restate::append(schema, &format!("Type: {value}."));
                }
            }
        }
        changes.push(Note::new(at, format!("corrected an invalid `{keyword}`")));
    }
    if !required.is_empty() {
        edit::extend(schema, "required", required);
    }
    for (step, child) in walk::children_mut(schema) {
        salvage_keywords(child, &step.pointer_from(at), changes);
    }
}

/// What the invalid `value` of `keyword` plainly means, if anything.
fn meaning(keyword: &str, value: &Value) -> Option<Value> {
    match (keyword, keywords::find(keyword).takes, value) {
        ("type", _, Value::Array(names)) if !names.is_empty() => {
            let names: Option<Vec<_>> = names.iter().map(type_name).collect();
            names.map(|names| edit::distinct(names).into())
        }
        ("type", ..) => type_name(value),
        ("required", _, Value::Array(_)) => {
            let names = read::strings(value).map(Value::from).collect();
            Some(edit::distinct(names).into())
        }
        (_, Takes::Schemas(Holds::Map, _), Value::Object(map)) if keyword != "dependencies" => {
            let members = map.iter().map(|(name, member)| (name, as_schema(member)));
            Some(members.collect())
        }
        (_, Takes::Schemas(Holds::List, _), Value::Array(list)) if !list.is_empty() => {
            Some(list.iter().map(as_schema).collect())
        }
        _ => None,
    }
}

fn type_name(name: &Value) -> Option<Value> {
    let name = name.as_str()?.to_ascii_lowercase();
    read::TYPES.contains(&name.as_str()).then(|| name.into())
}

/// A type's name that stands where a schema should is read as that type, and any other value as no limit.
fn as_schema(member: &Value) -> Value {
    match type_name(member) {
        _ if read::is_schema(member) => member.clone(),
        Some(name) => json!({"type": name}),
        None => json!({}),
    }
}
