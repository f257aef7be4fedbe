//! Checks where references lead, and finds their cycles.

use crate::clients::harm::{Findings, Subschema};
use crate::schema::document::{Document, Graph, elements, has_type};
use crate::schema::walk::Slot;
use crate::schema::{Side, Unresolved, read};
use crate::table;
use crate::text::quote;
use serde_json::Value;
use std::collections::HashSet;

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    if document.nodes.iter().all(|node| node.target.is_none()) {
        return;
    }
    let wants_cycles = document.side == Side::Input && found.wants(&table::REF_CYCLE);
    let mut report = |rule, index, problem: &str| {
        let fault = Subschema::new(document, index).fault_in("$ref");
        found.report(rule, fault, format!("{} {problem}", quote(fault.text)));
    };
    for index in document.find(|node| node.target.is_some()) {
        let unresolved = document.nodes[index].target.and_then(Result::err);
        if let Some(unresolved) = unresolved {
            let problem = match unresolved {
                Unresolved::Dangling => "points at no schema",
                Unresolved::Outside => "points at another document",
            };
            report(&table::UNRESOLVED_REF, index, problem);
        }
        report(&table::INPUT_REF, index, "is a reference");
        if unresolved.is_none() {
            let problem = "is in a form that cannot be followed";
            report(&table::REF_FORM, index, problem);
        }
    }
    for index in document.on_cycles(&document.applied_in_place()) {
        let problem = "leads back here for the same value";
        report(&table::ENDLESS_REF, index, problem);
    }
    if wants_cycles {
        for index in document.on_cycles(&required_edges(document)) {
            let problem = "leads back here through required values alone";
            report(&table::REF_CYCLE, index, problem);
        }
    }
}

/// The steps at which Gemini sees no way out of a cycle.
fn required_edges(document: &Document<'_>) -> Graph {
    let (mut required, mut nullable) = (HashSet::new(), Vec::new());
    for (index, node) in document.nodes.iter().enumerate() {
        required.extend(read::required(node.schema).map(|name| (index, name)));
        nullable.push(is_nullable(node.schema));
    }
    document.edges(|parent, step, child| {
        let is_needed = match (step.keyword, step.slot) {
            ("properties", Slot::Name(name)) => required.contains(&(parent, name)),
            ("items" | "prefixItems", _) => {
                document.nodes[parent].schema["minItems"].as_f64() >= Some(1.0)
            }
            (keyword, _) => matches!(keyword, "allOf" | "anyOf" | "oneOf"),
        };
        is_needed && !nullable[parent] && !is_nullable(child.schema)
    })
}

fn is_nullable(schema: &Value) -> bool {
    let branches = ["anyOf", "oneOf"].map(|keyword| elements(&schema[keyword]));
    let mut options = branches.into_iter().flatten().chain([schema]);
    schema["nullable"] == true || options.any(|option| has_type(option, "null"))
}
