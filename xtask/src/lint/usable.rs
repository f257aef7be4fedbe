//! How many tools each client can use. Allowing a finding does not change what the client does.

use std::cmp::Reverse;
use tooldef_core::rules::{Client, Effect, Finding, Harm, table};

/// How many of a list's tools one client can use.
pub(super) struct Usable {
    pub(super) client: Client,
    pub(super) tools: usize,
    /// How many it can use if the refusals that were last reported long ago still hold.
    pub(super) tools_at_worst: usize,
    /// If the client loses anything: the gravest effect, and its cause, as in "array-without-items in `tag_photo`".
    pub(super) loss: Option<(Effect, String)>,
    /// The first server of the same host that gets the client's every request refused.
    pub(super) lost_to: Option<String>,
}

impl Usable {
    pub(super) fn count(client: Client, total: usize, findings: &[Finding]) -> Self {
        let mut harms = Vec::new();
        for finding in findings {
            let own = finding.harms.iter().find(|harm| harm.client == client);
            harms.extend(own.map(|harm| (finding, harm)));
        }
        let tools_at_worst = remaining(total, &harms);
        harms.retain(|(_, harm)| !harm.is_stale());
        let refusals = harms.iter().filter(|(_, harm)| harm.effect >= Effect::Call);
        let gravest = refusals.min_by_key(|(_, harm)| Reverse(harm.effect));
        Self {
            client,
            tools: remaining(total, &harms),
            tools_at_worst,
            loss: gravest.map(|(finding, harm)| (harm.effect, cause(finding))),
            lost_to: None,
        }
    }
}

/// How many of `total` tools the `harms` to one client leave it.
fn remaining(total: usize, harms: &[(&Finding, &Harm)]) -> usize {
    let mut is_usable = vec![true; total];
    for (finding, harm) in harms {
        let lost = match harm.effect {
            effect if effect >= Effect::List => return 0,
            // A client that only has its user choose among the tools cannot use those past its limit.
            _ if finding.is_of(&table::TOO_MANY_TOOLS) => finding.index..total,
            effect if effect >= Effect::Call => finding.index..finding.index + 1,
            _ => continue,
        };
        // A tool that only the second era lists has its place beyond the list.
        is_usable.get_mut(lost).unwrap_or_default().fill(false);
    }
    is_usable.iter().filter(|is_usable| **is_usable).count()
}

fn cause(finding: &Finding) -> String {
    match finding.tool.as_str() {
        "" => finding.rule.name.to_owned(),
        tool => format!("{} in `{tool}`", finding.rule.name),
    }
}
