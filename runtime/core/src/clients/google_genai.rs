//! The Gemini API's `parameters`, as Google's Python SDK fills it from an MCP tool.
//!
//! It first parses the schema into a class of its own, which fails on what it cannot read. It then converts part of
//! that into Gemini's `parameters`, following references as it goes.

use super::facts::Facts;
use super::gemini::{self, is_prose};
use super::harm::{Evidence, Fault, Finding, Findings, Harm, Reach, Subschema};
use crate::schema::document::{Document, elements};
use crate::schema::keywords;
use crate::schema::walk::Step;
use crate::table;
use crate::text::quote;
use serde_json::Value;

pub(super) static FACTS: Facts = Facts {
    name: "google-genai",
    measured_on: "google-genai 3.12.0",
    harms: &[
        gemini::API,
        gemini::PARAMETERS,
        harms! {
            [ITEMS_ARRAY REQUIRED_NOT_LIST UNKNOWN_TYPE INVALID_SCHEMA] Input Request Measured
                if |it| it.stops_a_typed_reader() && parses(it.keyword);
            [UNRESOLVED_REF ENDLESS_REF GENAI_CRASH] Input Request Measured;
            [REF_FORM] Input Request Measured if |it| !can_follow(it.text);
            [DROPPED_KEYWORD] Input Degraded Measured;
            [TYPE_BESIDE_ANY_OF] Input Request Reported("2026-02") if |it| !is_optional(it);
            [ANY_OF_SIBLING] Input Request Reported("2026-08")
                if |it| !is_optional(it) && KEPT.contains(&it.keyword) && !is_prose(it);
            // It loses the description of an optional value.
            [ANY_OF_SIBLING] Input Degraded Reported("2026-08")
                if |it| it.keyword == "description" || it.keyword == "title" && !is_optional(it);
        },
    ],
    check: Some(check),
    ..Facts::UNKNOWN
};

/// The keywords that reach the model. The SDK's filter looks for the lengths and sizes by their Python names.
const KEPT: [&str; 14] = [
    "type",
    "format",
    "title",
    "description",
    "default",
    "enum",
    "minimum",
    "maximum",
    "pattern",
    "items",
    "properties",
    "required",
    "anyOf",
    "$ref",
];

/// Whether the SDK parses the value of `keyword`, and so fails on a malformed one.
fn parses(keyword: &str) -> bool {
    KEPT.contains(&keyword) || matches!(keyword, "additionalProperties" | "oneOf" | "$defs")
}

/// Whether a union is a choice between one schema and null, which the SDK turns into that schema.
fn is_optional(fault: &Fault<'_>) -> bool {
    matches!(elements(&fault.schema["anyOf"]), [one, other] if one["type"] == "null" || other["type"] == "null")
}

fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    let parsed = Reach::new(document, |_, Step { keyword, .. }| parses(keyword));
    let sent = Reach::new(document, |node, Step { keyword, .. }| {
        KEPT.contains(&keyword) && !node.has("$ref")
    });
    parsed.spare(found, |_, _| true);
    sent.spare(found, |finding, harm| !strikes_while_parsing(finding, harm));

    for node in parsed.nodes() {
        if let Some(flag) = node.schema["additionalProperties"].as_bool() {
            let fault = node.fault_in("additionalProperties");
            let message = format!("`additionalProperties` is `{flag}`");
            found.report(&table::GENAI_CRASH, fault, message);
        }
    }
    let mut dropped = |fault, deed: &str| {
        let message = format!("Google's Python SDK {deed}");
        found.report(&table::DROPPED_KEYWORD, fault, message);
    };
    for node in sent.nodes() {
        match node.target {
            Some(Ok(_)) if node.keywords().any(is_missed_beside_reference) => {
                dropped(node.fault_in("$ref"), "strips what stands beside `$ref`");
            }
            Some(_) => {}
            None => {
                for (keyword, _) in node.keywords().filter(is_stripped) {
                    let deed = format!("strips {}", quote(keyword));
                    dropped(node.fault_in(keyword), &deed);
                }
            }
        }
    }
    let edges = document.edges(|_, step, _| KEPT.contains(&step.keyword));
    for index in document.on_cycles(&edges) {
        let node = Subschema::new(document, index);
        if sent.has(node.schema) {
            dropped(node.fault_in("$ref"), "cuts this recursion short");
        }
    }
}

fn strikes_while_parsing(finding: &Finding, harm: &Harm) -> bool {
    let of_conversion = [
        &table::ENUM_MEMBER,
        &table::UNRESOLVED_REF,
        &table::ENDLESS_REF,
        &table::REF_FORM,
    ];
    harm.evidence == Evidence::Measured && !of_conversion.iter().any(|rule| finding.is_of(rule))
}

fn is_missed_beside_reference((keyword, _): (&str, &Value)) -> bool {
    keyword != "$ref" && (keyword == "description" || keywords::find(keyword).may_judge())
}

fn is_stripped(&(keyword, value): &(&str, &Value)) -> bool {
    let crashes = keyword == "additionalProperties" && value.is_boolean();
    keywords::find(keyword).may_judge() && !KEPT.contains(&keyword) && !crashes
}

/// The SDK looks each part up in its own class, and undoes no escape.
fn can_follow(reference: &str) -> bool {
    let Some(path) = reference.strip_prefix("#/") else {
        return false;
    };
    let mut parts = path.split('/');
    while let Some(keyword) = parts.next() {
        let is_followed = match keyword {
            "$defs" | "properties" => parts.next().is_some_and(|name| !name.contains(['~', '%'])),
            _ => keyword == "items",
        };
        if !is_followed {
            return false;
        }
    }
    true
}
