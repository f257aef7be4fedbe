//! The name and the bytes of each tool's file. Both are part of the stored format.

use crate::error::Error;
use crate::output;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use tooldef_core::schema::read::whole_float;
use tooldef_core::text::stable_hash;

/// The fields that a file starts with. All other keys are sorted.
const FIRST_FIELDS: [&str; 6] = [
    "name",
    "title",
    "description",
    "annotations",
    "inputSchema",
    "outputSchema",
];
const STEM_LENGTH: usize = 100;

/// The text of each tool's file, by the file's name.
pub(super) fn files(tools: &[Value]) -> Result<BTreeMap<String, String>, Error> {
    let mut named = Vec::new();
    let mut uses = HashMap::<String, usize>::new();
    for tool in tools {
        let name = output::redact(tool["name"].as_str().unwrap_or_default());
        *uses.entry(name.to_ascii_lowercase()).or_default() += 1;
        named.push((name, output::json_text(&canonical(tool))?));
    }
    named.sort();
    let mut files = BTreeMap::new();
    let mut marks = HashMap::<String, usize>::new();
    for (name, text) in named {
        let mut stem = stem(&name);
        if stem != name || uses[&name.to_ascii_lowercase()] > 1 {
            // No plain name has a `+`, so a marked name cannot clash with one.
            stem = format!("{stem}+{:08x}", stable_hash(&name));
            let seen = marks.entry(stem.to_ascii_lowercase()).or_default();
            *seen += 1;
            if *seen > 1 {
                stem = format!("{stem}-{seen}");
            }
        }
        files.insert(stem + ".json", text);
    }
    Ok(files)
}

/// The folder of a host's server, whose name may be any text. It differs from all others in more than case.
pub(crate) fn folder_name(server: &str) -> String {
    let stem = stem(server);
    if stem == server.to_ascii_lowercase() && stem == server {
        return stem;
    }
    format!("{stem}+{:08x}", stable_hash(server))
}

/// Whether [`files`] could have made this name.
pub(super) fn is_file_name(name: &str) -> bool {
    name.ends_with(".json")
        && !name.starts_with('.')
        && name.chars().all(|c| is_plain(c) || c == '+')
}

/// `tools` in a form and an order that are equal for two lists exactly when their snapshots are.
pub(crate) fn as_stored(tools: &[Value]) -> Vec<Value> {
    let mut tools: Vec<_> = tools.iter().map(canonical).collect();
    tools.sort_by_cached_key(Value::to_string);
    tools
}

/// `tool` without credentials, and without what differs between two spellings of the same JSON: the order of keys, and `1.0` for `1`.
fn canonical(tool: &Value) -> Value {
    let mut tool = tool.clone();
    output::redact_value(&mut tool);
    normalise(&mut tool);
    if let Value::Object(fields) = &mut tool {
        for field in FIRST_FIELDS.into_iter().rev() {
            if let Some(value) = fields.shift_remove(field) {
                fields.shift_insert(0, field.to_owned(), value);
            }
        }
    }
    tool
}

fn normalise(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.sort_keys();
            members.values_mut().for_each(normalise);
        }
        Value::Array(members) => members.iter_mut().for_each(normalise),
        _ => {
            if let Some(whole) = whole_float(value) {
                *value = whole.into();
            }
        }
    }
}

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// The nearest to `name` that every file system takes.
fn stem(name: &str) -> String {
    let stem: String = name
        .chars()
        .take(STEM_LENGTH)
        .map(|c| if is_plain(c) { c } else { '_' })
        .collect();
    let stem = stem.replace("..", "__");
    // Windows takes these for devices, whatever follows a dot.
    let start = stem
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_device = matches!(
        start.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    );
    if is_device || start.is_empty() || start.starts_with('-') {
        format!("_{stem}")
    } else {
        stem
    }
}
