//! Gives a method its parameters, each by its type.
//!
//! An inherent item wins over a trait's. So the types that tooldef knows have their own impls of [`Part`], and every
//! other type is one of rmcp's extractors, through [`OtherPart`].

use crate::call::{Call, Response};
use crate::definition::Source;
use crate::shape::Link;
use crate::{CallContext, Portable};
use rmcp::RoleServer;
use rmcp::handler::server::common::FromContextPart;
use rmcp::handler::server::tool::{InputResponses, RequestState, ToolCallContext};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolRequestParams, JsonObject};
use rmcp::service::RequestContext;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use std::marker::PhantomData;

/// A part of a call, or the response that ends the call before its method runs.
pub(super) type Taken<T> = Result<T, Box<Response>>;

/// A call whose method is being given its parameters.
pub struct Parts<'a, S> {
    pub state: &'a S,
    call: Call<'a>,
    /// Whether a parameter has the arguments.
    are_taken: bool,
}

impl<'a, S> Parts<'a, S> {
    /// The arguments are checked here, unless a parameter `takes_arguments` and so checks them itself.
    pub(super) fn new(state: &'a S, call: Call<'a>, takes_arguments: bool) -> Taken<Self> {
        let mut parts = Self {
            state,
            call,
            are_taken: false,
        };
        if !takes_arguments {
            parts.peek()?;
        }
        Ok(parts)
    }

    /// The checked arguments, which stay in the call.
    fn peek(&mut self) -> Taken<Option<JsonObject>> {
        // A unit struct is read from null.
        self.call.read()
    }

    fn arguments<T: DeserializeOwned>(&mut self) -> Taken<T> {
        self.are_taken = true;
        self.call.read()
    }

    fn params(&mut self) -> Taken<&mut CallToolRequestParams> {
        self.call
            .request
            .params()
            .map_err(|error| Box::new(Err(error)))
    }

    /// What rmcp's extractors read. As in rmcp it has the arguments until a parameter takes them, but they are checked.
    fn rmcp_context(&mut self) -> Taken<ToolCallContext<'a, S>> {
        let mut params = CallToolRequestParams::new(self.call.definition.name);
        if !self.are_taken {
            params.arguments = self.peek()?;
        }
        let given = self.params()?;
        params.request_state.clone_from(&given.request_state);
        params.input_responses.clone_from(&given.input_responses);
        let request = self.call.request.context.clone();
        Ok(ToolCallContext::new(self.state, params, request))
    }
}

/// The type of one parameter of a method.
pub struct Part<T>(PhantomData<T>);

impl<T> Part<Parameters<T>> {
    pub const IS_ARGUMENTS: bool = true;

    pub fn source() -> Option<Source>
    where
        T: Portable + JsonSchema,
    {
        Some(Source::of::<T>())
    }

    pub fn take<S>(parts: &mut Parts<'_, S>) -> Taken<Parameters<T>>
    where
        T: DeserializeOwned,
    {
        parts.arguments().map(Parameters)
    }
}

impl<T: Portable> Part<Parameters<T>> {
    pub const LINK: Link = T::__LINK;
}

impl Part<JsonObject> {
    pub const IS_ARGUMENTS: bool = true;

    pub fn source() -> Option<Source> {
        Some(Source::of::<JsonObject>())
    }

    pub fn take<S>(parts: &mut Parts<'_, S>) -> Taken<JsonObject> {
        parts.arguments()
    }
}

impl Part<CallContext> {
    pub fn take<S>(parts: &mut Parts<'_, S>) -> Taken<CallContext> {
        Ok(CallContext::new(parts.call.request.context.clone()))
    }
}

/// rmcp's most common extractor, without the cost of the context that the others need.
impl Part<RequestContext<RoleServer>> {
    pub fn take<S>(parts: &mut Parts<'_, S>) -> Taken<RequestContext<RoleServer>> {
        Ok(parts.call.request.context.clone())
    }
}

impl Part<RequestState> {
    pub const READS_ROUNDS: bool = true;
}

impl Part<InputResponses> {
    pub const READS_ROUNDS: bool = true;
}

/// The answers for any other type.
pub trait OtherPart<T> {
    const IS_ARGUMENTS: bool = false;
    const LINK: Link = Link::OPAQUE;
    /// Whether it reads what a client sends back after an `InputRequiredResult`.
    const READS_ROUNDS: bool = false;

    fn source() -> Option<Source> {
        None
    }

    fn take<S>(parts: &mut Parts<'_, S>) -> Taken<T>
    where
        T: Extractor<S>,
    {
        let mut context = parts.rmcp_context()?;
        let extracted = T::extract(&mut context);
        parts.call.request.context = context.request_context;
        extracted.map_err(|error| Box::new(Err(error)))
    }
}

impl<T> OtherPart<T> for Part<T> {}

#[diagnostic::on_unimplemented(
    message = "a tool method cannot take `{Self}`",
    note = "put the arguments in a struct, and take `Parameters<ThatStruct>`",
    note = "the other parameters can be `tooldef::CallContext` and rmcp's extractors, such as `RequestContext<RoleServer>`"
)]
pub trait Extractor<S>: Sized {
    fn extract(context: &mut ToolCallContext<'_, S>) -> Result<Self, rmcp::ErrorData>;
}

#[diagnostic::do_not_recommend]
impl<S, T: for<'a> FromContextPart<ToolCallContext<'a, S>>> Extractor<S> for T {
    fn extract(context: &mut ToolCallContext<'_, S>) -> Result<Self, rmcp::ErrorData> {
        T::from_context_part(context)
    }
}
