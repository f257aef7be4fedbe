use tooldef_tests::prelude::*;

#[derive(Portable, Serialize, JsonSchema)]
#[text("{city}", omit(id))]
struct Weather {
    city: String,
    id: u32,
}

#[derive(Portable, Serialize, JsonSchema)]
enum Job {
    #[text("failed: {reason}")]
    Failed { reason: String },
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {}

serve!(Args);
