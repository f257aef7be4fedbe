//! Builds a server that is a Cargo binary.

use crate::error::Error;
use crate::process::{self, Tree};
use crate::settings::CargoTarget;
use serde_json::Value;
use std::io::{BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::process::Stdio;

/// Builds `target`, and returns its executable.
///
/// Running that, and not `cargo run`, keeps the build out of the timeout and out of the server's stderr.
pub(super) fn build(target: &CargoTarget) -> Result<PathBuf, Error> {
    let kind = if target.is_example { "example" } else { "bin" };
    let mut args = vec![format!("--{kind}={}", target.name)];
    if let Some(package) = &target.package {
        args.push(format!("--package={package}"));
    }
    for feature in &target.features {
        args.push(format!("--features={feature}"));
    }
    if !target.default_features {
        args.push("--no-default-features".to_owned());
    }

    let mut command =
        process::command(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))?;
    command
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(&args);
    if !std::io::stderr().is_terminal() {
        command.arg("--quiet");
    }
    // `cargo xtask` sets these for the xtask. Build scripts that watch them would run again each time.
    for (name, _) in std::env::vars_os() {
        let name = name.to_string_lossy();
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&*name);
        }
    }
    command
        .current_dir(target.root.join("."))
        .stdin(Stdio::null())
        .stdout(Stdio::piped());

    let mut cargo = Tree::spawn(&mut command)?;
    let (child, mut executable) = (&mut cargo.child, None);
    let stdout = child.stdout.take().map(BufReader::new);
    let lines = stdout.into_iter().flat_map(|stdout| stdout.split(b'\n'));
    for line in lines.map_while(Result::ok) {
        let message: Value = serde_json::from_slice(&line).unwrap_or_default();
        if message["target"]["name"] == *target.name
            && message["target"]["kind"][0] == kind
            && let Some(path) = message["executable"].as_str()
        {
            executable = Some(PathBuf::from(path));
        }
    }
    let outcome = match (child.wait(), executable) {
        (Ok(status), Some(executable)) if status.success() => return Ok(executable),
        (Ok(status), None) if status.success() => "made no such program",
        _ => "failed; Cargo's message is above",
    };
    let args = args.join(" ");
    Err(Error::new(format!("`cargo build {args}` {outcome}")))
}
