use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
#[portable(recursive)]
struct Tree<T> {
    value: T,
    children: Vec<Tree<T>>,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    root: Tree<u8>,
}

serve!(Args);
