//! Finds where a client that reads a converted schema as draft-07 may refuse a valid value.
//!
//! Such a client skips `prefixItems` and the `dependent*` keywords, and so accepts more. That is harmless until
//! accepting counts against a value: under `not`, in an `if`, or as a second match in a `oneOf`.

use super::Note;
use crate::schema::pointer;
use crate::schema::references::Address;
use crate::schema::walk::{self, Judges};
use serde_json::Value;
use std::collections::{HashSet, VecDeque};

/// The risky places in `converted`, whose references are all pointers from its root.
pub(super) fn risks(converted: &Value) -> Vec<Note> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    // `under` is the nearest keyword above for which accepting more is not harmless.
    let mut pending = VecDeque::from([(converted, String::new(), None)]);
    while let Some((schema, at, under)) = pending.pop_front() {
        if !seen.insert((Address::of(schema), under.is_some())) {
            continue;
        }
        if let (Some(under), Some(keyword)) = (under, skipped_keyword(schema)) {
            let message = format!(
                "clients that read every schema as draft-07 skip `{keyword}`, so under `{under}` they may refuse a valid value"
            );
            found.push(Note::new(pointer::join(&at, keyword), message));
            continue;
        }
        if let Some(target) = schema["$ref"].as_str().and_then(pointer::from_reference) {
            pending.extend(converted.pointer(&target).map(|it| (it, target, under)));
        }
        for (step, child) in walk::children(schema).into_iter().rev() {
            let under = match step.keyword {
                _ if step.judges == Judges::Nothing => continue,
                // Such a client never gets here. It meets the copies in `items`.
                "prefixItems" | "unevaluatedItems" | "dependentSchemas" | "contentSchema" => {
                    continue;
                }
                "not" | "if" | "oneOf" => Some(step.keyword),
                _ => under,
            };
            pending.push_front((child, step.pointer_from(&at), under));
        }
    }
    found
}

/// The keyword that makes draft-07 accept more than `schema` means, if there is one.
fn skipped_keyword(schema: &Value) -> Option<&'static str> {
    // A tuple whose members are all `items` says nothing that `items` does not.
    let members = schema["prefixItems"].as_array();
    if members.is_some_and(|members| members.iter().any(|member| *member != schema["items"])) {
        return Some("prefixItems");
    }
    let others = ["unevaluatedItems", "dependentRequired", "dependentSchemas"];
    others
        .into_iter()
        .find(|keyword| schema.get(keyword).is_some())
}
