//! Sources, settings, `snapshot` and `check`, through the program.

mod accept;
mod against;
mod baselines;
mod check;
#[cfg(target_os = "linux")]
mod children;
mod files;
mod forms;
#[cfg(unix)]
mod host_files;
mod hosts;
mod http;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod merges;
mod network;
mod real;
mod recovery;
mod redaction;
mod review;
mod settings;
mod several;
mod snapshot;
mod stdio;

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tooldef_test_support::Sandbox;

/// A tool that every client accepts.
fn tool(name: &str) -> Value {
    json!({
        "name": name,
        "description": "Reads a café's thermometer.",
        "inputSchema": {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]},
    })
}

fn list(names: &[&str]) -> Value {
    json!({"tools": names.iter().map(|name| tool(name)).collect::<Vec<_>>()})
}

/// The bytes of every file under `folder`, by its path inside it.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.insert(name.clone(), Vec::new());
            files.extend(
                contents(&entry.path())
                    .into_iter()
                    .map(|(inner, bytes)| (name.join(inner), bytes)),
            );
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// The tools in a snapshot folder, by the order of their files, read without the program.
fn stored(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let files = contents(&sandbox.path(folder)).into_iter();
    let tools = files.filter(|(path, _)| path.extension().is_some_and(|end| end == "json"));
    tools
        .map(|(_, bytes)| serde_json::from_slice(&bytes).unwrap())
        .collect()
}

/// Waits for something that is sure to happen. The limit only keeps a failure from hanging.
#[track_caller]
fn eventually(mut has_happened: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !has_happened() {
        assert!(start.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}
