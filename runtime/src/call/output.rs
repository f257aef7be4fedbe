//! Turns what a handler returns into a result that fits its output schema.

use super::faults::{self, Fault};
use super::serialize;
use crate::definition::{Definition, RESULT, Source};
use crate::{Content, Portable, text};
use rmcp::model::{CallToolResult, ProtocolVersion};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// What a [`Handler`](crate::Handler) may return: any `Portable + Serialize + JsonSchema` type, or [`Content`].
///
/// It is sealed: you do not implement it.
#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    note = "add `#[derive(Portable, Serialize, JsonSchema)]` to it, or return `tooldef::Content`"
)]
pub trait Output: Sized + 'static {
    #[doc(hidden)]
    fn __source() -> Option<Source>;

    #[doc(hidden)]
    fn __finish(self, definition: &Definition, revision: Option<ProtocolVersion>)
    -> CallToolResult;
}

impl<T: Portable + Serialize + JsonSchema + 'static> Output for T {
    fn __source() -> Option<Source> {
        Some(Source::of::<T>())
    }

    fn __finish(self, definition: &Definition, _: Option<ProtocolVersion>) -> CallToolResult {
        structured(definition, serialize::to_value(&self))
    }
}

impl Output for Content {
    fn __source() -> Option<Source> {
        None
    }

    fn __finish(self, _: &Definition, revision: Option<ProtocolVersion>) -> CallToolResult {
        CallToolResult::success(self.into_blocks(revision))
    }
}

fn structured(definition: &Definition, serialised: Result<Value, Fault>) -> CallToolResult {
    let Some(contract) = &definition.output else {
        return faults::bad_result(
            definition.name,
            &[Fault::new("", "the tool has no output schema")],
        );
    };
    let value = match serialised {
        Ok(value) if contract.wrapped => {
            Value::Object([(RESULT.to_owned(), value)].into_iter().collect())
        }
        Ok(value) => value,
        Err(fault) => {
            let path = if contract.wrapped {
                format!("/{RESULT}{}", fault.path)
            } else {
                fault.path
            };
            return faults::bad_result(definition.name, &[Fault { path, ..fault }]);
        }
    };
    if !contract.validator.is_valid(&value) {
        return faults::bad_result(
            definition.name,
            &faults::find(&contract.schema, &contract.validator, &value),
        );
    }
    let mut result = CallToolResult::success(text::blocks(contract, &value));
    result.structured_content = Some(value);
    result
}
