use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
#[tool(read_only, title = "A", idempotent)]
struct Args {
    #[portable(unchecked)]
    a: u8,
    b: u8,
    c: u8,
}

serve!(Args);
