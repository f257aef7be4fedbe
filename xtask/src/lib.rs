//! The `tooldef` program as a library.

mod commands;
mod diff;
mod error;
mod proxy;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(name = "tooldef", version)]
enum Command {
    Diff(commands::diff::Args),
    Lint(commands::lint::Args),
    Explain(commands::explain::Args),
    Migrate(commands::migrate::Args),
    Proxy(commands::proxy::Args),
}

/// Runs the command on the process's command line.
pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Diff(args) => commands::diff::run(args),
        Command::Lint(args) => commands::lint::run(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Migrate(args) => commands::migrate::run(args),
        Command::Proxy(args) => commands::proxy::run(args),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
