//! The rule table as text: for `tooldef explain`, and as the manual's page.

use crate::report::{Block, Line, Report, Tone, group_by};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tooldef_core::rules::{Client, Evidence, Harm, Mend, RULES, Rule, StartUp, ToolPart};

/// The column at which the page wraps its prose.
const WIDTH: usize = 100;

const INTRODUCTION: &str = "\
# Client rules

<!-- Generated from table/ and clients/ in runtime/core/src by `cargo xtask explain --format markdown > docs/rules.md`. -->

What MCP clients refuse. [`tooldef lint`](lint.md) and [`tooldef test`](test.md) apply these rules, and
`tooldef explain RULE` prints one. A rule's table has all that it can cost a client. A finding names only what its own
case costs, and its severity is that of the worst effect on the chosen clients.

| Effect | Severity | Meaning |
|---|---|---|
| request refused | error | The model API answers 400, so every tool of every server is lost |
| all tools lost | error | The client refuses this server's whole list |
| tool dropped | error | The client leaves this tool out |
| calls fail | error | The tool is listed, but cannot be called |
| wrong result | error | The call succeeds, but the model is not given what the tool meant |
| degraded | warning | It is accepted, with meaning lost, warnings logged or a recommendation broken |
| old builds only | warning | Current builds accept it |

| Evidence | Meaning |
|---|---|
| measured | The client or its vendor's code was run, in the version that is named. [Clients](lint.md#clients) says how. |
| documented | A specification or the vendor's manual says so. The date is its revision, or the month in which it was read. |
| reported | It rests on bug reports, of which the latest is dated, or on the client's source. The client may have changed since. What rests only on reports over a year old is a warning, whatever its effect. |
| inferred | It follows from what is named, mostly from the SDK that a host is built on. |
| unchecked | The tool is past a limit of tooldef's own, or no call of it succeeded. |

## Overview

| Rule | Finds | Clients |
|---|---|---|
";

/// Every rule's name and summary.
pub(crate) fn overview() -> Report<'static> {
    let row = |rule: &&Rule| vec![Line::subject(rule.name), rule.summary.into()];
    Report::of([Block::paragraph("").table(Vec::new(), RULES.iter().map(row).collect())])
}

/// One rule, for people.
pub(crate) fn report(rule: &Rule) -> Report<'static> {
    let titled = |title| Block::heading(Line::toned(Tone::Strong, title));
    let hurts = alike(rule).into_iter().map(|harms| hurt_line(&harms));
    Report::of([
        Block::heading(Line::subject(rule.name).text(": ").text(rule.summary)),
        Block::paragraph("").field("Why", rule.reason).compact(),
        titled("Hurts").rows(hurts).compact(),
        Block::paragraph("")
            .field("Fix", format!("{}.", rule.fix))
            .field("Proxy", mend(rule))
            .compact(),
        titled("Sources").rows(rule.all_sources()),
    ])
}

/// Such as "sdk, in output: calls fail (error; measured) as of TypeScript 2.6.0".
fn hurt_line(harms: &[Harm]) -> Line {
    let harm = harms[0];
    let place = match harm.place {
        ToolPart::Anywhere => String::new(),
        place => format!(", in {}", place_name(place)),
    };
    let date = match harm.evidence {
        _ if harm.as_of.is_empty() => String::new(),
        Evidence::Inferred => format!(" from {}", as_of(harms)),
        _ => format!(" as of {}", as_of(harms)),
    };
    let weight = format!("{}; {}", harm.severity().name(), harm.evidence.name());
    let what = format!("{}{place}: {} ({weight})", clients(harms), effect(&harm));
    Line::from(what).then(Line::toned(Tone::Quiet, &date))
}

/// One rule, for machines.
pub(crate) fn json(rule: &Rule) -> Value {
    let harm = |harm: Harm| {
        json!({
            "client": harm.client.name(),
            "place": place_name(harm.place),
            "effect": harm.effect.phrase(),
            "severity": harm.severity().name(),
            "evidence": harm.evidence.name(),
            "as_of": harm.as_of,
            "limit": harm.limit,
        })
    };
    json!({
        "rule": rule.name,
        "summary": rule.summary,
        "reason": rule.reason,
        "fix": rule.fix,
        "mended": !matches!(rule.mend, Mend::Never(_)),
        "mend": mend(rule),
        "stops_a_derived_server": rule.start_up != StartUp::Continues,
        "harms": rule.harms().map(harm).collect::<Value>(),
        "sources": rule.all_sources(),
    })
}

/// The manual's page of all rules. `report`'s Markdown is for comments: it makes no links, and cuts a long page.
pub(crate) fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for rule in RULES.iter() {
        let (name, clients) = (rule.name, clients(&Vec::from_iter(rule.harms())));
        page += &format!("| [{name}](#{name}) | {} | {clients} |\n", rule.summary);
    }
    page.extend(RULES.iter().map(|rule| format!("\n{}", section(rule))));
    page
}

/// One rule's section of that page.
pub(crate) fn section(rule: &Rule) -> String {
    let mut text = format!("## {}\n\n", rule.name);
    text += &paragraph(&format!("{} {}", sentence(rule.summary), rule.reason));
    text += "| Clients | Where | Effect | Evidence | As of |\n|---|---|---|---|---|\n";
    for harms in alike(rule) {
        let harm = harms[0];
        let mut effect = effect(&harm);
        if harm.is_stale() {
            effect += " (only a warning)";
        }
        let (clients, as_of) = (clients(&harms), as_of(&harms));
        let (place, evidence) = (place_name(harm.place), harm.evidence.name());
        text += &format!("| {clients} | {place} | {effect} | {evidence} | {as_of} |\n");
    }
    text += "\n";
    text += &paragraph(&format!("**Fix:** {}.", rule.fix));
    text += &paragraph(&format!("**Proxy:** {}", mend(rule)));
    if rule.start_up != StartUp::Continues {
        text += &paragraph("**Start-up:** it can stop a server of derived tools.");
    }
    for source in rule.all_sources() {
        text += &format!("- <{source}>\n");
    }
    text
}

/// Whether the proxy mends `rule` and how, or why it cannot.
fn mend(rule: &Rule) -> String {
    match rule.mend {
        Mend::Always(edit) => format!("The proxy mends this with `--client`: {}.", edit.clause()),
        Mend::InMessage(how) => format!("The proxy mends this with `--client`: {how}."),
        Mend::IfRefused(edit) => format!(
            "The proxy mends this with `--client`, unless that client takes the tool as it is: {}.",
            edit.clause()
        ),
        Mend::Never(why) => format!("The proxy cannot mend this: {why}."),
    }
}

/// The harms of `rule`, grouped where only the client and the date differ. A harm is shown with its best evidence.
fn alike(rule: &Rule) -> Vec<Vec<Harm>> {
    let is_outdone = |harm: &Harm| {
        rule.harms().any(|other| {
            let covers = other.place == harm.place || other.place == ToolPart::Anywhere;
            (other.client, other.effect) == (harm.client, harm.effect)
                && covers
                && other.evidence < harm.evidence
        })
    };
    let shown = rule
        .harms()
        .filter(|harm| harm.evidence != Evidence::Inferred || !is_outdone(harm));
    group_by(shown, |harm| {
        let evidence = (harm.evidence.name(), harm.is_stale());
        (place_name(harm.place), effect(harm), evidence)
    })
}

fn effect(harm: &Harm) -> String {
    match harm.limit {
        Some(limit) => format!("{} above {limit}", harm.effect.phrase()),
        None => harm.effect.phrase().to_owned(),
    }
}

/// The versions and dates of the evidence for `harms`, each once.
fn as_of(harms: &[Harm]) -> String {
    let alike = group_by(harms, |harm| harm.as_of);
    let each: Vec<_> = alike.iter().map(|harms| harms[0].as_of).collect();
    each.join("; ")
}

fn clients(harms: &[Harm]) -> String {
    let hurt = BTreeSet::from_iter(harms.iter().map(|harm| harm.client));
    let names: Vec<_> = hurt.into_iter().map(Client::name).collect();
    if names.len() == Client::KNOWN.len() {
        "every client".to_owned()
    } else {
        names.join(", ")
    }
}

fn place_name(place: ToolPart) -> &'static str {
    match place {
        ToolPart::Anywhere => "anywhere",
        ToolPart::Input => "input",
        ToolPart::InputOutline => "input root",
        ToolPart::Output => "output",
        ToolPart::UsedOutput => "output in use",
        ToolPart::OutputOutline => "output root",
    }
}

/// A clause of the table as a sentence.
fn sentence(clause: &str) -> String {
    let mut sentence = format!("{clause}.");
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// `prose` in lines, and an empty one.
fn paragraph(prose: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in prose.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n") + "\n\n"
}
