use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[portable(recursive)]
#[schemars(inline)]
struct Node {
    children: Vec<Node>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    root: Node,
}

serve!(Args);
