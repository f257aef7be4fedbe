use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
enum Shape {
    Circle(f64),
    Rectangle(f64, f64),
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    shape: Shape,
}

serve!(Args);
