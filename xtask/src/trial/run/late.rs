//! Finds the call that has made a server exit or print. That can happen after the reply, when other calls are under way,
//! and waiting after every call would make a run slow.

use super::Run;
use crate::error::Error;
use crate::report::group_by;
use crate::trial::attempt::Attempt;
use crate::trial::caller::{AFTERMATH, CallOutcome, breaks};
use std::slice::from_ref;
use std::time::{Duration, Instant};
use tooldef_core::rules::{ResultFinding, Rule, table};

/// For how long after its reply a call is a suspect.
const SUSPECT_FOR: Duration = Duration::from_millis(100);

/// How long a server has to say that a call has changed its list, before another tool is called.
const PAUSE: Duration = Duration::from_millis(1);

/// How a message starts if no call brings its finding again.
const UNSURE: &str = "after this call or an earlier one, ";

/// The last calls since the server started, each with its tool and the time of its reply.
#[derive(Default)]
pub(super) struct RecentCalls(Vec<(usize, Attempt, Instant)>);

impl RecentCalls {
    pub(super) fn add(&mut self, tool: usize, attempt: &Attempt, started: Instant) {
        self.0
            .retain(|(.., ended)| started.duration_since(*ended) < SUSPECT_FOR);
        self.0.push((tool, attempt.clone(), Instant::now()));
    }

    pub(super) fn last_tool(&self) -> Option<usize> {
        self.0.last().map(|(tool, ..)| *tool)
    }
}

fn can_come_late(found: &ResultFinding) -> bool {
    found.finding.is_of(&table::SERVER_CRASH) || found.finding.is_of(&table::STRAY_OUTPUT)
}

impl Run<'_> {
    /// Sends a call. An exit or a print that another call has caused is recorded for that one.
    pub(super) fn call_and_trace(
        &mut self,
        index: usize,
        attempt: &Attempt,
    ) -> Result<Option<CallOutcome>, Error> {
        // What the server has sent since its last reply is read before another tool is called.
        let last = self.start.recent.last_tool();
        if last.is_some_and(|last| last != index) {
            self.caller.doubt_list();
            self.watch(PAUSE)?;
        }
        if self.tools[index].is_watched {
            self.watch(AFTERMATH)?;
            return self.send_and_watch(index, from_ref(attempt));
        }
        let Some(mut outcome) = self.send(index, attempt)? else {
            return Ok(None);
        };
        let late: Vec<_>;
        (late, outcome.findings) = outcome.findings.into_iter().partition(can_come_late);
        let has_crashed = breaks(&late, &table::SERVER_CRASH);
        if self.trace(late)?.iter().any(|tool| *tool != index) && has_crashed {
            // The call was only cut short, and gets another chance.
            return self.send_and_watch(index, from_ref(attempt));
        }
        Ok(Some(outcome))
    }

    /// Ends the server, once it has had time to fail.
    pub(crate) fn stop(&mut self) -> Result<(), Error> {
        self.watch(AFTERMATH)?;
        self.caller.close();
        Ok(())
    }

    fn watch(&mut self, time: Duration) -> Result<(), Error> {
        if let Some(last) = self.start.recent.last_tool() {
            let late = self.caller.aftermath(&self.tools[last].checker, time);
            self.trace(late)?;
        }
        Ok(())
    }

    /// Makes `calls` until one is followed by an exit or a print, and then watches the server. Gives the last outcome.
    fn send_and_watch(
        &mut self,
        index: usize,
        calls: &[Attempt],
    ) -> Result<Option<CallOutcome>, Error> {
        let mut last = None;
        for call in calls {
            last = self.send(index, call)?;
            let mut findings = last.iter().flat_map(|last| &last.findings);
            if findings.any(can_come_late) {
                break;
            }
        }
        if let Some(last) = &mut last {
            last.findings
                .extend(self.caller.aftermath(&self.tools[index].checker, AFTERMATH));
        }
        self.start.recent.0.clear();
        Ok(last)
    }

    /// Whether `calls` break `rule` again.
    fn comes_again(&mut self, rule: &Rule, tool: usize, calls: &[Attempt]) -> Result<bool, Error> {
        let outcome = self.send_and_watch(tool, calls)?;
        Ok(outcome.is_some_and(|outcome| breaks(&outcome.findings, rule)))
    }

    /// Records each of `late` for the recent call that causes it, and gives the tools of those calls.
    fn trace(&mut self, mut late: Vec<ResultFinding>) -> Result<Vec<usize>, Error> {
        let recent = &mut self.start.recent.0;
        let Some((last, attempt, _)) = recent.last().filter(|_| !late.is_empty()).cloned() else {
            return Ok(Vec::new());
        };
        let (recent, mut blamed) = (std::mem::take(recent), Vec::new());
        let setup = self.setup_of(last, &attempt);
        // What is still on its way must not be taken for a repeat.
        late.extend(self.caller.aftermath(&self.tools[last].checker, AFTERMATH));
        late.dedup_by_key(|found| found.finding.rule.name);
        for mut found in late {
            let (mut cause, rule) = ((last, attempt.clone(), setup.clone()), found.finding.rule);
            if recent.len() > 1 && !self.comes_again(rule, last, from_ref(&attempt))? {
                match self.search(rule, &recent)? {
                    Some((tool, call)) => cause = (tool, call.clone(), self.setup_of(tool, &call)),
                    None => found.finding.message.insert_str(0, UNSURE),
                }
            }
            let (index, call, setup) = cause;
            let tool = &mut self.tools[index];
            tool.is_watched = true;
            tool.trial.observe(found, &call.arguments, &setup);
            blamed.push(index);
        }
        Ok(blamed)
    }

    /// Makes the `recent` calls again on a new server, a tool at a time and the latest first.
    fn search(
        &mut self,
        rule: &Rule,
        recent: &[(usize, Attempt, Instant)],
    ) -> Result<Option<(usize, Attempt)>, Error> {
        self.caller.close();
        for calls in group_by(recent, |(tool, ..)| *tool).into_iter().rev() {
            let index = calls[0].0;
            let mut calls: Vec<_> = calls.iter().map(|(_, call, _)| call.clone()).collect();
            if !self.comes_again(rule, index, &calls)? {
                continue;
            }
            let last = calls.pop();
            self.caller.close();
            for call in calls {
                if self.comes_again(rule, index, from_ref(&call))? {
                    return Ok(Some((index, call)));
                }
            }
            return Ok(last.map(|call| (index, call)));
        }
        Ok(None)
    }
}
