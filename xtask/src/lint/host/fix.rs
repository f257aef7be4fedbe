//! Finds the flags with which the proxy mends a server, by doing to its tools what the proxy would.

use crate::input::json;
use crate::lint::usable::Usable;
use crate::lint::{Linted, mending};
use serde_json::Value;
use tooldef_core::adapt::Adapter;
use tooldef_core::patch::{Kit, Listing, Options};
use tooldef_core::rules::{self, Client, Finding, Severity};

/// The flags with which the proxy helps, if any do, and a sentence about how far.
pub(super) fn find(linted: &Linted<'_>, clients: &[Client]) -> (Option<Vec<&'static str>>, String) {
    let Some((flags, mends_all)) = best_flags(linted, clients) else {
        let advice = match Adapter::new(clients) {
            Ok(_) => "The proxy does not mend this. Turn off the server, or some of its tools, in the host.".to_owned(),
            Err(conflict) => format!("No one entry mends this, as {conflict}."),
        };
        return (None, advice);
    };
    // One server's tools do not show all that remains, such as the number of all the servers' tools.
    let remains = |finding: &Finding| !finding.is_mended() && finding.severity() == Severity::Error;
    let extent = if mends_all && !linted.findings.iter().any(remains) {
        "this"
    } else {
        "part of this"
    };
    (Some(flags), format!("The proxy mends {extent}."))
}

/// The fewest flags that give `clients` the most tools, and whether that is all of them. `None` if nothing helps.
fn best_flags(linted: &Linted<'_>, clients: &[Client]) -> Option<(Vec<&'static str>, bool)> {
    let tools = &linted.list.tools;
    let plain = through_the_proxy(tools, Options::default())?;
    let is_still_hurt = |client: &Client| usable(linted, &plain, &[*client], false) < tools.len();
    let still_hurt: Vec<_> = clients.iter().copied().filter(is_still_hurt).collect();

    let mut portable = Options::default();
    portable.convert.portable = true;
    let adapting = |clients| Options {
        clients,
        ..Options::default()
    };
    // The form that one client needs can hurt another, which must then be named too.
    let (for_the_hurt, for_all) = (adapting(still_hurt), adapting(clients.to_vec()));
    let (mut best, mut most) = (None, usable(linted, tools, clients, false));
    for options in [Options::default(), portable, for_the_hurt, for_all] {
        let listed = through_the_proxy(tools, options.clone()).unwrap_or_default();
        let usable = usable(linted, &listed, clients, !options.clients.is_empty());
        if usable > most {
            (best, most) = (Some(options), usable);
        }
    }
    let best = best?;
    let mut flags = Vec::from_iter(best.convert.portable.then_some("--portable"));
    for client in best.clients {
        flags.extend(["--client", client.name()]);
    }
    if linted.findings.iter().any(mending::needs_old_era) {
        flags.extend(mending::OLD_ERA);
    }
    Some((flags, most == tools.len() * clients.len()))
}

/// The tools that the proxy lists with `options`, unless it refuses those.
fn through_the_proxy(tools: &[Value], options: Options) -> Option<Vec<Value>> {
    let (kit, digits) = (Kit::new(options).ok()?, json::digits().clone());
    let listed = |tool: &Value| match kit.prepare(tool.clone(), &digits).listing {
        Listing::Listed { definition, .. } => Some(definition),
        Listing::Hidden | Listing::LeftOut(_) => None,
    };
    Some(tools.iter().filter_map(listed).collect())
}

/// How many of `tools` each of `clients` can use, added up, if the server of `linted` lists them.
fn usable(linted: &Linted<'_>, tools: &[Value], clients: &[Client], mends_messages: bool) -> usize {
    let mut findings = rules::check_servers(&[(&linted.list.name, tools)], clients).concat();
    let stays =
        |finding: &&Finding| finding.is_around_tools() && !(mends_messages && finding.is_mended());
    findings.extend(linted.findings.iter().filter(stays).cloned());
    let count = |client: &Client| Usable::count(*client, tools.len(), &findings).tools;
    clients.iter().map(count).sum()
}
