//! `tooldef explain`: prints a client rule's reason, sources and fix.

use crate::error::Error;
use crate::lint::{self, manual};
use crate::output;
use crate::report::Format;
use serde_json::json;
use std::process::ExitCode;
use tooldef_core::rules::RULES;

/// Give the reason, sources and fix of a lint rule
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tooldef explain
  tooldef explain output-dialect")]
pub(crate) struct Args {
    /// The rule's name, as a finding gives it; without one, all rules are listed
    rule: Option<String>,
    /// How to print it; the Markdown is that of the manual
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let rule = args.rule.as_deref().map(lint::rule_named).transpose()?;
    match (args.format, rule) {
        (Format::Markdown, Some(rule)) => output::print(&manual::section(rule)),
        (Format::Markdown, None) => output::print(&manual::page()),
        (format, Some(rule)) => format.show(&manual::report(rule), &manual::json(rule)),
        (format, None) => {
            let rules: Vec<_> = RULES.iter().map(|rule| manual::json(rule)).collect();
            format.show(&manual::overview(), &json!({"rules": rules}))
        }
    }?;
    Ok(ExitCode::SUCCESS)
}
