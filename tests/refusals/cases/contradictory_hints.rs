use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, destructive)]
struct Args {
    id: u8,
}

serve!(Args);
