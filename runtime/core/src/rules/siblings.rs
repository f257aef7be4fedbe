//! Checks keywords that a client takes, but not beside `$ref`, beside `anyOf` or on another type.

use crate::clients::harm::{Findings, Subschema};
use crate::schema::document::Document;
use crate::schema::keywords::{self, Role};
use crate::table;
use crate::text::quote;

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    let rules = [
        &table::REF_SIBLING,
        &table::TYPE_BESIDE_ANY_OF,
        &table::ANY_OF_SIBLING,
        &table::KEYWORD_FOR_OTHER_TYPE,
    ];
    if !rules.iter().any(|rule| found.wants(rule)) {
        return;
    }
    for node in Subschema::all(document) {
        for (keyword, _) in node.keywords() {
            let row = keywords::find(keyword);
            if keyword == "$schema" || row.role == Role::Definitions {
                continue;
            }
            let fault = node.fault_in(keyword);
            if node.target.is_some() && keyword != "$ref" {
                let message = format!("{} stands beside `$ref`", quote(keyword));
                found.report(&table::REF_SIBLING, fault, message);
            }
            // A union at the root has a rule of its own.
            if !node.is_root() && node.has("anyOf") && keyword != "anyOf" {
                let rule = match keyword {
                    "type" => &table::TYPE_BESIDE_ANY_OF,
                    _ => &table::ANY_OF_SIBLING,
                };
                let message = format!("{} stands beside `anyOf`", quote(keyword));
                found.report(rule, fault, message);
            }
            if row.is_idle_in(node.schema) {
                let (keyword, name) = (quote(keyword), quote(&node.schema["type"]));
                let message = format!("{keyword} has no effect on the type {name}");
                found.report(&table::KEYWORD_FOR_OTHER_TYPE, fault, message);
            }
        }
    }
}
