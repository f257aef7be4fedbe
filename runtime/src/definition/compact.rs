//! Makes an advertised schema smaller. It accepts what it did, but for bounds that the server goes on enforcing.

use super::marks::{self, constraints, is_annotation, keywords, or_set, set, take};
use super::objects::isolate_reference;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use tooldef_core::convert::naming;
use tooldef_core::schema::walk::{self, Slot};
use tooldef_core::schema::{Side, elements, pointer};

/// About the bytes that a reference adds, with its wrapper and its name.
const REFERENCE_BYTES: usize = 44;
/// The name of a definition that no property holds.
const UNNAMED: &str = "shared";

/// Leaves out the bounds of one schema that only restate its integer type. It needs the marks.
///
/// An input keeps a minimum of 0 or 1, as a model cannot tell the sign from `integer`.
pub(super) fn drop_type_bounds(schema: &mut Value, side: Side) {
    let Some(Value::Object(bounds)) = take(schema, marks::TYPE_BOUNDS) else {
        return;
    };
    for (keyword, of_type) in bounds {
        let tells_sign = side == Side::Input && matches!(of_type.as_i64(), Some(0 | 1));
        if schema[&keyword] == of_type && !tells_sign {
            take(schema, &keyword);
        }
    }
}

/// Says everything in `root`, a schema without marks, once where clients allow that.
pub(super) fn shrink(root: &mut Value, side: Side) {
    let mut definitions = match take(root, "$defs") {
        Some(Value::Object(definitions)) => definitions,
        _ => Map::new(),
    };
    // Clients that refuse references and lists of types do so in inputs only, and a recursive one has references anyway.
    let may_refer = side == Side::Output || !definitions.is_empty();
    refer_to_definitions(root, &mut definitions);
    merge_root_with_its_definition(root, &mut definitions);
    if side == Side::Output {
        for schema in definitions.values_mut().chain([&mut *root]) {
            walk::rewrite(schema, &mut list_null_as_a_type);
        }
    }
    while may_refer && define_largest_repeat(root, &mut definitions) {}
    if !definitions.is_empty() {
        set(root, "$defs", definitions);
    }
}

/// Whether the two differ at most in their own annotations, as two fields of one type do.
fn is_same_type(one: &Value, other: &Value) -> bool {
    one.is_boolean() == other.is_boolean()
        && constraints(one).count() == constraints(other).count()
        && constraints(one).all(|(keyword, value)| other.get(keyword) == Some(value))
}

fn reference_to(name: &str) -> String {
    pointer::to_reference(&pointer::join("/$defs", name))
}

/// Drops the annotations of `schema` that its `definition` has too.
fn drop_shared_annotations(schema: &mut Value, definition: &Value) {
    keywords(schema)
        .retain(|keyword, value| !is_annotation(keyword) || definition.get(keyword) != Some(value));
}

/// Replaces `schema` with a reference, if it is a copy of the `definition` of this name.
///
/// The branches of a union may also stand among those of another, as in an `Option` of an enum.
fn replace_copy(schema: &mut Value, name: &str, definition: &Value) -> bool {
    if is_same_type(schema, definition) {
        drop_shared_annotations(schema, definition);
        keywords(schema).retain(|keyword, _| is_annotation(keyword));
        set(schema, "$ref", reference_to(name));
        isolate_reference(schema);
        return true;
    }
    let (Some(Value::Array(branches)), Some(wanted)) =
        (schema.get_mut("anyOf"), definition["anyOf"].as_array())
    else {
        return false;
    };
    let is_copy = |run: &[Value]| run.iter().zip(wanted).all(|(a, b)| is_same_type(a, b));
    if wanted.len() < 2 || constraints(definition).count() > 1 {
        return false;
    }
    let Some(start) = branches.windows(wanted.len()).position(is_copy) else {
        return false;
    };
    let reference = json!({"$ref": reference_to(name)});
    branches.splice(start..start + wanted.len(), [reference]);
    drop_shared_annotations(schema, definition);
    true
}

/// Calls `each` on every schema inside `root` and the `definitions`, children first, but not on those themselves.
fn rewrite_parts(
    root: &mut Value,
    definitions: &mut Map<String, Value>,
    each: &mut dyn FnMut(&mut Value),
) {
    for whole in definitions.values_mut().chain([root]) {
        for (_, part) in walk::children_mut(whole) {
            walk::rewrite(part, each);
        }
    }
}

/// schemars writes a recursive type out where it first meets it, and again in `$defs`.
fn refer_to_definitions(root: &mut Value, definitions: &mut Map<String, Value>) {
    // A copy that holds the copy of another definition is only recognised once that one has been replaced.
    let mut has_changed = !definitions.is_empty();
    while std::mem::take(&mut has_changed) {
        let known = definitions.clone();
        rewrite_parts(root, definitions, &mut |schema| {
            for (name, definition) in &known {
                has_changed |= replace_copy(schema, name, definition);
            }
            has_changed |= unwrap_bare_reference(schema);
        });
    }
}

fn unwrap_bare_reference(schema: &mut Value) -> bool {
    let only = &schema["anyOf"][0];
    let is_bare = only.get("$ref").is_some() && *schema == json!({"anyOf": [only]});
    if is_bare {
        *schema = only.clone();
    }
    is_bare
}

/// The root must stay an object, so where it is a recursive type, the references go to the root instead.
fn merge_root_with_its_definition(root: &mut Value, definitions: &mut Map<String, Value>) {
    // A root that is a union of objects has a `type` too.
    let is_root = |definition: &Value| {
        let mut typed = definition.clone();
        or_set(&mut typed, "type", json!("object"));
        is_same_type(root, &typed)
    };
    let Some((name, _)) = definitions
        .iter()
        .find(|(_, definition)| is_root(definition))
    else {
        return;
    };
    let (name, reference) = (name.clone(), reference_to(name));
    definitions.shift_remove(&name);
    for whole in definitions.values_mut().chain([root]) {
        walk::rewrite(whole, &mut |schema| {
            if schema["$ref"] == reference {
                set(schema, "$ref", "#");
            }
        });
    }
}

/// Writes the `anyOf` of one type and null as `"type": [that, "null"]`.
fn list_null_as_a_type(schema: &mut Value) {
    let [some, none] = elements(&schema["anyOf"]) else {
        return;
    };
    let lets_null_pass = |keyword: &str| {
        let keyword = tooldef_core::schema::keywords::find(keyword);
        keyword.name == "type" || keyword.about.is_some()
    };
    if *none != json!({"type": "null"})
        || !some["type"].is_string()
        || constraints(schema).count() > 1
        || !constraints(some).all(|(keyword, _)| lets_null_pass(keyword))
    {
        return;
    }
    let mut merged = some.clone();
    set(&mut merged, "type", json!([some["type"], "null"]));
    marks::inherit(&mut merged, schema, true);
    *schema = merged;
}

/// A type that stands in a schema more than once.
struct Repeat<'a> {
    /// The property that first holds it.
    name: &'a str,
    copies: Vec<&'a Value>,
}

/// Moves the largest type whose copies take more room than references would into `definitions`, if there is one.
fn define_largest_repeat(root: &mut Value, definitions: &mut Map<String, Value>) -> bool {
    let mut repeats = BTreeMap::<String, Repeat<'_>>::new();
    for whole in [&*root].into_iter().chain(definitions.values()) {
        walk::visit(whole, |node| {
            if node.path.is_empty() {
                return;
            }
            let name = node.path.iter().rev().find_map(|step| match step.slot {
                Slot::Name(name) if step.keyword == "properties" => Some(name),
                _ => None,
            });
            let text = json!(constraints(node.schema).collect::<BTreeMap<_, _>>()).to_string();
            let repeat = repeats.entry(text).or_insert_with(|| Repeat {
                name: name.unwrap_or(UNNAMED),
                copies: Vec::new(),
            });
            repeat.copies.push(node.schema);
        });
    }
    let saves_room = |(text, repeat): &(&String, &Repeat<'_>)| {
        let copies = repeat.copies.len();
        (copies - 1) * text.len() > (copies + 1) * (REFERENCE_BYTES + repeat.name.len())
    };
    let largest = repeats
        .iter()
        .filter(saves_room)
        .max_by_key(|(text, _)| text.len());
    let Some((_, Repeat { name, copies })) = largest else {
        return false;
    };

    let mut definition = copies[0].clone();
    keywords(&mut definition).retain(|keyword, value| {
        !is_annotation(keyword) || copies.iter().all(|copy| copy.get(keyword) == Some(value))
    });
    let name = free_name(name, definitions);
    rewrite_parts(root, definitions, &mut |schema| {
        replace_copy(schema, &name, &definition);
    });
    definitions.insert(name, definition);
    true
}

fn free_name(property: &str, definitions: &Map<String, Value>) -> String {
    // Some clients do not decode the escapes of a reference.
    let plain = property.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    naming::unused(&plain, |name| definitions.contains_key(name))
}
