use tooldef_tests::prelude::*;

const NAME: &str = "read_file";

#[derive(Tool, Deserialize, JsonSchema)]
#[tool(name = NAME)]
struct Args {
    id: u8,
}

serve!(Args);
