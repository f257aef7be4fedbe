//! Finds the workspace's files and programs.

use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The root of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("the tests are a member of the workspace")
}

/// A JSON file in the `shared` folder beside the workspace.
pub fn shared_json(relative: &str) -> Value {
    let path = root().join("../shared").join(relative);
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).expect("valid JSON")
}

/// Cargo, without the variables that describe the running test's own package.
///
/// Some build scripts watch those, so leaving them set would rebuild their crates at every turn.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// A program of the workspace, freshly built. Cargo tells a test only of its own package's.
pub fn program(name: &str) -> &'static Path {
    static BUILT: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
        let mut build = cargo();
        // With the tests selected too, the features are those of `cargo test --workspace`, and nothing is built twice.
        build
            .args([
                "build",
                "--workspace",
                "--message-format=json-render-diagnostics",
            ])
            .current_dir(root());
        build.args(if cfg!(debug_assertions) {
            ["--bins", "--test=runtime"]
        } else {
            ["--bins", "--release"]
        });
        let output = build.output().expect("cargo runs");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let messages = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Value>()
            .flatten();
        let programs = messages.filter(|message| message["profile"]["test"] == false);
        programs
            .filter_map(|message| {
                Some((
                    message["target"]["name"].as_str()?.to_owned(),
                    message["executable"].as_str()?.into(),
                ))
            })
            .collect()
    });
    &BUILT[name]
}
