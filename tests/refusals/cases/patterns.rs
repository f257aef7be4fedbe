use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[schemars(pattern(r"(?i)^ab$"))]
    flag: String,
    #[schemars(regex(pattern = r"^[[:alpha:]]+$"))]
    posix: String,
    #[schemars(pattern(r"^a\-b$"))]
    dash: String,
    #[schemars(inner(pattern(r"^\p{L}+$")))]
    unicode: Vec<String>,
    #[schemars(pattern(r"^(?P<n>\d+)$"))]
    group: String,
    #[schemars(pattern(r"\Aa\z"))]
    anchors: String,
    #[schemars(pattern(r"^(?!x).+$"))]
    lookaround: String,
    #[schemars(extend("pattern" = r"^(a$"))]
    invalid: String,
}

serve!(Args);
