use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[serde(rename = "shelf[level]")]
    level: u8,
}

serve!(Args);
