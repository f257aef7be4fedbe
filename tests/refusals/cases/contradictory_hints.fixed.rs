use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
#[tool(destructive)]
struct Args {
    id: u8,
}

serve!(Args);
