use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    at: Point,
}

serve!(Args);
