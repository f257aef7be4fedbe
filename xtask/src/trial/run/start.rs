//! Keeps the server running and set up, and follows the changes in its list of tools.

use super::late::RecentCalls;
use super::{Run, ToolRun};
use crate::error::Error;
use crate::output::{self, clip};
use crate::settings::ToolCall;
use crate::trial::attempt::Attempt;
use crate::trial::caller::CallOutcome;
use crate::trial::compare::Step;
use crate::trial::select::{self, PlannedTool, SkipReason};
use crate::trial::setup::Origins;
use crate::trial::{Setup, wording};
use std::rc::Rc;

/// The characters of a failed set-up call's error that are quoted.
const ERROR_SHOWN: usize = 500;

/// What holds only until the server is started again.
#[derive(Default)]
pub(super) struct Start {
    /// The calls of the set-up; `None` while they are still to be made.
    pub(super) setup: Option<Rc<[Step]>>,
    /// The first successful call of each tool that writes.
    pub(super) writes: Vec<ToolCall>,
    pub(super) origins: Origins,
    pub(super) recent: RecentCalls,
}

impl Run<'_> {
    /// Has the server running and set up, and the tools as it lists them now. Gives the calls of that set-up.
    pub(crate) fn prepare(&mut self) -> Result<Rc<[Step]>, Error> {
        if !self.caller.is_open() {
            self.start = Start::default();
        }
        self.follow_list()?;
        if let Some(steps) = &self.start.setup {
            return Ok(Rc::clone(steps));
        }
        self.memory.starts += 1;
        self.changes += usize::from(self.tools.iter().any(ToolRun::uses_learned));
        let mut steps = Vec::new();
        // A call of the set-up can add tools, so each is read only when its turn comes.
        while let Some(call) = self.setup.get(steps.len()).cloned() {
            steps.push(self.set_up(call, Setup::of(&self.setup[..steps.len()]))?);
            self.caller.doubt_list();
            self.follow_list()?;
        }
        self.has_been_set_up = true;
        Ok(Rc::clone(self.start.setup.insert(steps.into())))
    }

    /// Makes the `call` of the set-up that follows those of `setup`.
    fn set_up(&mut self, call: ToolCall, setup: Setup) -> Result<Step, Error> {
        let ToolCall { tool, arguments } = call.clone();
        let mut outcome = CallOutcome::no_such_tool();
        if let Some(index) = self.position(&tool) {
            let own = &mut self.tools[index];
            let definition = &own.planned.definition;
            outcome = self.caller.call(definition, &own.checker, &arguments);
            for found in &outcome.findings {
                own.trial.observe(found.clone(), &arguments, &setup);
            }
        }
        if let Some(result) = outcome.success() {
            if !self.has_been_set_up && wording::reads_as_failure(result) {
                let text = wording::short_text(result).unwrap_or_default();
                let warning = format!("the `setup` call of `{tool}` seems to have failed: {text}");
                output::warn(&warning);
            }
            self.memory.learn(&tool, &arguments, |_| true, result);
            self.start.origins.note(call, &outcome);
        } else if let Some(error) = &outcome.error
            && (!self.has_been_set_up || !self.caller.is_open())
        {
            let cause = format!("failed: {}", clip(&output::redact(error), ERROR_SHOWN));
            return Err(self.selection.setup_error(&call, &cause));
        }
        Ok(Step {
            tool,
            attempt: Attempt::plain(arguments),
            answer: outcome.answer(),
            setup,
        })
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.tools.iter().position(|tool| tool.trial.name == name)
    }

    /// The place of the tool `name`. One that the server does not list gets a place, for the findings about that.
    pub(crate) fn index_of(&mut self, name: &str) -> usize {
        self.position(name).unwrap_or_else(|| {
            self.tools
                .push(ToolRun::new(PlannedTool::gone(name), self.clients));
            self.tools.len() - 1
        })
    }

    /// Starts the server if need be, and takes over each change in its list.
    fn follow_list(&mut self) -> Result<(), Error> {
        if !self.caller.refresh()? {
            return Ok(());
        }
        let listed = &self.caller.list.tools;
        self.setup = self.selection.setup(listed);
        for tool in &mut self.tools {
            if select::find(listed, &tool.trial.name).is_none() {
                tool.planned = PlannedTool::gone(&tool.trial.name);
            }
        }
        for definition in listed {
            let known = self.position(select::name(definition));
            if known.is_some_and(|index| self.tools[index].planned.definition == *definition) {
                continue;
            }
            let mut tool = ToolRun::new(self.selection.plan(definition, listed)?, self.clients);
            match known {
                Some(index) => {
                    let old = &mut self.tools[index];
                    // The arguments of its findings are made smaller later, and may have learned values.
                    if old.planned.takes_learned && !tool.planned.takes_learned {
                        tool.planned.plan = tool.planned.plan.and(Err(SkipReason::MayWrite));
                    }
                    (tool.trial, tool.spent) = (std::mem::take(&mut old.trial), old.spent);
                    *old = tool;
                }
                None if self.tools.len() < self.most_tools => self.tools.push(tool),
                None => {}
            }
        }
        Ok(())
    }
}
