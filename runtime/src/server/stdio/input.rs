//! Reads lines of bounded length, and parses them.

use crate::server::split::split;
use crate::server::unreadable::Envelope;
use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    JsonRpcVersion2_0, RequestId,
};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::sync::Arc;
use std::{fmt, io, mem};
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

/// The longest line, with its line break. It is the limit of rmcp's own transport.
pub(super) const MAX_LINE_BYTES: usize = rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
/// What a pipe holds on Linux.
const BUFFER_BYTES: usize = 64 * 1024;

pub(super) enum Line {
    Whole(Vec<u8>),
    /// It was dropped as it came, all but its envelope.
    TooLong(Envelope),
}

pub(super) struct Lines<R> {
    input: BufReader<R>,
    /// What has come of the current line. It is kept here, as rmcp drops a read whenever it has something to send.
    start: Vec<u8>,
    too_long: Option<Envelope>,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            start: Vec::new(),
            too_long: None,
        }
    }

    /// The next line, or `None` at the end of the input. The last line needs no line break.
    pub(super) async fn next(&mut self) -> io::Result<Option<Line>> {
        loop {
            let available = self.input.fill_buf().await?;
            let length = memchr::memchr(b'\n', available).map_or(available.len(), |end| end + 1);
            self.start.extend_from_slice(&available[..length]);
            self.input.consume(length);
            let has_ended = length == 0 || self.start.ends_with(b"\n");
            if self.too_long.is_some() || self.start.len() > MAX_LINE_BYTES {
                let piece = mem::take(&mut self.start);
                self.too_long.get_or_insert_default().feed(&piece);
            }
            if has_ended {
                return Ok(match self.too_long.take() {
                    Some(envelope) => Some(Line::TooLong(envelope)),
                    None if self.start.is_empty() => None,
                    None => Some(Line::Whole(mem::take(&mut self.start))),
                });
            }
        }
    }
}

/// The message in `line`, as rmcp reads it.
pub(super) fn parse(line: &Arc<Vec<u8>>) -> serde_json::Result<ClientJsonRpcMessage> {
    match plain_call(line) {
        Some(call) => Ok(call),
        None => serde_json::from_slice(line),
    }
}

/// The request in `line`, if that is a valid `tools/call` and nothing else. Its arguments stay text.
///
/// rmcp copies a message several times while it tries each kind in turn, which is half of a call's processor time.
pub(super) fn plain_call(line: &Arc<Vec<u8>>) -> Option<ClientJsonRpcMessage> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct PlainCall {
        #[serde(rename = "jsonrpc")]
        _version: JsonRpcVersion2_0,
        #[serde(rename = "method")]
        _method: CallToolRequestMethod,
        id: RequestId,
        #[serde(deserialize_with = "params_from_object")]
        params: CallToolRequestParams,
    }
    // serde would also read a struct from an array.
    if !line.trim_ascii_start().starts_with(b"{") {
        return None;
    }
    let (rest, as_text) = split(line);
    let PlainCall { id, params, .. } = serde_json::from_slice(&rest).ok()?;
    let mut call = CallToolRequest::new(params);
    call.extensions.insert(as_text);
    // This is where rmcp's service loop looks for `_meta`.
    if let Some(meta) = call.params.meta.take() {
        call.extensions.insert(meta);
    }
    Some(ClientJsonRpcMessage::request(call.into(), id))
}

fn params_from_object<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<CallToolRequestParams, D::Error> {
    struct ObjectOnly;

    impl<'de> Visitor<'de> for ObjectOnly {
        type Value = CallToolRequestParams;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
            Deserialize::deserialize(MapAccessDeserializer::new(members))
        }
    }
    from.deserialize_map(ObjectOnly)
}
