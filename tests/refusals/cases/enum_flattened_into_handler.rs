use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
struct Common {
    #[serde(flatten)]
    selector: Option<tooldef_tests::Selector<u8>>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[serde(flatten)]
    common: Common,
}

serve!(Args);
