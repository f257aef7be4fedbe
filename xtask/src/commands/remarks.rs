//! What a command says beside its report: the sources that failed, and the entries that matched nothing.

use crate::error::Error;
use crate::output;
use crate::report::{Block, Format, Level, Line, Report, first_few};
use crate::source::Unread;
use crate::unused::Unused;
use serde::Serialize;
use std::process::ExitCode;

/// How many unused entries of one kind are named, but for JSON and `--verbose`.
const UNUSED_SHOWN: usize = 5;

#[derive(Serialize)]
pub(super) struct Remarks<'a> {
    #[serde(rename = "errors", skip_serializing_if = "<[_]>::is_empty")]
    pub(super) unread: &'a [Unread],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) unused: Vec<Unused>,
    #[serde(skip)]
    pub(super) verbose: bool,
}

impl Remarks<'_> {
    /// Prints the report that `write` fills, or `json`, with these remarks. A source that failed makes the exit code 2.
    pub(super) fn show<'r>(
        &self,
        write: impl FnOnce(&mut Report<'r>),
        json: impl Serialize,
        format: Format,
        has_passed: bool,
    ) -> Result<ExitCode, Error> {
        // On a terminal the remarks stand beside the report. A page or a program may get only stdout.
        let is_beside = format == Format::Text;
        let mut report = Report::default();
        for one in self.unread {
            output::error(&one.message);
            if !is_beside {
                let title = Line::from(": ").name(&one.name);
                report
                    .push(Block::entry(Level::Error, "not read", title).code("text", &one.message));
            }
        }
        write(&mut report);
        let mut unused = Vec::new();
        for message in self.unused_messages() {
            if is_beside {
                output::warn(&message);
            } else {
                unused.push(Block::warning(message));
            }
        }
        report.fold("Entries that match nothing", unused);
        let remarks = self;
        format.show(&report, &WithRemarks { json, remarks })?;
        if self.unread.is_empty() {
            Ok(output::exit_code(has_passed))
        } else {
            Ok(ExitCode::from(output::FAILED))
        }
    }

    fn unused_messages(&self) -> Vec<String> {
        let mut messages = Vec::new();
        for same_kind in self.unused.chunk_by(|a, b| a.kind == b.kind) {
            let (shown, rest) = first_few(same_kind, (!self.verbose).then_some(UNUSED_SHOWN));
            messages.extend(shown.iter().map(Unused::to_string));
            if !rest.is_empty() {
                let (total, kind) = (same_kind.len(), same_kind[0].kind);
                messages.push(format!(
                    "{total} `{kind}` entries are unused in all; `--verbose` lists them"
                ));
            }
        }
        messages
    }
}

#[derive(Serialize)]
struct WithRemarks<'a, R> {
    #[serde(flatten)]
    json: R,
    #[serde(flatten)]
    remarks: &'a Remarks<'a>,
}
