//! What happens between a request's arguments and its result.

mod arguments;
mod context;
mod error;
mod expected;
mod explain;
pub(crate) mod faults;
pub(crate) mod loopback;
mod output;
pub(crate) mod panic;
mod probe;
mod repair;
mod serialize;

pub use context::CallContext;
pub use error::ToolError;
pub use output::Output;

use crate::Handler;
use crate::definition::Definition;
use rmcp::RoleServer;
use rmcp::model::{CallToolResult, JsonObject};
use rmcp::service::RequestContext;
use std::pin::Pin;

/// One call of one tool.
pub(crate) struct Call {
    pub(crate) definition: &'static Definition,
    pub(crate) arguments: Option<JsonObject>,
    pub(crate) request: RequestContext<RoleServer>,
    pub(crate) tolerant: bool,
}

pub(crate) type Running<'a> = Pin<Box<dyn Future<Output = CallToolResult> + Send + 'a>>;

/// The only code that is compiled once per tool, so it stays small.
pub(crate) fn run<T: Handler<S>, S: Send + Sync + 'static>(state: &S, call: Call) -> Running<'_> {
    Box::pin(async move {
        let Call {
            definition,
            arguments,
            request,
            tolerant,
        } = call;
        let revision = request.protocol_version();
        let handler = match arguments::read::<T>(
            &definition.input,
            arguments.unwrap_or_default().into(),
            tolerant,
        ) {
            Ok(handler) => handler,
            Err(faults) => return faults::bad_arguments(definition.name, &faults),
        };
        match handler.call(state, CallContext::new(request)).await {
            Ok(output) => output.__finish(definition, revision),
            Err(error) => faults::error_result(error.to_string()),
        }
    })
}
