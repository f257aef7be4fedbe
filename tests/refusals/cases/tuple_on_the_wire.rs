use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[serde(from = "(f64, f64)")]
struct Point {
    x: f64,
}

impl From<(f64, f64)> for Point {
    fn from((x, _): (f64, f64)) -> Self {
        Self { x }
    }
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    at: Point,
}

serve!(Args);
