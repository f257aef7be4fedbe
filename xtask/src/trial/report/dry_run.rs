//! Writes the calls that `--dry-run` would make.

use super::{gaps, shown_arguments, tool_json};
use crate::output::count;
use crate::report::{Block, Line, Report, with_server};
use crate::trial::Run;
use crate::trial::select::name;
use serde_json::{Value, json};

pub(crate) fn write(runs: &[Run<'_>], report: &mut Report<'_>) {
    let line = |name: &str, arguments| {
        Line::default().name(&format!("{name} {}", shown_arguments(arguments)))
    };
    for run in runs {
        let setup = run.setup.iter();
        let mut calls = Vec::from_iter(setup.map(|call| line(&call.tool, &call.arguments)));
        let (mut skipped, mut may_learn) = (Vec::new(), false);
        for tool in run.planned() {
            let name = name(&tool.definition);
            match &tool.plan {
                Ok(plan) => calls.extend(plan.calls.iter().map(|call| line(name, call))),
                Err(reason) => skipped.push((name, reason)),
            }
            may_learn |= tool.takes_learned && tool.needs_arguments();
        }
        let counts = format!(": {} planned, and none made", count(calls.len(), "call"));
        let learning = "a run also puts values that other tools return in place of made-up ones";
        let summary = Block::summary(Line::subject(run.name()).text(&counts))
            .rows(may_learn.then_some(learning))
            .rows(gaps::skip_lines(skipped, true));
        report.extend((!calls.is_empty()).then(|| Block::paragraph("").rows(calls)));
        report.push(summary);
    }
}

pub(crate) fn to_json(runs: &[Run<'_>]) -> Value {
    let (mut tools, mut setup) = (Vec::new(), Vec::new());
    for run in runs {
        let named = |entry| with_server(entry, (runs.len() > 1).then_some(&run.caller.list.name));
        setup.extend(run.setup.iter().map(|call| named(json!(call))));
        for tool in run.planned() {
            let plan = tool.plan.as_ref();
            let mut entry = tool_json(name(&tool.definition), plan.err());
            entry["planned"] = plan.map_or(json!([]), |plan| json!(plan.calls));
            tools.push(named(entry));
        }
    }
    json!({"findings": [], "tools": tools, "setup": setup})
}
