//! Applies every check to one tool.

use super::{
    definition, header, input, names, objects, output, patterns, references, siblings, validity,
};
use crate::clients::harm::{Fault, Finding, Findings, Reach, Subschema, ToolPart};
use crate::clients::{self, Client};
use crate::convert::{dialect_differences, limits};
use crate::schema::Side;
use crate::schema::document::{Document, ROOT};
use crate::schema::keywords::{self, Role};
use crate::table;
use jsonschema::Draft;
use serde_json::Value;

/// What `clients` refuse in `tool`, which may be any JSON.
pub fn check_tool(tool: &Value, clients: &[Client]) -> Vec<Finding> {
    let mut found = Findings::new(tool["name"].as_str(), 0, clients);
    check(tool, None, &mut found);
    found.finish()
}

/// `server` is the name under which the user's host knows the server, if that is known.
pub(super) fn check(tool: &Value, server: Option<&str>, found: &mut Findings<'_>) {
    definition::check(tool, found);
    if let Some(name) = tool["name"].as_str() {
        names::check_tool_name(name, server, found);
    }
    for side in Side::BOTH {
        let Some(schema) = tool.get(side.field()).filter(|schema| schema.is_object()) else {
            continue;
        };
        if let Err(note) = limits::check(schema) {
            let at = format!("/{}", side.field());
            found.report(&table::OVERSIZED_SCHEMA, Fault::at(&at), note.message);
            continue;
        }
        let document = Document::new(schema, side);
        definition::check_outline(Subschema::new(&document, ROOT), found);
        validity::check(&document, found);
        patterns::check(&document, found);
        references::check(&document, found);
        match side {
            Side::Input => check_input(&document, found),
            Side::Output => check_output(&document, found),
        }
        check_dialects(&document, found);
    }
}

fn check_dialects(document: &Document<'_>, found: &mut Findings<'_>) {
    // The search resolves the schema in both dialects, and most schemas have nothing that they could differ on.
    let may_differ = |(keyword, value): (&str, &Value)| match keyword {
        "$ref" | "dependencies" => true,
        "items" => value.is_array(),
        _ => keywords::find(keyword).since > Draft::Draft7,
    };
    if Subschema::all(document).any(|node| node.keywords().any(may_differ)) {
        for note in dialect_differences(document.root().schema) {
            let at = format!("/{}{}", document.side.field(), note.pointer);
            found.report(&table::DIALECT_AMBIGUOUS, Fault::at(&at), note.message);
        }
    }
}

fn check_input(document: &Document<'_>, found: &mut Findings<'_>) {
    input::check(document, found);
    header::check(document, found);
    siblings::check(document, found);
    objects::check(document, found);
    clients::check_input(document, found);
}

fn check_output(document: &Document<'_>, found: &mut Findings<'_>) {
    output::check(document, found);
    let is_definitions = |keyword: &str| keywords::find(keyword).role == Role::Definitions;
    if Subschema::all(document).any(|node| node.under().is_some_and(is_definitions)) {
        let used = Reach::new(document, |_, step| !is_definitions(step.keyword));
        used.spare(found, |_, harm| harm.place == ToolPart::UsedOutput);
    }
}
