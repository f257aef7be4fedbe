//! Decides whether `check` passes, and says why.

use super::{Args, Comparison, Remarks};
use crate::diff::{self, Acceptances, Change};
use crate::lint::LintReport;
use crate::report::{Block, Level, Line, Report, Tone, with_server};
use crate::size::ListSize;
use crate::snapshot::Subject;
use crate::source::ToolList;
use serde_json::{Value, json};

pub(super) struct CheckReport<'a> {
    pub(super) args: &'a Args,
    pub(super) remarks: &'a Remarks<'a>,
    pub(super) lint: Option<LintReport<'a>>,
    pub(super) compared: &'a [Comparison],
    pub(super) present: &'a [&'a ToolList],
    /// A sentence for each limit that is passed.
    pub(super) over_budget: Vec<String>,
    pub(super) acceptances: &'a Acceptances<'a>,
}

impl CheckReport<'_> {
    /// Why the check fails. It passes when there is no reason.
    pub(super) fn failures(&self) -> Vec<&'static str> {
        let is_unread = !self.remarks.unread.is_empty();
        let has_findings = self.lint.as_ref().is_some_and(LintReport::failed);
        let is_against = self.args.against.is_some();
        let breaks = is_against && self.any(|one| !diff::all_compatible(one.changes()));
        let is_denied = |change: &Change| change.review && change.fails(self.args.deny_review);
        let needs_review = is_against && self.any(|one| one.changes().iter().any(is_denied));
        let is_too_large = !self.over_budget.is_empty();
        let reasons = [
            is_unread.then_some("a server or its snapshot could not be read"),
            has_findings.then_some("the lint has findings"),
            self.any(|one| one.is_missing)
                .then_some("a snapshot is missing"),
            self.has_drifted()
                .then_some("the tools differ from their snapshot"),
            breaks.then_some("a change is not compatible"),
            needs_review.then_some("a change needs a review"),
            is_too_large.then_some("the tools are over their budget"),
        ];
        reasons.into_iter().flatten().collect()
    }

    fn any(&self, test: impl Fn(&Comparison) -> bool) -> bool {
        self.compared.iter().any(test)
    }

    fn has_drifted(&self) -> bool {
        self.args.against.is_none() && self.any(|one| one.is_gone() || !one.changes().is_empty())
    }

    /// The command that accepts the drift. Against a revision, only the settings accept a break.
    fn accept(&self) -> Option<String> {
        let needs_writing = self.has_drifted() || self.any(|one| one.is_missing);
        needs_writing.then(|| self.args.subjects.snapshot_command())
    }

    fn heading(&self, comparison: &Comparison) -> Block<'static> {
        let Subject { list, folder, .. } = &comparison.subject;
        let mut line = Line::subject(&folder.display().to_string());
        if let (Some(revision), false) = (&self.args.against, comparison.is_missing) {
            line = line.text(" at ").name(revision);
        }
        line = line.text(": ");
        if comparison.is_gone() {
            line = line.text(&format!(
                "the server `{}` is no longer in the settings; ",
                list.name
            ));
        }
        let summary = comparison.changes.as_deref().map(diff::report::summary);
        let heading = Block::heading(line.text(summary.as_deref().unwrap_or("no snapshot")));
        // The lint's summary has the size otherwise.
        if self.lint.is_none() && !comparison.is_gone() {
            return heading.row(ListSize::of(list).to_string());
        }
        heading
    }

    fn verdict(&self) -> Block<'static> {
        let failures = self.failures();
        if failures.is_empty() {
            return Block::verdict(true, Line::toned(Tone::Good, "check passed"));
        }
        let why = format!(": {}", failures.join(", and "));
        let verdict = Block::verdict(false, Line::toned(Tone::Bad, "check failed").text(&why));
        match self.accept() {
            Some(command) => verdict
                .row("To accept the tools as they are now, run this and commit the result:")
                .command(command),
            None => verdict,
        }
    }

    pub(super) fn write<'r>(&'r self, report: &mut Report<'r>) {
        // The changes come first, as a format may have room for only so many entries.
        for comparison in self.compared {
            let list = &comparison.subject.list;
            report.push(self.heading(comparison));
            diff::report::write(comparison.changes(), list, self.remarks.verbose, report);
        }
        self.acceptances.write(report);
        for excess in &self.over_budget {
            let what = format!(": {excess}");
            report.push(Block::entry(Level::Error, "over budget", what));
        }
        if let Some(lint) = &self.lint {
            lint.write(report);
        }
        report.push(self.verdict());
    }

    pub(super) fn json(&self) -> Value {
        let lint = match &self.lint {
            Some(lint) => json!(lint.to_json()),
            None => json!({"findings": [], "usable": []}),
        };
        let (mut changes, mut missing) = (Vec::new(), Vec::new());
        let has_names = self.args.subjects.source.is_from_settings();
        for comparison in self.compared {
            let Subject { list, folder, .. } = &comparison.subject;
            let server = has_names.then_some(list.name.as_str());
            let named = |change| with_server(json!(change), server);
            changes.extend(comparison.changes().iter().map(named));
            if comparison.is_missing {
                missing.push(folder.to_string_lossy());
            }
        }
        json!({
            "ok": self.failures().is_empty(),
            "findings": lint["findings"],
            "usable": lint["usable"],
            "changes": changes,
            "missing": missing,
            "accept": self.accept(),
            "sizes": self.present.iter().map(|list| ListSize::of(list).to_json()).collect::<Value>(),
            "over_budget": self.over_budget,
            "notes": [],
        })
    }
}
