use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[serde(with = "uuid::serde::simple")]
    #[schemars(with = "String")]
    id: uuid::Uuid,
}

serve!(Args);
