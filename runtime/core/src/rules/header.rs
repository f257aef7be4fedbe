//! Checks the `x-mcp-header` annotations of an input schema.

use super::fields::describe;
use crate::clients::harm::{Findings, Subschema};
use crate::schema::document::{Document, Node, ROOT};
use crate::table;
use crate::text::quote;
use std::collections::HashSet;

const KEYWORD: &str = "x-mcp-header";

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    let mut seen = HashSet::new();
    for node in Subschema::all(document).filter(|node| node.has(KEYWORD)) {
        let header = &node.schema[KEYWORD];
        let kind = node.schema["type"].as_str();
        let message = match header.as_str() {
            _ if !is_reachable(document, &node) => {
                "the annotation is not on a property reached through `properties` alone".to_owned()
            }
            None => format!(
                "the header's name must be a string, not {}",
                describe(header)
            ),
            Some("") => "the header's name is empty".to_owned(),
            Some(name) if !name.chars().all(is_token_char) => {
                format!("{} is not an HTTP token", quote(name))
            }
            Some(name) if !seen.insert(name.to_ascii_lowercase()) => {
                format!("the header {} is used twice", quote(name))
            }
            Some(_) if matches!(kind, Some("string" | "integer" | "boolean")) => continue,
            Some(_) => {
                "the annotation is on a property whose type is not `string`, `integer` or `boolean`"
                    .to_owned()
            }
        };
        found.report(&table::HEADER_ANNOTATION, node.fault_in(KEYWORD), message);
    }
}

fn is_reachable(document: &Document<'_>, node: &Node<'_>) -> bool {
    match node.parent {
        Some((parent, step)) if step.keyword == "properties" => {
            parent == ROOT || is_reachable(document, &document.nodes[parent])
        }
        _ => false,
    }
}

/// RFC 9110, section 5.6.2.
fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c)
}
