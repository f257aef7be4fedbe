//! The smallest server: one tool, and no state.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tooldef::prelude::*;

/// Returns the text that it is given.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, open_world = false)]
struct Echo {
    /// Any text.
    text: String,
}

#[derive(Portable, Serialize, JsonSchema)]
struct Echoed {
    /// The same text.
    text: String,
}

impl Handler for Echo {
    type Output = Echoed;

    async fn call(self, _: &(), _: CallContext) -> Result<Echoed, ToolError> {
        Ok(Echoed { text: self.text })
    }
}

/// The server with the tool `echo`.
pub fn server() -> Server<()> {
    Server::new((), tools![Echo]).name("echo-server")
}
