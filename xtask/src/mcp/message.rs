//! Reads as much of an outgoing message as sending it needs. The message itself travels as its text.

use super::connection::Failure;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tooldef_core::json::named_members;
use tooldef_core::rpc;

/// A request, a notification, an answer, or a batch of them.
#[derive(Clone, Default)]
pub(super) struct Message {
    pub(super) text: String,
    /// Empty for an answer and for a batch.
    pub(super) method: String,
    pub(super) params: Params,
    /// The ids of its requests, as they are spelt.
    pub(super) ids: Vec<Box<RawValue>>,
}

/// The parameters that decide how a message is sent. Each is null if it is absent.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Params {
    #[serde(rename = "_meta")]
    pub(super) meta: Value,
    pub(super) name: Value,
    pub(super) uri: Value,
    pub(super) task_id: Value,
    pub(super) cursor: Value,
    pub(super) request_id: Option<Box<RawValue>>,
}

impl Message {
    pub(super) fn read(text: String) -> Result<Self, Failure> {
        let mut message = Self::default();
        for (_, envelope) in rpc::read(&text).map_err(Failure::broken)? {
            let Some(method) = envelope.method else {
                continue;
            };
            message.ids.extend(envelope.id.map(RawValue::to_owned));
            if !rpc::is_batch(&text) {
                message.method = method.into_owned();
                // Parameters of another shape are for the server to refuse.
                let given = envelope.params.map_or("", RawValue::get);
                message.params = serde_json::from_str(given).unwrap_or_default();
            }
        }
        Ok(Self { text, ..message })
    }

    /// Whether it calls a tool. A batch of requests counts, as one of them may.
    pub(super) fn is_call(&self) -> bool {
        self.method == "tools/call" || self.method.is_empty() && !self.ids.is_empty()
    }

    /// The revision that a request names in itself, as those of 2026-07-28 do.
    pub(super) fn revision(&self) -> Option<&Value> {
        self.params.meta.get(rpc::REVISION_KEY)
    }

    /// The text of a call's arguments.
    pub(super) fn arguments(&self) -> Option<&str> {
        let [params] = named_members(&self.text, ["params"]);
        named_members(params?, ["arguments"])[0]
    }
}
