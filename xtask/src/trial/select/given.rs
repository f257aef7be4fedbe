//! The arguments that the settings give: a tool's values, and the calls of the set-up.

use super::{Selection, find, name};
use crate::error::Error;
use crate::settings::{GivenArguments, ToolCall};
use crate::trial::plan::{self, input_checker};
use serde_json::Value;

impl Selection<'_> {
    /// The set-up of a server with these `tools`, each call with the `values` that it lacks.
    pub(crate) fn setup(&self, tools: &[Value]) -> Vec<ToolCall> {
        let mut calls = self.test.setup.clone();
        calls.retain(|call| !self.shares_setup || find(tools, &call.tool).is_some());
        for call in &mut calls {
            if let (Some(tool), Some(own)) = (find(tools, &call.tool), call.arguments.as_object()) {
                call.arguments = plan::overlaid(Some(&self.given(tool).values), own);
            }
        }
        calls
    }

    /// Refuses a set-up whose arguments a tool's schema does not allow.
    pub(crate) fn check_setup(&self, tools: &[Value]) -> Result<(), Error> {
        for call in self.setup(tools) {
            if let Some(Ok(schema)) = find(tools, &call.tool).map(input_checker)
                && !schema.is_valid(&call.arguments)
            {
                let faults = schema.faults(&call.arguments).list("the arguments");
                let cause = format!("does not fit the tool's input schema:{faults}");
                return Err(self.setup_error(&call, &cause));
            }
        }
        Ok(())
    }

    pub(crate) fn setup_error(&self, call: &ToolCall, predicate: &str) -> Error {
        let cause = format!("the `setup` call of `{}` {predicate}", call.tool);
        self.settings.blame(Error::new(cause))
    }

    /// The tool's own settings, and the general `values` that it takes.
    pub(super) fn given(&self, tool: &Value) -> GivenArguments {
        let mut given = self.test.tools.get(name(tool)).cloned().unwrap_or_default();
        for (argument, value) in &self.test.values {
            if !given.values.contains_key(argument) && plan::takes(tool, argument, value) {
                given.values.insert(argument.clone(), value.clone());
            }
        }
        given
    }
}
