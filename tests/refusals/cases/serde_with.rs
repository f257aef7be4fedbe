use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[serde(with = "uuid::serde::simple")]
    id: uuid::Uuid,
}

serve!(Args);
