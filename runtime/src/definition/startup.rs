//! The derive's refusals, made again at start-up for what the compiler cannot see, such as a hand-written schema.
//!
//! They are not client rules. They refuse schemas that clients accept, such as a recursive one, and their fixes speak
//! of Rust types. The client rules are in the core's table, which [`check_client_rules`] applies.

use super::Problem;
use rmcp::model::Tool;
use serde_json::Value;
use std::cell::LazyCell;
use tooldef_core::rules::{self, Client, Severity};
use tooldef_core::schema::{Side, members, pointer, recursive_references, walk};
use tooldef_core::{advice, pattern};

/// Holds one schema to the derive's own refusals. `may_recurse` if a type in it has opted in.
pub(super) fn check_derive_refusals(
    root: &Value,
    side: Side,
    may_recurse: bool,
    problems: &mut Vec<Problem>,
) {
    let recursive = LazyCell::new(|| recursive_references(root, side));
    let is_recursive = |holder: &str| recursive.iter().any(|pointer| pointer == holder);
    walk::visit(root, |node| {
        let mut report = |keyword: &str, what: String, fix: &str| {
            problems.push(Problem::new(
                pointer::join(node.pointer, keyword),
                what,
                fix,
            ));
        };
        let Some(keywords) = node.schema.as_object() else {
            return;
        };
        for (keyword, value) in keywords {
            let is_ours = (keyword == "$defs" && node.path.is_empty())
                || (keyword == "$ref" && keywords.len() == 1);
            if let Some(fix) = advice::on_keyword(keyword, value.is_array(), value.is_boolean())
                .filter(|_| !is_ours)
            {
                report(
                    keyword,
                    format!("draft-07 and 2020-12 clients read this `{keyword}` differently"),
                    fix,
                );
            }
        }
        if let Some(reference) = node.schema["$ref"].as_str() {
            match pointer::from_reference(reference)
                .filter(|target| target.starts_with("/$defs/") && root.pointer(target).is_some())
            {
                None => report(
                    "$ref",
                    format!("`{reference}` is not among the schema's `$defs`"),
                    "use the type itself, which is inlined",
                ),
                Some(target) if !may_recurse && is_recursive(node.pointer) => {
                    report(
                        "$ref",
                        format!("`{}` contains itself", &target["/$defs/".len()..]),
                        advice::RECURSION,
                    );
                }
                Some(_) => {}
            }
        }
        let own = node.schema["pattern"].as_str();
        let keyed = members(&node.schema["patternProperties"]);
        let keyed = keyed.map(|(text, _)| ("patternProperties", text));
        for (keyword, text) in own.map(|text| ("pattern", text)).into_iter().chain(keyed) {
            if let Some(fault) = pattern::faults(text).first() {
                report(keyword, fault.message.clone(), &fault.fix);
            }
        }
        if let Some((min, max)) = empty_range(node.schema) {
            report(
                min,
                format!("no value fits both `{min}` and `{max}`"),
                "correct the range, or the field's type",
            );
        }
    });
}

/// A lower and an upper bound that contradict each other.
fn empty_range(schema: &Value) -> Option<(&'static str, &'static str)> {
    const PAIRS: [(&str, &str); 7] = [
        ("minimum", "maximum"),
        ("minLength", "maxLength"),
        ("minItems", "maxItems"),
        ("minProperties", "maxProperties"),
        ("exclusiveMinimum", "maximum"),
        ("minimum", "exclusiveMaximum"),
        ("exclusiveMinimum", "exclusiveMaximum"),
    ];
    PAIRS.into_iter().find(|(lower, upper)| {
        let Some((min, max)) = schema[lower].as_f64().zip(schema[upper].as_f64()) else {
            return false;
        };
        let (open_below, open_above) = (
            lower.starts_with("exclusive"),
            upper.starts_with("exclusive"),
        );
        if schema["type"] == "integer" {
            let lowest = if open_below {
                min.floor() + 1.0
            } else {
                min.ceil()
            };
            let highest = if open_above {
                max.ceil() - 1.0
            } else {
                max.floor()
            };
            return lowest > highest;
        }
        min > max || (min == max && (open_below || open_above))
    })
}

/// Holds a whole definition to the table of client rules. An error that does not stop a server is logged.
pub(super) fn check_client_rules(tool: &Tool) -> Vec<Problem> {
    let tool = serde_json::to_value(tool).unwrap_or_default();
    let mut problems = Vec::new();
    for finding in rules::check_tool(&tool, Client::DEFAULT) {
        if finding.stops_a_server() {
            problems.push(Problem::new(finding.pointer, finding.message, finding.fix));
        } else if finding.severity() == Severity::Error {
            tracing::warn!(target: "tooldef", "{finding}");
        }
    }
    problems
}
