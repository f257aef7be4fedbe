//! Files that people take for a tool list, and the command to run instead.

use super::registry;
use crate::error::Error;
use crate::input::{json, text};
use crate::{limits, output, settings};
use serde_json::Value;
use std::path::Path;
use tooldef_core::schema::read::strings;

/// The failure for a bundle's manifest. Its `tools` would pass for a list in which every schema is missing.
pub(super) fn manifest(document: &Value) -> Option<Error> {
    let mut version_keys = ["manifest_version", "dxt_version"].into_iter();
    if !version_keys.any(|key| document.get(key).is_some()) || !document["server"].is_object() {
        return None;
    }
    let launch = &document["server"]["mcp_config"];
    let command = launch["command"].as_str().unwrap_or("COMMAND");
    let words = ["--", command].into_iter().chain(strings(&launch["args"]));
    Some(lint_instead(
        "it is a bundle's manifest, which has no schemas; lint the server itself, from the bundle's folder",
        words.map(|word| word.replace("${__dirname}", ".")),
    ))
}

/// The failure for a registry's `server.json`.
pub(super) fn registry_entry(document: &Value) -> Option<Error> {
    Some(lint_instead(
        "it is a registry's entry for a server, which has no schemas; lint the server itself",
        registry::source_words(registry::entry(document)?),
    ))
}

/// [`registry_entry`] for a file that was given as the settings.
pub(in crate::source) fn registry_file(path: &Path) -> Option<Error> {
    let text = text::read_file(path, limits::SETTINGS_BYTES).ok()?;
    Some(registry_entry(&json::parse(&text).ok()?)?.within(path.display()))
}

/// The failure for the file in which a host names its servers.
pub(in crate::source) fn host_file(text: &str, path: &str) -> Option<Error> {
    let document = json::parse_with_comments(text).ok()?;
    let advice = "it is a host's list of servers, which has no tools; to start those servers and lint them, run";
    let source = ["--config", path].map(str::to_owned);
    settings::is_host_file(&document).then(|| lint_instead(advice, source))
}

fn lint_instead(advice: &str, source: impl IntoIterator<Item = String>) -> Error {
    let words = Vec::from_iter(["lint".to_owned()].into_iter().chain(source));
    let command = output::command_line(&words);
    Error::new(format!("{advice}: {}", output::safe(&command)))
}
