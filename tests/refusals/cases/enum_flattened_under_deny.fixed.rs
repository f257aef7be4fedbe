use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
struct Query {
    #[serde(flatten)]
    selector: tooldef_tests::Selector<u8>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    query: Query,
}

serve!(Args);
