//! Applies the client rules to tool lists, as the flags and settings choose, and reports what they find.

mod allowances;
mod baseline;
mod eras;
pub(crate) mod group;
mod host;
mod json;
pub(crate) mod manual;
pub(crate) mod mending;
mod policy;
mod report;
mod tally;
mod usable;

pub(crate) use baseline::{Baseline, BaselineArgs, BaselineEntry, NewBaseline, RecordingArgs};
pub(crate) use group::rule_block;
pub(crate) use policy::{
    ClientArgs, LintArgs, Policy, is_about_results, rule_named, unknown_client,
};
pub(crate) use tally::Tally;

use crate::error::Error;
use crate::settings::{Host, Settings};
use crate::source::{Coverage, SourceArgs, ToolList, Unread};
use crate::unused::Unused;
use host::Culprit;
use tooldef_core::rules::{self, Client, Finding};
use usable::Usable;

/// The findings of one run.
pub(crate) struct LintReport<'a> {
    policy: Policy,
    baseline: Baseline,
    source: &'a SourceArgs,
    settings: &'a Settings,
    coverage: Coverage,
    lists: Vec<Linted<'a>>,
    unread: &'a [Unread],
    /// The host whose servers these are. Its clients see them all together.
    host: Option<&'a Host>,
    culprits: Vec<Culprit>,
}

/// The findings of one tool list.
struct Linted<'a> {
    list: &'a ToolList,
    findings: Vec<Finding>,
    tally: Tally,
    /// One for each chosen client.
    usable: Vec<Usable>,
}

impl<'a> LintReport<'a> {
    pub(crate) fn new(
        policy: Policy,
        mut baseline: Baseline,
        source: &'a SourceArgs,
        settings: &'a Settings,
        lists: &[&'a ToolList],
        unread: &'a [Unread],
    ) -> Self {
        let coverage = source.coverage(settings, lists.iter().map(|list| &list.name), unread);
        baseline.fit_to(&coverage);
        let clients = policy.clients.clone();
        let mut report = Self {
            policy,
            baseline,
            source,
            settings,
            coverage,
            lists: Vec::new(),
            unread,
            host: settings.host.as_ref().filter(|_| source.is_from_settings()),
            culprits: Vec::new(),
        };
        for (list, mut findings) in lists.iter().zip(report.check(lists, &clients)) {
            let count = |client: &Client| Usable::count(*client, list.tools.len(), &findings);
            let usable = clients.iter().map(count).collect();
            let tally = report.sift(list, &mut findings);
            report.lists.push(Linted {
                list,
                findings,
                tally,
                usable,
            });
        }
        if let Some(host) = report.host {
            report.culprits = host::culprits(host, &report.lists, &clients);
            host::spread_losses(&mut report.lists);
        }
        // An entry is not unused if its finding only hurts other clients than the chosen ones.
        if !report.unused().is_empty() {
            for (list, mut findings) in lists.iter().zip(report.check(lists, Client::KNOWN)) {
                findings.retain(|finding| !finding.clients().any(|hurt| clients.contains(&hurt)));
                report.sift(list, &mut findings);
            }
        }
        report
    }

    /// The findings of each list, in its tools and around them.
    fn check(&self, lists: &[&ToolList], clients: &[Client]) -> Vec<Vec<Finding>> {
        let servers = lists.iter().map(|list| (&*list.name, &*list.tools));
        let mut found = if self.host.is_some() {
            rules::check_servers(&Vec::from_iter(servers), clients)
        } else {
            let check = |(_, tools)| rules::check_list(tools, clients);
            servers.map(check).collect()
        };
        for (list, findings) in lists.iter().zip(&mut found) {
            findings.splice(0..0, rules::check_exchange(&list.exchange, clients));
            eras::add_findings(list, clients, findings);
        }
        found
    }

    /// Takes out the `findings` that are allowed or in the baseline, and counts them all.
    fn sift(&mut self, list: &ToolList, findings: &mut Vec<Finding>) -> Tally {
        let mut tally = Tally::new(&list.name);
        findings.retain(|finding| {
            let entry = BaselineEntry::of_definition(list, finding, self.host.is_some());
            tally.reports(finding, &entry, &mut self.policy, &mut self.baseline)
        });
        tally
    }

    /// Writes this run's findings in place of those that `baseline` had for the same servers' definitions.
    pub(crate) fn record(&self, baseline: NewBaseline<'_>) -> Result<(), Error> {
        let mut found = Vec::new();
        for Linted { list, findings, .. } in &self.lists {
            let entry = |finding| BaselineEntry::of_definition(list, finding, self.host.is_some());
            found.extend(findings.iter().map(entry));
        }
        baseline.write(found, &self.coverage, |entry| !is_about_results(entry))
    }

    /// The entries of `allow` and of the baseline that this run could have matched, and did not.
    pub(crate) fn unused(&self) -> Vec<Unused> {
        let mut unused = self.policy.unused(&self.baseline, &self.coverage);
        unused.retain(|entry| !is_about_results(entry));
        unused
    }

    /// Whether the exit code is 1.
    pub(crate) fn failed(&self) -> bool {
        self.lists
            .iter()
            .any(|linted| linted.tally.fails(&self.policy))
    }
}
