//! Turns the faults that the checks see into findings, by what the chosen clients' facts say of them.

use super::{Fault, Finding, Harm, ToolPart};
use crate::clients::Client;
use crate::table::Rule;
use crate::text::clip;
use std::cmp::Reverse;
use std::fmt::Display;

/// Each finding repeats its tool's name, so a longer one is cut.
const LONGEST_NAME: usize = 512;

/// Gathers the findings of one tool.
pub(crate) struct Findings<'a> {
    tool: String,
    index: usize,
    clients: &'a [Client],
    found: Vec<Finding>,
}

impl<'a> Findings<'a> {
    /// Starts on the tool `name`, which is at `index` in its list. Only harm to `clients` is kept.
    pub(crate) fn new(name: Option<&str>, index: usize, clients: &'a [Client]) -> Self {
        let tool = match name {
            None | Some("") => format!("#{}", index + 1),
            Some(name) => clip(name, LONGEST_NAME),
        };
        Self {
            tool,
            index,
            clients,
            found: Vec::new(),
        }
    }

    /// Whether `rule` can hurt a chosen client, so that a costly check is worth making.
    pub(crate) fn wants(&self, rule: &Rule) -> bool {
        rule.harms().any(|harm| self.clients.contains(&harm.client))
    }

    /// The limits of the chosen clients that `fault` is past.
    pub(crate) fn limits(
        &self,
        rule: &Rule,
        fault: Fault<'_>,
    ) -> impl Iterator<Item = usize> + use<> {
        self.harms(rule, &fault)
            .into_iter()
            .filter_map(|harm| harm.limit)
    }

    /// What `fault` does to the chosen clients.
    fn harms(&self, rule: &Rule, fault: &Fault<'_>) -> Vec<Harm> {
        let mut harms = rule.harms_of(fault, self.clients);
        if !harms.is_empty() {
            let pointer = fault.pointer();
            harms.retain(|harm| is_within(harm.place, &pointer));
        }
        harms
    }

    /// Calls `check` for each chosen client, as if it were the only one.
    pub(crate) fn for_each_client(&mut self, check: impl Fn(Client, &mut Self)) {
        let chosen = self.clients;
        for client in Client::KNOWN.iter().filter(|it| chosen.contains(it)) {
            self.clients = std::slice::from_ref(client);
            check(*client, self);
        }
        self.clients = chosen;
    }

    /// Records `fault` if it hurts a chosen client. Their facts say whether it does, so a check need not know.
    pub(crate) fn report(&mut self, rule: &'static Rule, fault: Fault<'_>, message: impl Display) {
        let harms = self.harms(rule, &fault);
        if !harms.is_empty() {
            let own_fix = fault.fix.map(|fix| fix.to_owned().into());
            self.found.push(Finding {
                tool: self.tool.clone(),
                index: self.index,
                pointer: fault.pointer(),
                rule,
                message: message.to_string(),
                fix: own_fix.unwrap_or(rule.fix.into()),
                harms,
            });
        }
    }

    /// Removes the harms to the chosen clients, among those found so far, that turn out not to happen.
    pub(super) fn take_back(&mut self, is_spared: impl Fn(&Finding, &Harm) -> bool) {
        for finding in &mut self.found {
            let mut harms = std::mem::take(&mut finding.harms);
            harms.retain(|harm| !(self.clients.contains(&harm.client) && is_spared(finding, harm)));
            finding.harms = harms;
        }
    }

    /// The findings that hurt a chosen client, each with that client's worst harm and the best evidence for it.
    pub(crate) fn finish(mut self) -> Vec<Finding> {
        self.found.retain(|finding| !finding.harms.is_empty());
        for Finding { harms, .. } in &mut self.found {
            let weight = |harm: &Harm| (harm.severity(), harm.effect);
            harms.sort_by_key(|harm| (harm.client, Reverse(weight(harm)), harm.evidence));
            harms.dedup_by_key(|harm| harm.client);
        }
        self.found
    }
}

/// Whether `pointer` lies in that part of a tool.
fn is_within(place: ToolPart, pointer: &str) -> bool {
    let is_in_outline_of = |field: &str| {
        let mut tokens = pointer.split('/').skip(1);
        tokens.next() == Some(field)
            && matches!(tokens.next(), Some("properties" | "required"))
            && tokens.count() <= 1
    };
    match place {
        ToolPart::Anywhere => true,
        ToolPart::Input => pointer.starts_with("/inputSchema"),
        ToolPart::Output | ToolPart::UsedOutput => pointer.starts_with("/outputSchema"),
        ToolPart::InputOutline => is_in_outline_of("inputSchema"),
        ToolPart::OutputOutline => is_in_outline_of("outputSchema"),
    }
}
