use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    ids: Vec<u128>,
    balance: i128,
}

serve!(Args);
