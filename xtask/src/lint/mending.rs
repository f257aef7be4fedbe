//! Names the whole command that mends findings without a change to the server.

use crate::output::{self, count};
use crate::report::Block;
use crate::settings::{Launch, Program, Settings, Transport};
use crate::source::{SourceArgs, ToolList, without_secrets};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;
use tooldef_core::adapt::Adapter;
use tooldef_core::rules::{Client, Edit, Finding, Mend, REVISIONS, Severity, table};

/// The proxy's flag that keeps clients to the era of `initialize`.
pub(super) const OLD_ERA: [&str; 2] = ["--protocol", REVISIONS[1]];

/// Whether the proxy mends `finding` only with [`OLD_ERA`].
pub(super) fn needs_old_era(finding: &Finding) -> bool {
    finding.is_of(&table::PROBE_UNANSWERED) || finding.is_of(&table::STATELESS_LIST_FAILS)
}

/// The advice, if the proxy mends any of the `findings` that `tools` have for the `chosen` clients. `source` has the
/// arguments that name the server, where they are known.
pub(crate) fn advice_block(
    findings: &[&Finding],
    tools: &[Value],
    chosen: &[Client],
    source: &[String],
) -> Option<Block<'static>> {
    let (name, source) = command_and_source(source);
    // `migrate` sees only the tools.
    let is_mended =
        |finding: &Finding| finding.is_mended() && (name == "proxy" || !finding.is_around_tools());
    let bars_every_tool = |finding: &&Finding| {
        finding.is_around_tools() && finding.severity() == Severity::Error && !is_mended(finding)
    };
    if findings.iter().any(bars_every_tool) {
        return None;
    }
    let mut mended = findings.to_vec();
    mended.retain(|finding| is_mended(finding));
    let mut clients = BTreeSet::from_iter(mended.iter().flat_map(|finding| finding.clients()));
    // The form that one client needs can hurt another: Gemini refuses the `type` list that OpenAI strict gets.
    if chosen != Client::DEFAULT {
        clients.extend(chosen);
    }
    // Clients that cannot be served together each get a command.
    let mut groups: Vec<Vec<Client>> = Vec::new();
    for client in clients {
        let admits =
            |group: &&mut Vec<Client>| Adapter::new(&[&group[..], &[client]].concat()).is_ok();
        match groups.iter_mut().find(admits) {
            Some(group) => group.push(client),
            None => groups.push(vec![client]),
        }
    }
    let which = match mended.len() {
        0 => return None,
        1 if findings.len() == 1 => "this".to_owned(),
        all if all == findings.len() => "these".to_owned(),
        some => format!("{some} of these {}", count(findings.len(), "finding")),
    };
    let mut advice = Block::paragraph(format!("To mend {which} without changing the server:"));
    let mut protocol = String::new();
    if mended.iter().any(|finding| needs_old_era(finding)) {
        protocol = format!(" {}", OLD_ERA.join(" "));
    }
    for group in groups {
        let clients: Vec<_> = group.iter().map(|client| client.name()).collect();
        advice = advice.command(format!(
            "tooldef {name} --client {}{protocol} {source}",
            clients.join(",")
        ));
    }
    let lost = mended
        .iter()
        .filter(|finding| costs_its_tool(finding, tools));
    let lost: BTreeSet<_> = lost.map(|finding| finding.index).collect();
    if !lost.is_empty() {
        let lost = count(lost.len(), "tool");
        advice = advice.row(format!(
            "That leaves out {lost}, which only the server can mend."
        ));
    }
    Some(advice)
}

/// Whether adapting ends `finding` only by leaving its tool out.
fn costs_its_tool(finding: &Finding, tools: &[Value]) -> bool {
    let may_leave_out = match finding.rule.mend {
        Mend::Always(Edit::LeaveOutTool) => return true,
        Mend::Always(Edit::SetRootType | Edit::RemoveField) => true,
        _ => false,
    };
    match (Adapter::new(&[Client::Spec]), tools.get(finding.index)) {
        (Ok(adapter), Some(tool)) if may_leave_out => adapter.adapt(tool).is_err(),
        _ => false,
    }
}

/// The arguments that name the source of `list` alone, without the settings, which the proxy does not read. There are
/// none for a server that needs the settings to be built or to have its command filled in.
pub(crate) fn source_words(
    list: &ToolList,
    args: &SourceArgs,
    settings: &Settings,
    has_several: bool,
) -> Vec<String> {
    if !args.is_from_settings() {
        if !has_several {
            return args.words();
        }
        return Vec::from_iter(Some(list.name.clone()).filter(|name| Path::new(name).exists()));
    }
    match settings.server(&list.name).map(|server| &server.transport) {
        Some(Transport::Http { url, headers }) => remote_words(url, headers),
        Some(Transport::Stdio(Launch {
            program: Program::Command(program),
            args,
            ..
        })) => {
            let words = [&["--".to_owned(), program.clone()], args.as_slice()].concat();
            if words.iter().any(|word| word.contains("${")) {
                return Vec::new();
            }
            without_secrets(&words)
        }
        _ => Vec::new(),
    }
}

/// The proxy's arguments for a remote server, without secrets.
pub(super) fn remote_words(url: &str, headers: &[(String, String)]) -> Vec<String> {
    let mut words = without_secrets(&["--url", url]);
    for (name, value) in headers {
        let header = if output::is_reference(value) {
            format!("{name}: {value}")
        } else {
            format!("{name}: [redacted {name}]")
        };
        words.extend(["--header".to_owned(), header]);
    }
    words
}

/// A server goes behind the proxy. For a saved list, `migrate` shows what the proxy would do.
fn command_and_source(source: &[String]) -> (&'static str, String) {
    let dashes = source.iter().position(|word| word == "--");
    let (flags, server) = source.split_at(dashes.unwrap_or(source.len()));
    let remote = flags
        .chunks(2)
        .filter(|pair| matches!(pair[0].as_str(), "--url" | "--header"));
    let remote: Vec<_> = remote.flatten().cloned().collect();
    let (name, source) = match source {
        [] => ("proxy", vec!["--".to_owned(), "COMMAND".to_owned()]),
        _ if !server.is_empty() => ("proxy", server.to_vec()),
        _ if !remote.is_empty() => ("proxy", remote),
        _ => ("migrate", source.to_vec()),
    };
    let source = shlex::try_join(source.iter().map(String::as_str)).unwrap_or_default();
    (name, source)
}
