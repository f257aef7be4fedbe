//! Compares two versions of one tool, field by field.

use super::{Change, Verdict, schema, words};
use serde_json::{Value, json};
use tooldef_core::schema::{Side, pointer};

/// Each hint, the value on which a caller may rely, and what it means to lose that value.
#[rustfmt::skip]
const HINTS: [(&str, bool, &str); 4] = [
    ("readOnlyHint", true, "the tool may now write"),
    ("destructiveHint", false, "the tool may now destroy data"),
    ("idempotentHint", true, "a call is no longer safe to repeat"),
    ("openWorldHint", false, "the tool may now reach the outside world"),
];

/// The hints that say nothing of a read-only tool.
const ABOUT_WRITING: [&str; 2] = ["destructiveHint", "idempotentHint"];

pub(super) fn compare(old: &Value, new: &Value) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    if !(old.is_object() && new.is_object()) {
        let message = "an entry that is not a tool changed";
        return vec![Change::new("", Verdict::Unknown, message)];
    }
    let mut changes = Vec::new();
    for field in words::names(old, new) {
        let at = pointer::join("", field);
        let values = [old.get(field), new.get(field)];
        if words::are_same(values) {
            continue;
        }
        let found = match Side::BOTH.into_iter().find(|side| side.field() == field) {
            Some(side) => schemas(side, &at, &old[field], &new[field]),
            None if matches!(field, "annotations" | "execution") => {
                let members = words::names(&old[field], &new[field]);
                members
                    .flat_map(|name| promise(old, new, field, name))
                    .collect()
            }
            None => Vec::new(),
        };
        changes.extend(if found.is_empty() {
            Change::of_members(&at, "", field, values)
        } else {
            found
        });
    }
    changes
}

fn schemas(side: Side, at: &str, old: &Value, new: &Value) -> Vec<Change> {
    let (verdict, message) = match (side, old, new) {
        (_, Value::Null, Value::Null) => return Vec::new(),
        (Side::Output, Value::Null, _) => (Verdict::Compatible, "the output schema is new"),
        (Side::Output, _, Value::Null) => (Verdict::Breaking, "the output schema was removed"),
        (Side::Input, _, Value::Null) => (Verdict::Breaking, "the input schema was removed"),
        (_, Value::Null, _) => return schema::compare(side, &json!({"type": "object"}), new),
        _ => return schema::compare(side, old, new),
    };
    vec![Change::new(at, verdict, message)]
}

/// The changes to a member of `annotations` or `execution`, on some of which callers rely.
fn promise(old: &Value, new: &Value, field: &str, name: &str) -> Vec<Change> {
    let at = pointer::join(&pointer::join("", field), name);
    let values = [old[field].get(name), new[field].get(name)];
    let (before, now) = (&old[field][name], &new[field][name]);
    let harm = match (field, name) {
        _ if before == now => None,
        ("execution", "taskSupport") => match (before.as_str(), now.as_str()) {
            (_, Some("required")) => Some("the tool now says that it takes no plain calls"),
            (Some("optional" | "required"), None | Some("forbidden")) => {
                Some("the tool no longer says that it runs as a task")
            }
            _ => None,
        },
        ("annotations", _) => {
            let is_read_only = new[field]["readOnlyHint"] == true;
            let is_needless = is_read_only && now.is_null() && ABOUT_WRITING.contains(&name);
            let lost = HINTS
                .iter()
                .find(|(hint, safe, _)| *hint == name && *before == *safe);
            lost.filter(|_| !is_needless)
                .map(|(_, _, meaning)| *meaning)
        }
        _ => None,
    };
    let Some(harm) = harm else {
        return Change::of_members(&at, "", name, values);
    };
    let message = format!("{}: {harm}", words::changed(name, values));
    vec![Change::new(&at, Verdict::Breaking, &message)]
}
