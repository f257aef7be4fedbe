//! Finds where an old draft and 2020-12 would give a value different verdicts.

use super::covers::{accepts_all, judges};
use super::keywords::{Fate, Reading, is_empty_list};
use super::{Note, tuple};
use crate::schema::document::members;
use crate::schema::references::{Address, References, Target};
use crate::schema::{Dialect, pointer, walk};
use serde_json::Value;
use std::collections::{HashSet, VecDeque};

/// Where draft-07 and 2020-12 would give a value different verdicts, whatever `schema` is labelled.
///
/// Each pointer starts at `schema` and ends in the keyword at fault. Formats, portable tuples, annotations beside a
/// `$ref` and definitions that nothing uses are no difference. Nor is what both dialects forbid.
pub fn dialect_differences(schema: &Value) -> Vec<Note> {
    let reading = Reading {
        keeps_dependents: false,
        ..Reading::unlabelled(Dialect::Draft07)
    };
    let old = References::new(schema, reading.dialect);
    find(schema, reading, &old, |fate| fate != Fate::Bound)
}

/// Where `reading`, whose references are `old`, and 2020-12 disagree, on references and on the keywords whose fate `counts`.
///
/// It walks the schemas that judge something in the old draft.
pub(super) fn find(
    root: &Value,
    reading: Reading,
    old: &References<'_>,
    counts: fn(Fate) -> bool,
) -> Vec<Note> {
    let (draft, new) = (
        reading.dialect,
        References::new(root, Dialect::Draft2020_12),
    );
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = VecDeque::from([(root, String::new(), false)]);
    while let Some((schema, at, is_tail)) = pending.pop_front() {
        if !seen.insert(Address::of(schema)) {
            continue;
        }
        let mut enforced = Vec::new();
        for (keyword, value) in members(schema) {
            let fate = reading.fate(schema, keyword, is_tail, old);
            if let Some(message) = explain(draft, fate, keyword, value).filter(|_| counts(fate)) {
                found.push(Note::new(pointer::join(&at, keyword), message));
            }
            match fate {
                Fate::Tuple => enforced.extend(["items", "additionalItems"]),
                Fate::Kept | Fate::Dependencies if judges(keyword) => enforced.push(keyword),
                _ => {}
            }
        }
        let target = old.target(schema);
        if let Some(message) = explain_targets(draft, target, new.target(schema)) {
            found.push(Note::new(pointer::join(&at, "$ref"), message));
        }
        pending.extend(target.map(|target| (target.schema, target.pointer.clone(), false)));
        for (step, child) in walk::children(schema).into_iter().rev() {
            if enforced.contains(&step.keyword) {
                let is_tail = tuple::is_tail(schema, step.keyword, child);
                pending.push_front((child, step.pointer_from(&at), is_tail));
            }
        }
    }
    found
}

fn explain_targets(draft: Dialect, old: Option<&Target>, new: Option<&Target>) -> Option<String> {
    Some(match (old, new) {
        (Some(old), Some(new)) if Address::of(old.schema) != Address::of(new.schema) => {
            format!("{draft} and 2020-12 resolve this reference to different schemas")
        }
        (Some(_), None) => format!("{draft} resolves this reference, and 2020-12 cannot"),
        (None, Some(_)) => format!("2020-12 resolves this reference, and {draft} cannot"),
        _ => return None,
    })
}

fn explain(draft: Dialect, fate: Fate, keyword: &str, value: &Value) -> Option<String> {
    let asks = |rule: &Value| !accepts_all(rule) && !is_empty_list(rule);
    Some(match fate {
        Fate::Hidden => {
            format!("{draft} ignores `{keyword}` beside `$ref`, and 2020-12 enforces it")
        }
        Fate::Unknown => format!("{draft} ignores `{keyword}`, and 2020-12 enforces it"),
        Fate::Tuple => format!("a list in `items` is a tuple in {draft}, and invalid in 2020-12"),
        Fate::Bound => format!("a boolean `{keyword}` is draft-04, and invalid in 2020-12"),
        Fate::Dependencies if value.as_object()?.values().any(asks) => {
            format!("{draft} enforces `dependencies`, and 2020-12 ignores it")
        }
        _ => return None,
    })
}
