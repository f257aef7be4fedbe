use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    ids: Vec<tooldef::AsString<u128>>,
    balance: i64,
}

serve!(Args);
