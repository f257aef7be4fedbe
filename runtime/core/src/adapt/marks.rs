//! Private keywords that say how a value is written on the wire. `encode` writes them and `mapping` reads them.

use crate::schema::document::members;
use crate::schema::edit::{set, take};
use crate::schema::{read, walk};
use serde_json::Value;

const PREFIX: &str = "tooldef:wire:";

/// The value is sent as JSON text. The mark says whether the true value may itself be a string.
pub(super) const TEXT: &str = "tooldef:wire:text";
/// On an `enum` of strings: each of them, with the value that it stands for.
pub(super) const MEMBERS: &str = "tooldef:wire:members";
/// On an object: the properties that are required on the wire only. Null stands for their absence.
pub(super) const OPTIONAL: &str = "tooldef:wire:optional";
/// On an object: those of its [`OPTIONAL`] properties in which null is a value of its own.
pub(super) const KEEPS_NULL: &str = "tooldef:wire:keepsNull";
/// On a branch of a property in [`KEEPS_NULL`]: its one value stands for the property's absence.
pub(super) const ABSENT: &str = "tooldef:wire:absent";
/// On an object: each new name of a property, with the true one.
pub(super) const RENAMED: &str = "tooldef:wire:renamed";
/// On an object: the property that holds its other members.
pub(super) const OTHERS: &str = "tooldef:wire:others";
/// The schema that stood here before its form on the wire changed. It is what a JSON text around it must fit.
pub(super) const ORIGINAL: &str = "tooldef:wire:original";

pub(super) fn is_mark(keyword: &str) -> bool {
    keyword.starts_with(PREFIX)
}

pub(super) fn has_any(schema: &Value) -> bool {
    members(schema).any(|(keyword, _)| is_mark(keyword))
}

/// Whether the value that `schema` judges, or its own members, have another form on the wire.
pub(super) fn is_encoded(schema: &Value) -> bool {
    read::has_any(schema, &[TEXT, MEMBERS, OPTIONAL, ABSENT, RENAMED, OTHERS])
}

/// `schema` as a client sees it.
pub(super) fn published(schema: &Value) -> Value {
    let mut schema = schema.clone();
    walk::rewrite(&mut schema, &mut |schema| {
        if let Value::Object(keywords) = schema {
            keywords.retain(|keyword, _| !is_mark(keyword));
        }
    });
    schema
}

/// `schema` with every value in its true form.
pub(super) fn original(schema: &Value) -> Value {
    fn undo(schema: &mut Value) {
        match take(schema, ORIGINAL) {
            Some(original) => *schema = original,
            None => {
                for (_, child) in walk::children_mut(schema) {
                    undo(child);
                }
            }
        }
    }
    let mut schema = schema.clone();
    undo(&mut schema);
    schema
}

/// Records `original` as what `schema` stands for.
pub(super) fn remember(schema: &mut Value, original: Value) {
    set(schema, ORIGINAL, original);
}
