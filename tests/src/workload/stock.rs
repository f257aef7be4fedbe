//! The benchmarks' tool, with rmcp alone and a cached router.

use rmcp::handler::server::{tool::ToolRouter, wrapper::Parameters};
use rmcp::{Json, ServerHandler, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Row {
    id: u32,
    #[schemars(length(min = 1))]
    name: String,
    score: f64,
    active: bool,
    tags: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Relay {
    rows: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
struct Relayed {
    rows: Vec<Row>,
}

/// The server.
pub struct Stock {
    router: ToolRouter<Self>,
}

#[tool_router]
impl Stock {
    /// Returns its rows.
    #[tool]
    async fn relay(&self, Parameters(arguments): Parameters<Relay>) -> Json<Relayed> {
        Json(Relayed {
            rows: arguments.rows,
        })
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Stock {}

/// The server.
pub fn server() -> Stock {
    Stock {
        router: Stock::tool_router(),
    }
}
