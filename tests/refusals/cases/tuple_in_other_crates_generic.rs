use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    selector: tooldef_tests::Selector<(u8, u8)>,
}

serve!(Args);
