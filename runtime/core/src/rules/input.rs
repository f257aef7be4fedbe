//! Checks what the model APIs and the editors refuse in an input schema.

use super::fields::describe;
use super::{names, output};
use crate::clients::harm::{Fault, Findings, Subschema};
use crate::schema::document::{Document, ROOT, elements, has_type};
use crate::schema::{Dialect, dialect, read};
use crate::table;
use crate::text::quote;
use serde_json::Value;
use std::cell::LazyCell;
use std::collections::HashSet;

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    check_root(Subschema::new(document, ROOT), found);
    let wants_keywords = found.wants(&table::UNSUPPORTED_KEYWORD);
    for node in Subschema::all(document) {
        check_type(node, found);
        check_array(node, found);
        check_enum(node, found);
        check_required(node, found);
        check_defaults(node, found);
        check_bounds(node, found);
        if let Some(format) = node.schema["format"].as_str() {
            let message = format!("the format {} is not on the list", quote(format));
            found.report(&table::INPUT_FORMAT, node.fault_in("format"), message);
        }
        check_description(node.fault_in("description"), found);
        for (keyword, _) in node.keywords().filter(|_| wants_keywords) {
            let message = format_args!("this `{keyword}` is not supported");
            found.report(&table::UNSUPPORTED_KEYWORD, node.fault_in(keyword), message);
        }
    }
}

/// Reports a description, of a tool or inside its schema, that a client cuts.
pub(super) fn check_description(fault: Fault<'_>, found: &mut Findings<'_>) {
    let length = fault.text.chars().count();
    let fault = fault.with_count(length);
    if let Some(limit) = found.limits(&table::LONG_DESCRIPTION, fault).min() {
        let message = format!("the description has {length} characters, and is cut at {limit}");
        found.report(&table::LONG_DESCRIPTION, fault, message);
    }
}

fn check_root(root: Subschema<'_>, found: &mut Findings<'_>) {
    let label = root.fault_in("$schema");
    if dialect::from_label(label.text) == Some(Dialect::Draft2020_12) {
        found.report(&table::INPUT_DIALECT, label, table::INPUT_DIALECT.summary);
    }
    let mut refuse = |rule, keywords: &[&str]| {
        for keyword in keywords.iter().filter(|keyword| root.has(keyword)) {
            let message = format!("`{keyword}` is at the root");
            found.report(rule, root.fault_in(keyword), message);
        }
    };
    let combinators = ["oneOf", "anyOf", "allOf", "enum", "not"];
    refuse(&table::ROOT_COMBINATOR, &combinators);
    refuse(&table::ROOT_KEYWORD, &["const", "if", "then", "else"]);
    if !root.has("properties") && (has_type(root.schema, "object") || !root.has("type")) {
        let message = "the root has no `properties`";
        found.report(&table::ROOT_WITHOUT_PROPERTIES, root.fault(), message);
    }
    for (name, _) in read::properties(root.schema) {
        names::check_argument_name(name, found);
    }
}

fn check_type(node: Subschema<'_>, found: &mut Findings<'_>) {
    if node.schema["type"].is_array() {
        let message = format!("`type` is the list {}", quote(&node.schema["type"]));
        found.report(&table::TYPE_LIST, node.fault_in("type"), message);
    }
    let is_value = node.is_outlying()
        || matches!(
            node.under(),
            Some("properties" | "items" | "anyOf" | "oneOf" | "$defs" | "definitions")
        );
    if is_value && !read::has_any(node.schema, &["type", "$ref", "anyOf", "oneOf", "allOf"]) {
        let hints = ["enum", "const", "properties", "items", "not"];
        let is_mild = read::has_any(node.schema, &hints);
        let message = match is_mild {
            true => "the schema has no `type`",
            false => "nothing says what type the value has",
        };
        found.report(&table::MISSING_TYPE, node.fault().mild_if(is_mild), message);
    }
}

fn check_array(node: Subschema<'_>, found: &mut Findings<'_>) {
    if has_type(node.schema, "array") && !node.has("items") {
        let message = "the array has no `items`";
        found.report(&table::ARRAY_WITHOUT_ITEMS, node.fault(), message);
    }
    if node.schema["type"] == "array" && node.schema["items"] == false {
        let message = "`items` is `false`";
        found.report(&table::ITEMS_FALSE, node.fault_in("items"), message);
    }
    // A host that checks arguments does so by draft-07, unless the label says 2020-12.
    if !node.document.root().has("$schema") {
        output::check_tuple(node, found);
    }
}

fn check_enum(node: Subschema<'_>, found: &mut Findings<'_>) {
    let Some(choices) = node.schema["enum"].as_array() else {
        return;
    };
    let fault = node.fault_in("enum");
    let mut seen = HashSet::new();
    if let Some(repeated) = choices.iter().find(|member| !seen.insert(*member)) {
        let message = format!("`enum` lists {} twice", describe(repeated));
        found.report(&table::ENUM_NOT_A_SET, fault, message);
    } else if choices.is_empty() {
        found.report(&table::ENUM_NOT_A_SET, fault, "`enum` has no members");
    }
    let not_a_string = choices.iter().find(|member| !member.is_string());
    if let Some(odd) = not_a_string.or_else(|| choices.iter().find(|member| *member == "")) {
        let message = format!("`enum` has {} as a member", describe(odd));
        found.report(&table::ENUM_MEMBER, fault.mild_if(odd.is_string()), message);
    }
}

fn check_required(node: Subschema<'_>, found: &mut Findings<'_>) {
    let declared = &node.schema["properties"];
    for (index, name) in elements(&node.schema["required"]).iter().enumerate() {
        if let Some(name) = name.as_str().filter(|name| declared.get(name).is_none()) {
            let (mut fault, path) = (node.fault_in("required"), format!("/{index}"));
            fault.path = &path;
            let message = format!("{} is required, but not declared", quote(name));
            found.report(&table::REQUIRED_UNDECLARED, fault, message);
        }
    }
}

fn check_defaults(node: Subschema<'_>, found: &mut Findings<'_>) {
    let required = LazyCell::new(|| read::required(node.schema).collect::<HashSet<_>>());
    for (name, property) in read::properties(node.schema) {
        if property.get("default").is_some() && !required.contains(name) {
            let property = Subschema::new(node.document, node.document.index_of(property));
            let fault = property.fault_in("default");
            let message = "the optional property has a `default`";
            found.report(&table::OPTIONAL_DEFAULT, fault, message);
        }
    }
}

fn check_bounds(node: Subschema<'_>, found: &mut Findings<'_>) {
    let is_huge = |bound: &&Value| bound.as_f64().map(f64::abs) >= Some(i64::MAX as f64);
    for keyword in ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"] {
        if let Some(bound) = node.schema.get(keyword).filter(is_huge) {
            let message = format!("`{keyword}` is {bound}");
            found.report(&table::HUGE_BOUND, node.fault_in(keyword), message);
        }
    }
}
