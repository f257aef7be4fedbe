use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args<T> {
    rest: T,
}

serve!(Args<tooldef_tests::Selector<u8>>);
