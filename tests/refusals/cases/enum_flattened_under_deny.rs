use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Query {
    #[serde(flatten)]
    selector: tooldef_tests::Selector<u8>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    query: Query,
}

serve!(Args);
