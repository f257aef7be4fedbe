//! Writes what the calls have shown.

pub(crate) mod dry_run;
mod gaps;

use super::ServerTrial;
use super::record::Observation;
use super::select::SkipReason;
use crate::input::json;
use crate::lint::{self, Policy, group, mending};
use crate::output::{self, count};
use crate::report::{Block, Line, Occurrence, Report, group_by, with_server};
use crate::settings::Settings;
use crate::source::SourceArgs;
use serde_json::{Value, json};
use tooldef_core::rules::table::SERVER_CRASH;

/// The characters of a call's arguments that are shown, but for JSON. A string at its bound can have 100,000.
const ARGUMENTS_SHOWN: usize = 2_000;

/// How many findings of one rule get the command that repeats them, without `--verbose`.
const COMMANDS_SHOWN: usize = 3;

/// The findings of one run.
pub(crate) struct TrialReport<'a> {
    pub(crate) servers: &'a [ServerTrial],
    pub(crate) policy: &'a Policy,
    pub(crate) source: &'a SourceArgs,
    pub(crate) settings: &'a Settings,
    /// Whether the run had several servers, so that each entry must name its own.
    pub(crate) has_several: bool,
}

impl TrialReport<'_> {
    /// Whether a finding makes the exit code 1.
    pub(crate) fn failed(&self) -> bool {
        self.servers
            .iter()
            .any(|server| server.tally.fails(self.policy))
    }

    /// A run in which no call of a server has succeeded shows nothing about it, and must not pass.
    pub(crate) fn has_judged_each_server(&self) -> bool {
        !self
            .servers
            .iter()
            .any(|server| self.lacks_a_result(server))
    }

    fn lacks_a_result(&self, server: &ServerTrial) -> bool {
        let is_excused =
            server.is_left_out() && self.servers.iter().any(|other| other.judged() > 0);
        server.judged() == 0 && !is_excused
    }

    pub(crate) fn write<'r>(&'r self, report: &mut Report<'r>) {
        for server in self.servers {
            if self.has_several && !server.findings.is_empty() {
                report.push(Block::heading(Line::subject(&server.list.name)));
            }
            self.write_findings(server, report);
            report.push(self.summary(server));
            let mut table = "test".to_owned();
            if self.has_several {
                table = format!("servers.{}.test", gaps::toml_key(&server.list.name));
            }
            // A host's own file has no such table.
            if self.settings.host.is_none() {
                let table = self.settings.full_key(&table);
                report.extend(gaps::settings_to_paste(server, &table));
            }
        }
    }

    /// A block for each rule, and the command that mends what the proxy can.
    pub(crate) fn write_findings<'r>(&'r self, server: &'r ServerTrial, report: &mut Report<'r>) {
        let verbose = self.policy.verbose;
        for alike in group_by(&server.findings, |seen| {
            (seen.finding.rule.name, seen.finding.severity().name())
        }) {
            let mut findings: Vec<_> = alike.iter().map(|seen| seen.finding.clone()).collect();
            for (finding, seen) in findings.iter_mut().zip(&alike) {
                finding.message = split_message(seen).0.to_owned();
            }
            let mut block = lint::rule_block(&Vec::from_iter(&findings), verbose);
            let calls = alike.iter().filter(|seen| !seen.arguments.is_null());
            for seen in calls.take(if verbose { usize::MAX } else { COMMANDS_SHOWN }) {
                let command = self.shown_command(server, seen);
                block = block.field("repeat", Line::default().name(&command));
                block = block.rows(split_message(seen).1.lines());
            }
            let occurrence = move |seen: &&Observation| self.occurrence(server, seen);
            report.push(block.occurrences(move || alike.iter().map(occurrence).collect()));
        }
        let all: Vec<_> = server.findings.iter().map(|seen| &seen.finding).collect();
        let (list, clients) = (&server.list, &self.policy.clients);
        let source = mending::source_words(list, self.source, self.settings, self.has_several);
        report.extend(mending::advice_block(&all, &list.tools, clients, &source));
    }

    fn occurrence(&self, server: &ServerTrial, seen: &Observation) -> Occurrence {
        let (finding, command) = (&seen.finding, self.shown_command(server, seen));
        let place = match (finding.tool.as_str(), finding.pointer.as_str()) {
            ("", _) => "the server".to_owned(),
            (tool, "") => tool.to_owned(),
            (tool, pointer) => format!("{tool}, at {pointer}"),
        };
        let harms = group::harms(finding.harms.iter().copied());
        let (message, fix) = (&finding.message, &finding.fix);
        Occurrence {
            title: format!("{} in {place}", finding.rule.name),
            message: format!("{message}\nhurts: {harms}\nfix: {fix}\nrepeat: {command}"),
            location: None,
        }
    }

    /// The command that shows a finding again.
    fn command(&self, server: &ServerTrial, seen: &Observation) -> String {
        let own: &[&str] = match &seen.arguments {
            _ if seen.is_of_lint() => &["lint"],
            Value::Null => &["test"],
            arguments => &["call", &seen.finding.tool, &arguments.to_string()],
        };
        let mut words: Vec<_> = own.iter().map(ToString::to_string).collect();
        words.extend(seen.setup.words());
        words.extend(self.source.words_for(&server.list.name));
        json::exact_prose(&output::command_line(&words)).into_owned()
    }

    /// [`Self::command`] for people.
    fn shown_command(&self, server: &ServerTrial, seen: &Observation) -> String {
        let command = self.command(server, seen);
        match command.chars().count() {
            ..=ARGUMENTS_SHOWN => command,
            characters => {
                format!("the command has {characters} characters, so only --format json has it")
            }
        }
    }

    /// "140 calls to 9 of 12 tools, 8 with a result judged; 2 errors, 1 warning", and what was not tested.
    fn summary(&self, server: &ServerTrial) -> Block<'static> {
        let called = server.tools.iter().filter(|tool| tool.calls > 0).count();
        let calls = count(server.tools.iter().map(|tool| tool.calls).sum(), "call");
        let (tools, judged) = (count(server.tools.len(), "tool"), server.judged());
        let mut verdict = server.tally.text(self.policy);
        if self.lacks_a_result(server) {
            verdict = format!("failed, as no call succeeded ({verdict})");
        }
        let reached = server.tools.iter().filter(|tool| tool.is_reached).count();
        let doubtful = match judged - reached {
            0 => String::new(),
            doubtful => format!(" ({doubtful} only with a text that reads as a failure)"),
        };
        let mut headline = Line::subject(&server.list.name);
        if let Some(old) = &server.compared_with {
            headline = headline.text(", compared with ").name(old);
        }
        let counts = format!(
            ": {calls} to {called} of {tools}, {judged} with a result judged{doubtful}; {verdict}"
        );
        Block::summary(headline.text(&counts)).rows(gaps::of(server, self.policy.verbose))
    }

    pub(crate) fn to_json(&self) -> Value {
        let (mut findings, mut tools) = (Vec::new(), Vec::new());
        for server in self.servers {
            let named = |entry| with_server(entry, self.has_several.then_some(&server.list.name));
            for seen in &server.findings {
                let mut entry = seen.finding.to_json();
                entry["arguments"] = seen.arguments.clone();
                entry["setup"] = json!(seen.setup.calls);
                entry["command"] = self.command(server, seen).into();
                findings.push(named(entry));
            }
            for tool in &server.tools {
                let mut entry = tool_json(&tool.name, tool.skipped.as_ref());
                (entry["calls"], entry["succeeded"]) = (tool.calls.into(), tool.succeeded.into());
                entry["reached"] = tool.is_reached.into();
                if let Some((name, _)) = &tool.obstacle {
                    entry["obstacle"] = json!(name);
                }
                if let Some(text) = gaps::same_text(tool) {
                    entry["only_text"] = text.into();
                }
                tools.push(named(entry));
            }
        }
        json!({"findings": findings, "tools": tools})
    }
}

/// The message of a finding, and apart from it the lines that a crashed server has last written.
fn split_message(seen: &Observation) -> (&str, &str) {
    let message = seen.finding.message.as_str();
    match message.split_once('\n') {
        Some(parts) if seen.finding.is_of(&SERVER_CRASH) => parts,
        _ => (message, ""),
    }
}

fn shown_arguments(arguments: &Value) -> String {
    output::clip(&output::redact(&arguments.to_string()), ARGUMENTS_SHOWN)
}

fn tool_json(name: &str, skipped: Option<&SkipReason>) -> Value {
    let mut entry = json!({"name": name, "calls": 0, "succeeded": 0, "skipped": skipped.is_some()});
    if let Some(reason) = skipped {
        entry["reason"] = reason.to_string().into();
    }
    entry
}
