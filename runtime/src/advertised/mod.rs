//! The core's patch kit in rmcp's types: a tool as clients see it, and the way of its calls and results.

mod cache;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, GetTaskResult, ProtocolVersion, ResultType, TaskPayload,
    Tool,
};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use tooldef_core::adapt::{Adapter, Conflict};
use tooldef_core::json::Digits;
use tooldef_core::patch::{self, Kit, Listing, Options};
use tooldef_core::rules::REVISIONS;
use tooldef_core::schema::check::{Fault, Faults};

/// Applies the kit's options to rmcp's tools.
#[derive(Clone, Debug, Default)]
pub(crate) struct Advertiser {
    pub(crate) options: Options,
}

impl Advertiser {
    pub(crate) fn adapts(&self) -> bool {
        !self.options.clients.is_empty()
    }

    /// Fails if no one definition suits all the clients.
    pub(crate) fn check(&self) -> Result<(), Conflict> {
        Adapter::new(&self.options.clients).map(drop)
    }

    pub(crate) fn apply(&self, tool: &Tool) -> Arc<Advertised> {
        cache::advertised(tool, &self.options)
    }

    /// Whether a call of `name` means `tool`. Its true name still works, as descriptions of other tools may use it.
    pub(crate) fn is_named(&self, tool: &Tool, name: &str) -> bool {
        tool.name == name
            || (self.adapts()
                && (self.apply(tool).tool.as_ref()).is_some_and(|listed| listed.name == name))
    }

    /// The tool that a call of `name` means, from a `get_tool` that knows only true names.
    ///
    /// A new name is known once its tool has been listed.
    pub(crate) fn get_tool(
        &self,
        name: &str,
        get_tool: impl Fn(&str) -> Option<Tool>,
    ) -> Option<Tool> {
        get_tool(name)
            .or_else(|| get_tool(&cache::true_name(name)?).filter(|tool| self.is_named(tool, name)))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Advertised {
    /// As it is listed. There is none if it cannot be adapted, and then nothing of `calls` either.
    pub(crate) tool: Option<Tool>,
    calls: Option<Box<patch::Tool>>,
    /// What has been logged about its calls.
    said: Mutex<HashSet<String>>,
}

impl Advertised {
    fn new(tool: &Tool, options: &Options) -> Self {
        Self::prepare(tool, options).unwrap_or_else(|reason| {
            tracing::error!(tool = &*tool.name, %reason, "a tool cannot be adapted, and is left out");
            Self::default()
        })
    }

    fn prepare(tool: &Tool, options: &Options) -> Result<Self, Box<dyn std::error::Error>> {
        let prepared = Kit::new(options.clone())?.prepare(json!(tool), &Digits::new());
        let (name, outcome) = (&*tool.name, prepared.outcome);
        for note in &outcome.failures {
            tracing::warn!(tool = name, %note, "a schema cannot be converted, and is served as it was");
        }
        for note in &outcome.warnings {
            tracing::warn!(tool = name, %note, "a converted schema may not suit every client");
        }
        for note in &outcome.ambiguities {
            tracing::debug!(tool = name, %note, "an ambiguous schema is taken to be 2020-12");
        }
        match prepared.listing {
            Listing::Listed {
                definition,
                changes,
                tool: calls,
                ..
            } => {
                for note in &changes {
                    tracing::debug!(tool = name, %note, "a tool is adapted");
                }
                Ok(Self {
                    tool: Some(serde_json::from_value(definition)?),
                    calls: Some(calls),
                    said: Mutex::default(),
                })
            }
            Listing::LeftOut(reason) => Err(reason.into()),
            Listing::Hidden => Ok(Self::default()),
        }
    }

    /// Whether its calls have to be mapped back.
    pub(crate) fn is_mapped(&self) -> bool {
        self.calls.as_ref().is_some_and(|calls| calls.is_mapped())
    }

    /// Gives the arguments of a call their true form.
    pub(crate) fn restore(&self, call: &mut CallToolRequestParams) -> Result<(), Faults> {
        let Some(calls) = &self.calls else {
            return Ok(());
        };
        with_arguments(call, |arguments| calls.restore(arguments, None)).map(drop)
    }

    /// [`restore`](Self::restore), and then the check against the true input schema. If `tolerant`, arguments that it
    /// refuses are repaired first.
    pub(crate) fn restore_and_check(
        &self,
        call: &mut CallToolRequestParams,
        tolerant: bool,
    ) -> Result<(), Faults> {
        let Some(calls) = &self.calls else {
            return Ok(());
        };
        self.restore(call)?;
        if let Err(cause) = calls.input_checker() {
            self.warn_of_unreadable_schema(calls, cause);
        }
        with_arguments(call, |arguments| calls.check(arguments, tolerant)).map(drop)
    }

    /// What is wrong with a result's `structuredContent` by the true output schema, if the tool has one.
    pub(crate) fn output_faults(&self, data: Option<&Value>) -> Option<Faults> {
        let calls = self.calls.as_ref()?;
        Some(match (calls.output_checker()?, data) {
            (_, None) => Fault::new("", "`structuredContent` is missing").into(),
            (Ok(checker), Some(data)) => checker.faults(data),
            (Err(cause), _) => {
                self.warn_of_unreadable_schema(calls, cause);
                Faults::default()
            }
        })
    }

    /// Mends `result` for the clients that the tool is adapted to.
    pub(crate) fn mend(&self, result: &mut CallToolResult, revision: Option<ProtocolVersion>) {
        let Some(calls) = &self.calls else {
            return;
        };
        let revision = revision
            .as_ref()
            .map_or(REVISIONS[1], ProtocolVersion::as_str);
        // rmcp takes it out again for a client whose revision has none.
        result.result_type.get_or_insert(ResultType::COMPLETE);
        let mended =
            calls.mend_result(&serde_json::to_string(result).unwrap_or_default(), revision);
        mended.log.into_iter().for_each(|line| self.warn_once(line));
        if let Some(Ok(mended)) = mended.result.as_deref().map(serde_json::from_str) {
            *result = mended;
        }
    }

    fn warn_of_unreadable_schema(&self, calls: &patch::Tool, cause: &str) {
        let name = calls.true_name();
        self.warn_once(format!(
            "`{name}`: a schema cannot be read, so nothing is checked against it: {cause}"
        ));
    }

    fn warn_once(&self, line: String) {
        let mut said = self.said.lock().unwrap_or_else(PoisonError::into_inner);
        if !said.contains(&line) {
            tracing::warn!("{line}");
            said.insert(line);
        }
    }
}

/// Lends the call's result in the state of a task, if that is completed. Its members stay unless `work` changes it.
pub(crate) fn with_task_result(state: &mut GetTaskResult, work: impl FnOnce(&mut CallToolResult)) {
    if let TaskPayload::Completed { result: members } = &mut state.task.payload
        && let Ok(before) = serde_json::from_value::<CallToolResult>(json!(members))
    {
        let mut result = before.clone();
        work(&mut result);
        if result != before
            && let Value::Object(changed) = json!(result)
        {
            *members = changed;
        }
    }
}

/// Lends the arguments as a value. Absent ones are lent as `{}`, and stay absent.
fn with_arguments<T>(call: &mut CallToolRequestParams, work: impl FnOnce(&mut Value) -> T) -> T {
    let were_given = call.arguments.is_some();
    let mut arguments = Value::Object(call.arguments.take().unwrap_or_default());
    let output = work(&mut arguments);
    if were_given && let Value::Object(arguments) = arguments {
        call.arguments = Some(arguments);
    }
    output
}
