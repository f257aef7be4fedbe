//! The Anthropic API with `strict: true`.

use super::facts::Facts;
use super::harm::{Fault, Findings, Subschema};
use super::{claude, gemini};
use crate::pattern::{counts, pieces};
use crate::schema::document::{Document, ROOT, elements, has_type};
use crate::schema::{keywords, read, walk};
use crate::text::quote;
use crate::{names, table};
use serde_json::Value;
use std::collections::HashSet;

const READ: &str = "2026-12";

pub(super) static FACTS: Facts = Facts {
    name: "claude-strict",
    measured_on: "anthropic 2.25.0",
    harms: &[
        claude::API,
        harms! {
            [TOO_MANY_TOOLS] Anywhere Degraded Reported("2026-07") over 20;
            [TOOL_NAME_CHARACTERS] Anywhere Request Documented(READ) if |it| names::has_other_than(it.text, "");
            [TOOL_NAME_LENGTH] Anywhere Request Documented(READ) over 128;
            [INPUT_ROOT_TYPE] Input Request Reported("2026-06");
            [PATTERN_LOOKAROUND STRICT_PATTERN UNRESOLVED_REF STRICT_RECURSION STRICT_ALL_OF]
                Input Request Documented(READ);
            [LONG_REPETITION] Input Request Documented(READ) over 1000;
            [STRICT_OPEN_OBJECT STRICT_KEYWORD TYPE_BESIDE_ANY_OF] Input Request Measured;
            [INPUT_FORMAT] Input Request Measured if |it| !keeps_format(it);
            [MISSING_TYPE] Input Request Measured if |it| read::listed(it.schema).is_none();
            // A keyword that it refuses everywhere has a finding already.
            [KEYWORD_FOR_OTHER_TYPE] Input Request Measured if |it| it.keyword != "format" && is_allowed(it.keyword, it.value());
            [ANY_OF_SIBLING] Input Request Measured
                if |it| keywords::find(it.keyword).may_judge() && is_allowed(it.keyword, it.value());
            [REF_SIBLING] Input Request Measured if gemini::minds_beside_reference;
            // Tools that pass a limit only together can be sent, some of them without `strict`.
            [STRICT_REQUEST_LIMIT] Input Request Reported("2026-07") if |it| !it.is_mild;
            [STRICT_REQUEST_LIMIT] Input Degraded Reported("2026-07");
        },
    ],
    check: Some(check),
    ..Facts::UNKNOWN
};

#[rustfmt::skip]
const FORMATS: [&str; 10] = [
    "date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid",
];

/// The limits of one request.
pub(crate) const MOST_OPTIONAL: usize = 24;
const MOST_UNIONS: usize = 16;

/// Anthropic's library leaves `format` only on a string that does not list its values.
fn keeps_format(fault: &Fault<'_>) -> bool {
    has_type(fault.schema, "string")
        && FORMATS.contains(&fault.text)
        && read::listed(fault.schema).is_none()
}

fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    for node in Subschema::all(document) {
        for (keyword, value) in node.keywords() {
            let message = match keyword {
                _ if is_allowed(keyword, value) => continue,
                "minItems" => "Anthropic's strict mode has no `minItems` above 1".to_owned(),
                "enum" | "const" => {
                    format!("in Anthropic's strict mode, `{keyword}` holds one or more scalars")
                }
                _ => format!("Anthropic's strict mode has no {}", quote(keyword)),
            };
            found.report(&table::STRICT_KEYWORD, node.fault_in(keyword), message);
        }
        check_parts(node, found);
        let pattern = node.fault_in("pattern");
        if let Some(largest) = counts(&pieces(pattern.text)).map(|(_, most)| most).max() {
            let message = format!("the pattern counts to {largest}");
            let fault = pattern.with_count(largest);
            found.report(&table::LONG_REPETITION, fault, message);
        }
    }
    for index in document.on_cycles(&document.applied()) {
        let fault = Subschema::new(document, index).fault_in("$ref");
        let message = format!("{} leads back here", quote(fault.text));
        found.report(&table::STRICT_RECURSION, fault, message);
    }
    let root = Subschema::new(document, ROOT);
    if let Some(excess) = ParameterCounts::of(root.schema).excess() {
        let message = format!("the tool has {excess}");
        found.report(&table::STRICT_REQUEST_LIMIT, root.fault(), message);
    }
}

fn check_parts(node: Subschema<'_>, found: &mut Findings<'_>) {
    let parts = elements(&node.schema["allOf"]);
    // At the root, another rule reports it.
    if parts.is_empty() || node.is_root() {
        return;
    }
    let is_compound = |part: &Value| read::has_any(part, &["$ref", "anyOf", "allOf"]);
    let is_typed = |part: &Value| {
        is_compound(part) || read::has_any(part, &["type", "oneOf", "enum", "const"])
    };
    let fault = node.fault_in("allOf");
    // Anthropic's library reads each part as a whole schema, and loses a `type` beside them.
    if node.has("type") || !parts.iter().all(is_typed) {
        let message =
            "Anthropic's strict mode wants a `type` in each part of `allOf`, and none beside it";
        let fix = table::STRICT_ALL_OF.fix;
        found.report(&table::STRICT_KEYWORD, fault.with_fix(fix), message);
    } else if parts.len() > 1 && parts.iter().any(is_compound) {
        let message = "one of several parts of `allOf` has `$ref`, `anyOf` or `allOf`";
        found.report(&table::STRICT_ALL_OF, fault, message);
    } else if parts.windows(2).any(|pair| conflict(&pair[0], &pair[1])) {
        let message = "the parts of `allOf` conflict";
        found.report(&table::STRICT_ALL_OF, fault, message);
    }
}

/// Whether two parts have different types, or one is closed to a property that the other declares.
fn conflict(one: &Value, other: &Value) -> bool {
    let shuts_out = |closed: &Value, declaring: &Value| {
        closed["additionalProperties"] == false
            && read::properties(declaring).any(|(name, _)| closed["properties"].get(name).is_none())
    };
    let types = one.get("type").zip(other.get("type"));
    types.is_some_and(|(this, that)| this != that) || shuts_out(one, other) || shuts_out(other, one)
}

/// Whether strict mode has `keyword`. Other rules judge where it stands, and the values of `format` and `pattern`.
fn is_allowed(keyword: &str, value: &Value) -> bool {
    let is_scalar = |value: &Value| !value.is_array() && !value.is_object();
    match keyword {
        "type"
        | "title"
        | "description"
        | "default"
        | "format"
        | "pattern"
        | "items"
        | "properties"
        | "required"
        | "additionalProperties"
        | "anyOf"
        | "allOf"
        | "$ref"
        | "$defs"
        | "definitions"
        | "$schema" => true,
        "minItems" => matches!(read::count(value), Some(0 | 1)),
        "const" => is_scalar(value),
        "enum" => !elements(value).is_empty() && elements(value).iter().all(is_scalar),
        _ => false,
    }
}

/// The parameters, at any depth, that count against the limits of a request.
#[derive(Clone, Copy, Default)]
pub(crate) struct ParameterCounts {
    optional: usize,
    unions: usize,
}

impl ParameterCounts {
    pub(crate) fn of(schema: &Value) -> Self {
        let mut counts = Self::default();
        walk::visit(schema, |node| {
            let required: HashSet<_> = read::required(node.schema).collect();
            for (name, property) in read::properties(node.schema) {
                counts.optional += usize::from(!required.contains(name));
                counts.unions += usize::from(is_union(property));
            }
        });
        counts
    }

    pub(crate) fn total(self) -> usize {
        self.optional + self.unions
    }

    /// Adds `tool` to the request that these count, and reports it if it is the first past a limit.
    pub(crate) fn add_tool(&mut self, tool: &Value, found: &mut Findings<'_>) {
        if !found.wants(&table::STRICT_REQUEST_LIMIT) || self.excess().is_some() {
            return;
        }
        let own = Self::of(&tool["inputSchema"]);
        // A tool that is past a limit by itself has a finding of its own, and is never sent as strict.
        if own.excess().is_none() {
            self.optional += own.optional;
            self.unions += own.unions;
        }
        if let Some(excess) = self.excess() {
            let message = format!("the tools up to this one have {excess}");
            let fault = Fault::at("/inputSchema").mild_if(true);
            found.report(&table::STRICT_REQUEST_LIMIT, fault, message);
        }
    }

    /// The words for a count that is past its limit.
    fn excess(self) -> Option<String> {
        let (count, what, most) = match self.optional > MOST_OPTIONAL {
            true => (self.optional, "optional parameters", MOST_OPTIONAL),
            false => (self.unions, "parameters with a union type", MOST_UNIONS),
        };
        (count > most).then(|| format!("{count} {what}, more than {most}"))
    }
}

/// Whether `schema` counts as one with a union type.
pub(crate) fn is_union(schema: &Value) -> bool {
    read::branches(schema).is_some() || schema["type"].is_array()
}
