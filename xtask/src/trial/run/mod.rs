//! Makes the calls to one server, in an order in which each tool can use what the others have returned.
//!
//! The tools that read come first, then those that write, and last those that remove. Each group is gone through in
//! rounds, with the earlier groups, until no round has a call to make.

mod late;
mod start;
mod tool;

use super::attempt::Attempt;
use super::caller::{CallOutcome, Caller};
use super::compare::{Log, Step};
use super::learn::{Memory, names};
use super::select::{Access, PlannedTool, Selection};
use super::{ServerTrial, Setup};
use crate::error::Error;
use crate::output::{self, ProgressLine};
use crate::settings::ToolCall;
use start::Start;
use std::rc::Rc;
use std::time::{Duration, Instant};
use tool::{Effort, ToolRun};
use tooldef_core::rules::Client;

/// A tool gets no new call once its calls have taken the timeout of one, or this time if that is longer.
const LEAST_TIME_FOR_A_TOOL: Duration = Duration::from_secs(10);

/// How many tools that a server adds during the run are called too.
const MOST_ADDED_TOOLS: usize = 1_000;

/// The calls to one server, while they are made.
pub(crate) struct Run<'a> {
    pub(super) caller: Caller<'a>,
    pub(super) selection: Selection<'a>,
    clients: &'a [Client],
    pub(super) tools: Vec<ToolRun>,
    most_tools: usize,
    memory: Memory,
    start: Start,
    pub(super) setup: Vec<ToolCall>,
    /// Whether a set-up call may fail, as it does when the data of an earlier one has outlived the server.
    pub(super) has_been_set_up: bool,
    /// Counts the events that may have changed the server's data.
    changes: usize,
    /// Every call, if the run is to be made again on another server.
    pub(super) log: Option<Log>,
    progress: ProgressLine,
}

impl<'a> Run<'a> {
    /// It fails if the settings give a tool arguments that its schema does not allow.
    pub(crate) fn new(
        caller: Caller<'a>,
        selection: Selection<'a>,
        clients: &'a [Client],
    ) -> Result<Self, Error> {
        let (listed, mut tools) = (&caller.list.tools, Vec::new());
        selection.check_setup(listed)?;
        for tool in listed {
            tools.push(ToolRun::new(selection.plan(tool, listed)?, clients));
        }
        let is_local = caller.live.is_stdio();
        let folder = std::env::current_dir().ok().filter(|_| is_local);
        Ok(Self {
            most_tools: tools.len() + MOST_ADDED_TOOLS,
            setup: selection.setup(listed),
            caller,
            selection,
            clients,
            tools,
            memory: Memory::new(folder.as_deref()),
            start: Start::default(),
            has_been_set_up: false,
            changes: 0,
            log: None,
            progress: ProgressLine::default(),
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.caller.list.name
    }

    pub(crate) fn planned(&self) -> impl Iterator<Item = &PlannedTool> {
        self.tools.iter().map(|tool| &tool.planned)
    }

    /// Makes the calls. It fails if the server cannot be started again or set up, and keeps what it has found by then.
    pub(crate) fn make_calls(&mut self) -> Result<(), Error> {
        use Access::{Overwrites, Reads, Removes, Writes};
        self.prepare()?;
        for access in [Reads, Writes, Overwrites, Removes] {
            self.settle(access, Effort::Vary)?;
        }
        self.settle(Removes, Effort::Finish)?;
        self.stop()
    }

    /// What the calls have shown. `compared_with` names the old server, if its answers have been compared.
    pub(crate) fn finish(mut self, compared_with: Option<String>) -> ServerTrial {
        self.caller.close();
        let tools = self.tools.into_iter().map(ToolRun::finish).collect();
        let mut trial = ServerTrial::new(self.caller, tools, self.clients);
        trial.compared_with = compared_with;
        trial.lint(self.clients);
        trial
    }

    /// Makes rounds over the tools up to `access`, until none up to the `greatest` effort has a call to make.
    fn settle(&mut self, access: Access, greatest: Effort) -> Result<(), Error> {
        use Effort::{Afresh, Finish, Guess, Sure, Vary};
        'rounds: loop {
            let mut order = Vec::from_iter(0..self.tools.len());
            order.retain(|index| self.tools[*index].planned.access <= access);
            order.sort_by_key(|index| {
                let tool = &self.tools[*index].planned;
                (tool.access, tool.needs_arguments())
            });
            for effort in [Sure, Guess, Afresh, Vary, Finish] {
                let mut has_called = false;
                for index in order.iter().filter(|_| effort <= greatest) {
                    has_called |= self.visit(*index, effort)?;
                }
                if has_called {
                    continue 'rounds;
                }
            }
            return Ok(());
        }
    }

    /// Makes the calls that one tool has for this `effort`, and says whether there were any.
    fn visit(&mut self, index: usize, effort: Effort) -> Result<bool, Error> {
        if effort == Effort::Afresh && !self.start_afresh(index)? {
            return Ok(false);
        }
        let time = self.caller.live.timeout().max(LEAST_TIME_FOR_A_TOOL);
        let mut has_called = false;
        while self.tools[index].spent < time {
            let most = self.selection.calls();
            let Some(attempt) = self.tools[index].next(effort, most, &self.memory, self.changes)
            else {
                break;
            };
            self.call(index, &attempt)?;
            has_called = true;
        }
        Ok(has_called)
    }

    /// Gives a writing tool that has not succeeded a server that is newly set up, once. Says whether it has.
    fn start_afresh(&mut self, index: usize) -> Result<bool, Error> {
        let tool = &self.tools[index];
        let may_gain = tool.planned.plan.is_ok()
            && tool.planned.access != Access::Reads
            && !tool.trial.is_reached;
        if !may_gain || tool.has_started_afresh || self.setup.is_empty() {
            return Ok(false);
        }
        // `delete_note` needs what `set_note` has made.
        let subject = names::words(&tool.trial.name).pop();
        let maker = self.tools.iter().enumerate().find_map(|(index, other)| {
            let makes_it = matches!(other.planned.access, Access::Writes | Access::Overwrites)
                && other.trial.calls < self.selection.calls()
                && names::words(&other.trial.name).pop() == subject;
            Some((index, other.first_success().filter(|_| makes_it)?))
        });
        if !self.start.writes.is_empty() {
            self.stop()?;
        }
        if let Some((maker, attempt)) = maker {
            self.call(maker, &attempt)?;
        }
        self.tools[index].start_afresh();
        Ok(true)
    }

    /// Makes one call and records it. `None` if the tool's hints no longer allow it.
    pub(super) fn call(
        &mut self,
        index: usize,
        attempt: &Attempt,
    ) -> Result<Option<CallOutcome>, Error> {
        let Some(outcome) = self.call_and_trace(index, attempt)? else {
            return Ok(None);
        };
        let setup = self.setup_of(index, attempt);
        let tool = &mut self.tools[index];
        let call = ToolCall {
            tool: tool.trial.name.clone(),
            arguments: attempt.arguments.clone(),
        };
        if outcome.real_result().is_some() && tool.planned.access != Access::Reads {
            self.changes += usize::from(!tool.trial.is_reached);
            let writes = &mut self.start.writes;
            if writes.iter().all(|write| write.tool != call.tool) {
                writes.push(call.clone());
            }
        }
        let known = self.memory.size();
        tool.note(attempt, &outcome, &mut self.memory);
        if self.memory.size() > known {
            self.start.origins.note(call, &outcome);
        }
        tool.trial.record(&attempt.arguments, &setup, &outcome);
        if let (Some(log), Some(start)) = (&mut self.log, &self.start.setup) {
            let step = Step {
                tool: tool.trial.name.clone(),
                attempt: attempt.clone(),
                answer: outcome.answer(),
                setup,
            };
            log.push((Rc::clone(start), step));
        }
        Ok(Some(outcome))
    }

    /// Sends a call, if the hints that the server lists now allow it.
    fn send(&mut self, index: usize, attempt: &Attempt) -> Result<Option<CallOutcome>, Error> {
        self.prepare()?;
        let tool = &self.tools[index];
        if tool.planned.plan.is_err() || attempt.has_learned() && !tool.planned.takes_learned {
            return Ok(None);
        }
        if self.start.recent.last_tool() != Some(index) {
            let reached = self.tools.iter().filter(|tool| tool.trial.is_reached);
            let chosen = self.planned().filter(|tool| tool.plan.is_ok()).count();
            let (reached, name) = (reached.count(), output::safe(&tool.trial.name));
            let progress = format!("{reached} of {chosen} tools reached; calling {name}");
            self.progress.show(&progress);
        }
        let started = Instant::now();
        let outcome = self
            .caller
            .call(&tool.planned.definition, &tool.checker, &attempt.arguments);
        self.tools[index].spent += started.elapsed();
        self.start.recent.add(index, attempt, started);
        Ok(Some(outcome))
    }

    /// The calls that must come before one of this tool, to show a finding again. The data that other tools have
    /// written counts for a tool that can be given it.
    fn setup_of(&self, index: usize, attempt: &Attempt) -> Setup {
        let (tool, mut setup) = (&self.tools[index], Setup::of(&self.setup));
        if tool.planned.takes_learned {
            let is_of_other = |write: &&ToolCall| write.tool != tool.trial.name;
            let of_others = self.start.writes.iter().filter(is_of_other);
            setup.calls.extend(of_others.cloned());
        }
        if attempt.has_learned() {
            let (origins, reads) = (&self.start.origins, tool.planned.access == Access::Reads);
            origins.explain(&attempt.arguments, reads, &mut setup);
        }
        setup
    }
}
