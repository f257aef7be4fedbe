use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
struct Common {
    #[serde(flatten)]
    selector: Option<tooldef_tests::Selector<u8>>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    common: Common,
}

serve!(Args);
