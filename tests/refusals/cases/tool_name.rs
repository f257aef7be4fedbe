use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
#[tool(name = "files.read")]
struct Args {
    id: u8,
}

serve!(Args);
