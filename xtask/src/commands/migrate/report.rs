//! What `migrate` says: what it did to each tool, which clients gain by that, what remains, and the next step.

use super::tool::{Fate, Migrated};
use crate::lint::{group, mending};
use crate::output::count;
use crate::report::{Block, Report};
use serde_json::{Value, json};
use tooldef_core::patch::{Host, Kit, Options};
use tooldef_core::rules::{self, Client, Finding, Harm, Severity};

pub(super) struct Migration<'a> {
    pub(super) kit: &'a Kit,
    pub(super) is_check: bool,
    pub(super) tools: Vec<Migrated>,
    /// The errors in the list as the server gives it.
    pub(super) errors_before: Vec<Finding>,
    /// The errors in the new list, whose places count only the tools that are listed.
    pub(super) errors_after: Vec<Finding>,
}

impl Migration<'_> {
    fn count(&self, is_counted: impl Fn(&Migrated) -> bool) -> usize {
        self.tools.iter().filter(|tool| is_counted(tool)).count()
    }

    fn changed(&self) -> usize {
        self.count(Migrated::is_changed)
    }

    fn failed(&self) -> usize {
        self.count(|tool| tool.fate == Fate::Unconverted)
    }

    fn hidden(&self) -> usize {
        self.count(|tool| tool.fate == Fate::Hidden)
    }

    fn left_out(&self) -> usize {
        self.count(|tool| matches!(tool.fate, Fate::LeftOut(_)))
    }

    /// How many tools need the patch, as they have fewer errors with it.
    fn gaining(&self) -> usize {
        let per_tool = |errors: &[Finding]| {
            let mut counts = vec![0; self.tools.len()];
            errors.iter().for_each(|error| counts[error.index] += 1);
            counts
        };
        let (before, after) = (per_tool(&self.errors_before), per_tool(&self.errors_after));
        let is_listed = |tool: &&Migrated| matches!(tool.fate, Fate::Listed | Fate::Unconverted);
        let listed = self.tools.iter().filter(is_listed).zip(after);
        listed
            .filter(|(tool, after)| tool.is_changed() && *after < before[tool.index])
            .count()
    }

    pub(super) fn has_passed(&self) -> bool {
        let differs = self.changed() + self.hidden() > 0;
        let is_adapted =
            !self.kit.adapts() || (self.left_out() == 0 && self.errors_after.is_empty());
        self.failed() == 0 && is_adapted && !(self.is_check && differs)
    }

    /// `served` is the new list, and `source` the arguments that name the old one.
    pub(super) fn report(&self, served: &[Value], source: &[String]) -> Report<'static> {
        let (clients, remaining) = (
            judging_clients(self.kit),
            Vec::from_iter(&self.errors_after),
        );
        let mut report = Report::of(self.tools.iter().map(Migrated::block));
        if !remaining.is_empty() {
            report.push(Block::heading("Errors that remain:"));
        }
        for alike in group::by_rule(&remaining) {
            report.push(group::rule_block(&alike, false));
        }
        if !self.kit.adapts() {
            report.extend(mending::advice_block(&remaining, served, clients, source));
        }
        let verdict = Block::verdict(self.has_passed(), self.headline())
            .rows(self.caveats())
            .rows(gains(&self.errors_before, &self.errors_after, clients));
        report.extend([
            verdict,
            Block::paragraph("").field("Next", self.next_step()),
        ]);
        report
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "passed": self.has_passed(),
            "summary": {
                "tools": self.tools.len(),
                "changed": self.changed(),
                "needed": self.gaining(),
                "failed": self.failed(),
                "hidden": self.hidden(),
                "leftOut": self.left_out(),
                "errorsBefore": self.errors_before.len(),
                "errorsAfter": self.errors_after.len(),
            },
            "tools": self.tools.iter().map(Migrated::json).collect::<Value>(),
            "findings": self.errors_after.iter().map(Finding::to_json).collect::<Value>(),
        })
    }

    fn headline(&self) -> String {
        let tools = count(self.tools.len(), "tool");
        let (changed, gaining) = (self.changed(), self.gaining());
        let need = if gaining == 1 { "needs" } else { "need" };
        let mut line = match gaining {
            _ if !self.is_check => format!("Changed {changed} of {tools}"),
            _ if changed == 0 => format!("0 of {tools} would change"),
            _ if gaining == changed => format!("{changed} of {tools} {need} a patch"),
            0 => format!("{changed} of {tools} would change, but that mends no error"),
            _ => format!("{changed} of {tools} would change, and {gaining} of them {need} it"),
        };
        for (number, what) in [(self.hidden(), "hidden"), (self.left_out(), "left out")] {
            if number > 0 {
                line += &format!("; {number} {what}");
            }
        }
        line + "."
    }

    fn caveats(&self) -> Vec<String> {
        let tools_that = |is_counted: fn(&Migrated) -> bool, noun| {
            let number = self.count(is_counted);
            (number > 0).then(|| count(number, noun))
        };
        let mut lines = Vec::new();
        if let Some(tools) = tools_that(|tool| !tool.outcome.differences.is_empty(), "tool") {
            lines.push(format!(
                "A workaround that rewrites only `$schema` is wrong for {tools}."
            ));
        }
        if let Some(tools) = tools_that(
            |tool| !tool.outcome.ambiguities.is_empty(),
            "ambiguous tool",
        ) {
            lines.push(format!(
                "Took {tools} to be 2020-12. If a workaround relabels this server's schemas, pass `--from draft-07`."
            ));
        }
        if let Some(tools) = tools_that(|tool| tool.is_mapped, "tool") {
            lines.push(format!(
                "The list needs the proxy, which maps the calls of {tools} back."
            ));
        }
        if let Some(tools) = tools_that(|tool| tool.is_opened, "tool") {
            lines.push(format!(
                "The output schema of {tools} is advertised as open, which does not count as a change."
            ));
        }
        lines
    }

    fn next_step(&self) -> String {
        let (failed, left_out) = (self.failed(), self.left_out());
        if failed + left_out > 0 {
            let tools = count(failed + left_out, "tool");
            let fate = if failed > 0 {
                " What cannot be converted stays as it was."
            } else {
                ""
            };
            return format!("correct {tools} on the server, at the places above.{fate}");
        }
        if self.tools.is_empty() {
            return "the list is empty, so it shows nothing. Check that this is the right server."
                .to_owned();
        }
        if self.changed() + self.hidden() == 0 {
            let workaround = "If the server ran with its workaround off, delete the workaround.";
            return match (self.kit.adapts(), self.errors_after.is_empty()) {
                (true, true) => {
                    "nothing to patch: the clients take these tools as they are.".to_owned()
                }
                (true, false) => {
                    "adapting changes nothing here, so correct the errors above.".to_owned()
                }
                (false, true) => format!("nothing to patch. {workaround}"),
                (false, false) => format!(
                    "nothing to convert, so the errors above have other causes. {workaround}"
                ),
            };
        }
        let plain = Options {
            host: Host::Proxy,
            ..Options::default()
        };
        let has_flags = *self.kit.options() != plain;
        let flags = if has_flags {
            ", with these flags before the `--`"
        } else {
            ""
        };
        let ways = format!(
            "put `tooldef proxy --` before the server's command{flags}, or use `tooldef-patch` in TypeScript."
        );
        if has_flags || self.gaining() > 0 {
            return ways;
        }
        format!("no default client needs this change. To make it anyway, {ways}")
    }
}

/// The clients whose errors are counted.
fn judging_clients(kit: &Kit) -> &[Client] {
    if kit.adapts() {
        kit.clients()
    } else {
        Client::DEFAULT
    }
}

pub(super) fn errors(kit: &Kit, tools: &[Value]) -> Vec<Finding> {
    let mut findings = rules::check_list(tools, judging_clients(kit));
    findings.retain(|finding| finding.severity() == Severity::Error);
    findings.shrink_to_fit();
    findings
}

/// The clients that have fewer errors `after`, each with both counts.
fn gains(before: &[Finding], after: &[Finding], clients: &[Client]) -> Option<String> {
    let mut gains = Vec::new();
    for client in clients {
        let fails = |harm: &&Harm| harm.client == *client && harm.severity() == Severity::Error;
        let errors = |findings: &[Finding]| {
            let harms = findings.iter().flat_map(|finding| &finding.harms);
            harms.filter(fails).count()
        };
        let (before, after) = (errors(before), errors(after));
        if after < before {
            gains.push(format!("{client} from {before} to {after}"));
        }
    }
    (!gains.is_empty()).then(|| format!("Errors fall: {}.", gains.join(", ")))
}
