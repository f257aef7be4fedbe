//! Checks a tool's own fields, and the outline that the protocol demands of its schemas.

use super::fields::Field::{self, Optional, Required};
use super::fields::{ARRAY, BOOLEAN, Demand, Misfit, OBJECT, STRING, describe, misfits};
use super::input;
use crate::clients::harm::{Fault, Findings, Subschema};
use crate::schema::Side;
use crate::schema::document::elements;
use crate::table;
use crate::text::quote;
use serde_json::Value;

const STRINGS: Demand = ("an array of strings", |value| {
    value.is_array() && elements(value).iter().all(Value::is_string)
});
const THEME: Demand = ("`light` or `dark`", |value| {
    value == "light" || value == "dark"
});
const TASK_SUPPORT: Demand = ("`forbidden`, `optional` or `required`", |value| {
    matches!(value.as_str(), Some("forbidden" | "optional" | "required"))
});

const OF_A_TOOL: &[Field] = &[
    Required("/name", STRING),
    Required("/inputSchema", OBJECT),
    Optional("/title", STRING),
    Optional("/description", STRING),
    Optional("/outputSchema", OBJECT),
    Optional("/_meta", OBJECT),
    Optional("/icons", ARRAY),
    Optional("/execution", OBJECT),
    Optional("/execution/taskSupport", TASK_SUPPORT),
    Optional("/annotations", OBJECT),
    Optional("/annotations/title", STRING),
    Optional("/annotations/readOnlyHint", BOOLEAN),
    Optional("/annotations/destructiveHint", BOOLEAN),
    Optional("/annotations/idempotentHint", BOOLEAN),
    Optional("/annotations/openWorldHint", BOOLEAN),
];
const OF_AN_ICON: &[Field] = &[
    Required("/src", STRING),
    Optional("/mimeType", STRING),
    Optional("/sizes", STRINGS),
    Optional("/theme", THEME),
];

pub(super) fn check(tool: &Value, found: &mut Findings<'_>) {
    if !tool.is_object() {
        let message = format!("a tool must be an object, not {}", describe(tool));
        return found.report(&table::MALFORMED_TOOL, Fault::at(""), message);
    }
    check_fields(tool, "", OF_A_TOOL, found);
    for (index, icon) in elements(&tool["icons"]).iter().enumerate() {
        check_fields(icon, &format!("/icons/{index}"), OF_AN_ICON, found);
    }
    let fault = Fault::at("/description");
    match tool["description"].as_str() {
        Some("") => found.report(&table::EMPTY_DESCRIPTION, fault, "the description is empty"),
        Some(text) => input::check_description(fault.with_text(text), found),
        None => {}
    }
}

fn check_fields(checked: &Value, at: &str, fields: &[Field], found: &mut Findings<'_>) {
    for misfit @ Misfit { name, value, .. } in misfits(checked, fields) {
        let message = match value.map(describe) {
            Some(is) => format!("`{name}` must be {}, not {is}", misfit.wanted),
            None => format!("`{name}` is missing"),
        };
        let pointer = format!("{at}{}", misfit.pointer);
        let fault = Fault::at(&pointer);
        found.report(&table::MALFORMED_TOOL, Fault { value, ..fault }, message);
    }
}

pub(super) fn check_outline(root: Subschema<'_>, found: &mut Findings<'_>) {
    let wrap = "make the root an object, with the value as one of its properties";
    let (rule, fix) = match root.document.side {
        Side::Input => (&table::INPUT_ROOT_TYPE, Some(wrap)),
        Side::Output => (&table::OUTPUT_ROOT_TYPE, None),
    };
    match root.schema.get("type") {
        Some(name) if name == "object" => {}
        Some(other) => {
            let message = format!("the root's type is {}, not `\"object\"`", quote(other));
            found.report(rule, root.fault_in("type").with_fix(fix), message);
        }
        None => found.report(rule, root.fault(), "the root has no `type`"),
    }
    for node in Subschema::all(root.document).filter(|node| node.is_top_property()) {
        if let Some(flag) = node.schema.as_bool() {
            let message = format!("the property's schema is `{flag}`");
            let fix = (!flag).then_some("remove the property, or write `{\"not\": {}}`");
            let fault = node.fault().with_fix(fix);
            found.report(&table::BOOLEAN_PROPERTY, fault, message);
        }
    }
}
