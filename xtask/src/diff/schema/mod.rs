//! Compares two versions of one schema.
//!
//! Values flow from a source to a target: arguments from the old schema to the new, results from the new to the old.
//! A change is harmful if some value fits the source and not the target.

mod arrays;
mod descriptions;
mod judge;
mod keywords;
mod matching;
mod objects;
mod outline;
mod pairing;
mod renames;
mod shape;
mod types;
mod walk;
mod witness;

use super::{Change, Verdict, all_compatible, words};
use crate::input::json;
use crate::solver::logic::Doubt;
use serde_json::Value;
use std::collections::HashSet;
use std::slice;
use tooldef_core::convert::{self, Status};
use tooldef_core::schema::{Dialect, Side, dialect};
use tooldef_core::schema::{keywords as table, walk as schemas};
use walk::Walk;

/// The indices of the versions, wherever there is a pair.
const OLD: usize = 0;
const NEW: usize = 1;

/// The versions that values flow from and to.
fn source_and_target(side: Side) -> [usize; 2] {
    match side {
        Side::Input => [OLD, NEW],
        Side::Output => [NEW, OLD],
    }
}

/// The changes between two schemas, with pointers from the tool. There is at least one, unless they are equal.
pub(super) fn compare(side: Side, old: &Value, new: &Value) -> Vec<Change> {
    let (versions, whole) = ([old, new], words::whole(side));
    let mended = versions.map(|schema| mended(side, schema));
    let read = [OLD, NEW].map(|version| mended[version].as_ref().unwrap_or(versions[version]));
    let substance = versions.map(without_prose);

    let mut walk = Walk::over(side, read);
    let mut changes = judge::changes(&mut walk, &substance);
    changes.extend(descriptions::overlooked(side, old, new, &changes));
    let is_mended = mended.iter().any(Option::is_some);
    let wide = wide_integers(&substance);
    for change in &mut changes {
        // Mending moves keywords, and the reader knows only the originals.
        let at = &mut change.pointer;
        while is_mended && old.pointer(at).or(new.pointer(at)).is_none() {
            at.truncate(at.rfind('/').unwrap_or(0));
        }
        // Any other wide number may lie on the other side of a bound than it does of the bound's stand-in.
        let has_other = |value: &mut Value| !wide_integers(slice::from_ref(value)).is_subset(&wide);
        if !wide.is_empty() {
            change.witness.take_if(has_other);
        }
    }
    let has_multiples = |schema| has_keyword(schema, "multipleOf");
    let doubt = if !walk.documents.iter().all(|document| document.is_understood) {
        Some(("/$schema", Doubt::Dialect))
    } else if !wide.is_empty() && substance.iter().any(has_multiples) {
        Some(("", Doubt::WideMultiple))
    } else {
        None
    };
    if let Some((pointer, doubt)) = doubt
        && substance[OLD] != substance[NEW]
        && all_compatible(&changes)
    {
        let message = format!("the schema changed; {doubt}");
        let mut change = Change::new(pointer, Verdict::Unknown, &message);
        change.untold = Some(words::hash(&substance));
        changes.push(change);
    }
    if old.get("$schema") != new.get("$schema") {
        let [old, new] = labels(versions);
        let message = format!("{whole}: `$schema` changed from {old} to {new}");
        changes.push(Change::new("/$schema", Verdict::Compatible, &message));
    }
    if changes.is_empty() {
        let lead = format!("{whole} is written differently: ");
        changes = Change::of_members("", &lead, side.field(), versions.map(Some));
        for change in &mut changes {
            // The walk found nothing, so what stands here in only one version has merely moved.
            change.review &= change.old.is_some() && change.new.is_some();
        }
    }
    for change in &mut changes {
        change.pointer = format!("/{}{}", side.field(), change.pointer);
    }
    changes
}

/// The integers beyond 64 bits in `values`. The solver sees a stand-in for each, which has only its order right.
fn wide_integers(values: &[Value]) -> HashSet<String> {
    if !json::digits().has_integers() {
        return HashSet::new();
    }
    let texts: Vec<_> = values.iter().map(words::spelled).collect();
    let integers = texts
        .iter()
        .flat_map(|text| tooldef_core::json::wide_integers(text));
    integers.map(str::to_owned).collect()
}

fn has_keyword(schema: &Value, keyword: &str) -> bool {
    let mut is_found = false;
    schemas::visit(schema, |node| {
        is_found |= node.schema.get(keyword).is_some()
    });
    is_found
}

/// What messages call each `$schema`: its dialect if the two differ in that, and otherwise its text.
fn labels(schemas: [&Value; 2]) -> [String; 2] {
    let dialect = |schema: &Value| schema["$schema"].as_str().and_then(dialect::from_label);
    let is_respelt = dialect(schemas[OLD]) == dialect(schemas[NEW]);
    schemas.map(|schema| match (dialect(schema), schema.get("$schema")) {
        (Some(dialect), _) if !is_respelt => dialect.to_string(),
        (_, Some(label)) => words::quote(label),
        (_, None) => "none".to_owned(),
    })
}

/// What a schema means if it claims 2020-12, or nothing, and is valid only as an old draft.
fn mended(side: Side, schema: &Value) -> Option<Value> {
    if dialect::of(schema)? != Dialect::Draft2020_12 {
        return None;
    }
    let mut mended = schema.clone();
    let outcome = convert::convert_schema(&mut mended, side, &convert::Options::default());
    (outcome.status == Status::Mislabelled).then_some(mended)
}

/// Two schemas that are equal but for their prose mean the same, however little of them is understood.
fn without_prose(schema: &Value) -> Value {
    let mut schema = schema.clone();
    schemas::rewrite(&mut schema, &mut |schema| {
        if let Some(members) = schema.as_object_mut() {
            members.retain(|name, _| !table::find(name).is_prose);
        }
    });
    schema
}
