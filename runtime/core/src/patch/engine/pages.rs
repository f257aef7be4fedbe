//! Mends what a server says around its tools, with the values that promise least.

use crate::json::{self, Digits, Verbatim};
use crate::rules::{self, Client, Exchange, Finding, table};
use serde_json::{Value, json};

/// What opens a cursor that stands for one that was no string. The server's own cursor follows, as JSON.
const WRAPPED_CURSOR: &str = "tooldef-cursor:";

/// A result with its faults put right.
pub(super) struct MendedPage {
    pub(super) text: String,
    pub(super) findings: Vec<Finding>,
}

/// Mends the `result` of `initialize` or `server/discover`, if it needs that.
pub(super) fn mend_handshake(result: &str, revision: &str) -> Option<MendedPage> {
    let exchange = Exchange {
        revision: revision.to_owned(),
        handshake: serde_json::from_str(result).ok().filter(Value::is_object),
        ..Exchange::default()
    };
    mend(result, &exchange)
}

/// Mends the fields of a page beside its list, if they need that.
pub(super) fn mend_page(result: &str, revision: &str) -> Option<MendedPage> {
    let fields = json::members(result)?.into_iter().map(|(name, text)| {
        // The checks read no list.
        let value = (!text.starts_with('[')).then(|| serde_json::from_str(text).ok());
        (name, value.flatten().unwrap_or(json!([])))
    });
    let exchange = Exchange {
        revision: revision.to_owned(),
        pages: vec![fields.collect()],
        ..Exchange::default()
    };
    mend(result, &exchange)
}

/// The server's own cursor as JSON, if the JSON `cursor` stands for one that was no string.
pub(super) fn unwrap_cursor(cursor: &str) -> Option<String> {
    let cursor: String = serde_json::from_str(cursor).ok()?;
    let own: Value = serde_json::from_str(cursor.strip_prefix(WRAPPED_CURSOR)?).ok()?;
    Some(own.to_string())
}

fn mend(result: &str, exchange: &Exchange) -> Option<MendedPage> {
    let mut findings = rules::check_exchange(exchange, &[Client::Spec, Client::Sdk]);
    let mendable = [
        &table::MALFORMED_HANDSHAKE,
        &table::NO_TOOLS_CAPABILITY,
        &table::MALFORMED_CURSOR,
        &table::MALFORMED_LIST_RESULT,
    ];
    findings.retain(|finding| mendable.into_iter().any(|rule| finding.is_of(rule)));
    if findings.is_empty() {
        return None;
    }
    let original = Verbatim::new(result, Digits::new());
    let mut value = original.value.clone();
    for finding in &findings {
        let (parent, name) = finding.pointer.rsplit_once('/')?;
        let holder = value.pointer_mut(parent)?.as_object_mut()?;
        match cautious(&finding.pointer, holder.get(name).unwrap_or(&Value::Null)) {
            Some(value) => holder.insert(name.to_owned(), value),
            None => holder.shift_remove(name),
        };
    }
    let text = original.write(&value);
    Some(MendedPage { text, findings })
}

/// What takes the place of the `faulty` field at `pointer`. An optional one is left out.
fn cautious(pointer: &str, faulty: &Value) -> Option<Value> {
    Some(match (pointer, faulty) {
        ("/resultType", _) => json!("complete"),
        ("/ttlMs", _) => json!(0),
        ("/cacheScope", _) => json!("private"),
        ("/capabilities", _) => {
            let mut declared = faulty.as_object().cloned().unwrap_or_default();
            declared.insert("tools".to_owned(), json!({}));
            declared.into()
        }
        ("/capabilities/tools", _) => json!({}),
        ("/serverInfo", _) => json!({"name": faulty.as_str().unwrap_or_default(), "version": ""}),
        ("/serverInfo/name" | "/serverInfo/version", Value::Null) => json!(""),
        ("/serverInfo/name" | "/serverInfo/version", _) => json!(faulty.to_string()),
        ("/nextCursor", Value::Null | Value::Bool(false)) => return None,
        ("/nextCursor", _) => json!(format!("{WRAPPED_CURSOR}{faulty}")),
        _ => return None,
    })
}
