use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[portable(recursive)]
struct Node {
    name: String,
    children: Vec<Self>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    root: Node,
}

serve!(Args);
