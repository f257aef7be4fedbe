//! Codex, with the OpenAI API behind it. It reads each input schema into a small struct, and sends that.

use super::facts::Facts;
use super::harm::{Fault, Findings, Reach, Subschema};
use super::spec;
use crate::schema::document::{Document, ROOT, byte_size, has_type};
use crate::schema::keywords::{self, Role};
use crate::schema::walk::Step;
use crate::schema::{read, walk};
use crate::table;
use crate::text::quote;
use serde_json::{Value, json};

pub(super) const VERSION: &str = "Codex 0.177.3";

pub(super) static FACTS: Facts = Facts {
    name: "codex",
    speaks_stateless: true,
    measured_on: VERSION,
    checks_no_results: true,
    repeated_descriptions: Some(
        "repeated the arguments' descriptions, which Codex drops from a schema of this size",
    ),
    harms: &[harms! {
        [MALFORMED_HANDSHAKE MALFORMED_CURSOR] Anywhere List Measured if |it| !it.is_mild && !it.is_null();
        [MALFORMED_TOOL] Anywhere List Measured
            if |it| spec::is_vital(it.path) || !it.is_null() && !it.path.starts_with("/execution");
        [DUPLICATE_NAME] Anywhere Tool Measured;
        [ITEMS_ARRAY REQUIRED_NOT_LIST INVALID_SCHEMA] Input Tool Measured if |it| is_kept(it) && it.stops_a_typed_reader();
        [UNKNOWN_TYPE] Input Degraded Measured if |it| it.stops_a_typed_reader();
        [ARRAY_WITHOUT_ITEMS DROPPED_KEYWORD LARGE_INPUT] Input Degraded Measured;
        [MISSING_TYPE] Input Degraded Measured if guesses_wrongly;
        // It takes the type from `properties`.
        [INPUT_ROOT_TYPE] Input Request Reported("2026-06") if |it| it.has("type") || !it.has("properties");
        [ROOT_COMBINATOR] Input Request Reported("2026-08") if is_kept;
        [ROOT_KEYWORD] Input Request Reported("2026-09") if is_kept;
        [DATA_INCOMPLETE] Anywhere WrongResult Measured;
    }],
    check: Some(check),
    ..Facts::UNKNOWN
};

/// The size in bytes past which Codex shrinks an input schema.
const LARGEST_SCHEMA: usize = 5000;

/// The keywords that Codex keeps. It writes `const` as an `enum`.
const KEPT: [&str; 15] = [
    "type",
    "description",
    "enum",
    "const",
    "items",
    "minItems",
    "properties",
    "required",
    "additionalProperties",
    "anyOf",
    "oneOf",
    "allOf",
    "$ref",
    "$defs",
    "definitions",
];

/// The keywords from which Codex guesses a type, or with which it needs none. It empties any other schema.
const TYPE_HINTS: [&str; 18] = [
    "type",
    "$ref",
    "anyOf",
    "oneOf",
    "allOf",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "prefixItems",
    "enum",
    "const",
    "format",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
];

fn is_kept(fault: &Fault<'_>) -> bool {
    KEPT.contains(&fault.keyword)
}

/// Whether it calls a value without a type a string, or drops its description.
fn guesses_wrongly(fault: &Fault<'_>) -> bool {
    let listed = read::listed(fault.schema);
    fault.schema.is_boolean()
        || fault.has("description") && !read::has_any(fault.schema, &TYPE_HINTS)
        || listed.is_some_and(|values| !values.iter().all(Value::is_string))
}

/// It prunes the definitions that nothing refers to.
fn reach<'a>(document: &'a Document<'a>) -> Reach<'a> {
    Reach::new(document, |_, Step { keyword, .. }| {
        KEPT.contains(&keyword) && keywords::find(keyword).role != Role::Definitions
    })
}

fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    let reach = reach(document);
    reach.spare(found, |_, _| true);
    for node in reach.nodes() {
        for (keyword, _) in node.keywords() {
            let matters = keywords::find(keyword).may_judge() || keyword == "default";
            if matters && !KEPT.contains(&keyword) {
                let message = format!("Codex strips {}", quote(keyword));
                found.report(&table::DROPPED_KEYWORD, node.fault_in(keyword), message);
            }
        }
    }
}

/// Reports an input schema that Codex would shrink.
pub(super) fn check_size(document: &Document<'_>, found: &mut Findings<'_>) {
    let root = Subschema::new(document, ROOT);
    // Codex adds little to a schema, so a small one need not be measured.
    if !found.wants(&table::LARGE_INPUT) || byte_size(root.schema) <= LARGEST_SCHEMA / 2 {
        return;
    }
    let size = byte_size(&as_sent(root.schema, &reach(document)));
    if size > LARGEST_SCHEMA {
        let message = format!(
            "the input schema has {size} bytes as Codex counts, more than {LARGEST_SCHEMA}"
        );
        found.report(&table::LARGE_INPUT, root.fault(), message);
    }
}

/// The schema that Codex measures, to within the few bytes of the types that it guesses.
fn as_sent(root: &Value, reach: &Reach<'_>) -> Value {
    let mut sent = root.clone();
    for table in ["$defs", "definitions"] {
        if let Some(definitions) = sent.get_mut(table).and_then(Value::as_object_mut) {
            definitions.retain(|name, definition| {
                read::is_schema(definition) && reach.has(&root[table][name])
            });
        }
    }
    walk::rewrite(&mut sent, &mut |schema| {
        let (is_object, is_array) = (has_type(schema, "object"), has_type(schema, "array"));
        let Some(keywords) = schema.as_object_mut() else {
            return;
        };
        let has_hint = TYPE_HINTS.iter().any(|hint| keywords.contains_key(*hint));
        keywords.retain(|keyword, _| has_hint && KEPT.contains(&keyword.as_str()));
        if is_object {
            keywords.entry("properties").or_insert(json!({}));
        }
        if is_array {
            keywords.entry("items").or_insert(json!({"type": "string"}));
        }
    });
    sent
}
