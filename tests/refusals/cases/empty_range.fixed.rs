use tooldef_tests::prelude::*;

type Byte = u8;
const LEAST: u32 = 3;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[schemars(range(min = 1, max = 10))]
    swapped: f64,
    #[schemars(range(min = LEAST))]
    beyond: Option<Byte>,
    #[schemars(length(min = 5, max = 20))]
    name: String,
    #[schemars(inner(range(max = 1)))]
    counts: Vec<u32>,
}

serve!(Args);
