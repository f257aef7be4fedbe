use tooldef_tests::prelude::*;

type Point = (f64, f64);

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    stops: Vec<Option<Point>>,
}

serve!(Args);
