use tooldef_tests::prelude::*;

fn trimmed<'de, D: serde::Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    String::deserialize(input).map(|text| text.trim().len())
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[serde(deserialize_with = "trimmed")]
    #[schemars(with = "String")]
    length: usize,
}

serve!(Args);
