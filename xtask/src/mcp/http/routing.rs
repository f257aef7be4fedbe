//! The headers in which a request of revision 2026-07-28 repeats parts of its body, for gateways to route by.

use crate::mcp::message::Message;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use tooldef_core::json::members;
use ureq::http::{HeaderMap, HeaderName, HeaderValue};

pub(super) const REVISION_HEADER: &str = "mcp-protocol-version";
/// What stands around a value that is sent in Base64.
const ENCODED: (&str, &str) = ("=?base64?", "?=");

/// The headers for `message`, which calls `tool` if it calls one. A message of an older revision has none.
pub(super) fn headers(message: &Message, tool: Option<&Value>) -> HeaderMap {
    let mut headers = HeaderMap::new();
    let Some(revision) = message.revision() else {
        return headers;
    };
    add(&mut headers, REVISION_HEADER, revision);
    add(&mut headers, "mcp-method", &message.method.as_str().into());
    let name = match message.method.as_str() {
        "tools/call" | "prompts/get" => &message.params.name,
        "events/poll" | "events/stream" | "events/subscribe" | "events/unsubscribe" => {
            &message.params.name
        }
        "resources/read" => &message.params.uri,
        "tasks/get" | "tasks/update" | "tasks/cancel" => &message.params.task_id,
        _ => &Value::Null,
    };
    add(&mut headers, "mcp-name", name);
    if let Some(tool) = tool
        && let Some(arguments) = message.arguments()
    {
        add_arguments(&mut headers, &tool["inputSchema"], arguments);
    }
    headers
}

/// Adds the arguments whose schemas ask for it.
fn add_arguments(headers: &mut HeaderMap, schema: &Value, text: &str) {
    if let Some(name) = schema["x-mcp-header"].as_str() {
        let value = match serde_json::from_str(text).unwrap_or_default() {
            // The text has all the digits.
            Value::Number(_) => text.into(),
            value => value,
        };
        add(headers, &format!("mcp-param-{name}"), &value);
    }
    if let Some(properties) = schema.get("properties") {
        for (name, member) in members(text).unwrap_or_default() {
            add_arguments(headers, &properties[name], member);
        }
    }
}

/// Only a string, a number or a boolean makes a header.
fn add(headers: &mut HeaderMap, name: &str, value: &Value) {
    let (start, end) = ENCODED;
    let is_plain = |text: &str| {
        let looks_encoded = text.starts_with(start) && text.ends_with(end);
        text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
            && text.trim() == text
            && !looks_encoded
    };
    let text = match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::String(text) => format!("{start}{}{end}", BASE64_STANDARD.encode(text)),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return,
    };
    if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(text)) {
        // Past the 32,000 or so headers that a map holds, the server refuses the request anyway.
        let _ = headers.try_insert(name, value);
    }
}
