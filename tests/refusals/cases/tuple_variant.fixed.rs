use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
enum Shape {
    Circle(f64),
    Rectangle { width: f64, height: f64 },
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    shape: Shape,
}

serve!(Args);
