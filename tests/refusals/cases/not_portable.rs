use tooldef_tests::prelude::*;

#[derive(Deserialize, JsonSchema)]
struct Filter {
    open: bool,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    filter: Option<Filter>,
}

serve!(Args);
