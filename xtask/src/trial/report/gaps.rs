//! Says what the calls have left untested, and how to reach it.

use super::shown_arguments;
use crate::output::{self, clip, count};
use crate::report::{Block, group_by, some_of};
use crate::trial::select::SkipReason;
use crate::trial::{ServerTrial, ToolTrial};
use std::collections::BTreeMap;

/// The characters of a tool's own text that a report quotes.
const TEXT_SHOWN: usize = 200;

/// How many tools are named in one line without `--verbose`.
const TOOLS_SHOWN: usize = 100;

/// One line for each kind of gap.
pub(super) fn of(server: &ServerTrial, verbose: bool) -> Vec<String> {
    let having = |is_meant: fn(&&ToolTrial) -> bool| server.tools.iter().filter(is_meant);
    let names = |tools: &[&ToolTrial]| names(tools.iter().map(|tool| tool.name.as_str()), verbose);
    let mut gaps = Vec::new();
    for tools in group_by(having(|tool| tool.is_unreached()), |tool| {
        let own_line = verbose.then_some(&tool.name);
        (&tool.obstacle, tool.succeeded > 0, own_line)
    }) {
        let (first, names) = (tools[0], names(&tools));
        let what = match first.succeeded {
            0 => format!("no call of {names} succeeded"),
            _ => format!("every \"success\" of {names} is a short text that reads as a failure"),
        };
        let why = match &first.obstacle {
            Some((name, _)) => &format!("the likely obstacle is `{name}`"),
            None => "it may need other `values`, or data from a `setup` call",
        };
        let said = shown(first.first_words());
        gaps.push(format!("{what}; {why}; `{}` said: {said}", first.name));
    }
    let alike = having(|tool| tool.is_reached && same_text(tool).is_some());
    for tools in group_by(alike, |tool| &tool.only_text) {
        let (names, text) = (names(&tools), shown(tools[0].first_words()));
        gaps.push(format!(
            "every success of {names} is the same short text: {text}"
        ));
    }
    // The Python SDK answers a result that breaks its schema with an error that looks like the tool's own.
    let mut partly_failed = Vec::new();
    for tool in having(|tool| tool.is_reached) {
        match &tool.first_failure {
            Some((arguments, error)) if verbose => {
                let (failed, name) = (count(tool.calls - tool.succeeded, "call"), &tool.name);
                let (arguments, error) = (shown_arguments(arguments), shown(error));
                gaps.push(format!(
                    "{failed} of `{name}` failed; the first, with {arguments}, said: {error}"
                ));
            }
            Some(_) => partly_failed.push(tool),
            None => {}
        }
    }
    if !partly_failed.is_empty() {
        let tools = names(&partly_failed);
        gaps.push(format!(
            "some calls failed, and `--verbose` shows the first of each tool: {tools}"
        ));
    }
    let cut: Vec<_> = having(|tool| tool.calls > 0 && tool.left_out > 0).collect();
    if !cut.is_empty() {
        let cases = count(cut.iter().map(|tool| tool.left_out).sum(), "case");
        gaps.push(format!(
            "`--calls` or `--timeout` left no room for {cases}: {}",
            names(&cut)
        ));
    }
    let tools = server.tools.iter();
    let skipped = tools.filter_map(|tool| Some((tool.name.as_str(), tool.skipped.as_ref()?)));
    gaps.extend(skip_lines(skipped.collect(), verbose));
    gaps
}

/// The settings that give a value to each likely obstacle. `table` is the key of the server's `test` table.
pub(super) fn settings_to_paste(server: &ServerTrial, table: &str) -> Option<Block<'static>> {
    let mut lines = BTreeMap::new();
    for (name, made_up) in server.tools.iter().flat_map(|tool| &tool.obstacle) {
        let value = match toml::Value::try_from(made_up) {
            Ok(value) if !made_up.is_string() => value,
            _ => "...".into(),
        };
        let line = format!("\n{} = {value}", toml_key(name));
        lines.entry(name).or_insert(line);
    }
    let lines = String::from_iter(lines.into_values());
    let block = Block::paragraph("To reach more tools, add real values to those of the settings:");
    (!lines.is_empty()).then(|| block.code("toml", format!("[{table}.values]{lines}")))
}

pub(super) fn toml_key(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if !name.is_empty() && name.chars().all(is_plain) {
        name.to_owned()
    } else {
        toml::Value::from(name).to_string()
    }
}

/// The message that every success has been, whatever the arguments.
pub(super) fn same_text(tool: &ToolTrial) -> Option<&str> {
    let is_data = |text: &str| text.starts_with(['{', '[']);
    tool.only_text
        .as_deref()
        .filter(|text| tool.succeeded > 1 && !is_data(text) || !tool.is_reached)
}

fn shown(text: &str) -> String {
    let line = Vec::from_iter(output::redact(text).split_whitespace()).join(" ");
    clip(&line, TEXT_SHOWN)
}

fn names<'n>(names: impl Iterator<Item = &'n str>, verbose: bool) -> String {
    let quoted: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let most = (!verbose).then_some(TOOLS_SHOWN);
    some_of(quoted.iter().map(String::as_str), most)
}

/// A line for each reason that the `skipped` tools have.
pub(super) fn skip_lines(skipped: Vec<(&str, &SkipReason)>, verbose: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for tools in group_by(skipped, |(_, reason)| *reason) {
        let (_, reason) = tools[0];
        let advice = match reason {
            SkipReason::MayWrite | SkipReason::Destructive => {
                "; include one with `--tool NAME`, or in `test.include` in the settings"
            }
            SkipReason::OpenWorld => "; include one with `--tool NAME`, or all with `--open-world`",
            _ => "",
        };
        let names = names(tools.iter().map(|(name, _)| *name), verbose);
        lines.push(format!("skipped, as {reason}: {names}{advice}"));
    }
    lines
}
