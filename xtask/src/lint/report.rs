//! The report: a block for each rule, and then how many tools each client can use.

use super::{LintReport, Linted, group, mending};
use crate::output::count;
use crate::report::{Block, Line, Occurrence, Report, Tone};
use crate::size::ListSize;
use tooldef_core::rules::{Effect, Evidence, Finding};

const IF_EMPTY: &str = "Check that this is the right server. Some list their tools only with a key, a setting or `--capability`.";

impl LintReport<'_> {
    pub(crate) fn write<'r>(&'r self, report: &mut Report<'r>) {
        let has_several = self.coverage.has_several;
        for linted in &self.lists {
            let list = linted.list;
            if has_several && !linted.findings.is_empty() {
                report.push(Block::heading(Line::subject(&list.name)));
            }
            // Warnings that fail the run are shown whole.
            let may_fold = !self.policy.verbose && !self.policy.deny_warnings;
            let (folded, shown): (Vec<_>, Vec<_>) = linted
                .findings
                .iter()
                .partition(|finding| may_fold && finding.hurts_only_old_builds());
            for findings in group::by_rule(&shown) {
                let block = group::rule_block(&findings, self.policy.verbose);
                let occurrence = move |finding: &&Finding| self.occurrence(linted, finding);
                report.push(block.occurrences(move || findings.iter().map(occurrence).collect()));
            }
            if !folded.is_empty() {
                report.push(old_builds_line(&folded));
            }
            // For a host's server, the summary has the whole entry.
            if self.host.is_none() {
                let source = mending::source_words(list, self.source, self.settings, has_several);
                let clients = &self.policy.clients;
                report.extend(mending::advice_block(&shown, &list.tools, clients, &source));
            }
            if !shown.is_empty() {
                report.push(hint(&shown));
            }
            if list.tools.is_empty() {
                let what = Line::default().name(&list.name).text(" lists no tools");
                report.push(Block::warning(what).row(IF_EMPTY));
            }
            report.push(self.summary(linted));
        }
        if let Some(host) = self.host {
            self.write_host(host, report);
        }
    }

    fn occurrence(&self, linted: &Linted<'_>, finding: &Finding) -> Occurrence {
        let (tool, pointer) = (&finding.tool, &finding.pointer);
        let mut place = format!("{tool} {pointer}");
        if self.coverage.has_several {
            place = format!("{}: {place}", linted.list.name);
        }
        let (place, message, fix) = (place.trim_end(), &finding.message, &finding.fix);
        let harms = group::harms(finding.harms.iter().copied());
        Occurrence {
            title: format!("{} in {tool}", finding.rule.name),
            message: format!("{place}: {message}\nhurts: {harms}\nfix: {fix}"),
            location: linted.list.locate(tool, pointer),
        }
    }

    /// The counts of findings, and of the tools that each client can use.
    fn summary(&self, linted: &Linted<'_>) -> Block<'static> {
        let (total, tally) = (linted.list.tools.len(), linted.tally.text(&self.policy));
        let name = Line::subject(&linted.list.name);
        if total == 0 {
            let unchecked = format!(": no tool was checked, as the list is empty ({tally})");
            return Block::summary(name.text(&unchecked));
        }
        let summary = Block::summary(name.text(&format!(": {}, {tally}", count(total, "tool"))))
            .row(ListSize::of(linted.list).to_string());
        // A host's servers share one table.
        if self.host.is_some() {
            return summary;
        }
        let mut rows = Vec::new();
        for usable in &linted.usable {
            let (tools, at_worst) = (usable.tools, usable.tools_at_worst);
            let tone = if tools == total {
                Tone::Good
            } else {
                Tone::Bad
            };
            let remark = match &usable.loss {
                Some((Effect::List | Effect::Request, cause)) => {
                    format!(": {cause} loses them all")
                }
                _ if at_worst < tools => format!(", or {at_worst} if old reports still hold"),
                _ => String::new(),
            };
            let share = Line::toned(tone, &format!("{tools} of {total}"));
            let share = Line::from("can use ").then(share).text(&remark);
            rows.push(vec![usable.client.name().into(), share]);
        }
        summary.table(Vec::new(), rows)
    }
}

fn old_builds_line(findings: &[&Finding]) -> Block<'static> {
    let by_rule = group::by_rule(findings);
    let rules: Vec<_> = by_rule.iter().map(|alike| alike[0].rule.name).collect();
    Block::warning(format!(
        "{} for old builds only ({}); --verbose shows more",
        count(findings.len(), "finding"),
        rules.join(", ")
    ))
}

fn hint(findings: &[&Finding]) -> Block<'static> {
    let mut lines = vec!["`tooldef explain RULE` gives a rule's reason and sources."];
    let mut harms = findings.iter().flat_map(|finding| &finding.harms);
    if harms.any(|harm| harm.evidence == Evidence::Reported) {
        lines.push("What is \"reported\" was not measured, and the client may have changed since.");
    }
    Block::paragraph("").rows(lines.into_iter().map(|line| Line::toned(Tone::Quiet, line)))
}
