//! Keeps a result within `max_result_bytes`.

use super::faults::{NAME_BYTES, error_result};
use super::{Response, packed};
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};
use serde_json::Value;
use tooldef_core::json::byte_size;
use tooldef_core::text::clip_middle;

/// The TypeScript SDK closes a stdio connection once it holds 10 MiB of unread text. That counts the reply's envelope,
/// and up to 64 KiB of the next message, which can come in the same read.
pub(super) const DEFAULT_LIMIT: usize = (10 << 20) - (65 << 10);
/// The longest escape, such as `\u0001`, stands for one byte.
const ESCAPE_FACTOR: usize = 6;
/// No number, and no punctuation around a value or a block, takes more than this.
const VALUE_BYTES: usize = 64;

/// Replaces `response` with a short error if its JSON is longer than `limit`.
pub(crate) fn limit(tool: &str, limit: usize, response: &mut Response) {
    let bytes = match response {
        Ok(CallToolResponse::Complete(result)) if most_bytes(result) > limit => {
            result_bytes(result)
        }
        Ok(_) => return,
        Err(error) => byte_size(error),
    };
    if bytes <= limit {
        return;
    }
    tracing::warn!(target: "tooldef", tool, bytes, limit, "a result is over `max_result_bytes`");
    let tool = clip_middle(tool, NAME_BYTES);
    let cut = |message: &str| {
        format!(
            "{}\n[The error of `{tool}` is {bytes} bytes, over this server's limit of {limit}, and was cut.]",
            clip_middle(message, limit / (ESCAPE_FACTOR + 1)),
        )
    };
    match response {
        Err(error) => (error.message, error.data) = (cut(&error.message).into(), None),
        Ok(CallToolResponse::Complete(result)) if result.is_error == Some(true) => {
            let message = result.content.iter().find_map(ContentBlock::as_text);
            *result = error_result(cut(message.map_or("", |message| &message.text)));
        }
        Ok(result) => {
            let text = format!(
                "The result of `{tool}` is {bytes} bytes, over this server's limit of {limit}, and was not sent. The \
                 tool ran, so any effects have happened. Narrow the call so that it returns less, as with a filter, a \
                 smaller range or a lower limit."
            );
            *result = error_result(text).into();
        }
    }
}

/// The length of the JSON that is sent for `result`.
fn result_bytes(result: &mut CallToolResult) -> usize {
    let Some(data_bytes) = packed::text(result).map(str::len) else {
        return byte_size(result);
    };
    let data = result.structured_content.take();
    let bytes = byte_size(result) + packed::MEMBER.len() + data_bytes;
    result.structured_content = data;
    bytes
}

/// A length that the JSON of `result` cannot pass. It takes no look at the bytes of a text.
fn most_bytes(result: &CallToolResult) -> usize {
    let data = match packed::text(result) {
        Some(text) => text.len(),
        None => (result.structured_content.as_ref()).map_or(0, most_value_bytes),
    };
    let blocks = result.content.iter().map(|block| match block {
        ContentBlock::Text(block) if block.meta.is_none() && block.annotations.is_none() => {
            VALUE_BYTES + ESCAPE_FACTOR * block.text.len()
        }
        other => VALUE_BYTES + byte_size(other),
    });
    2 * VALUE_BYTES + data + blocks.sum::<usize>() + result.meta.as_ref().map_or(0, byte_size)
}

fn most_value_bytes(value: &Value) -> usize {
    VALUE_BYTES
        + match value {
            Value::String(text) => ESCAPE_FACTOR * text.len(),
            Value::Array(items) => items.iter().map(most_value_bytes).sum(),
            Value::Object(members) => (members.iter())
                .map(|(name, member)| ESCAPE_FACTOR * name.len() + most_value_bytes(member))
                .sum(),
            _ => 0,
        }
}
