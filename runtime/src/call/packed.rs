//! Carries a result's data through rmcp as JSON text.
//!
//! rmcp's `structuredContent` is a tree of values. For tooldef's own transports it is instead an object whose one member
//! is the text, and the transport writes that text in the object's place. Usually the result's first block has that text
//! already, and then the member is null.

use rmcp::model::CallToolResult;
use serde_json::Value;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// What stands before the data, when it is added to the JSON of the rest of a result.
pub(crate) const MEMBER: &str = r#","structuredContent":"#;

/// The name of the one member. It is random and never sent, so no value from elsewhere can pass for packed text.
static KEY: LazyLock<String> = LazyLock::new(|| {
    let random = RandomState::new();
    format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1))
});

/// `None` stands for the text of the result's first block.
pub(super) fn pack(json: Option<String>) -> Value {
    Value::from_iter([(KEY.clone(), json)])
}

/// The data of `result`, if it is packed.
pub(crate) fn text(result: &CallToolResult) -> Option<&str> {
    let members = result.structured_content.as_ref()?.as_object()?;
    let (_, own) = members.iter().next().filter(|(key, _)| **key == *KEY)?;
    own.as_str().or_else(|| first_text(result))
}

fn first_text(result: &CallToolResult) -> Option<&str> {
    Some(&result.content.first()?.as_text()?.text)
}

/// Takes the data out of `result`, if it is packed.
pub(crate) fn take(result: &mut CallToolResult) -> Option<String> {
    text(result)?;
    let mut data = result.structured_content.take()?;
    match data.as_object_mut()?.values_mut().next()?.take() {
        Value::String(own) => Some(own),
        _ => first_text(result).map(str::to_owned),
    }
}

/// `result` with its data as a tree of values.
pub(crate) fn unpacked(mut result: CallToolResult) -> CallToolResult {
    if let Some(text) = take(&mut result) {
        result.structured_content = serde_json::from_str(&text).ok();
    }
    result
}

/// `message` with the data in its place, if rmcp wrote it from a packed result.
#[cfg(feature = "http")]
pub(crate) fn unpack_message(message: &[u8]) -> Option<Vec<u8>> {
    use memchr::memmem::Finder;

    static PACKED: LazyLock<Finder<'static>> =
        LazyLock::new(|| Finder::new(&format!("{{\"{}\":", *KEY)).into_owned());
    static FIRST_BLOCK: LazyLock<Finder<'static>> =
        LazyLock::new(|| Finder::new(r#""content":[{"type":"text","text":"#));
    // The value after a match, and the rest of the message.
    let read_after = |finder: &Finder<'_>, from: usize| {
        let rest = &message[from + finder.needle().len()..];
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<Option<String>>();
        Some((values.next()?.ok()?, &rest[values.byte_offset()..]))
    };
    let start = PACKED.find(message)?;
    let (own, after) = read_after(&PACKED, start)?;
    let data = own.or_else(|| read_after(&FIRST_BLOCK, FIRST_BLOCK.find(message)?)?.0)?;
    let after = after.strip_prefix(b"}")?;
    Some([&message[..start], data.as_bytes(), after].concat())
}
