//! The OpenAI API with `strict: true`.

use super::facts::Facts;
use super::harm::{Fault, Findings, Subschema};
use super::{gemini, openai};
use crate::schema::document::{Document, ROOT, elements, has_type, members};
use crate::schema::keywords::{self, Role};
use crate::table;
use crate::text::quote;
use serde_json::Value;

pub(super) static FACTS: Facts = Facts {
    name: "openai-strict",
    measured_on: "npm openai 7.79.0",
    harms: &[
        openai::API,
        harms! {
            [ITEMS_ARRAY INPUT_ROOT_TYPE ARRAY_WITHOUT_ITEMS REQUIRED_UNDECLARED UNRESOLVED_REF] Input Request Measured;
            [STRICT_OPTIONAL STRICT_OPEN_OBJECT STRICT_KEYWORD] Input Request Measured;
            [STRICT_LIMIT MISSING_TYPE] Input Request Documented("2026-12");
            [MISSING_TYPE] Input Request Measured if |it| it.schema.is_boolean();
            [ROOT_WITHOUT_PROPERTIES] Input Request Reported("2026-03");
            [INPUT_FORMAT] Input Request Documented("2026-12") if |it| gemini::lacks_format(it, &FORMATS);
            [TYPE_BESIDE_ANY_OF] Input Request Measured
                if |it| has_type(it.schema, "object") || has_type(it.schema, "array") && !it.has("items");
            [ANY_OF_SIBLING] Input Request Measured if |it| keywords::find(it.keyword).about == Some("object");
            [REF_SIBLING] Input Request Measured
                if |it| keywords::find(it.keyword).role != Role::Annotation || it.keyword == "deprecated";
        },
    ],
    check: Some(check),
    ..Facts::UNKNOWN
};

#[rustfmt::skip]
const FORMATS: [&str; 9] = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

pub(crate) const MOST_PROPERTIES: usize = 5000;
const MOST_LEVELS: usize = 10;
const MOST_ENUM_VALUES: usize = 1000;
const MOST_CHARACTERS: usize = 120_000;
/// An enum of more values than this has a limit of its own.
const LONG_ENUM: usize = 250;
const MOST_CHARACTERS_IN_LONG_ENUM: usize = 15_000;

/// The keywords that OpenAI's own library refuses.
#[rustfmt::skip]
const LACKING: [&str; 29] = [
    "allOf", "oneOf", "not", "if", "then",
    "else", "dependentRequired", "dependentSchemas", "dependencies", "prefixItems",
    "additionalItems", "unevaluatedItems", "uniqueItems", "contains", "minContains",
    "maxContains", "patternProperties", "propertyNames", "unevaluatedProperties", "minProperties",
    "maxProperties", "contentEncoding", "contentMediaType", "contentSchema", "$anchor",
    "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef",
];

fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    for node in Subschema::all(document) {
        for (keyword, value) in node.keywords() {
            let lacking = match keyword {
                // At the root, another rule reports these.
                "allOf" | "oneOf" | "not" if node.is_root() => continue,
                "$id" if !node.is_root() => "`$id` below the root".to_owned(),
                "default" if value.is_null() => "`\"default\": null`".to_owned(),
                "type" if elements(value).len() == 1 => "list of one type".to_owned(),
                _ if LACKING.contains(&keyword) => quote(keyword),
                _ => continue,
            };
            let message = format!("OpenAI's strict mode has no {lacking}");
            found.report(&table::STRICT_KEYWORD, node.fault_in(keyword), message);
        }
    }
    check_limits(document, found);
}

fn check_limits(document: &Document<'_>, found: &mut Findings<'_>) {
    let mut limit = |fault: Fault<'_>, count: usize, most: usize, what: &str| {
        if count > most {
            let message = format!("there are {count} {what}, more than {most}");
            found.report(&table::STRICT_LIMIT, fault, message);
        }
    };
    let length = |value: &Value| value.as_str().map_or(0, |text| text.chars().count());
    let (mut properties, mut values, mut characters) = (0, 0, 0);
    let mut levels = Vec::with_capacity(document.nodes.len());
    for node in Subschema::all(document) {
        let above = match node.parent {
            Some((parent, step)) if !matches!(step.keyword, "$defs" | "definitions") => {
                levels[parent]
            }
            _ => 0,
        };
        levels.push(above + usize::from(is_object(node.schema)));
        if is_object(node.schema) && above == MOST_LEVELS {
            limit(node.fault(), above + 1, MOST_LEVELS, "levels of objects");
        }
        let choices = elements(&node.schema["enum"]);
        let in_enum: usize = choices.iter().map(length).sum();
        if choices.len() > LONG_ENUM {
            let (fault, what) = (node.fault_in("enum"), "characters in this enum");
            limit(fault, in_enum, MOST_CHARACTERS_IN_LONG_ENUM, what);
        }
        let names = ["properties", "$defs", "definitions"]
            .into_iter()
            .flat_map(|keyword| members(&node.schema[keyword]));
        characters += in_enum
            + length(&node.schema["const"])
            + names.map(|(name, _)| name.chars().count()).sum::<usize>();
        properties += members(&node.schema["properties"]).count();
        values += choices.len();
    }
    let root = Subschema::new(document, ROOT).fault();
    limit(root, properties, MOST_PROPERTIES, "properties");
    limit(root, values, MOST_ENUM_VALUES, "enum values");
    let what = "characters of names and values";
    limit(root, characters, MOST_CHARACTERS, what);
}

/// Whether the strict modes take `schema` for that of an object.
pub(crate) fn is_object(schema: &Value) -> bool {
    has_type(schema, "object") || schema.get("properties").is_some() && schema.get("type").is_none()
}
