use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
struct Point(f64, f64);

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    at: Point,
}

serve!(Args);
