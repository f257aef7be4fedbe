use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Options {
    dry_run: Option<bool>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[serde(rename = "max")]
    limit: Option<u8>,
    options: Options,
}

serve!(Args);
