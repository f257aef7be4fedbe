//! What a hook of [`Server::around`] sees: a call before it runs, and how it ended.

use super::Server;
use super::dispatch::Target;
use super::fallback::Boxed;
use crate::call::{CallRequest, Response, faults, packed, size};
use crate::{CallContext, ToolError};
use rmcp::ErrorData;
use rmcp::model::{CallToolResponse, CallToolResult, JsonObject, Tool};
use serde_json::Value;
use std::fmt;
use std::sync::{Arc, OnceLock};
use tooldef_core::schema::check::Faults;

pub(super) type Hook<S> =
    Arc<dyn Fn(ToolCall<S>) -> Boxed<'static, Result<CallOutcome, ToolError>> + Send + Sync>;

/// A call that has reached a hook of [`Server::around`]. Its tool does not run until the hook calls [`run`](Self::run).
pub struct ToolCall<S> {
    call: Arc<HookedCall<S>>,
    /// The index of the hook inside this one.
    next_hook: usize,
}

/// What the hooks of one call share.
struct HookedCall<S> {
    server: Server<S>,
    target: Target<S>,
    /// It shares `arguments`.
    request: Box<CallRequest>,
    arguments: Arc<Value>,
    /// What keeps the tool from running.
    faults: Faults,
    context: CallContext,
}

/// Checks the arguments of a call, and passes it to the outermost hook, whether or not they are valid.
pub(super) fn start<S: Send + Sync + 'static>(
    server: Server<S>,
    target: Target<S>,
    mut request: Box<CallRequest>,
) -> Boxed<'static, Response> {
    Box::pin(async move {
        let faults = server.check(&target, &mut request)?;
        let arguments = request.share_arguments()?;
        request.is_checked = true;
        let context = CallContext::new(request.context);
        // The hooks and the handler share what the context has added, such as the last progress.
        request.context = context.request().clone();
        let call = Arc::new(HookedCall {
            server,
            target,
            request,
            arguments,
            faults,
            context,
        });
        ToolCall { call, next_hook: 0 }.run().await.response
    })
}

impl<S: Send + Sync + 'static> ToolCall<S> {
    /// The name of the tool. If it is adapted, this is its true name.
    pub fn name(&self) -> &str {
        &self.tool().name
    }

    /// The definition of the tool, with its behaviour hints.
    pub fn tool(&self) -> &Tool {
        self.call.target.tool()
    }

    /// The arguments as the tool will get them: mapped back, repaired, under their true names, and without ignored ones.
    ///
    /// One that the client left out is absent, even if it has a default. A call that is not valid gets here too, with
    /// what could be repaired, and [`run`](Self::run) then gives the error that refuses it.
    pub fn arguments(&self) -> &JsonObject {
        (self.call.arguments.as_object()).expect("a request shares its arguments as an object")
    }

    /// The state of the server.
    pub fn state(&self) -> &S {
        self.call.server.state()
    }

    /// The context of the call, with the client's HTTP headers.
    pub fn context(&self) -> &CallContext {
        &self.call.context
    }

    /// Runs the hooks inside this one, and the tool.
    pub async fn run(&self) -> CallOutcome {
        let call = &*self.call;
        let response = match call.server.shared.hooks.get(self.next_hook) {
            Some(hook) => {
                let inner = Self {
                    call: Arc::clone(&self.call),
                    next_hook: self.next_hook + 1,
                };
                match hook(inner).await {
                    Ok(outcome) => return outcome,
                    Err(refusal) => {
                        let revision = call.request.context.protocol_version();
                        let mut response = refusal.into_response(revision);
                        let limit = call.server.shared.tools.settings.max_result_bytes;
                        size::limit(self.name(), limit, &mut response);
                        response
                    }
                }
            }
            None if call.faults.is_empty() => {
                (call.server.run_tool(&call.target, call.request.clone())).await
            }
            None => Ok(faults::bad_arguments(self.name(), &call.faults).into()),
        };
        CallOutcome {
            response,
            unpacked: OnceLock::new(),
        }
    }
}

impl<S: Send + Sync + 'static> fmt::Debug for ToolCall<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}

/// How a call ended. A hook can read it but not change it, so a result still fits its schema and its text.
#[must_use = "a hook returns the outcome, for the client"]
pub struct CallOutcome {
    response: Response,
    /// The result with its data as values, for a hook that asks for it.
    unpacked: OnceLock<Box<CallToolResult>>,
}

impl CallOutcome {
    /// The result, which may have `is_error` set.
    ///
    /// There is none if the client is first sent a question or a task, or if the tool gave a protocol error.
    pub fn result(&self) -> Option<&CallToolResult> {
        let result = self.complete()?;
        if packed::text(result).is_none() {
            return Some(result);
        }
        let unpack = || Box::new(packed::unpacked(result.clone()));
        Some(self.unpacked.get_or_init(unpack))
    }

    /// The protocol error that the tool, or a hook inside this one, gave.
    pub fn protocol_error(&self) -> Option<&ErrorData> {
        self.response.as_ref().err()
    }

    /// Whether the call failed, with an `isError` result or a protocol error.
    pub fn is_error(&self) -> bool {
        self.response.is_err() || (self.complete()).is_some_and(|it| it.is_error == Some(true))
    }

    fn complete(&self) -> Option<&CallToolResult> {
        match &self.response {
            Ok(CallToolResponse::Complete(result)) => Some(result),
            _ => None,
        }
    }
}

impl fmt::Debug for CallOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple("CallOutcome");
        match self.result() {
            Some(result) => tuple.field(result).finish(),
            None => tuple.field(&self.response).finish(),
        }
    }
}
