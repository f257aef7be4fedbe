use tooldef_tests::prelude::*;

fn hex<S: serde::Serializer>(number: &u32, output: S) -> Result<S::Ok, S::Error> {
    output.collect_str(&format_args!("{number:x}"))
}

#[derive(Portable, Serialize, JsonSchema)]
struct Colour {
    #[serde(serialize_with = "hex")]
    #[schemars(with = "String")]
    rgb: u32,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {}

serve!(Args);
