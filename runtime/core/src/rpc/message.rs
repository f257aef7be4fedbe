//! The outline of a message, the equality of ids, and the error codes.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt::Display;

/// The error code for a text that is not JSON.
pub const PARSE_ERROR: i64 = -32700;
/// The error code for JSON that is no request.
pub(crate) const INVALID_REQUEST: i64 = -32600;
/// The error code for a method that the peer does not have.
pub const METHOD_NOT_FOUND: i64 = -32601;
/// The error code for parameters that the method does not take, such as the name of no tool.
pub(crate) const INVALID_PARAMS: i64 = -32602;
/// The error code for any other failure.
pub const INTERNAL_ERROR: i64 = -32603;

/// From revision 2026-07-28, each request's `_meta` names its revision under this key.
pub const REVISION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

/// A request's id. Its spellings are equal, as a peer may answer `1.0` with `1`, or escape a letter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Id(Canonical);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Canonical {
    Integer(i64),
    Json(String),
}

impl Id {
    /// The id that the JSON `text` spells.
    pub fn read(text: &str) -> Self {
        if let Ok(integer) = text.parse() {
            return Self(Canonical::Integer(integer));
        }
        match serde_json::from_str(text) {
            Ok(value) => Self::of(&value),
            Err(_) => Self(Canonical::Json(text.to_owned())),
        }
    }

    /// The id that `value` is.
    pub fn of(value: &Value) -> Self {
        let integer = value.as_i64();
        match integer.or_else(|| crate::schema::read::whole_float(value)) {
            Some(integer) => Self(Canonical::Integer(integer)),
            None => Self(Canonical::Json(value.to_string())),
        }
    }
}

/// The members of a message, each as its text. They are not parsed, so no depth or number in them is a fault.
#[derive(Debug, Deserialize)]
pub struct Envelope<'a> {
    /// `None` for a null id too.
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    /// The method of a request or a notification.
    #[serde(borrow)]
    pub method: Option<Cow<'a, str>>,
    /// Its parameters.
    #[serde(borrow)]
    pub params: Option<&'a RawValue>,
    /// The result of a reply, even if that is null.
    #[serde(borrow, default, deserialize_with = "present")]
    pub result: Option<&'a RawValue>,
    /// The error of a reply.
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
}

fn present<'de, D: Deserializer<'de>>(member: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(member).map(Some)
}

impl<'a> Envelope<'a> {
    /// Reads one message, which is no batch.
    pub fn read(text: &'a str) -> serde_json::Result<Self> {
        // serde would read the members from an array too.
        if is_batch(text) {
            return Err(serde::de::Error::custom("expected an object"));
        }
        serde_json::from_str(text)
    }

    /// The id, if this is a request.
    pub fn request_id(&self) -> Option<Id> {
        let id = self.id.filter(|_| self.method.is_some())?;
        Some(Id::read(id.get()))
    }

    /// The id of the request that this answers, if it is a reply.
    pub fn reply_id(&self) -> Option<Id> {
        let is_reply = self.method.is_none() && (self.result.is_some() || self.error.is_some());
        Some(Id::read(self.id.filter(|_| is_reply)?.get()))
    }
}

/// Whether `text` opens as a batch of messages does.
pub fn is_batch(text: &str) -> bool {
    text.trim_start().starts_with('[')
}

/// The messages in a batch, or else the one in `text`. Each has its own text, which is a slice of `text`.
pub fn read(text: &str) -> serde_json::Result<Vec<(&str, Envelope<'_>)>> {
    if !is_batch(text) {
        return Ok(vec![(text, Envelope::read(text)?)]);
    }
    let members: Vec<&RawValue> = serde_json::from_str(text)?;
    let texts = members.into_iter().map(RawValue::get);
    texts
        .map(|text| Ok((text, Envelope::read(text)?)))
        .collect()
}

/// The reply with `result` to the request with `id`. Both are JSON, and keep their spelling.
pub(crate) fn result_reply(id: impl Display, result: impl Display) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#)
}

/// The reply with an error to the request with `id`, which is JSON and keeps its spelling.
pub fn error_reply(id: impl Display, code: i64, message: &str) -> String {
    let error = serde_json::json!({"code": code, "message": message});
    format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{error}}}"#)
}
