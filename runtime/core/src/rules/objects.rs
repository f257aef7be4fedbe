//! Checks the objects of an input schema for the clients that want each one closed, or fully declared.

use crate::clients::harm::{Fault, Findings, Subschema};
use crate::clients::openai_strict::is_object;
use crate::schema::document::{Document, has_type};
use crate::schema::{pointer, read};
use crate::table;
use crate::text::quote;
use std::collections::HashSet;

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    let rules = [
        &table::STRICT_OPEN_OBJECT,
        &table::STRICT_OPTIONAL,
        &table::EMPTY_OBJECT,
    ];
    if !rules.iter().any(|rule| found.wants(rule)) {
        return;
    }
    for node in Subschema::all(document) {
        let schema = node.schema;
        // A union that only restates its branches' type is no object itself. That `type` has a rule of its own.
        let is_union = node.has("anyOf") && !node.has("properties");
        if is_object(schema) && !is_union && schema["additionalProperties"] != false {
            let message = "the object allows other properties";
            found.report(&table::STRICT_OPEN_OBJECT, node.fault(), message);
        }
        let is_empty = read::properties(schema).next().is_none();
        let is_delegated = read::has_any(schema, &["$ref", "anyOf", "oneOf", "allOf"]);
        if has_type(schema, "object") && is_empty && !is_delegated {
            let message = "the object declares no properties";
            found.report(&table::EMPTY_OBJECT, node.fault(), message);
        }
        let required: HashSet<_> = read::required(schema).collect();
        for (name, _) in read::properties(schema).filter(|(name, _)| !required.contains(name)) {
            let path = &pointer::join("", name);
            let fault = node.fault_in("properties");
            let message = format!("{} is not in `required`", quote(name));
            found.report(&table::STRICT_OPTIONAL, Fault { path, ..fault }, message);
        }
    }
}
