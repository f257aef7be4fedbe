//! Turns what a handler returns into a result that fits its output schema.

use super::serialize::{Writer, Written};
use super::{faults, packed, wide_integers};
use crate::definition::{Contract, Definition, Source};
use crate::{Content, Portable, text};
use rmcp::model::{CallToolResult, ProtocolVersion};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use tooldef_core::schema::check::{Fault, Faults};

/// What a [`Handler`](crate::Handler) may return: any `Portable + Serialize + JsonSchema` type, [`Content`], or a
/// [`Reply`](crate::Reply) of either.
///
/// It is sealed: you do not implement it.
#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    note = "for data, return a type with `#[derive(Portable, Serialize, JsonSchema)]`",
    note = "for data with images, other blocks or `_meta`, return `tooldef::Reply<T>`; for blocks alone, `tooldef::Content`"
)]
pub trait Output: Sized + 'static {
    #[doc(hidden)]
    fn __source() -> Option<Source>;

    #[doc(hidden)]
    fn __finish(self, terms: &OutputTerms) -> CallToolResult;
}

/// What an output's result depends on, apart from the output.
pub struct OutputTerms {
    pub(crate) definition: &'static Definition,
    /// The revision of the protocol that the client speaks.
    pub(crate) revision: Option<ProtocolVersion>,
    pub(crate) wide_integers_as_strings: bool,
    /// Whether the transport takes data as [`packed`] text.
    pub(crate) takes_text: bool,
}

impl OutputTerms {
    fn writer(&self) -> Writer {
        let contract = self.definition.output.as_ref();
        let is_wrapped = contract.is_some_and(|contract| contract.wrapped);
        Writer::new(is_wrapped, self.wide_integers_as_strings)
    }
}

impl<T: Portable + Serialize + JsonSchema + 'static> Output for T {
    fn __source() -> Option<Source> {
        Some(Source::of::<T>())
    }

    fn __finish(self, terms: &OutputTerms) -> CallToolResult {
        let mut writer = terms.writer();
        let outcome = self.serialize(&mut writer);
        drop(self);
        structured(terms, writer.finish(outcome))
    }
}

impl Output for Content {
    fn __source() -> Option<Source> {
        None
    }

    fn __finish(self, terms: &OutputTerms) -> CallToolResult {
        CallToolResult::success(self.into_blocks(terms.revision.clone()))
    }
}

/// No type has this trait.
pub trait Impossible {}

/// For the types that people try in place of `Reply`. With a second impl that does not apply, the compiler gives the one
/// message of [`Output`], rather than one for each trait that the type lacks.
macro_rules! not_an_output {
    ($([$($parameter:ident)?] $output:ty),*) => {$(
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<$($parameter: 'static)?> Output for $output where for<'a> &'a Self: Impossible {
            fn __source() -> Option<Source> {
                unreachable!()
            }

            fn __finish(self, _: &OutputTerms) -> CallToolResult {
                unreachable!()
            }
        }
    )*};
}
not_an_output!([T] (T, Content), [T] (Content, T), [] CallToolResult);

fn structured(terms: &OutputTerms, written: Result<Written, Fault>) -> CallToolResult {
    let Definition { name, output, .. } = terms.definition;
    let result = match (output, written) {
        (None, _) => Err(Fault::new("", "the tool has no output schema").into()),
        (_, Err(fault)) => Err(fault.into()),
        (Some(contract), Ok(written)) => checked(contract, written, terms.takes_text),
    };
    result.unwrap_or_else(|found| faults::bad_result(name, &found))
}

/// The result that has `written` as its data and the text that is rendered from that, if it fits the contract.
fn checked(
    contract: &Contract,
    written: Written,
    takes_text: bool,
) -> Result<CallToolResult, Faults> {
    let mut json = written.text;
    let needs_value = !takes_text || written.has_wide_integers || !text::is_always_json(contract);
    let (mut rendered, mut data) = (None, None);
    if needs_value || !contract.checker.is_valid_text(&json) {
        let mut value: Value = serde_json::from_str(&json)
            .map_err(|error| Fault::new("", format!("cannot be read: {error}")))?;
        if written.has_wide_integers {
            wide_integers::quote(&contract.checker, &mut value)?;
            json = value.to_string();
        }
        let faults = contract.checker.faults(&value);
        if !faults.is_empty() {
            return Err(faults);
        }
        rendered = text::render(contract, &value);
        data = (!takes_text).then_some(value);
    }
    let data = data.unwrap_or_else(|| packed::pack(rendered.is_some().then(|| json.clone())));
    let mut result = CallToolResult::success(text::blocks(rendered, json));
    result.structured_content = Some(data);
    Ok(result)
}
