//! The remedies that give a value another form on the wire. Each leaves a mark for the way back.

use super::marks;
use super::references::Definitions;
use super::{flatten, loosen, names, parts, restate, simple, unions};
use crate::convert::naming::unused;
use crate::json::Digits;
use crate::schema::document::{elements, members};
use crate::schema::edit::{self, keywords, object_under, set, take};
use crate::schema::{read, walk};
use serde_json::{Map, Value, json};
use std::collections::{HashMap, HashSet};

/// The name of the property that holds an object's other members.
const OTHERS: &str = "additional_properties";

/// The words about a value, which stay when its form changes.
const WORDS: &[&str] = &["title", "description"];

/// Has the value sent as JSON text, and puts its schema in the description.
pub(super) fn as_text(schema: &mut Value, definitions: &Definitions) {
    let original = marks::original(schema);
    let mut inner = original.clone();
    let mut text = json!({"type": "string"});
    keywords(&mut text).extend(edit::take_all(&mut inner, WORDS));
    if inner == false || parts::judges_beside(&inner, "") {
        definitions.attach(&mut inner);
        let sentence = format!("Write this as JSON text that fits the schema {inner}");
        restate::append(&mut text, &sentence);
    } else {
        for (keyword, value) in members(&inner) {
            restate::keyword(&mut text, keyword, value);
        }
        restate::append(&mut text, "Write any JSON value here, as JSON text.");
    }
    let options = unions::options(&original, &|schema| definitions.target(schema));
    let may_be_string = options
        .iter()
        .any(|option| read::admits_kind(option, &"".into()));
    set(&mut text, marks::TEXT, may_be_string);
    marks::remember(&mut text, original);
    *schema = text;
}

/// Has the members of an `enum` sent as strings that are not empty.
pub(super) fn members_as_strings(schema: &mut Value) {
    let original = marks::original(schema);
    let mut listed = edit::distinct(read::listed(schema).unwrap_or_default().to_vec());
    listed.retain(|member| read::admits_kind(schema, member));
    let by_name = |name: fn(&Value) -> String| -> Map<_, _> {
        listed.iter().map(|it| (name(it), it.clone())).collect()
    };
    let mut table = by_name(|member| match member.as_str() {
        Some(text) if !text.is_empty() => text.to_owned(),
        _ => member.to_string(),
    });
    if table.len() < listed.len() {
        // `1` and `"1"` would be one string.
        table = by_name(Value::to_string);
    }
    let mut strings = json!({"type": "string", "enum": table.keys().collect::<Vec<_>>()});
    keywords(&mut strings).extend(edit::take_all(schema, WORDS));
    let default = schema.get("default");
    if let Some((name, _)) = table.iter().find(|(_, member)| default == Some(member)) {
        set(&mut strings, "default", name.as_str());
    }
    set(&mut strings, marks::MEMBERS, table);
    marks::remember(&mut strings, original);
    *schema = strings;
}

/// Gives the wide numbers that remedies have written into strings their digits, in place of their stand-ins.
pub(super) fn restore_digits(root: &mut Value, digits: &Digits) {
    let restore = |text: &mut Value| {
        if let Value::String(text) = text {
            *text = digits.restore_in_prose(text).into_owned();
        }
    };
    if !digits.has_integers() {
        return;
    }
    walk::rewrite(root, &mut |schema| {
        schema.get_mut("description").map(restore);
        if let Some(Value::Object(table)) = take(schema, marks::MEMBERS) {
            let table: Map<_, _> = table
                .into_iter()
                .map(|(name, member)| (digits.restore_in_prose(&name).into_owned(), member))
                .collect();
            set(schema, "enum", table.keys().cloned().collect::<Value>());
            set(schema, marks::MEMBERS, table);
            schema.get_mut("default").map(restore);
        }
    });
}

/// Readies an object for a change to which members it has on the wire.
fn before_members_change(schema: &mut Value, definitions: &Definitions) {
    let original = marks::original(schema);
    marks::remember(schema, original);
    for keyword in ["minProperties", "maxProperties", "propertyNames"] {
        loosen::drop_keyword(schema, keyword, definitions);
    }
}

/// Makes every property required. [`allow_null`] or [`allow_omission`] follows, once their forms are settled.
pub(super) fn require_all(schema: &mut Value, definitions: &Definitions) {
    before_members_change(schema, definitions);
    loosen::declare_required(schema);
    let required: HashSet<_> = read::required(schema).collect();
    let (mut all, mut optional, mut keeps_null) = (Vec::new(), Vec::new(), Vec::new());
    for (name, property) in read::properties(schema) {
        all.push(Value::from(name));
        if required.contains(name) {
            continue;
        }
        optional.push(Value::from(name));
        let true_name = schema[marks::RENAMED][name].as_str().unwrap_or(name);
        if null_differs_from_absence(true_name, &marks::original(property), definitions) {
            keeps_null.push(Value::from(name));
        }
    }
    edit::extend(schema, marks::OPTIONAL, optional);
    edit::extend(schema, marks::KEEPS_NULL, keeps_null);
    set(schema, "required", all);
}

/// Whether a server can tell a null in the optional `property` from its absence, and both may be valid.
fn null_differs_from_absence(name: &str, property: &Value, definitions: &Definitions) -> bool {
    let follow = |schema: &Value| definitions.target(schema);
    let admits_null = |option: &&Value| unions::admits_at_a_glance(option, &Value::Null);
    let takes_null = unions::options(property, &follow)
        .iter()
        .filter(|option| admits_null(option))
        .any(|option| {
            let mut parts = elements(&option["allOf"]).iter();
            parts.all(|part| unions::options(part, &follow).iter().any(admits_null))
        });
    let default = property
        .get("default")
        .or_else(|| definitions.target(property)?.get("default"));
    takes_null && (default != Some(&Value::Null) || definitions.may_be_needed(name))
}

/// What a call writes for a property that it leaves out, where null is a value.
pub(super) fn omission() -> Value {
    json!({"omit": "yes"})
}

/// Lets a property whose null has a meaning say that it is absent.
pub(super) fn allow_omission(schema: &mut Value) {
    let original = marks::original(schema);
    let branch = json!({
        "type": "object",
        "description": "Leaves the property out.",
        "properties": {"omit": {"type": "string", "enum": ["yes"]}},
        "required": ["omit"],
        "additionalProperties": false,
        marks::ABSENT: true,
    });
    add_branch(schema, branch);
    let sentence = format!(
        "To leave this out, write {}. Null is a value, and is passed on.",
        omission()
    );
    restate::append(schema, &sentence);
    marks::remember(schema, original);
}

/// Whether [`allow_omission`] has been applied to `property`.
pub(super) fn can_be_omitted(property: &Value) -> bool {
    let mut branches = elements(&property["anyOf"]).iter();
    branches.any(|branch| branch.get(marks::ABSENT).is_some())
}

/// Makes `schema` a choice between what it was and `branch`. Its description stays on the whole.
fn add_branch(schema: &mut Value, branch: Value) {
    let description = take(schema, "description");
    *schema = json!({"anyOf": [schema.take(), branch]});
    if let Some(description) = description {
        set(schema, "description", description);
    }
}

/// Lets a property be null.
pub(super) fn allow_null(schema: &mut Value) {
    let original = marks::original(schema);
    let is_scalar = matches!(
        schema["type"].as_str(),
        Some("string" | "integer" | "number" | "boolean")
    );
    let is_plain = simple::is_simple(schema) && read::listed(schema).is_none();
    if is_scalar && is_plain {
        schema["type"] = json!([schema["type"], "null"]);
    } else {
        add_branch(schema, json!({"type": "null"}));
    }
    marks::remember(schema, original);
}

/// Closes an object that invites no other members.
pub(super) fn close(schema: &mut Value) {
    let original = marks::original(schema);
    marks::remember(schema, original);
    loosen::declare_required(schema);
    object_under(schema, "properties");
    set(schema, "additionalProperties", false);
}

/// Has the members that an object does not declare, and the optional ones named in `moved`, sent as JSON text in one
/// more property.
pub(super) fn gather_others(schema: &mut Value, moved: &[String], definitions: &Definitions) {
    loosen::declare_required(schema);
    let rest = marks::original(schema);
    before_members_change(schema, definitions);
    let declared = object_under(schema, "properties");
    let name = unused(OTHERS, |name| declared.contains_key(name));
    let mut others =
        json!({"type": "object", "description": "Further properties, beside those declared here."});
    let moved: HashSet<_> = moved.iter().collect();
    declared.retain(|name, property| {
        if moved.contains(name) {
            object_under(&mut others, "properties").insert(name.clone(), marks::original(property));
        }
        !moved.contains(name)
    });
    if let Some(rest) = rest.get("additionalProperties") {
        set(&mut others, "additionalProperties", rest.clone());
    }
    as_text(&mut others, definitions);
    declared.insert(name.clone(), others);
    if schema["additionalProperties"] != false {
        take(schema, "additionalProperties");
    }
    set(schema, marks::OTHERS, name);
}

/// The properties of `schema` that a call may leave out, whether or not null stands for that.
pub(super) fn optional_names(schema: &Value) -> Vec<String> {
    let required: HashSet<_> = read::required(schema).collect();
    let nullable: HashSet<_> = read::strings(&schema[marks::OPTIONAL]).collect();
    let names = read::properties(schema).map(|(name, _)| name);
    let optional = names.filter(|name| !required.contains(name) || nullable.contains(name));
    optional
        .filter(|name| schema[marks::OTHERS] != **name)
        .map(str::to_owned)
        .collect()
}

/// Keeps the first `count` optional properties, and gathers the rest. It starts again from the object's true form.
pub(super) fn keep_optional(schema: &mut Value, count: usize, definitions: &Definitions) {
    *schema = marks::original(schema);
    let optional = optional_names(schema);
    let moved = optional.get(count..).unwrap_or_default();
    gather_others(schema, moved, definitions);
}

/// Gives the properties in `refused` names that every client accepts, in their old places. It returns the new names.
pub(super) fn rename(
    schema: &mut Value,
    refused: &[String],
    definitions: &Definitions,
) -> Vec<String> {
    // In an open object, a call may use any plain name for an undeclared member.
    let is_open = flatten::invites_others(schema);
    before_members_change(schema, definitions);
    loosen::declare_required(schema);
    let properties = std::mem::take(object_under(schema, "properties"));
    // Where two names have one plain form, neither gets it, so that no name depends on their order.
    let mut claims: HashMap<String, usize> = HashMap::new();
    for name in refused {
        *claims.entry(names::plain_argument(name)).or_default() += 1;
    }
    let (mut new_names, mut true_names) = (HashMap::new(), Map::new());
    for name in refused {
        let new = names::for_argument(name, |new| {
            let is_contested = claims.get(new).is_some_and(|count| *count > 1 || is_open);
            properties.contains_key(new) || true_names.contains_key(new) || is_contested
        });
        true_names.insert(new.clone(), name.as_str().into());
        new_names.insert(name.as_str(), new);
    }
    for (name, mut property) in properties {
        let new = new_names.get(name.as_str()).cloned();
        if new.is_some() {
            // The tool's description and the faults of a call still use the true name.
            restate::append(&mut property, &format!("Also called `{name}`."));
        }
        object_under(schema, "properties").insert(new.unwrap_or(name), property);
    }
    for list in ["required", marks::OPTIONAL, marks::KEEPS_NULL] {
        let listed = keywords(schema).get_mut(list).and_then(Value::as_array_mut);
        for name in listed.into_iter().flatten() {
            if let Some(new) = name.as_str().and_then(|name| new_names.get(name)) {
                *name = new.as_str().into();
            }
        }
    }
    let new = true_names.keys().cloned().collect();
    object_under(schema, marks::RENAMED).extend(true_names);
    new
}
