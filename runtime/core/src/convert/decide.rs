//! Decides which dialect a schema is written in, whatever it claims, and whether it can be converted.

use super::keywords::Reading;
use super::{Note, Outcome, Status, differences, limits, rewrite};
use crate::schema::dialect::has_versionless_label;
use crate::schema::document::{Document, Node};
use crate::schema::references::{self, References};
use crate::schema::{Dialect, Side, dialect, pointer, validity, walk};
use crate::text;
use serde_json::Value;

/// The 2020-12 form of `schema` if it needs one, with its label as it was, and what was found.
pub(super) fn decide(schema: &Value, from: Option<Dialect>) -> (Option<Value>, Outcome) {
    let decided = limits::check(schema).and_then(|()| match dialect::of(schema) {
        Some(Dialect::Draft2020_12) => unlabelled(schema, from),
        Some(old) => labelled(schema, old),
        None => {
            let problem =
                "is not draft-04, -06, -07 or 2020-12; have the server write one of those";
            let message = format!("{} {problem}", schema["$schema"]);
            Err(Note::new("/$schema", message))
        }
    });
    decided.unwrap_or_else(|failure| {
        let outcome = Outcome {
            status: Status::Failed,
            failures: vec![failure],
            ..Outcome::default()
        };
        (None, outcome)
    })
}

type Decided = Result<(Option<Value>, Outcome), Note>;

fn labelled(schema: &Value, dialect: Dialect) -> Decided {
    let (converted, mut outcome) = convert(schema, Reading::labelled(dialect), Status::Converted)?;
    if outcome.differences.is_empty() {
        outcome.status = Status::Relabelled;
    }
    Ok((converted, outcome))
}

/// A schema that claims 2020-12, or nothing, may be an old one that a workaround relabelled.
fn unlabelled(schema: &Value, from: Option<Dialect>) -> Decided {
    let reading = Reading::unlabelled(from.unwrap_or(Dialect::Draft07));
    let differences = match reading.dialect {
        Dialect::Draft2020_12 => Vec::new(),
        old => differences::find(schema, reading, &References::new(schema, old), |_| true),
    };
    let validity = check_validity(schema);
    if from.is_some_and(|from| from < Dialect::Draft2020_12)
        && (validity.is_err() || !differences.is_empty())
    {
        return convert(schema, reading, Status::Mislabelled);
    }
    if let Err(invalid) = validity {
        return guess_draft(schema, invalid, differences.is_empty());
    }
    // An old draft's ids may resolve a reference. If not, it is broken in every dialect, which lint reports.
    let dialects = [Dialect::Draft2020_12, Dialect::Draft07, Dialect::Draft04];
    let resolves = |dialect: &Dialect| References::new(schema, *dialect).all_resolve();
    if let Some(old @ (Dialect::Draft07 | Dialect::Draft04)) = dialects.into_iter().find(resolves) {
        return convert(schema, Reading::guessed(old), Status::Mislabelled);
    }
    let mut outcome = Outcome::default();
    if !differences.is_empty() {
        outcome.status = Status::Ambiguous;
        outcome.ambiguities = differences;
    }
    // Strict clients refuse a label that names no version, as they do an old one.
    let relabelled = has_versionless_label(schema).then(|| schema.clone());
    if relabelled.is_some() {
        outcome.status = Status::Relabelled;
    }
    Ok((relabelled, outcome))
}

/// Converts a schema that is not the 2020-12 it claims to be, from the draft that its syntax points to.
fn guess_draft(schema: &Value, invalid: Note, readings_agree: bool) -> Decided {
    let (mut old_bound, mut old_syntax) = (false, false);
    for Node { schema, .. } in Document::new(schema, Side::Input).nodes {
        old_bound |=
            schema["exclusiveMinimum"].is_boolean() || schema["exclusiveMaximum"].is_boolean();
        old_syntax |= schema["items"].is_array();
        old_syntax |= schema["$id"]
            .as_str()
            .is_some_and(|id| !references::split(id).1.is_empty());
    }
    // A 2020-12 schema with a slip in an annotation must not lose its newer keywords.
    if !(old_bound || old_syntax || readings_agree) {
        return Err(invalid);
    }
    let (first, second) = match old_bound {
        true => (Dialect::Draft04, Dialect::Draft07),
        false => (Dialect::Draft07, Dialect::Draft04),
    };
    let attempt = |dialect| convert(schema, Reading::guessed(dialect), Status::Mislabelled);
    attempt(first).or_else(|failure| attempt(second).map_err(|_| failure))
}

fn convert(schema: &Value, reading: Reading, status: Status) -> Decided {
    let references = References::new(schema, reading.dialect);
    let mut differences = differences::find(schema, reading, &references, |_| true);
    check_inner_labels(schema, reading, &differences)?;
    let converted = rewrite::rewrite(schema, reading, &references)?;
    limits::check(&converted)?;
    check_validity(&converted).map_err(|invalid| match schema.pointer(&invalid.pointer) {
        Some(_) => invalid,
        // The fault has moved, and the user knows only the original.
        None => validity::first_invalid(schema, validity::is_valid_in_old_drafts)
            .map_or(invalid, |pointer| invalid_at(schema, pointer)),
    })?;
    if differences.is_empty() {
        // No verdict differs, but a strict client would refuse the relabelled schema itself.
        differences.extend(check_validity(schema).err());
    }
    let outcome = Outcome {
        status,
        differences,
        ..Outcome::default()
    };
    Ok((Some(converted), outcome))
}

/// Validators disagree on whether a label below the root counts, so one of another dialect must not matter.
fn check_inner_labels(schema: &Value, reading: Reading, differences: &[Note]) -> Result<(), Note> {
    let mut foreign = std::collections::HashSet::new();
    walk::visit(schema, |node| {
        let is_foreign = |dialect| dialect != reading.dialect && dialect != reading.vocabulary;
        if !node.path.is_empty()
            && node.schema["$schema"].is_string()
            && dialect::of(node.schema).is_none_or(is_foreign)
        {
            foreign.insert(node.pointer.to_owned());
        }
    });
    if foreign.is_empty() {
        return Ok(());
    }
    for Note { pointer, .. } in differences {
        let mut parents = pointer.match_indices('/').map(|(end, _)| &pointer[..end]);
        if let Some(parent) = parents.find(|parent| foreign.contains(*parent)) {
            let message = "this part names another dialect than the whole, and the two read it differently; use one";
            return Err(Note::new(pointer::join(parent, "$schema"), message));
        }
    }
    Ok(())
}

fn check_validity(schema: &Value) -> Result<(), Note> {
    let invalid = validity::first_invalid(schema, |_, _| false);
    invalid.map_or(Ok(()), |pointer| Err(invalid_at(schema, pointer)))
}

fn invalid_at(schema: &Value, pointer: String) -> Note {
    const SHOWN: usize = 60;
    let value = schema.pointer(&pointer).unwrap_or(&Value::Null);
    let value = text::clip(&value.to_string(), SHOWN);
    Note::new(pointer, format!("2020-12 does not allow {value} here"))
}
