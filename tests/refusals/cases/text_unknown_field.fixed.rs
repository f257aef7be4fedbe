use tooldef_tests::prelude::*;

#[derive(Portable, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[text("{city_name}")]
struct Renamed {
    city_name: String,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{celsius}")]
struct Misspelt {
    celsius: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a}")]
struct Skipped {
    a: u8,
    #[serde(skip)]
    b: u8,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {}

serve!(Args);
