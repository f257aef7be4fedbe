//! Finds the workspace's files and programs.

use serde_json::Value;

use std::path::Path;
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

/// Cargo's report of each artifact of the workspace, freshly built. It tells a test only of its own package's programs.
fn artifacts(name: &str) -> impl Iterator<Item = &'static Value> {
    static BUILT: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let mut build = cargo();
        build
            .args([
                "build",
                "--workspace",
                "--bins",
                "--message-format=json-render-diagnostics",
            ])
            .current_dir(root());
        // With a test selected too, the features are those of `cargo test --workspace`, and nothing is built twice.
        build.arg(if cfg!(debug_assertions) {
            "--test=runtime"
        } else {
            "--release"
        });
        let output = build.output().expect("cargo runs");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .flatten()
            .collect()
    });
    BUILT.iter().filter(move |artifact| {
        artifact["target"]["name"] == name && artifact["profile"]["test"] == false
    })
}

/// A program of the workspace.
pub fn program(name: &str) -> &'static Path {
    Path::new(
        artifacts(name)
            .find_map(|artifact| artifact["executable"].as_str())
            .expect("a program of that name"),
    )
}

/// A compiled library that the workspace uses.
pub fn library(name: &str) -> &'static Path {
    let files = artifacts(name)
        .filter_map(|artifact| artifact["filenames"].as_array())
        .flatten();
    Path::new(
        files
            .filter_map(Value::as_str)
            .find(|file| file.ends_with(".rmeta"))
            .expect("a library of that name"),
    )
}

/// A memory figure of a running process on Linux, such as `VmRSS` or `VmHWM`, in KiB.
pub fn resident_kib(process: u32, figure: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status
        .lines()
        .find(|line| line.starts_with(figure))?
        .split_whitespace()
        .nth(1)?
        .parse()
        .ok()
}
