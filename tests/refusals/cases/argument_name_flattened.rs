use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
struct Paging {
    #[serde(rename = "$top")]
    top: u8,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[serde(flatten)]
    paging: Paging,
}

serve!(Args);
