//! The command line: which commands there are, and how a failure ends the program.

use crate::commands;
use crate::output::{self, paint, style};
use clap::Parser;
use std::process::ExitCode;

/// Snapshot, diff, lint and migrate the tool schemas of any MCP server
#[derive(Parser)]
#[command(name = "tooldef", version)]
enum Command {
    Diff(commands::diff::Args),
    Lint(commands::lint::Args),
    Explain(commands::explain::Args),
    Migrate(commands::migrate::Args),
    Proxy(commands::proxy::Args),
}

pub(crate) fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Diff(args) => commands::diff::run(args),
        Command::Lint(args) => commands::lint::run(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Migrate(args) => commands::migrate::run(args),
        Command::Proxy(args) => commands::proxy::run(args),
    };
    outcome.unwrap_or_else(|error| {
        let message = output::safe_lines(&error.to_string());
        output::eprint(&format!("{}: {message}\n", paint(style::ERROR, "error")));
        ExitCode::from(2)
    })
}
