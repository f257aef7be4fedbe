//! Groups repeats, so that a report on many tools stays short.

use crate::output::count;
use crate::report::{Block, Line, first_few, group_by, some_of};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use tooldef_core::rules::{Finding, Harm};

/// How many places of one rule, and how many tools at one place, are named without `--verbose`.
const PLACES_SHOWN: usize = 5;
const TOOLS_SHOWN: usize = 3;

/// Who is hurt and how, as in "sdk (calls fail; measured), claude, cursor (calls fail; reported)".
pub(crate) fn harms(harms: impl IntoIterator<Item = Harm>) -> String {
    // The date of an old report is shown, as it is why a refusal is only a warning.
    let evidence = |harm: &Harm| {
        if harm.is_stale() {
            format!("last reported {}", harm.as_of)
        } else {
            harm.evidence.name().to_owned()
        }
    };
    let how = |harm: &Harm| format!("({}; {})", harm.effect.phrase(), evidence(harm));
    let phrase = |alike: &Vec<Harm>| {
        let clients: Vec<_> = alike.iter().map(|harm| harm.client.name()).collect();
        format!("{} {}", clients.join(", "), how(&alike[0]))
    };
    Vec::from_iter(group_by(harms, how).iter().map(phrase)).join(", ")
}

/// The findings of each rule and severity, errors first.
pub(crate) fn by_rule<'a>(findings: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
    let mut groups = group_by(findings.iter().copied(), |finding| {
        (finding.rule.name, finding.severity().name())
    });
    groups.sort_by_key(|findings| Reverse(findings[0].severity()));
    groups
}

/// The findings of one rule and severity.
pub(crate) fn rule_block<'r>(findings: &[&Finding], verbose: bool) -> Block<'r> {
    let first = findings[0];
    let is_uniform = findings
        .iter()
        .all(|finding| finding.message == first.message);
    let heading = if is_uniform {
        &first.message
    } else {
        first.rule.summary
    };
    let mut block = Block::finding(first.severity(), first.rule.name, heading);

    let places = group_by(findings, |finding| (&finding.pointer, &finding.message));
    let (shown, rest) = first_few(&places, (!verbose).then_some(PLACES_SHOWN));
    for place in shown {
        let names = place.iter().map(|finding| finding.tool.as_str());
        let tools = some_of(names, (!verbose).then_some(TOOLS_SHOWN));
        let mut line = match place[0].pointer.as_str() {
            "" if tools.is_empty() => Line::from("in the server"),
            "" => Line::from("in ").name(&tools),
            pointer => Line::default().name(pointer).text(" in ").name(&tools),
        };
        if !is_uniform {
            line = line.text(": ").text(&place[0].message);
        }
        block = block.row(line);
    }
    if !rest.is_empty() {
        let tools: HashSet<_> = rest.iter().flatten().map(|finding| finding.index).collect();
        let (more, tools) = (rest.iter().flatten().count(), count(tools.len(), "tool"));
        block = block.row(format!("and {more} more in {tools}; --verbose lists them"));
    }

    block = block.field("hurts", harms(worst_harms(findings)));
    for same_fix in group_by(shown.iter().map(|place| &place[0].fix), |fix| *fix) {
        block = block.field("fix", same_fix[0]);
    }
    block
}

/// The worst that each client suffers from any of `findings`.
fn worst_harms(findings: &[&Finding]) -> impl Iterator<Item = Harm> {
    let mut worst = BTreeMap::new();
    for harm in findings.iter().flat_map(|finding| &finding.harms) {
        let known = worst.entry(harm.client).or_insert(*harm);
        if harm.effect > known.effect {
            *known = *harm;
        }
    }
    worst.into_values()
}
