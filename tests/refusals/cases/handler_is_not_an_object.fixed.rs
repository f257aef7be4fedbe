use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    names: Vec<String>,
}

serve!(Args);
