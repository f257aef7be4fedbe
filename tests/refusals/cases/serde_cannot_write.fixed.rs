use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Reply {
    Text { value: String },
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    reply: Reply,
    grid: Vec<Vec<bool>>,
    names: Vec<String>,
}

serve!(Args);
