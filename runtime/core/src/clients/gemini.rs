//! The Gemini API's `parameters`, which is a subset of OpenAPI.

use super::facts::{Facts, Line};
use super::harm::{Fault, Findings, Subschema};
use crate::schema::document::{Document, has_type};
use crate::schema::formats::{self, List};
use crate::text::quote;
use crate::{names, table};

pub(super) static FACTS: Facts = Facts {
    name: "gemini",
    measured_on: "google-ai-generativelanguage 0.12.1",
    harms: &[
        API,
        PARAMETERS,
        harms! {
            [INPUT_DIALECT] Input OldBuilds Reported("2026-01");
            [UNRESOLVED_REF] Output OldBuilds Measured("gemini-cli 0.72.0");
            [BOOLEAN_BOUND TYPE_LIST INPUT_REF GEMINI_KEYWORD] Input Request Measured;
            [ITEMS_ARRAY REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] Input Request Measured if fails_to_parse;
            [TYPE_BESIDE_ANY_OF] Input Request Reported("2026-02");
            [ANY_OF_SIBLING] Input Request Reported("2026-08") if |it| SUBSET.contains(&it.keyword) && !is_prose(it);
            [ANY_OF_SIBLING] Input Degraded Reported("2026-08") if is_prose;
            [REF_SIBLING] Input Request Reported("2026-05") if minds_beside_reference;
            [REF_CYCLE] Input Request Reported("2026-05");
        },
    ],
    check: Some(check),
    ..Facts::UNKNOWN
};

/// What the API refuses, in whichever field the schema comes.
pub(super) static API: &[Line] = harms! {
    [TOO_MANY_TOOLS] Anywhere Request Documented("google-genai 3.12.0") over 512;
};

/// What it refuses in a declaration with `parameters`, whoever has written that.
pub(super) static PARAMETERS: &[Line] = harms! {
    [TOOL_NAME_CHARACTERS] Anywhere Request Documented("2026-12") if |it| {
        names::has_other_than(it.text, ".:") || !it.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    };
    [TOOL_NAME_LENGTH] Anywhere Request Documented("2026-12") over 128;
    [ARGUMENT_NAME] Input Request Documented("2026-12");
    [ROOT_COMBINATOR] Input Request Reported("2026-09") if |it| it.keyword == "anyOf";
    [ARRAY_WITHOUT_ITEMS] Input Request Reported("2026-03");
    [INPUT_FORMAT] Input Request Reported("2025-07") if |it| lacks_format(it, &["date-time", "enum"]);
    // An object without a type parses, and so does an empty string. It is the API that refuses those.
    [MISSING_TYPE] Input Request Measured if |it| it.schema.is_boolean();
    [MISSING_TYPE] Input Request Reported("2025-08");
    [ENUM_MEMBER] Input Request Measured if |it| !it.is_mild;
    [ENUM_MEMBER] Input Request Reported("2026-04") if |it| it.is_mild;
    [REQUIRED_UNDECLARED] Input Request Reported("2025-12");
    [KEYWORD_FOR_OTHER_TYPE] Input Request Reported("2026-02")
        if |it| matches!(it.keyword, "properties" | "required" | "items");
    [EMPTY_OBJECT] Input OldBuilds Reported("2025-03");
};

/// The fields of Gemini's `Schema`.
const SUBSET: [&str; 22] = [
    "type",
    "format",
    "title",
    "description",
    "nullable",
    "default",
    "example",
    "enum",
    "anyOf",
    "items",
    "minItems",
    "maxItems",
    "properties",
    "required",
    "minProperties",
    "maxProperties",
    "propertyOrdering",
    "minLength",
    "maxLength",
    "pattern",
    "minimum",
    "maximum",
];

/// Whether a `format` is outside the `known`. No refusal of OpenAPI's formats for numbers is known.
pub(super) fn lacks_format(fault: &Fault<'_>, known: &[&str]) -> bool {
    let is_for_a_number = !has_type(fault.schema, "string")
        && formats::find(fault.text, List::OpenApiNumber).is_some();
    !is_for_a_number && !known.contains(&fault.text)
}

pub(super) fn minds_beside_reference(fault: &Fault<'_>) -> bool {
    !matches!(fault.keyword, "description" | "default")
}

/// Only Vertex AI refuses these two beside `anyOf`.
pub(super) fn is_prose(fault: &Fault<'_>) -> bool {
    matches!(fault.keyword, "description" | "title")
}

fn fails_to_parse(fault: &Fault<'_>) -> bool {
    // Protobuf's JSON also takes a number in quotes.
    let is_quoted_number = fault.text.parse::<f64>().is_ok();
    fault.stops_a_typed_reader() && SUBSET.contains(&fault.keyword) && !is_quoted_number
}

fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    // Where there is a reference, the rule about references speaks for the definitions too.
    let has_references = document.nodes.iter().any(|node| node.target.is_some());
    for node in Subschema::all(document) {
        for (keyword, value) in node.keywords() {
            let fix = match keyword {
                "$schema" | "$ref" => continue,
                "$defs" | "definitions" if has_references => continue,
                "additionalProperties" if value.is_boolean() => continue,
                _ if SUBSET.contains(&keyword) => continue,
                "const" if value.is_string() => Some("write an `enum` of one member"),
                "oneOf" => Some("write `anyOf`"),
                "exclusiveMinimum" | "exclusiveMaximum" => {
                    Some("write the nearest inclusive bound, as `minimum` or `maximum`")
                }
                "additionalProperties" => Some("take a map as a list of key and value pairs"),
                _ => None,
            };
            let fault = node.fault_in(keyword).with_fix(fix);
            let message = format!("Gemini does not know {}", quote(keyword));
            found.report(&table::GEMINI_KEYWORD, fault, message);
        }
    }
}
