//! The end of the report on a host's servers: one table of servers by clients, the culprits, and the fix for each.

mod entry;
mod fix;

use super::usable::Usable;
use super::{LintReport, Linted};
use crate::report::{Block, Line, Report, Tone, group_by};
use crate::settings::{Host, HostEntry, HostKind};
use serde::Serialize;
use serde_json::Value;
use std::collections::HashMap;
use tooldef_core::rules::{Client, Effect};

/// A server that costs a client tools.
#[derive(Serialize)]
pub(super) struct Culprit {
    server: String,
    /// The clients that lose tools to it.
    clients: Vec<&'static str>,
    /// The keys of its entry that put the proxy in front of it, if that helps.
    proxy: Option<Value>,
    #[serde(skip)]
    losses: Vec<String>,
    #[serde(skip)]
    advice: String,
}

/// The culprits, in the order of the host's file. `lists` must count only what each server loses by its own faults.
pub(super) fn culprits(host: &Host, lists: &[Linted<'_>], clients: &[Client]) -> Vec<Culprit> {
    let culprit = |entry: &HostEntry| {
        let linted = lists.iter().find(|linted| linted.list.name == entry.name)?;
        Culprit::of(linted, host.kind, entry, clients)
    };
    host.entries.iter().filter_map(culprit).collect()
}

/// A request to a model holds the tools of all servers, so a fault that gets it refused costs them all.
pub(super) fn spread_losses(lists: &mut [Linted<'_>]) {
    let mut first_refused = HashMap::new();
    for Linted { list, usable, .. } in lists.iter() {
        for usable in usable {
            if let Some((Effect::Request, _)) = usable.loss {
                first_refused.entry(usable.client).or_insert(&list.name);
            }
        }
    }
    for usable in lists.iter_mut().flat_map(|linted| &mut linted.usable) {
        if let Some(&server) = first_refused.get(&usable.client) {
            (usable.tools, usable.lost_to) = (0, Some(server.clone()));
        }
    }
}

impl LintReport<'_> {
    pub(super) fn write_host(&self, host: &Host, report: &mut Report<'_>) {
        report.extend(self.culprits.iter().map(|one| one.block(host.kind)));
        let mut header = vec!["server".to_owned(), "tools".to_owned()];
        header.extend(self.policy.clients.iter().map(Client::to_string));
        let rows = host.entries.iter().filter_map(|entry| self.row(entry));
        report.push(Block::summary("").table(header, rows.collect()));
    }

    /// The row of a server in the table, unless the run has chosen others.
    fn row(&self, entry: &HostEntry) -> Option<Vec<Line>> {
        let name = &entry.name;
        let is_culprit = self.culprits.iter().any(|culprit| culprit.server == *name);
        let tone = if is_culprit { Tone::Bad } else { Tone::Plain };
        let mut row = vec![Line::default().name(name)];
        if let Some(linted) = self.lists.iter().find(|linted| linted.list.name == *name) {
            let total = linted.list.tools.len();
            row.push(Line::toned(tone, &total.to_string()));
            let cells = linted.usable.iter().map(|usable| cell(usable, total));
            row.extend(cells.map(|cell| Line::toned(tone, &cell)));
        } else if self.unread.iter().any(|one| one.name == *name) {
            row.push("failed".into());
        } else if let Some(skip) = &entry.skip {
            row.push(skip.label().into());
        } else if self.source.is_chosen(name) {
            row.push("not checked".into());
        } else {
            return None;
        }
        Some(row)
    }
}

fn cell(usable: &Usable, total: usize) -> String {
    match (&usable.loss, &usable.lost_to) {
        _ if total == 0 => "no tools".to_owned(),
        (None, None) if usable.tools == total => "all".to_owned(),
        // A fault of its own would remain when the other server is mended, so the other is blamed only without one.
        (None, Some(culprit)) => format!("0, due to {culprit}"),
        _ => format!("{} of {total}", usable.tools),
    }
}

impl Culprit {
    fn of(
        linted: &Linted<'_>,
        kind: HostKind,
        entry: &HostEntry,
        clients: &[Client],
    ) -> Option<Self> {
        let server = &linted.list.name;
        let mut hurt = Vec::new();
        for usable in &linted.usable {
            if let Some((effect, cause)) = &usable.loss {
                let what = match effect {
                    Effect::Request => "the tools of every server",
                    _ if usable.tools == 0 => "all of its tools",
                    _ => "some of its tools",
                };
                hurt.push((usable.client.name(), format!("{what}: {cause}")));
            }
        }
        if hurt.is_empty() {
            return None;
        }
        let mut losses = Vec::new();
        for alike in group_by(&hurt, |(_, what)| what) {
            let names: Vec<_> = alike.iter().map(|(client, _)| *client).collect();
            let (names, what) = (names.join(", "), &alike[0].1);
            losses.push(format!("`{server}` costs {names} {what}"));
        }
        let (flags, mut advice) = fix::find(linted, clients);
        let mut proxy = None;
        if let Some((keys, steps)) = flags.and_then(|flags| entry::with_proxy(kind, entry, flags)) {
            advice = format!("{advice} {steps}");
            proxy = Some(keys);
        }
        Some(Self {
            server: server.clone(),
            clients: hurt.iter().map(|(client, _)| *client).collect(),
            proxy,
            losses,
            advice,
        })
    }

    fn block(&self, kind: HostKind) -> Block<'static> {
        let loss = |loss: &String| Line::toned(Tone::Bad, "culprit:").text(" ").text(loss);
        let block = Block::paragraph("")
            .rows(self.losses.iter().map(loss))
            .row(&self.advice);
        let Some(keys) = &self.proxy else {
            return block;
        };
        let (language, text) = entry::text(kind, &self.server, keys);
        block.code(language, text)
    }
}
