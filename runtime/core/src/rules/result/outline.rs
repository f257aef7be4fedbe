//! Checks a result against the protocol's own types.

use super::breach::Breach;
use crate::rules::exchange::REVISIONS;
use crate::rules::fields::Field::{self, Optional, Required};
use crate::rules::fields::{ARRAY, BOOLEAN, Demand, Misfit, OBJECT, STRING, describe, misfits};
use crate::schema::document::elements;
use crate::table;
use serde_json::Value;

/// The first revision in which `structuredContent` may be any JSON, and a result says what type it is.
const ANY_JSON: &str = REVISIONS[0];

const NUMBER: Demand = ("a number", Value::is_number);
const BASE64: Demand = ("base64", |value| value.as_str().is_some_and(is_base64));
const PRIORITY: Demand = ("a number from 0 to 1", |value| {
    value.as_f64().is_some_and(|it| (0.0..=1.0).contains(&it))
});
const AUDIENCE: Demand = ("a list of `user` and `assistant`", |value| {
    let is_role = |role: &Value| role == "user" || role == "assistant";
    value.is_array() && elements(value).iter().all(is_role)
});
const KNOWN_TYPE: Demand = ("one of MCP's five types of block", |_| false);

const OF_EVERY_RESULT: &[Field] = &[
    Required("/content", ARRAY),
    Optional("/isError", BOOLEAN),
    Optional("/_meta", OBJECT),
];
const OF_EVERY_BLOCK: &[Field] = &[
    Optional("/_meta", OBJECT),
    Optional("/annotations", OBJECT),
    Optional("/annotations/audience", AUDIENCE),
    Optional("/annotations/priority", PRIORITY),
    Optional("/annotations/lastModified", STRING),
];
const OF_A_LINK: &[Field] = &[
    Required("/uri", STRING),
    Required("/name", STRING),
    Optional("/title", STRING),
    Optional("/description", STRING),
    Optional("/mimeType", STRING),
    Optional("/size", NUMBER),
];
const OF_A_RESOURCE: &[Field] = &[
    Required("/resource", OBJECT),
    Required("/resource/uri", STRING),
    Optional("/resource/mimeType", STRING),
];

/// The types of block that came late, and the revision of each.
const LATER_BLOCKS: [(&str, &str); 2] = [("audio", "2025-03-26"), ("resource_link", "2025-06-18")];

pub(super) fn check(result: &Value, revision: &str) -> Vec<Breach> {
    let of_revision = match revision < ANY_JSON {
        true => Optional("/structuredContent", OBJECT),
        false => Required("/resultType", STRING),
    };
    let mut breaches = malformed(result, "", OF_EVERY_RESULT);
    breaches.extend(malformed(result, "", &[of_revision]));
    for (index, block) in elements(&result["content"]).iter().enumerate() {
        let pointer = &format!("/content/{index}");
        let mut check = |fields: &[Field]| breaches.extend(malformed(block, pointer, fields));
        match block["type"].as_str() {
            Some("text") => check(&[Required("/text", STRING)]),
            Some("image" | "audio") => {
                check(&[Required("/data", BASE64), Required("/mimeType", STRING)]);
            }
            Some("resource_link") => check(OF_A_LINK),
            Some("resource") => {
                check(OF_A_RESOURCE);
                let resource = &block["resource"];
                match resource.get("blob").is_some() && !resource["text"].is_string() {
                    true => check(&[Required("/resource/blob", BASE64)]),
                    false => check(&[Required("/resource/text", STRING)]),
                }
            }
            _ => check(&[Required("/type", KNOWN_TYPE)]),
        }
        check(OF_EVERY_BLOCK);
        for (kind, since) in LATER_BLOCKS {
            if block["type"] == kind && revision < since {
                let message = format!("revision {revision} has no `{kind}` block");
                let mut breach = Breach::new(&table::BLOCK_REVISION, pointer, message);
                breach.cause = Some(kind.to_owned());
                breaches.push(breach);
            }
        }
    }
    breaches
}

fn malformed(checked: &Value, at: &str, fields: &[Field]) -> Vec<Breach> {
    let breach = |misfit @ Misfit { name, wanted, .. }| {
        let message = match misfit.value.map(describe) {
            Some(is) => format!("`{name}` must be {wanted}, and is {is}"),
            None => format!("`{name}` is missing"),
        };
        let pointer = format!("{at}{}", misfit.pointer);
        Breach::new(&table::MALFORMED_RESULT, pointer, message)
    };
    misfits(checked, fields).map(breach).collect()
}

/// As lenient as JavaScript's `atob`, which allows white space and missing padding.
fn is_base64(text: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let digits = text.trim_ascii_end().trim_end_matches('=').bytes();
    let mut digits = digits.filter(|byte| !byte.is_ascii_whitespace());
    // One digit by itself holds less than a byte.
    digits.clone().count() % 4 != 1 && digits.all(is_digit)
}
