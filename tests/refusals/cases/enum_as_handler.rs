use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
enum Args {
    Start,
    Stop,
}

serve!(Args);
