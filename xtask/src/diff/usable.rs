//! Finds the tools that a client could use, and no longer can.

use super::{Change, Verdict, name};
use crate::report::group_by;
use serde_json::Value;
use std::collections::HashMap;
use tooldef_core::rules::{self, Client, Effect, Finding, Severity};

/// The findings that keep clients from using the tools of one list.
struct Obstacles {
    findings: Vec<Finding>,
    /// The place in `findings` of the first one that costs a client a tool or, under `None`, the whole list.
    first: HashMap<(Client, Option<usize>), usize>,
}

impl Obstacles {
    fn of(tools: &[Value], clients: &[Client]) -> Self {
        let (findings, mut first) = (rules::check_list(tools, clients), HashMap::new());
        for (place, finding) in findings.iter().enumerate() {
            let harms = finding.harms.iter();
            for harm in harms.filter(|harm| harm.severity() == Severity::Error) {
                let tool = Some(finding.index);
                first.entry((harm.client, tool)).or_insert(place);
                if harm.effect >= Effect::List {
                    first.entry((harm.client, None)).or_insert(place);
                }
            }
        }
        Self { findings, first }
    }

    fn first(&self, client: Client, tool: usize) -> Option<usize> {
        let own = self.first.get(&(client, Some(tool)));
        own.or(self.first.get(&(client, None))).copied()
    }
}

/// Gives, for the places of a tool in `old` and `new`, a break for each finding that now keeps some of `clients` from it.
pub(super) fn losses(
    old: &[Value],
    new: &[Value],
    clients: &[Client],
) -> impl Fn(usize, usize) -> Vec<Change> {
    let now = Obstacles::of(new, clients);
    let mut hurt = clients.to_vec();
    hurt.retain(|client| now.first.keys().any(|(other, _)| other == client));
    let before = Obstacles::of(if hurt.is_empty() { &[] } else { old }, &hurt);
    move |earlier, index| {
        let could_use = |client: &&Client| before.first(**client, earlier).is_none();
        let lost = hurt.iter().filter(could_use);
        let lost = lost.filter_map(|client| Some((client.name(), now.first(*client, index)?)));
        let mut changes = Vec::new();
        for alike in group_by(lost, |(_, place)| *place) {
            let finding = &now.findings[alike[0].1];
            let (pointer, cause) = match new.get(finding.index) {
                Some(culprit) if finding.index != index => {
                    ("", format!(", as `{}` loses the whole list", name(culprit)))
                }
                _ => (finding.pointer.as_str(), String::new()),
            };
            let clients = Vec::from_iter(alike.iter().map(|(client, _)| *client)).join(", ");
            let (fault, rule) = (&finding.message, finding.rule.name);
            let message = format!("{clients} can no longer use the tool{cause}: {fault} [{rule}]");
            let mut change = Change::new(pointer, Verdict::Breaking, &message);
            change.rule = Some(rule);
            changes.push(change);
        }
        changes
    }
}
