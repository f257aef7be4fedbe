//! `tooldef lint`: says what clients would refuse in a server's tools.

use super::remarks::Remarks;
use crate::error::Error;
use crate::lint::{LintArgs, LintReport, RecordingArgs};
use crate::report::Format;
use crate::source::{Eras, Readings, SourceArgs, Unread};
use std::process::ExitCode;

/// Find what clients would refuse in a server's tools
///
/// Exits 1 on a finding that loses a call, a tool or the whole list. With no source, it checks the servers that the
/// settings name.
#[derive(clap::Args)]
#[command(mut_args(SourceArgs::several_files))]
#[command(after_help = "Examples:
  tooldef lint tools.json
  tooldef lint --client gemini --client claude -- node server.js
  tooldef lint --write-baseline baseline.json -- node server.js
  tooldef lint --config .vscode/mcp.json
  tooldef lint --deny-warnings --format github --url http://localhost:3000/mcp")]
pub(crate) struct Args {
    #[command(flatten)]
    lint: LintArgs,
    #[command(flatten)]
    baseline: RecordingArgs,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    source: SourceArgs,
}

pub(crate) fn run(args: Args) -> Result<ExitCode, Error> {
    let settings = args.source.settings()?;
    let policy = args.lint.policy(&settings)?;
    let verbose = policy.verbose;
    let (baseline, to_write) = args.baseline.read(&settings)?;
    let Readings { lists, unread } = &args.source.read_all(&settings, Eras::Both)?;
    let lists = &Vec::from_iter(lists);
    let report = LintReport::new(policy, baseline, &args.source, &settings, lists, unread);
    let remarks = Remarks {
        unread,
        unused: report.unused(),
        verbose,
    };
    let has_passed = to_write.is_some() || !report.failed();
    if let Some(baseline) = to_write {
        // A baseline without one of the servers would fail the next run.
        Unread::refuse(unread)?;
        report.record(baseline)?;
    }
    let json = report.to_json();
    remarks.show(|blocks| report.write(blocks), json, args.format, has_passed)
}
