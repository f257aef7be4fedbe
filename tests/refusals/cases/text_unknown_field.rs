use tooldef_tests::prelude::*;

#[derive(Portable, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[text("{cityName}")]
struct Renamed {
    city_name: String,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{celcius}")]
struct Misspelt {
    celsius: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a} {b}")]
struct Skipped {
    a: u8,
    #[serde(skip)]
    b: u8,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {}

serve!(Args);
