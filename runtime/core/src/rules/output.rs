//! Checks what the SDKs' validators refuse in an output schema.

use crate::clients::harm::{Findings, Subschema};
use crate::convert::is_portable_tuple;
use crate::schema::document::{Document, ROOT, elements, has_type};
use crate::schema::formats::{self, List};
use crate::schema::{Dialect, dialect, walk};
use crate::table;
use crate::text::quote;

pub(super) fn check(document: &Document<'_>, found: &mut Findings<'_>) {
    check_label(Subschema::new(document, ROOT), found);
    for node in Subschema::all(document) {
        check_tuple(node, found);
        check_ajv(node, found);
        if let Some(format) = node.schema["format"].as_str()
            && formats::find(format, List::Ajv).is_none()
        {
            let message = format!("the format {} is unknown", quote(format));
            found.report(&table::OUTPUT_FORMAT, node.fault_in("format"), message);
        }
    }
}

fn check_label(root: Subschema<'_>, found: &mut Findings<'_>) {
    let Some(label) = root.schema["$schema"].as_str() else {
        return;
    };
    // Claude Desktop's SDK forgives `http` and a closing `#`, and no other spelling.
    let uri = dialect::uri(Dialect::Draft2020_12);
    let unclosed = label.strip_suffix('#').unwrap_or(label);
    if unclosed.replacen("http:", "https:", 1) == uri {
        return;
    }
    let dialect = dialect::old_draft(label);
    let name = dialect.map_or_else(|| quote(label), |dialect| dialect.to_string());
    let message = format!("the output schema is labelled {name}, which Claude Desktop refuses");
    let fix = format!("write the schema in 2020-12, and label it `{uri}` or not at all");
    let fix = dialect.is_none().then_some(fix.as_str());
    let fault = root.fault_in("$schema").with_fix(fix);
    found.report(&table::OUTPUT_DIALECT, fault, message);
}

pub(super) fn check_tuple(node: Subschema<'_>, found: &mut Findings<'_>) {
    let items = &node.schema["items"];
    // Under an old label `prefixItems` means nothing to any client, so `items` is meant for every element.
    if node.document.dialect == Some(Dialect::Draft2020_12)
        && !elements(&node.schema["prefixItems"]).is_empty()
        && walk::is_schema(items)
        && !is_portable_tuple(node.schema)
    {
        let message = if items.is_boolean() {
            "read as draft-07, `\"items\": false` refuses every element"
        } else {
            "read as draft-07, `items` also judges the members of `prefixItems`, and may refuse them"
        };
        found.report(&table::TUPLE_TAIL, node.fault_in("items"), message);
    }
}

fn check_ajv(node: Subschema<'_>, found: &mut Findings<'_>) {
    let nullable = node.fault_in("nullable");
    if node.has("nullable") && !node.has("type") {
        let message = "`nullable` has no `type` beside it";
        found.report(&table::NULLABLE_WITHOUT_TYPE, nullable, message);
    } else if nullable.value() == false && has_type(node.schema, "null") {
        let message = "`\"nullable\": false` contradicts the type `null`";
        found.report(&table::NULLABLE_WITHOUT_TYPE, nullable, message);
    }
    if node.has("id") {
        let fix = "remove `id`, or write `$id` if a reference needs it";
        let fault = node.fault_in("id").with_fix(fix);
        found.report(&table::AJV_REFUSAL, fault, "`id` is draft-04's keyword");
    }
    if node.schema["enum"].as_array().is_some_and(Vec::is_empty) {
        let fix = "give it members, or write `\"not\": {}` for a value that cannot occur";
        let fault = node.fault_in("enum").with_fix(fix);
        found.report(&table::AJV_REFUSAL, fault, "`enum` has no members");
    }
}
