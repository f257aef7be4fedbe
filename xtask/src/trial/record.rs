//! What the calls have shown, for each tool and each server.

use super::caller::{CallOutcome, Caller};
use super::learn::names::{is_identifier, words};
use super::plan::CallPlan;
use super::select::{self, SkipReason};
use super::{Setup, shrink, wording};
use crate::lint::{Baseline, BaselineEntry, Policy, Tally};
use crate::source::ToolList;
use crate::unused::Unused;
use serde_json::Value;
use std::cmp::Reverse;
use tooldef_core::rules::{
    self, Client, Effect, Finding, ResultChecker, ResultFinding, Severity, table,
};

/// What the calls to one server have shown.
pub(crate) struct ServerTrial {
    pub(crate) list: ToolList,
    /// The old server, once its answers have been compared with this one's.
    pub(super) compared_with: Option<String>,
    /// Those of `lint`, of the server as a whole, and of each tool.
    pub(super) findings: Vec<Observation>,
    pub(super) tools: Vec<ToolTrial>,
    pub(super) tally: Tally,
}

/// What the calls of one tool have shown.
#[derive(Default)]
pub(crate) struct ToolTrial {
    pub(super) name: String,
    /// Why it was not called, or not any further.
    pub(super) skipped: Option<SkipReason>,
    pub(super) calls: usize,
    pub(super) succeeded: usize,
    /// Whether a call has succeeded with more than a text that reads as a failure.
    pub(super) is_reached: bool,
    /// The text of the first success, while each has been short and the same, or has read as a failure.
    pub(super) only_text: Option<String>,
    /// The arguments of the first call that failed, and what was said.
    pub(super) first_failure: Option<(Value, String)>,
    /// The made-up argument that most likely kept it from being reached, and its value.
    pub(super) obstacle: Option<(String, Value)>,
    /// How many of its variations were not tried, for lack of calls or of time.
    pub(super) left_out: usize,
    /// Its findings while it is called. They then go to the [`ServerTrial`].
    pub(super) findings: Vec<Observation>,
}

/// A finding, with the smallest arguments that have shown it.
pub(super) struct Observation {
    pub(super) finding: Finding,
    /// Equal for findings of one rule that repeat one mistake. One of `lint` has none.
    pub(super) cause: Option<String>,
    /// Null for a finding that no one call shows.
    pub(super) arguments: Value,
    /// The calls that came before it, and that it may need.
    pub(super) setup: Setup,
}

impl Observation {
    fn without_call(finding: Finding, cause: Option<String>) -> Self {
        Self {
            finding,
            cause,
            arguments: Value::Null,
            setup: Setup::default(),
        }
    }

    pub(super) fn is_of_lint(&self) -> bool {
        self.cause.is_none()
    }
}

impl ToolTrial {
    pub(crate) fn new(tool: &Value) -> Self {
        Self {
            name: select::name(tool).to_owned(),
            ..Self::default()
        }
    }

    pub(crate) fn record(&mut self, arguments: &Value, setup: &Setup, outcome: &CallOutcome) {
        self.calls += 1;
        if let Some(result) = outcome.success() {
            self.succeeded += 1;
            self.is_reached |= outcome.real_result().is_some();
            let text = wording::short_text(result);
            if self.succeeded == 1 {
                self.only_text = text.map(str::to_owned);
            } else if self.is_reached && self.only_text.as_deref() != text {
                self.only_text = None;
            }
        }
        if let (Some(error), None) = (&outcome.error, &self.first_failure) {
            self.first_failure = Some((arguments.clone(), error.clone()));
        }
        for found in &outcome.findings {
            self.observe(found.clone(), arguments, setup);
        }
    }

    /// Keeps a finding, unless a simpler call has shown it.
    pub(super) fn observe(&mut self, mut found: ResultFinding, arguments: &Value, setup: &Setup) {
        found.finding.tool.clone_from(&self.name);
        let seen = Observation {
            finding: found.finding,
            cause: Some(found.cause),
            arguments: arguments.clone(),
            setup: setup.clone(),
        };
        let is_same = |known: &&mut Observation| {
            known.finding.is_of(seen.finding.rule) && known.cause == seen.cause
        };
        let size = |seen: &Observation| (seen.setup.calls.len(), shrink::size(&seen.arguments));
        match self.findings.iter_mut().find(is_same) {
            Some(known) if size(known) <= size(&seen) => {}
            Some(known) => *known = seen,
            None => self.findings.push(seen),
        }
    }

    /// Whether the flags, the settings and its hints ask for it to be called.
    pub(super) fn is_chosen(&self) -> bool {
        self.skipped.as_ref().is_none_or(SkipReason::is_obstacle)
    }

    pub(super) fn is_unreached(&self) -> bool {
        self.calls > 0 && !self.is_reached
    }

    fn is_left_out(&self) -> bool {
        self.skipped == Some(SkipReason::LeftOut)
    }

    /// What a tool that was not reached has said.
    pub(super) fn first_words(&self) -> &str {
        let error = self.first_failure.as_ref().map(|(_, error)| error.as_str());
        self.only_text.as_deref().or(error).unwrap_or_default()
    }

    /// Adds the likely obstacle of a tool that was not reached, and the finding for a chosen one that has no result.
    pub(super) fn close(&mut self, plan: Result<CallPlan, SkipReason>, checker: &ResultChecker) {
        let message = match plan {
            Ok(plan) => {
                self.obstacle = self.is_unreached().then(|| self.suspect(&plan)).flatten();
                "no call succeeded, so no result was judged".to_owned()
            }
            Err(reason) => format!("it cannot be called, as {}", self.skipped.insert(reason)),
        };
        if self.succeeded == 0
            && self.is_chosen()
            && let Some(found) = checker.finding_at(&table::UNTESTED_TOOL, "", message)
        {
            self.observe(found, &Value::Null, &Setup::default());
        }
    }

    /// The made-up argument that the server speaks of, or else one that wants an id.
    fn suspect(&self, plan: &CallPlan) -> Option<(String, Value)> {
        let said = words(&self.first_words().replace(&self.name, ""));
        let mut made_up = plan.fullest.as_object().cloned().unwrap_or_default();
        made_up.extend(plan.smallest.as_object().cloned().unwrap_or_default());
        let is_needed = |name: &str, value: &Value| {
            plan.smallest.get(name).is_some() && plan.likely[name] == *value
        };
        made_up.retain(|name, value| {
            !plan.fixed.contains_key(name) && (is_needed(name, value) || is_identifier(name))
        });
        made_up.into_iter().rev().max_by_key(|(name, value)| {
            let mentioned = words(name).into_iter().filter(|word| said.contains(word));
            let longest_mention = mentioned.map(|word| word.len()).max();
            let form = (is_identifier(name), value.is_string());
            (longest_mention, is_needed(name, value), form)
        })
    }
}

impl ServerTrial {
    pub(crate) fn new(caller: Caller<'_>, mut tools: Vec<ToolTrial>, clients: &[Client]) -> Self {
        let mut findings = Vec::new();
        if let Some(text) = caller.stray_at_start
            && let Some(mut found) =
                ResultChecker::for_chosen(&Value::Null, clients).stray_output(&text, false)
        {
            found.finding.tool.clear();
            findings.push(Observation::without_call(found.finding, Some(found.cause)));
        }
        findings.extend(tools.iter_mut().flat_map(|tool| tool.findings.drain(..)));
        Self {
            tally: Tally::new(&caller.list.name),
            list: caller.list,
            compared_with: None,
            findings,
            tools,
        }
    }

    /// Adds what keeps `clients` from calling a tool, however sound its results are. Only skipping the tool excuses it.
    pub(super) fn lint(&mut self, clients: &[Client]) {
        let mut found = rules::check_exchange(&self.list.exchange, clients);
        found.extend(rules::check_list(&self.list.tools, clients));
        found.retain(|finding| {
            let is_left_out = |tool: &ToolTrial| tool.name == finding.tool && tool.is_left_out();
            let loses_others = finding.harms.iter().any(|harm| harm.effect >= Effect::List);
            finding.severity() == Severity::Error
                && finding.is_refusal()
                && (loses_others || !self.tools.iter().any(is_left_out))
        });
        // `lint` has the place and the cause, so the result's own finding would only repeat it.
        self.findings.retain(|Observation { finding, .. }| {
            let says_it = |of_lint: &Finding| {
                of_lint.tool == finding.tool && of_lint.pointer.starts_with("/outputSchema")
            };
            !(finding.is_of(&table::UNREADABLE_OUTPUT_SCHEMA) && found.iter().any(says_it))
        });
        let of_lint = |finding| Observation::without_call(finding, None);
        self.findings.splice(0..0, found.into_iter().map(of_lint));
    }

    /// Drops the findings that are allowed or known, and puts the errors first. Returns their entries for a baseline.
    pub(crate) fn sift(
        &mut self,
        policy: &mut Policy,
        baseline: &mut Baseline,
    ) -> Vec<BaselineEntry> {
        let (list, mut entries) = (&self.list, Vec::new());
        self.findings.retain(|seen| {
            let finding = &seen.finding;
            let entry = if seen.is_of_lint() {
                BaselineEntry::of_definition(list, finding, false)
            } else {
                let tool = select::find(&list.tools, &finding.tool);
                BaselineEntry::of_result(&list.name, tool.unwrap_or(&Value::Null), finding)
            };
            let is_reported = self.tally.reports(finding, &entry, policy, baseline);
            entries.extend(is_reported.then_some(entry));
            is_reported
        });
        let severity = |seen: &Observation| Reverse(seen.finding.severity());
        self.findings.sort_by_key(severity);
        entries
    }

    /// How many tools have had a result judged.
    pub(super) fn judged(&self) -> usize {
        self.tools.iter().filter(|tool| tool.succeeded > 0).count()
    }

    /// Whether `--skip` or the settings leave out every tool.
    pub(super) fn is_left_out(&self) -> bool {
        self.tools.iter().all(ToolTrial::is_left_out)
    }

    /// Whether a tool that `entry` is about was not called. For an entry that names none, only `--skip` and the
    /// setting count, as most servers have some tool that may write.
    pub(crate) fn has_passed_over(&self, entry: &Unused) -> bool {
        self.tools.iter().any(|tool| match &entry.tool {
            Some(name) => tool.name == *name && tool.calls == 0 && !tool.is_chosen(),
            None => tool.is_left_out(),
        })
    }
}
