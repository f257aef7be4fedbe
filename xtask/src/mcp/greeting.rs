//! What the client says of itself, and how it answers a server that takes it at its word.

use crate::settings::SessionSettings;
use serde_json::{Value, json};
use tooldef_core::rpc::METHOD_NOT_FOUND;

/// The capabilities, as a request has them.
pub(super) fn capabilities(settings: &SessionSettings) -> Value {
    let mut declared = json!({});
    for name in settings.capabilities.iter().flatten() {
        declared[name] = match name.as_str() {
            "elicitation" => json!({"form": {}, "url": {}}),
            _ => json!({}),
        };
    }
    declared
}

pub(super) fn identity() -> Value {
    json!({"name": "tooldef", "version": env!("CARGO_PKG_VERSION")})
}

/// The reply to a request of the server.
pub(super) fn answer(id: &Value, method: &Value) -> Value {
    let (key, value) = match method.as_str() {
        Some("ping") => ("result", json!({})),
        Some("roots/list") => ("result", json!({"roots": []})),
        Some("elicitation/create") => ("result", json!({"action": "decline"})),
        _ => (
            "error",
            json!({"code": METHOD_NOT_FOUND, "message": "this client only lists and calls tools"}),
        ),
    };
    json!({"jsonrpc": "2.0", "id": id, key: value})
}
