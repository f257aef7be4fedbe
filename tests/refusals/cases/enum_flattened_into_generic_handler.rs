use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args<T> {
    #[serde(flatten)]
    rest: T,
}

serve!(Args<tooldef_tests::Selector<u8>>);
