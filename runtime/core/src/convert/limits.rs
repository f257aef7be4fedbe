//! The sizes past which a schema is refused, before any work that they would make costly.

use super::Note;
use serde_json::Value;

/// How many levels of JSON a schema may have, before and after its conversion.
pub const MAX_DEPTH: usize = 128;

/// Any part of a schema may gain a note or a reference as long as its longest path, so their product is limited.
const MAX_PATH_MIB: usize = 256;

/// Everything else in a conversion recurses, so this must not.
pub fn check(schema: &Value) -> Result<(), Note> {
    let (mut parts, mut longest) = (0_usize, 0);
    let mut pending = vec![(schema, 1, 0)];
    while let Some((value, depth, path)) = pending.pop() {
        // An id lengthens the address of everything below it.
        let length = |id| value[id].as_str().map_or(0, str::len);
        let path = path + length("$id") + length("id");
        longest = longest.max(path);
        match value {
            Value::Array(list) => {
                pending.extend(list.iter().map(|inner| (inner, depth + 1, path + 1)))
            }
            Value::Object(map) => pending.extend(
                map.iter()
                    .map(|(key, inner)| (inner, depth + 1, path + 1 + key.len())),
            ),
            _ => continue,
        }
        parts += 1;
        if depth > MAX_DEPTH {
            let message = format!("the schema nests deeper than the limit of {MAX_DEPTH} levels");
            return Err(Note::new("", message));
        }
    }
    if parts.saturating_mul(longest) > MAX_PATH_MIB << 20 {
        let message = format!(
            "the schema's {parts} parts times its longest path of {longest} bytes is over the limit of {MAX_PATH_MIB} MiB"
        );
        return Err(Note::new("", message));
    }
    Ok(())
}
