//! Makes the calls of an old server on a new one, and finds the results that differ.
//!
//! The old server is called before and after the new one. Whatever differs between those two answers, such as a time or
//! a random id, is no change, and a clock that has moved on for the new server has moved on for the old one too.

mod difference;

use super::Setup;
use super::attempt::Attempt;
use super::caller::{CallOutcome, Caller};
use super::run::Run;
use super::select::SkipReason;
use crate::error::Error;
use crate::mcp::Live;
use difference::Comparison;
use serde_json::Value;
use std::collections::HashMap;
use std::rc::Rc;
use tooldef_core::rules::table::RESULT_CHANGED;

/// The elements up to which a list is looked through for those that have only moved.
const MOST_REORDERED: usize = 1_000;

/// A call that has been made.
pub(crate) struct Step {
    pub(super) tool: String,
    pub(super) attempt: Attempt,
    pub(super) answer: Value,
    pub(super) setup: Setup,
}

/// The calls of a run, each after those of the set-up. The calls between two starts of the server share one set-up.
pub(super) type Log = Vec<(Rc<[Step]>, Step)>;

impl<'a> Run<'a> {
    /// Ends this server, as the two may share a port or a database, and plans the calls of the `old` one.
    pub(crate) fn of_old(&mut self, old: &'a Live) -> Result<Self, Error> {
        self.caller.close();
        Run::new(Caller::open(old)?, self.selection.clone(), &[])
    }

    /// Makes the calls that the `old` server's schemas and results lead to, in place of this server's own.
    pub(crate) fn compare_with(&mut self, old: &'a Live) -> Result<(), Error> {
        let mut first = self.of_old(old)?;
        first.log = Some(Vec::new());
        first.make_calls()?;
        let log = first.log.take().unwrap_or_default();
        let (new, again) = (self.replay(&log)?, first.replay(&log)?);

        let (mut comparisons, mut compared) = (HashMap::<_, Comparison>::new(), Vec::new());
        for ((step, new), (_, after)) in new.iter().zip(&again) {
            if let Some(new) = new {
                let (before, after) = (&step.answer, after.as_ref().unwrap_or(&step.answer));
                let comparison = comparisons.entry(&step.tool).or_default();
                comparison.note_what_varies(before, after, "");
                compared.push((step, [before, after, new]));
            }
        }
        for (step, answers) in compared {
            let (index, arguments) = (self.index_of(&step.tool), &step.attempt.arguments);
            let tool = &mut self.tools[index];
            for (pointer, message) in comparisons[&step.tool].changes(answers) {
                if let Some(found) = tool.checker.finding_at(&RESULT_CHANGED, &pointer, message) {
                    tool.trial.observe(found, arguments, &step.setup);
                }
            }
        }
        for tool in &mut self.tools {
            match &mut tool.planned.plan {
                Ok(_) if tool.trial.calls == 0 => {
                    tool.planned.plan = Err(SkipReason::NotCalledOnOld)
                }
                // This server's own plan was not followed, so nothing of it was left out.
                Ok(plan) => (plan.calls, plan.left_out) = (Vec::new(), 0),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// This server's answers to the first set-up and to each call of `log`. A call that the tool's hints do not allow
    /// here has none.
    fn replay<'l>(&mut self, log: &'l Log) -> Result<Vec<(&'l Step, Option<Value>)>, Error> {
        // A set-up that fails here is a change like any other.
        self.has_been_set_up = true;
        let (mut answers, mut ids) = (Vec::new(), HashMap::new());
        for of_one_start in log.chunk_by(|(one, _), (next, _)| Rc::ptr_eq(one, next)) {
            for (setup, step) in of_one_start {
                let (own, is_first) = (self.prepare()?, answers.is_empty());
                for (number, before) in setup.iter().enumerate() {
                    let answer = own.get(number).map(|own| &own.answer);
                    pair_ids(&mut ids, &before.answer, answer.unwrap_or(&Value::Null));
                    answers.extend(is_first.then(|| (before, answer.cloned())));
                }
                let index = self.index_of(&step.tool);
                let outcome = match self.tools[index].planned.plan {
                    Err(SkipReason::Gone) => Some(CallOutcome::no_such_tool()),
                    _ => self.call(index, &step.attempt.with_ids(&ids))?,
                };
                let answer = outcome.map(|outcome| outcome.answer());
                if let Some(answer) = &answer {
                    pair_ids(&mut ids, &step.answer, answer);
                }
                answers.push((step, answer));
            }
            self.stop()?;
        }
        Ok(answers)
    }
}

/// Notes in `ids`, for each value of an answer `before`, the one that is `now` in its place. A call with a learned id
/// must name the same thing, and servers often make their ids at random.
fn pair_ids(ids: &mut HashMap<Value, Value>, before: &Value, now: &Value) {
    match (before, now) {
        _ if before == now => {}
        (Value::Object(before), Value::Object(now)) => {
            for (name, member) in before {
                pair_ids(ids, member, now.get(name).unwrap_or(member));
            }
        }
        (Value::Array(before), Value::Array(now)) if before.len() == now.len() => {
            for (element, in_its_place) in before.iter().zip(now) {
                // An element that has only moved is still the same.
                if now.len() > MOST_REORDERED || !now.contains(element) {
                    pair_ids(ids, element, in_its_place);
                }
            }
        }
        (Value::String(_), Value::String(_)) | (Value::Number(_), Value::Number(_)) => {
            ids.insert(before.clone(), now.clone());
        }
        _ => {}
    }
}
