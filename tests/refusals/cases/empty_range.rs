use tooldef_tests::prelude::*;

type Byte = u8;
const LEAST: u32 = 300;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[schemars(range(min = 10, max = 1))]
    swapped: f64,
    #[schemars(range(min = LEAST))]
    beyond: Option<Byte>,
    #[schemars(length(min = 5, max = 2))]
    name: String,
    #[schemars(inner(range(max = -1)))]
    counts: Vec<u32>,
}

serve!(Args);
