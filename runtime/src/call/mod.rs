//! What happens between a request's arguments and its result.

pub(crate) mod arguments;
mod backtracking;
mod context;
mod error;
pub(crate) mod escape;
pub(crate) mod faults;
pub(crate) mod guard;
mod ignored;
pub(crate) mod loopback;
mod output;
pub(crate) mod packed;
pub(crate) mod panic;
mod probe;
mod reply;
mod request;
mod secrets;
mod serialize;
mod settings;
pub(crate) mod size;
pub(crate) mod timeout;
mod wide_integers;

pub use context::CallContext;
pub use error::ToolError;
pub use output::Output;
pub(crate) use output::OutputTerms;
pub use reply::Reply;
pub(crate) use request::{AsText, CallRequest};
pub(crate) use settings::Settings;

use crate::definition::Definition;
use arguments::Valid;
use rmcp::ErrorData;
use rmcp::model::CallToolResponse;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::pin::Pin;
use std::sync::Arc;
use tooldef_core::schema::check::Faults;

/// What the client gets for a call.
pub(crate) type Response = Result<CallToolResponse, ErrorData>;

/// One call of one derived tool.
pub(crate) struct Call<'a> {
    pub(crate) definition: &'static Definition,
    pub(crate) request: Box<CallRequest>,
    pub(crate) settings: &'a Settings,
}

impl Call<'_> {
    /// The arguments, or the response that refuses them.
    pub(crate) fn read<T: DeserializeOwned>(&mut self) -> Result<T, Box<Response>> {
        let input = &self.definition.input;
        if !self.request.is_checked {
            let read = match arguments::as_given(input, self.settings, &mut self.request) {
                Some(Valid::Text(text)) => serde_json::from_str(text).ok(),
                Some(Valid::Values(values)) => T::deserialize(&*values).ok(),
                None => None,
            };
            if let Some(arguments) = read {
                return Ok(arguments);
            }
        }
        let checked = self.checked()?;
        arguments::read(input, &checked).map_err(|faults| self.refusal(&faults))
    }

    /// The arguments once they are repaired and checked.
    fn checked(&mut self) -> Result<Arc<Value>, Box<Response>> {
        let unreadable = |error| Box::new(Err(error));
        if !self.request.is_checked {
            let faults = arguments::check(&self.definition.input, self.settings, &mut self.request);
            let faults = faults.map_err(unreadable)?;
            if !faults.is_empty() {
                return Err(self.refusal(&faults));
            }
            self.request.is_checked = true;
        }
        self.request.share_arguments().map_err(unreadable)
    }

    fn refusal(&self, faults: &Faults) -> Box<Response> {
        let result = faults::bad_arguments(self.definition.name, faults);
        Box::new(Ok(result.into()))
    }

    pub(crate) fn terms(&self) -> OutputTerms {
        OutputTerms {
            definition: self.definition,
            revision: self.request.context.protocol_version(),
            wide_integers_as_strings: self.settings.wide_integers_as_strings,
            takes_text: self.request.takes_text,
        }
    }

    /// The handler's context. The arguments are dropped here, and not held for as long as it runs.
    pub(crate) fn into_context(self) -> CallContext {
        CallContext::new(self.request.context)
    }
}

pub(crate) type Running<'a> = Pin<Box<dyn Future<Output = Response> + Send + 'a>>;
