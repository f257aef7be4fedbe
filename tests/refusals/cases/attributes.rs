use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
#[tool(readonly, title = "A", title = "B", idempotent = "yes")]
struct Args {
    #[portable(uncheckd)]
    a: u8,
    #[tool(name = "b")]
    b: u8,
    #[portable(recursive)]
    c: u8,
}

serve!(Args);
