use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
enum Action {
    Start,
    Stop,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    action: Action,
}

serve!(Args);
