//! Serves the README's tool to rmcp's client, and prints what the client gets.

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tooldef::prelude::*;

/// Current weather for a city.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only)]
struct GetWeather {
    /// The city's name.
    #[schemars(length(min = 1))]
    city: String,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{city}: {celsius} °C")]
struct Weather {
    city: String,
    celsius: f64,
}

impl Handler for GetWeather {
    type Output = Weather;

    async fn call(self, _: &(), _: CallContext) -> Result<Weather, ToolError> {
        Ok(Weather {
            city: self.city,
            celsius: 21.5,
        })
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (server_end, client_end) = tokio::io::duplex(4096);
    let (server, client) = tokio::join!(
        Server::new((), tools![GetWeather]).serve(server_end),
        ().serve(client_end)
    );
    let (_server, client) = (server?, client?);

    println!(
        "tools/list\n{}",
        serde_json::to_string_pretty(&client.list_all_tools().await?)?
    );
    for arguments in [json!({"city": "Oslo"}), json!({"citty": "Oslo"})] {
        println!("\ntools/call get_weather {arguments}");
        let call = CallToolRequestParams::new("get_weather")
            .with_arguments(serde_json::from_value(arguments)?);
        let result = client.call_tool(call).await?;
        for block in result.content.iter().filter_map(|block| block.as_text()) {
            println!(
                "{}: {}",
                if result.is_error == Some(true) {
                    "error"
                } else {
                    "text"
                },
                block.text
            );
        }
        if let Some(structured) = result.structured_content {
            println!("structuredContent: {structured}");
        }
    }
    Ok(())
}
