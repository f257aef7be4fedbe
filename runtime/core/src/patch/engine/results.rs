//! Finds the result of a call, in the call's reply or later in its task, and has it mended.
//!
//! Revision 2025-11-25 delivers a task's result as the reply to `tasks/result`. The tasks extension of later revisions
//! puts it in the task's state, which `tasks/get` and `notifications/tasks` carry.

use super::Engine;
use super::cache::{Entry, Fate};
use crate::json;
use std::sync::Arc;

/// What it takes to mend the result of a call.
#[derive(Clone, Debug)]
pub(super) struct Call {
    pub(super) entry: Arc<Entry>,
    pub(super) revision: Arc<str>,
}

impl Engine {
    /// The `result` of `call` as the client is to get it, if that is another.
    pub(super) fn mend_result(
        &self,
        call: &Call,
        result: &str,
        log: &mut Vec<String>,
    ) -> Option<String> {
        let Fate::Listed(tool, _) = &call.entry.fate else {
            return None;
        };
        let mended = tool.mend_result(result, &call.revision);
        for line in mended.log {
            self.kit.say(log, line);
        }
        if let Some(id) = mended.task {
            self.tasks.insert(&id, call.clone());
            self.kit.cache.tasks.insert(&id, call.clone());
        }
        mended.result
    }

    /// The call of the task that the JSON `object` names.
    pub(super) fn call_of_task(&self, object: &str) -> Option<Call> {
        let [id] = json::named_members(object, ["taskId"]);
        let id: String = serde_json::from_str(id?).ok()?;
        // Two sessions may use one id, but a stateless server is asked for a task on another connection.
        self.tasks
            .get(&id)
            .or_else(|| self.kit.cache.tasks.get(&id))
    }

    /// The `state` of a task as the client is to get it, if that is another.
    pub(super) fn mend_task(&self, state: &str, log: &mut Vec<String>) -> Option<String> {
        let [result] = json::named_members(state, ["result"]);
        let (result, call) = (result?, self.call_of_task(state)?);
        let mended = self.mend_result(&call, result, log)?;
        Some(json::splice(state, [(result, mended)]))
    }
}
