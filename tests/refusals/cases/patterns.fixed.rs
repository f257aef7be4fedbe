use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[schemars(pattern(r"^[Aa][Bb]$"))]
    flag: String,
    #[schemars(regex(pattern = r"^[A-Za-z]+$"))]
    posix: String,
    #[schemars(pattern(r"^a-b$"))]
    dash: String,
    #[schemars(inner(pattern(r"^[A-Za-z]+$")))]
    unicode: Vec<String>,
    #[schemars(pattern(r"^(\d+)$"))]
    group: String,
    #[schemars(pattern(r"^a$"))]
    anchors: String,
    #[schemars(pattern(r"^[^x].*$"))]
    lookaround: String,
    #[schemars(extend("pattern" = r"^(a)$"))]
    invalid: String,
}

serve!(Args);
