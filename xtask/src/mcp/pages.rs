//! Joins the pages of a server's tool list.

use super::connection::Failure;
use super::secrets::Secrets;
use crate::limits;
use serde_json::{Value, json};
use tooldef_core::rpc::{Pager, Turn};

#[derive(Default)]
pub(super) struct Pages {
    pub(super) tools: Vec<Value>,
    /// Each result, without its tools.
    pub(super) rest: Vec<Value>,
    /// Whether an empty cursor led back to the first page, so that all the server's tools have been seen.
    pub(super) has_started_again: bool,
}

impl Pages {
    /// Reads a whole list. `ask` takes the parameters of one request, and gives its result and the reply's size.
    pub(super) fn read(
        secrets: &Secrets,
        mut ask: impl FnMut(Value) -> Result<(Value, usize), Failure>,
    ) -> Result<Self, Failure> {
        let (mut pages, mut pager) = (Self::default(), Pager::default());
        let (mut params, mut total_bytes) = (json!({}), 0);
        loop {
            let (mut result, bytes) = ask(params)?;
            total_bytes += bytes;
            if total_bytes > limits::LIST_BYTES {
                let limit = limits::size(limits::LIST_BYTES);
                return Err(Failure::broken(format!(
                    "the list is larger than the size limit of {limit}"
                )));
            }
            let Some(Value::Array(tools)) = result.get_mut("tools").map(Value::take) else {
                return Err(Failure::broken("the result has no `tools` array"));
            };
            let names = tools.iter().map(|tool| tool["name"].to_string());
            let turn = pager.turn(names, &result["nextCursor"]);
            let turn =
                turn.map_err(|endless| Failure::broken(secrets.quote(&endless.to_string())))?;
            pages.has_started_again = turn == Turn::StartedAgain;
            if !pages.has_started_again {
                pages.tools.extend(tools);
                pages.rest.push(result);
            }
            let Turn::Next(cursor) = turn else {
                return Ok(pages);
            };
            params = json!({"cursor": cursor});
        }
    }
}
