use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Reply {
    Text(String),
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    reply: Reply,
    grid: std::collections::BTreeMap<[u8; 2], bool>,
    #[serde(flatten)]
    names: Vec<String>,
}

serve!(Args);
